"""Which lists are read, in which forms, and what is made of them."""

from pathlib import Path

import pytest

from arnet.core.errors import ArnetError
from arnet.data.sources.benchmarks import read_benchmark, recognise
from tests.data.sources.test_benchmarks import EPIC, KINETICS, MINIATURES, A, C, by_name, miniature, read, write


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", [name for name, case in MINIATURES.items() if case.files])
def test_files_saved_again_on_windows_read_the_same(name, encoding):
    videos, lists = miniature(name)
    expected = read_benchmark(name, videos, lists, 1)
    for path in MINIATURES[name].files:
        lines = (lists / path).read_text(encoding="utf-8").splitlines()
        (lists / path).write_bytes("".join(f"{line}  \r\n\r\n" for line in lines).encode(encoding))
    assert recognise(lists) == [name]
    assert read_benchmark(name, videos, lists, 1) == expected


@pytest.mark.parametrize(
    ("name", "path", "content"),
    [
        ("jester", "jester-v1-train.csv", 'sep=,\n7.0,nodding,,\n12,"Waving, then bowing",,\n,,,\n7,Nodding\n'),
        ("hmdb51", "testTrainMulti_7030_splits/hop_test_split1.txt", "D_hop_0.avi\t2\nE_hop_0.avi,1\n"),
        (
            "kinetics400",
            "kinetics-400_val.csv",
            f"My copy\nSplit;Time End;Time Start;YouTube ID;Label;\nVAL;1.1E+01;1,0;{C};yoyo;\n;;;;;\n",
        ),
    ],
)
def test_files_saved_again_by_a_spreadsheet_read_the_same(name, path, content):
    expected = read(name)
    assert read(name, {path: content}) == expected


@pytest.mark.parametrize(
    "files",
    [
        {"train.csv": "path,label\na.mp4,run\n", "val.csv": "a.mp4 0\n", "k400_val.csv": f"{A}.mp4 0\n"},
        {"train.json": [{"id": "1", "label": "run"}], "labels.json": {"run": "0"}, "test.json": [{"id": "2"}]},
        {"labels.txt": "run\njump\n", "train_partition.txt": "a.mp4 0\n", "Run_train.txt": "a 1\n"},
        {"classInd.txt": "1 run\n", "trainlist01.txt": "run/a.mp4 1\n", "trainingSet.csv": "run/a.mp4,run\n"},
        {"train/bowling.txt": "a.mp4\n", "deep/er/00sequences.txt": "person01_boxing_d1 frames 1-2\n"},
    ],
)
def test_a_users_own_files_are_not_claimed(files):
    folder = write("own", files)
    assert [recognise(path) for path in (folder, folder / "absent")] == [[], []]
    assert [name for name in files if not name.startswith("deep") and recognise(folder / name)] == []


def test_kinetics_lists_with_plain_names_are_told_apart_by_folder_or_class_count():
    rows = KINETICS + "".join(f"class {number},{number:011d},0,10,val\n" for number in range(600))
    write("lists", {"full/val.csv": rows, "few/val.csv": rows[:200], "k700-2020/annotations/val.csv": rows[:200]})
    assert recognise(Path("lists/full")) == ["kinetics600"]
    assert recognise(Path("lists/k700-2020")) == ["kinetics700"]
    assert recognise(Path("lists/few")) == ["kinetics400", "kinetics600", "kinetics700"]
    with pytest.raises(ArnetError, match="gives 600 classes, but Kinetics-400 has 400"):
        read_benchmark("kinetics400", Path("lists"), Path("lists/full"), 1)


def test_another_tools_lists_beside_the_official_ones_are_passed_over():
    assert len(read("kinetics400", {"train.csv": f"{A}.mp4 0\n"}).entries) == 3


@pytest.mark.parametrize(
    ("name", "only", "samples"),
    [
        ("jester", "jester-v1-validation.csv", ["3"]),
        ("sports1m", "original/test_partition.txt", [C]),
        ("ssv2", "labels/test.json", ["9"]),
        ("ssv2", "labels/test-answers.csv", ["10", "9"]),
        ("epic100", "EPIC_100_validation.csv", ["P01_11_0", "P18_01_0"]),
        ("diving48", "Diving48_train.json", [f"{A}_00001"]),
    ],
)
def test_one_list_gives_its_split_with_the_classes_beside_it(name, only, samples):
    listing = read(name, only=only)
    assert recognise(Path("lists", only)) == [name]
    assert (list(by_name(listing)), listing.classes) == (samples, MINIATURES[name].classes)


