"""The files, folders and globs that `predict` and `extract` take."""

import io
import json
import re
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image

from arnet.data.sources.given import find_videos
from arnet.inference.names import result_stems, shown_name
from tests.support.faults import serving_files
from tests.support.footage import Colours, colour_checkpoint, frames_of, record
from tests.support.helpers import digests, last, noise_video, ok, refused, run, samples


def video(path, colour="red", seconds=0.3):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    return record(path, frames_of((colour, seconds)), form="mp4")


def frame_folder(path, colour="blue"):
    Path(path).mkdir(parents=True)
    for number, picture in enumerate(frames_of((colour, 0.3))):
        Image.fromarray(picture).save(f"{path}/{number}.png")


def touch(*names):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()


def test_folders_globs_and_frames_are_scored_past_whatever_is_broken(trained, toy):
    predict = colour_checkpoint(trained)
    video("in/a.MP4"), video("in/deep/b.mov", "green"), video("[1].mp4", "green"), frame_folder("frames")
    touch("in/._a.MP4", "in/.cache/c.mp4", "in/@eaDir/c.mp4", "in/notes.txt", "in/1.jpg", "in/empty.mp4", "bare/a.txt")

    result = predict("--json", "in", "*.avi", "bare", toy, "frames", "*.mp4", "[1].mp4", "rtsp://me:pw@127.0.0.1/a")
    found = [(each["video"], each["predictions"][0]["label"]) for each in json.loads(result.out)]
    assert found == [("in/a.MP4", "red"), ("in/deep/b.mov", "green"), ("frames", "blue"), *[("[1].mp4", "green")] * 2]
    assert result.status == 1
    assert result.err.splitlines() == [
        "arnet: *.avi: matches no video.",
        "arnet: bare: has no videos, and no numbered images.",
        "arnet: in/empty.mp4: empty file.",
        f"arnet: {toy}: {toy} has no unlabelled split, only train and val and test.",
        f"arnet: {shown_name('rtsp://127.0.0.1/a')}: a stream, which needs --timeline.",
    ]


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        ("take [1].mp4", ["take [1].mp4"]),
        ("take [12].mov", ["take 1.mov", "take 2.mov"]),
        ("trip [2024]/*", ["trip [2024]/a.MKV", "trip [2024]/day/b.mp4"]),
        ("trip*/**", ["trip [2024]/a.MKV", "trip [2024]/day/b.mp4"]),
        ("**/b.mp4", ["trip [2024]/day/b.mp4"]),
        ("*.dat", ["raw.dat"]),
        ("stills", ["stills/one", "stills/two"]),
        ("take [3].mp4", []),
        ("", []),
    ],
)
def test_what_an_argument_means(argument, expected):
    touch("take [1].mp4", "take 1.mp4", "take 1.mov", "take 2.mov", "raw.dat", "stills/one/1.jpg", "stills/two/1.jpg")
    touch(*(f"trip [2024]/{name}" for name in ("a.MKV", "._a.MKV", "a.srt", "day/b.mp4")))
    failed = []
    assert find_videos([argument], lambda name, _: failed.append(name)) == expected
    assert failed == ([] if expected else [argument])


def test_every_source_gets_a_name_of_its_own():
    names = ["in/a/take.2.mp4", "in/b/take.2.mp4", "in/b/Take.2.mov", "-", "rtsp://me:a b@host/../door.sdp?key=1"]
    assert list(map(str, result_stems(names))) == [
        "a/take.2",
        "b/take.2",
        "b/Take.2-2",
        "stream",
        f"host-{shown_name(names[-1])[-8:]}",
    ]


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://host:554/user=me&password=s3cret&channel=1.sdp?real_stream", "rtsp://host:554"),
        ("rtsp://host/cam/user=me_Password=s3c/ret_channel=1", "rtsp://host"),
        ("https://host/token=s3cret/door.ts", "https://host"),
        ("rtmp://me:s3c/ret@host/live/s3cret", "rtmp://host"),
    ],
)
def test_a_password_in_a_urls_path_is_neither_shown_nor_part_of_a_files_name(url, shown):
    assert re.fullmatch(shown + "#[0-9a-f]{8}", shown_name(url)) and "s3c" not in str(result_stems([url]))


