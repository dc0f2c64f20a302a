"""The importers on real annotation files, against an independent reading of them."""

import shutil
from collections import Counter
from pathlib import Path

import pytest

from arnet.core.errors import ArnetError
from arnet.data.sources.benchmarks import read_benchmark, recognise
from arnet.data.video.footage import Span
from tests.data.sources.test_benchmarks import KINETICS, by_name, dive, write
from tests.support.helpers import read_csv, read_json


@pytest.fixture
def samples(shared):
    return shared / "data" / "annotations"


def read(name, annotations, split=1):
    return read_benchmark(name, write("videos", {}), annotations, split)


def labels(listing, split):
    return {entry.name: entry.labels for entry in listing.entries if entry.split == split}


def cells(path, separator=None):
    return [line.split(separator) for line in path.read_text().splitlines()]


@pytest.mark.parametrize(
    ("folder", "name", "counts", "classes", "withheld"),
    [
        ("../ucf9", "ucf101", {"train": 839, "test": 335}, 9, False),
        ("hmdb51", "hmdb51", {"train": 280, "test": 120}, 4, False),
        ("kinetics", "kinetics400", {"val": 500}, 11, True),
        ("kinetics", "kinetics600", {"val": 300}, 6, False),
        ("something-something-v2", "ssv2", {"val": 300, "test": 300}, 174, False),
        ("jester", "jester", {"train": 300, "val": 300}, 27, True),
        ("charades", "charades", {"train": 300, "test": 200}, 157, False),
        ("activitynet", "activitynet", {"train": 100, "val": 100}, 100, True),
        ("epic-kitchens-55", "epic55", {"train": 300}, 125 + 352, True),
        ("epic-kitchens-100", "epic100", {"val": 300}, 97 + 300, True),
        ("kth", "kth", {"train": 760, "val": 768, "test": 863}, 6, False),
    ],
)
def test_counts(samples, folder, name, counts, classes, withheld):
    assert recognise(samples / folder) == (["kinetics400", "kinetics600"] if folder == "kinetics" else [name])
    listing = read(name, samples / folder)
    assert Counter(entry.split for entry in listing.entries) == counts
    assert len(set(listing.classes)) == classes
    assert any("withheld" in note for note in listing.notes) == withheld


@pytest.mark.parametrize("split", [1, 2, 3])
def test_ucf101(shared, split):
    ucf9 = shared / "data" / "ucf9"
    listing = read_benchmark("ucf101", ucf9, ucf9, split)
    for side in ("train", "test"):
        rows = cells(ucf9 / "ucfTrainTestlist" / f"{side}list0{split}.txt")
        assert labels(listing, side) == {row[0]: (row[0].split("/")[0],) for row in rows}
    assert all(entry.footage.path == ucf9 / entry.name and entry.footage.path.is_file() for entry in listing.entries)


def test_hmdb51(samples):
    rows = cells(samples / "hmdb51" / "climb_stairs_test_split3.txt")
    tested = labels(read("hmdb51", samples / "hmdb51", 3), "test")
    assert {name for name in tested if tested[name] == ("climb_stairs",)} == {
        f"climb_stairs/{video}" for video, tag in rows if tag == "2"
    }


def test_kinetics(samples):
    path = samples / "kinetics" / "kinetics-400_val.csv"
    assert labels(read("kinetics400", path), "val") == {
        f"{row['youtube_id']}_{row['time_start']:0>6}_{row['time_end']:0>6}": (row["label"],) for row in read_csv(path)
    }


def test_a_real_clip_named_by_its_id_is_not_cut_again(shared):
    lists = write("lists", {"val.csv": f"{KINETICS}yoyo,SOX5yA1l24A,40,50,val\n"})
    (entry,) = read_benchmark("kinetics400", shared / "data" / "videos" / "kinetics", lists, 1).entries
    assert entry.footage.path.is_file() and entry.span is None


def test_something_something_v2(samples):
    folder = samples / "something-something-v2"
    listing = read("ssv2", folder)
    assert {name: str(number) for number, name in enumerate(listing.classes)} == read_json(folder / "labels.json")
    assert labels(listing, "test") == {video: (label,) for video, label in cells(folder / "test-answers.csv", ";")}
    assert labels(listing, "val") == {
        row["id"]: (row["template"].replace("[", "").replace("]", ""),) for row in read_json(folder / "validation.json")
    }