def test_a_renamed_list_takes_its_split_from_its_name():
    listing = read("jester", {"my_val_subset.csv": "7;Nodding\n"}, only="my_val_subset.csv")
    assert [(entry.name, entry.split) for entry in listing.entries] == [("7", "val")]


@pytest.mark.parametrize(
    ("name", "split", "only", "number", "tested"),
    [
        ("ucf101", 2, "", 2, ["Yoyo/v_Yoyo_g08_c01.avi"]),
        ("ucf101", 1, "ucfTrainTestlist/testlist02.txt", 2, ["Yoyo/v_Yoyo_g08_c01.avi"]),
        ("hmdb51", 2, "", 2, ["hop/E_hop_0.avi"]),
        ("ucf50", 2, "", 2, ["Billiards/v_Billards_g02_c01.avi", "Yoyo/v_Yoyo_g02_c01.avi"]),
        ("weizmann", 6, "", 6, ["lena_wave1", "lena_run2"]),
    ],
)
def test_other_official_splits(name, split, only, number, tested):
    listing = read(name, split=split, only=only)
    assert [entry.name for entry in listing.entries if entry.split == "test"] == tested
    assert listing.official_split == number


@pytest.mark.parametrize(
    ("name", "changes", "only", "words"),
    [
        ("jester", {}, "", "jester-v1-test.csv are left out, because their labels are withheld"),
        ("jester", {"jester-v1-labels.csv": None}, "", "sorted by name"),
        ("ssv2", {"labels/test-answers.csv": None}, "", "test.json are left out"),
        ("activitynet", {"activity_net.v1-2.min.json": {}}, "", "ActivityNet 1.3"),
        ("diving48", {}, "", "Diving48 V2."),
        ("diving48", {}, "Diving48_train.json", "Diving48 V1."),
        ("hmdb51", {}, "", "Only 2 of the 51 classes"),
    ],
)
def test_notes(name, changes, only, words):
    assert words in " ".join(read(name, changes, only=only).notes)


def test_labelled_kinetics_test_lists_make_the_test_split():
    listing = read("kinetics700", {"kinetics700_2020/test.csv": f"{KINETICS}yoyo,ddddddddddd,3,13,test\n"})
    assert by_name(listing)["ddddddddddd_000003_000013"].split == "test"


def test_videos_named_otherwise_are_reported_where_names_are_the_labels():
    write("videos", {"moshe_walk_bag.avi": ""})
    assert read("weizmann").unplaced == [("moshe_walk_bag.avi", "not named like daria_bend")]


def subsets(listing):
    return {entry.name: entry.subsets for entry in listing.entries if entry.subsets}


def test_epic_100_subsets():
    assert read("epic100").parts == ["verb", "noun"]
    assert subsets(read("epic100")) == {"P01_11_0": ("seen",), "P18_01_0": ("unseen",)}
    official = {
        "EPIC_100_unseen_participant_ids_validation.csv": "participant_id\nP01\n",
        "EPIC_100_tail_verbs.csv": "verb\n1\n",
        "EPIC_100_tail_nouns.csv": "noun\n1\n",
    }
    expected = {"P01_11_0": ("unseen", "tail_verbs", "tail_actions"), "P18_01_0": ("seen",)}
    assert subsets(read("epic100", official)) == expected


def test_epic_55_tests_on_labelled_s1_and_s2():
    assert subsets(read("epic55")) == {"2": ("seen",), "3": ("unseen",)}


def test_epic_55_holds_out_whole_videos_and_participants_whatever_the_row_order():
    videos = [f"P{person:02d}_{number:02d}" for person in range(1, 29) for number in range(1, 6)]
    rows = [f"{uid},x,{videos[uid // 2]},00:00:00.00,00:00:01.00,0,0\n" for uid in range(280)]
    withheld = {"EPIC_test_s1_labels.csv": None, "EPIC_test_s2_labels.csv": None}
    listing, backwards = (
        read("epic55", withheld | {"EPIC_train_action_labels.csv": EPIC.format("uid") + "".join(order)})
        for order in (rows, rows[::-1])
    )
    assert by_name(listing) == by_name(backwards)
    train, seen, unseen = (
        {entry.footage.path.stem for entry in listing.entries if (entry.split, *entry.subsets) == side}
        for side in [("train",), ("val", "seen"), ("val", "unseen")]
    )
    assert (len(train), len(seen), len(unseen), len(train | seen | unseen)) == (117, 13, 10, 140)
    trained = {video[:3] for video in train}
    assert {video[:3] for video in seen} <= trained and not {video[:3] for video in unseen} & trained
    assert "arnet's and not official" in listing.notes[0]
