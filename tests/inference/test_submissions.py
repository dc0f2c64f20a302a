"""From a benchmark's test list to the file that its scorer reads."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy.special import softmax

from arnet.data.sources.benchmarks import read_benchmark
from tests.data.sources.test_benchmarks import write
from tests.support.helpers import last, noise_video, ok, read_json, refused, run

IDS = ["--6bJUbfpnQ", "a_b_c_d_e_f"]
KINETICS = [f"doing thing {number:03d}" for number in range(400)]
SOMETHINGS = [f"Doing something, way {173 - number}" for number in range(174)]
EPIC_TEST = "{},video_id,start_timestamp,stop_timestamp\n{},P01_11,00:00:00.00,00:00:00.20\n"


def epic_tables(names, verbs, nouns):
    return {
        names.format(part): f"{heading.format(part)}\n" + "".join(f"{n},{part[0]}{n}\n" for n in range(count))
        for part, count in (("verb", verbs), ("noun", nouns))
        for heading in ["id,key" if "100" in names else "{}_id,class_key"]
    }


def epic_classes(verbs, nouns):
    return [f"verb/v{number}" for number in range(verbs)] + [f"noun/n{number}" for number in range(nouns)]


CASES = {
    "kinetics400": (
        {"kinetics-400_test.csv": "youtube_id,time_start,time_end,split\n" + "".join(f"{i},17,27,test\n" for i in IDS)},
        [f"{each}_000017_000027.mp4" for each in IDS],
        KINETICS,
    ),
    "ssv1": (
        {"something-something-v1-labels.csv": "\n".join(SOMETHINGS), "something-something-v1-test.csv": "12\n7\n"},
        ["12.mp4", "7.mp4"],
        SOMETHINGS,
    ),
    "ssv2": (
        {
            "labels.json": json.dumps({name: str(number) for number, name in enumerate(SOMETHINGS)}),
            "test.json": '[{"id": "12"}, {"id": "7"}]',
            "train.json": json.dumps([{"id": "1", "template": SOMETHINGS[0]}]),
        },
        ["12.mp4", "7.mp4"],
        SOMETHINGS,
    ),
    "charades": (
        {
            "Charades_v1_classes.txt": "".join(f"c{n:03d} {name}\n" for n, name in enumerate(KINETICS[:157])),
            "Charades_v1_test.csv": "id,actions\nYSKX3,c077 12.10 18.00\n00T1E,\n",
        },
        ["YSKX3.mp4", "00T1E.mp4"],
        KINETICS[:157],
    ),
    "epic55": (
        epic_tables("EPIC_{}_classes.csv", 125, 352)
        | {"EPIC_test_s1_timestamps.csv": EPIC_TEST.format("uid", 1924)}
        | {"EPIC_test_s2_timestamps.csv": EPIC_TEST.format("uid", 15).replace("P01_11", "P09_01")},
        ["P01_11.MP4", "P09_01.MP4"],
        epic_classes(125, 352),
    ),
    "epic100": (
        epic_tables("EPIC_100_{}_classes.csv", 97, 300)
        | {"EPIC_100_test_timestamps.csv": EPIC_TEST.format("narration_id", "P01_11_0")},
        ["P01_11.MP4"],
        epic_classes(97, 300),
    ),
}


@pytest.fixture
def prepare(trained):
    """Packs a benchmark's test list as `data`, and writes `model.ckpt`, whose classes are in another order."""

    def prepared(name, *flags, classes=None, files=(), videos=None):
        lists, listed, official = CASES[name]
        for seed, video in enumerate(videos or listed):
            noise_video(Path("videos", video), seed)
        lists = write("lists", lists | dict(files))
        ok(run("pack", "videos", "data", "--format", name, "--annotations", lists, "--for_submission", *flags))
        ours = sorted(classes or official, key=lambda each: (each.startswith("verb/"), each[::-1]), reverse=True)
        content = torch.load(last(trained), weights_only=True)
        parts = ["verb", "noun"] if "epic" in name else None
        settings = {"classes": ours, "multi_label": name == "charades" or bool(parts), "parts": parts}
        content["arnet"]["config"]["model"]["init_args"].update(settings)
        random = torch.Generator().manual_seed(0)
        for key, value in content["state_dict"].items():
            if "classifier" in key:
                content["state_dict"][key] = 0.3 * torch.randn(len(ours), *value.shape[1:], generator=random)
        torch.save(content, "model.ckpt")

    return prepared


def predict(*flags):
    return run("predict", "--ckpt_path", "model.ckpt", "data", "--top_k", 500, "--json", *flags)


def submit(*flags):
    """Each video's scores by class name, best first, as `predict` prints them."""
    results = json.loads(ok(predict("--submission", *flags)).out)
    return {each["video"]: {row["label"]: row["score"] for row in each["predictions"]} for each in results}


def test_kinetics_gets_five_names_for_each_youtube_id_and_what_the_entrant_declares(prepare):
    prepare("kinetics400")
    refused(predict("--submission", "k.json"), "--declare")
    scores, written = submit("k.json", "--declare", "ImageNet weights"), read_json(Path("k.json"))
    assert written["external_data"] == {"used": True, "details": "ImageNet weights"} and written["version"]
    assert written["results"] == {
        each: [{"label": label, "score": score} for label, score in list(scores[f"{each}_000017_000027"].items())[:5]]
        for each in IDS
    }


def test_kinetics_takes_the_official_spelling_from_a_labelled_list(prepare):
    rows = "".join(f"{name},{number:011d},0,10,val\n" for number, name in enumerate(KINETICS))
    val = {"kinetics-400_val.csv": "label,youtube_id,time_start,time_end,split\n" + rows}
    prepare("kinetics400", classes=[name.replace(" ", "_") for name in KINETICS], files=val)
    scores, written = submit("k.json", "--declare", "nothing"), read_json(Path("k.json"))
    assert not written["external_data"]["used"]
    assert written["results"][IDS[0]][0]["label"] == next(iter(scores[f"{IDS[0]}_000017_000027"])).replace("_", " ")