def test_jester(samples):
    listing = read("jester", samples / "jester")
    assert listing.classes == (samples / "jester" / "jester-v1-labels.csv").read_text().splitlines()
    rows = cells(samples / "jester" / "jester-v1-train.csv", ";")
    assert labels(listing, "train") == {video: (label,) for video, label in rows}


def test_charades(samples):
    listing = read("charades", samples / "charades")
    table = (samples / "charades" / "Charades_v1_classes.txt").read_text().splitlines()
    assert listing.classes == [line[5:].strip() for line in table]
    assert labels(listing, "train") == {
        row["id"]: tuple(line[5:].strip() for line in table if line[:4] in row["actions"])
        for row in read_csv(samples / "charades" / "Charades_v1_train.csv")
    }
    assert () in labels(listing, "train").values()


def test_activitynet(samples):
    listing = read("activitynet", samples / "activitynet")
    database = read_json(samples / "activitynet" / "activity_net.v1-2.min.json")["database"]
    assert labels(listing, "val") == {
        name: (video["annotations"][0]["label"],) for name, video in database.items() if video["subset"] == "validation"
    }
    assert "ActivityNet 1.2" in listing.notes[0] and "Root" not in listing.classes


def test_epic_100(samples):
    folder = samples / "epic-kitchens-100"
    listing = read("epic100", folder)
    verbs, nouns = (read_csv(folder / f"EPIC_100_{part}_classes.csv") for part in ("verb", "noun"))
    assert listing.classes == [f"verb/{row['key']}" for row in verbs] + [f"noun/{row['key']}" for row in nouns]
    for row, entry in zip(read_csv(folder / "EPIC_100_validation.csv"), listing.entries, strict=True):
        numbers = [listing.classes.index(label) for label in entry.labels]
        assert (entry.name, numbers) == (row["narration_id"], [int(row["verb_class"]), 97 + int(row["noun_class"])])
        # The list also gives each bound as a frame, at 60 a second.
        frames = [int(row["start_frame"]), int(row["stop_frame"])]
        assert [entry.span.start * 60, entry.span.end * 60] == pytest.approx(frames, abs=1.01)
        assert (entry.footage.path, entry.subsets) == (Path(f"videos/P01/videos/{row['video_id']}.MP4"), ())


def test_kth(shared, samples):
    listing = read_benchmark("kth", shared / "data" / "videos" / "kth", samples / "kth", 1)
    found = [entry for entry in listing.entries if entry.footage.path.is_file()]
    assert Counter((entry.split, *entry.labels) for entry in found) == {("test", "running"): 4, ("test", "walking"): 4}
    # The last sequence ends with its video, which has 345 frames.
    assert (found[0].span.start, found[3].span) == (0, Span(303, 345, in_frames=True))
    tested = {int(name[6:8]) for name in labels(listing, "test")}
    assert tested == {2, 3, 5, 6, 7, 8, 9, 10, 22}


def test_diving48_takes_its_classes_from_the_real_vocabulary(samples):
    lists = write("lists", {"Diving48_V2_test.json": [dive("a_00001", 47)]})
    shutil.copy(samples / "diving48" / "Diving48_vocab.json", lists)
    listing = read("diving48", lists)
    assert listing.classes == [" ".join(parts) for parts in read_json(lists / "Diving48_vocab.json")]
    assert by_name(listing)["a_00001"].labels == (listing.classes[47],)


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_moments_takes_the_table_that_its_lists_fit(samples, version):
    names = (samples / "moments-in-time" / f"category_moments{version}.txt").read_text().split()
    lists = write("lists", {"validationSet.csv": "".join(f"{name}/a.mp4,{name},3,0\n" for name in sorted(names))})
    for table in (samples / "moments-in-time").iterdir():
        shutil.copy(table, lists)
    listing = read("moments", lists)
    assert listing.classes == names
    assert f"Moments in Time {version}" in listing.notes[0]
    with pytest.raises(ArnetError, match="The lists fit both"):
        read("moments", write("lists", {"validationSet.csv": "clapping/a.mp4,clapping,3,0\n"}))


@pytest.mark.parametrize(
    ("folder", "name", "missing"),
    [("diving48", "diving48", "Diving48_V2_train.json"), ("moments-in-time", "moments", "trainingSet.csv")],
)
def test_class_tables_alone_name_the_missing_lists(samples, folder, name, missing):
    for path in (samples / folder, *(samples / folder).iterdir()):
        assert recognise(path) == [name]
        with pytest.raises(ArnetError, match=missing):
            read(name, path)
