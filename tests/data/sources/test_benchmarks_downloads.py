"""Kinetics as CVDF's scripts leave it, and the videos that a benchmark's lists do not name."""

from pathlib import Path

import pytest

from arnet.core.errors import ArnetError
from arnet.data.sources.benchmarks import read_benchmark, recognise
from tests.data.sources.test_benchmarks import KINETICS, MINIATURES, A, B, C, miniature, write
from tests.support.helpers import NO_WANDB, fit_arguments, last, noise_video, ok, refused, run, score

CLIP_A, CLIP_B, CLIP_C = (f"{video}_000000_000010.mp4" for video in (A, B, C))
WITHHELD = f"youtube_id,time_start,time_end,split\n{C},0,10,test\n"


def rows(split, *videos):
    return KINETICS + "".join(f"yoyo,{video},0,10,{split}\n" for video in videos)


def paths(listing):
    return [(entry.split, entry.footage.path.as_posix()) for entry in listing.entries]


def test_a_repair_wins_over_the_corrupt_file_and_the_links_to_it():
    repair = f"replacement/replacement_for_corrupted_k400/{CLIP_A}"
    files = {f"train/{CLIP_A}": "corrupt", f"videos/train/yoyo/{CLIP_A}": "corrupt", repair: "whole"}
    root = write("k400", files | {f"train/{CLIP_B}": "", "annotations/train.csv": rows("train", A, B)})
    listing = read_benchmark("kinetics400", root, root, 1)
    assert paths(listing) == [("train", f"k400/{repair}"), ("train", f"k400/train/{CLIP_B}")]
    assert listing.unlisted == [] and "replacement folder" in listing.notes[0]


def test_repairs_are_appended_unless_the_file_that_they_replace_was_packed():
    write("k400", {f"train/{CLIP_A}": "corrupt", "annotations/train.csv": rows("train", A, B)})
    noise_video(Path(f"k400/train/{CLIP_B}"), 1)
    flags = ("--format", "kinetics400", "--max_skipped", 0.5)
    ok(run("pack", "k400", "data", *flags))
    noise_video(Path(f"k400/replacement/{CLIP_A}"), 2)
    refused(run("pack", "k400", "data", *flags), "--append true")
    assert "holds 2 train" in ok(run("pack", "k400", "data", *flags, "--append", "true")).out
    noise_video(Path(f"k400/replacement/{CLIP_B}"), 3)
    refused(run("pack", "k400", "data", *flags, "--append", "true"), f"is now k400/replacement/{CLIP_B}")


@pytest.mark.parametrize("others", [{}, {"annotations/val.csv": rows("val", "incomplete_")}])
def test_kinetics_600s_lists_end_in_txt(others):
    lists = {"train.txt": rows("train", A), "val.txt": rows("val", B), "test.csv": WITHHELD}
    files = {f"train/{CLIP_A}": "", f"val/{CLIP_B}": "", f"test/{CLIP_C}": ""}
    root = write("k600", files | others | {f"annotations/{name}": text for name, text in lists.items()})
    assert recognise(root) == ["kinetics600"]
    listing = read_benchmark("kinetics600", root, root, 1)
    assert paths(listing) == [("train", f"k600/train/{CLIP_A}"), ("val", f"k600/val/{CLIP_B}")]
    assert listing.unlisted == []


def test_another_tools_txt_list_is_not_taken_for_the_official_one():
    root = write("k400", {CLIP_A: "", "train.txt": f"{CLIP_A} 0\n", "test.csv": WITHHELD})
    with pytest.raises(ArnetError, match=r"train\.txt, line 1: the header has no column 'youtube_id'"):
        read_benchmark("kinetics400", root, root, 1)
    write("k400", {"train.csv": rows("train", A)})
    assert paths(read_benchmark("kinetics400", root, root, 1)) == [("train", f"k400/{CLIP_A}")]


@pytest.mark.parametrize("name", MINIATURES)
def test_a_video_that_no_list_names_is_reported(name):
    videos, lists = miniature(name)
    write(videos, {"more/stray.mp4": ""})
    listing = read_benchmark(name, videos, lists, 1)
    assert [*listing.unlisted, *(path for path, _ in listing.unplaced)] == ["more/stray.mp4"]


def test_kinetics_is_scored_on_validation_unless_the_test_split_is_asked_for():
    Path("k400/annotations").mkdir(parents=True)
    for number, split in enumerate(["train", "val", "test"]):
        text = KINETICS
        for place, label in enumerate(["yoyo", "zumba"]):
            video = f"{split}{place}".ljust(11, "x")
            noise_video(Path(f"k400/{split}/{video}_000000_000010.mp4"), 2 * number + place)
            text += f"{label},{video},0,10,{split}\n"
        Path(f"k400/annotations/{split}.csv").write_text(text)
    noise_video(Path(f"k400/train/{CLIP_A}"), 9)
    printed = ok(run("pack", "k400", "data"))
    assert "2 train, 2 val, 2 test" in printed.out and "that of the benchmark kinetics400" in printed.out
    assert f"Left out 1 videos that no list or manifest names: train/{CLIP_A}" in printed.err

    ok(run(*fit_arguments("data", "run", *NO_WANDB)))
    for flags, split, words in [((), "val", "as papers do"), (("--data.test_split", "test"), "test", "whereas papers")]:
        report = score(last(Path("run")), Path(split), "--report_clips", 0, *flags)
        notes = " ".join(report["notes"])
        assert report["split"] == split and words in notes and "no test split" not in notes
        assert "Kinetics-700's training set" in notes