@pytest.mark.parametrize("name", ["ssv1", "ssv2"])
def test_something_something_gets_the_best_name_or_the_five_best_official_numbers(prepare, name):
    prepare(name)
    scores = submit("answers.csv")
    guesses = {
        video: list(ranked)[:1] if name == "ssv1" else [str(SOMETHINGS.index(label)) for label in list(ranked)[:5]]
        for video, ranked in scores.items()
    }
    assert Path("answers.csv").read_text().splitlines() == [";".join([each, *guesses[each]]) for each in ("12", "7")]


def test_charades_gets_every_score_in_official_order(prepare):
    prepare("charades")
    scores = submit("answers.txt")
    rows = {video: rest for video, *rest in map(str.split, Path("answers.txt").read_text().splitlines())}
    assert rows.keys() == {"YSKX3", "00T1E"}
    for video, row in rows.items():
        assert np.array(row, np.float32).tolist() == [scores[video][name] for name in KINETICS[:157]]


@pytest.mark.parametrize(
    ("name", "flags", "members", "heading"),
    [
        ("epic55", [], {"seen.json": "1924", "unseen.json": "15"}, {"version": "0.1"}),
        (
            "epic100",
            ["--declare", "2, 3, 4"],
            {"test.json": "P01_11_0"},
            {"version": "0.2", "sls_pt": 2, "sls_tl": 3, "sls_td": 4},
        ),
    ],
)
def test_epics_softmax_gives_back_our_probabilities(prepare, name, flags, members, heading):
    prepare(name)
    scores = submit("answers.zip", *flags)
    with zipfile.ZipFile("answers.zip") as archive:
        assert archive.namelist() == list(members)
        files = {member: json.loads(archive.read(member)) for member in members}
    for member, segment in members.items():
        results = files[member].pop("results")
        assert files[member] == heading | {"challenge": "action_recognition"} and list(results) == [segment]
        for part in ("verb", "noun"):
            given = results[segment][part]
            ours = [scores[segment][f"{part}/{part[0]}{number}"] for number in given]
            assert list(given) == [str(n) for n in range(sum(each.startswith(part) for each in CASES[name][2]))]
            assert softmax(list(given.values())) == pytest.approx(ours, rel=1e-5)


def test_what_would_spoil_a_submission_is_refused_and_no_file_is_written(prepare, trained):
    prepare("epic55", "--max_skipped", 1, videos=["P01_11.MP4"])
    refused(predict("--submission", "a.json"), "a.json", ".zip")
    refused(predict("--submission", "a.zip"), "S1 and S2")
    refused(predict("--submission", "a.zip", "--ckpt_path", last(trained)), "has 2 classes", "125 and 352")
    refused(run("predict", "--ckpt_path", "model.ckpt", "videos", "--submission", "a.zip"), "--for_submission")
    assert not list(Path().glob("a.*"))
    refused(run("pack", "videos", "other", "--for_submission"), "--format")
    refused(run("pack", "videos", "other", "--for_submission", "--format", "kth"), "no submission for KTH")


@pytest.mark.parametrize(
    ("name", "flags", "theirs"),
    [
        ("kinetics400", ("a.json", "--declare", "nothing"), '{"results": {}}'),
        ("ssv1", ("a.csv",), "my,own\n"),
        ("charades", ("a.txt",), "YSKX3 is hard\n"),
        ("epic55", ("a.zip",), "mine"),
    ],
)
def test_only_an_earlier_submission_is_replaced(prepare, name, flags, theirs):
    prepare(name, "true")
    submit(*flags)
    assert "replaces the earlier submission" in ok(predict("--submission", *flags)).err
    Path(flags[0]).write_text(theirs)
    refused(predict("--submission", *flags), f"{flags[0]} exists")


def test_no_scoring_starts_that_could_not_end_in_a_submission(prepare):
    rows = "youtube_id,time_start,time_end,split\n" + "".join(f"{IDS[0]},{n},{n + 10},test\n" for n in (10, 30))
    videos = [f"{IDS[0]}_{start:06d}_{start + 10:06d}.mp4" for start in (10, 30)]
    prepare("kinetics400", files={"kinetics-400_test.csv": rows}, videos=videos)
    refused(result := predict("--submission", "k.json", "--declare", "nothing"), "several clips", IDS[0])
    assert not result.out


def test_a_submission_has_every_video_and_a_place_to_go(prepare):
    prepare("ssv2")
    refused(result := predict("--submission", "model.ckpt/a.csv"), "a.csv cannot be written")
    assert not result.out
    refused(predict("--submission", "a.csv", "--trainer.limit_predict_batches", 1), "1 of 2 videos")
    assert not Path("a.csv").exists()


@pytest.mark.parametrize(
    ("folder", "name", "count", "first"),
    [
        ("kinetics", "kinetics400", 100, "--6bJUbfpnQ_000017_000027"),
        ("something-something-v2", "ssv2", 300, "1420"),
        ("charades", "charades", 200, "YSKX3"),
        ("epic-kitchens-55", "epic55", 100, "1924"),
        ("epic-kitchens-100", "epic100", 100, "P01_101_0"),
    ],
)
def test_the_real_test_lists_are_read_without_labels(shared, folder, name, count, first):
    entries = read_benchmark(name, write("videos", {}), shared / "data" / "annotations" / folder, 1, True).entries
    assert (len(entries), entries[0].name) == (count, first)
    assert {(entry.split, entry.labels) for entry in entries} == {("unlabelled", ())}
