"""Finding a benchmark's videos as they lie after downloading."""

import math
from pathlib import Path

import pytest

from arnet.core.errors import ArnetError
from arnet.data.sources.benchmarks import read_benchmark
from arnet.data.video.footage import Footage, Span
from tests.data.sources.test_benchmarks import KINETICS, MINIATURES, A, B, C, by_name, read, write
from tests.support.helpers import noise_video

CLIP = f"{A}_000007_000017"


def kinetics(*starts):
    rows = "".join(f"air guitar,{video},{start},{start + 10},val\n" for video, start in starts)
    return read_benchmark("kinetics400", write("videos", {}), write("lists", {"val.csv": KINETICS + rows}), 1)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, f"{CLIP}.mp4"),
        ({f"._{CLIP}.mp4": "1", f".cache/{CLIP}.mp4": "2", f"{CLIP}.mp4.part": "3"}, f"{CLIP}.mp4"),
        ({f"a/b/c/{CLIP}.WEBM": ""}, f"a/b/c/{CLIP}.WEBM"),
        ({f"Air_Guitar/{CLIP}.mp4": "1", f"yoyo/{CLIP}.mp4": "2"}, f"Air_Guitar/{CLIP}.mp4"),
        ({f"train_256/{CLIP}.mp4": "1", f"val_256/{CLIP}.mp4": "2"}, f"val_256/{CLIP}.mp4"),
        ({f"a/{CLIP}.mp4": "same", f"b/{CLIP}.mp4": "same"}, f"a/{CLIP}.mp4"),
        ({f"rawframes/{CLIP}/": "", f"videos/{CLIP}.mp4": ""}, f"videos/{CLIP}.mp4"),
        ({f"{A}.mp4": "", f"cut/{CLIP}.mp4": ""}, f"cut/{CLIP}.mp4"),
    ],
)
def test_the_listed_video_is_found(files, expected):
    write("videos", files)
    (entry,) = kinetics((A, 7)).entries
    assert (entry.footage.path, entry.span) == (Path("videos", expected), None)


@pytest.mark.parametrize("names", [(f"{CLIP}.mkv", f"{CLIP}.mp4"), (f"a/{CLIP}.mp4", f"b/{CLIP}.mp4")])
def test_two_different_candidates_are_refused(names):
    write("videos", {name: name for name in names})
    with pytest.raises(ArnetError, match=f"videos/{names[0]} and videos/{names[1]} differ"):
        kinetics((A, 7))


def test_links_are_followed_but_not_in_circles():
    write("disk", {f"{CLIP}.mp4": ""})
    (write("videos", {}) / "more").symlink_to(Path("disk").absolute())
    Path("disk/back").symlink_to(Path("videos").absolute())
    assert kinetics((A, 7)).entries[0].footage.path == Path(f"videos/more/{CLIP}.mp4")


def test_a_namesake_in_another_class_does_not_stand_in_for_a_missing_video():
    write("videos", {"training/bowing/a.b_1.mp4": ""})
    listing = read_benchmark("moments", Path("videos"), write("lists", MINIATURES["moments"].files), 1)
    assert by_name(listing)["child+nodding/a.b_1.mp4"].footage.path == Path("videos/training/child+nodding/a.b_1.mp4")


def test_folders_of_frames_have_their_benchmarks_rate():
    assert by_name(read("jester"))["7"].footage == Footage(Path("videos/20bn/7"), 12)
    frames = write("frames", {"P01/rgb_frames/P01_101/": "", "P01/rgb_frames/P01_11/": "", "flow/P01_11/u/": ""})
    entries = by_name(read_benchmark("epic100", frames, write("epic", MINIATURES["epic100"].files), 1))
    assert entries["P01_101_0"].footage == Footage(frames / "P01/rgb_frames/P01_101", 50)
    assert entries["P01_11_0"].footage == Footage(frames / "P01/rgb_frames/P01_11", 60)


def test_olympic_sports_must_be_converted_first():
    write("videos", {f"high_jump/{B}_00001_00012.seq": ""})
    with pytest.raises(ArnetError, match=r"Norpix sequence.*convert the clips"):
        read_benchmark("olympic-sports", Path("videos"), write("lists", MINIATURES["olympic-sports"].files), 1)


@pytest.mark.parametrize(
    ("videos", "spans", "words"),
    [
        ([(30, 10), (30, 11), (30, 60)], [None, None, Span(30, 40)], "2 are clips and 1 are whole"),
        ([(30, 36)], [Span(30, math.inf)], "1 are whole"),
        # Too long for a clip and too short for the video: packing finds no frames there, and skips it.
        ([(30, 20)], [Span(30, 40)], "1 are whole"),
        # Eleven seconds could be a clip or the video from 1 s on, so the other files decide.
        ([(1, 11), (30, 10)], [None, None], "2 are clips"),
        ([(1, 11), (30, 60)], [Span(1, math.inf), Span(30, 40)], "2 are whole"),
        ([(4, 10), (30, 10), (30, 60)], [None, None, Span(30, 40)], "The duration of 1 of them would fit either."),
    ],
)
def test_a_files_duration_tells_a_kinetics_clip_from_the_whole_video(videos, spans, words):
    for name, (_, seconds) in zip((A, B, C), videos, strict=False):
        noise_video(Path(f"videos/{name}.mp4"), frames=seconds, fps=1)
    listing = kinetics(*((name, start) for name, (start, _) in zip((A, B, C), videos, strict=False)))
    assert [entry.span for entry in listing.entries] == spans
    assert words in listing.notes[0]


def test_one_kinetics_clip_cannot_serve_two_rows():
    noise_video(Path(f"videos/{A}.mp4"), frames=10, fps=1)
    with pytest.raises(ArnetError, match="is one clip, but several are listed"):
        kinetics((A, 30), (A, 50))


def test_an_unreadable_kinetics_file_is_left_for_packing_to_report():
    write("videos", {f"{A}.mp4": "not a video"})
    assert kinetics((A, 7)).entries[0].footage.path == Path(f"videos/{A}.mp4")