@pytest.mark.parametrize("command", [("predict", "--timeline"), ("extract",)])
def test_results_never_replace_those_of_another_video_with_the_same_name(command, trained, tmp_path, monkeypatch):
    name, flags = "\u00e9" * 125 + ".mp4", (*command, "--ckpt_path", last(trained), "--out", tmp_path / "out")
    video(f"monday/{name}"), video(f"tuesday/{name}", "green")
    ok(run(*flags, "monday"))
    monkeypatch.chdir("monday")
    ok(run(*flags, name))
    before = digests(tmp_path / "out")
    monkeypatch.chdir("../tuesday")
    refused(run(*flags, name), "another video" if "--timeline" in command else "features of")
    assert digests(tmp_path / "out") == before != {}


def test_an_interrupted_run_has_printed_what_it_scored_as_plain_text(trained, monkeypatch):
    predict, calls = colour_checkpoint(trained, ("red\x1b[2J", "green", "blue")), []
    video("in/a\n.mp4"), video("in/b.mp4")

    def interrupt_the_second(clips):
        if calls:
            raise KeyboardInterrupt
        calls.append(clips)

    monkeypatch.setattr(Colours, "watchers", [interrupt_the_second])
    result = predict("in", "--top_k", 1)
    assert result.status != 0 and result.out == "in/a\\n.mp4\n  100.0%  red\\x1b[2J\n"


def extract(checkpoint, out, *arguments):
    return run("extract", "--ckpt_path", checkpoint, "--out", out, *arguments)


def test_features_are_one_repeatable_vector_a_window_with_the_path_and_times(trained, tmp_path):
    noise_video(tmp_path / "in/a.mp4", frames=35, fps=10), noise_video(tmp_path / "in/deep/a.mp4", 1, 20, fps=10)
    touch("in/empty.mp4")
    result = extract(last(trained), "out", "in", "--json")
    refused(result, "in/empty.mp4", "empty file")
    listed, _ = json.loads(result.out)
    with np.load("out/a.npz", allow_pickle=False) as saved:
        assert listed == {
            "video": "in/a.mp4",
            "out": "out/a.npz",
            "shape": [*saved["features"].shape],
            "complete": True,
        }
        assert saved["video"] == "in/a.mp4" and saved["complete"]
        assert saved["start"].tolist() == [0, 1, 2, 2.5] and saved["end"].tolist() == [1, 2, 3, 3.5]
        assert saved["features"].ndim == 2 and len(np.unique(saved["features"], axis=0)) == 4
        assert json.loads(saved["extractor"].item())["checkpoint"] == str(last(trained))

    before = digests(tmp_path / "out")
    ok(extract(last(trained), "out", "in/**/a.mp4", "--data.batch_size", 3))
    assert digests(tmp_path / "out") == before

    ok(run("pack", "in/deep", "data", "--format", "unlabelled", "--keep_original", "true"))
    ok(extract(last(trained), "stored", "--data.root", "data"))
    (sample,) = samples(tmp_path / "stored", "unlabelled")
    stored = np.load(io.BytesIO(sample.video))[..., 0, 0]
    np.testing.assert_allclose(np.load("out/deep/a.npz")["features"], stored, atol=1e-4)


def test_extract_replaces_no_other_file_and_fetches_no_dataset(trained, toy):
    video("a.mp4")
    np.savez("a.npz", mine=[1])
    refused(extract(last(trained), ".", "a.mp4"), "a.npz exists")
    assert np.load("a.npz").files == ["mine"]

    content = torch.load(last(trained), weights_only=True)
    with serving_files(toy.parent) as server:
        content["arnet"]["data"]["root"] = f"{server.url}/data"
        torch.save(content, "remote.ckpt")
        refused(extract("remote.ckpt", "out", "a.mp4", toy), "--data.root")
        ok(run("predict", "--ckpt_path", "remote.ckpt", "--timeline", "a.mp4"))
    assert not server.requests and [path.name for path in Path("out").rglob("*.npz")] == ["a.npz"]
