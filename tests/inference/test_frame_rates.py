"""Folders of frames are read at the rate at which the checkpoint's own were packed."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image

from arnet.core.errors import on_command_line
from arnet.data.loading.datamodule import VideoDataModule
from arnet.data.store.dataset import Description
from arnet.inference.feeding import Feeder
from arnet.modules.checkpoint import CheckpointMetadata
from tests.support.helpers import fit_arguments, last, ok, read_json, refused, run, samples


def write_frames(folder, seed):
    folder.mkdir(parents=True)
    for number, pixels in enumerate(np.random.default_rng(seed).integers(0, 256, (20, 4, 4, 3), np.uint8)):
        Image.fromarray(pixels.repeat(8, 0).repeat(8, 1)).save(folder / f"{number}.png")


@pytest.fixture(scope="module")
def slow(tmp_path_factory):
    """A folder with frames, their dataset at 5 a second, and a run whose clips have a stride."""
    root = tmp_path_factory.mktemp("slow")
    for seed, name in enumerate(["train/a/1", "train/b/2", "test/a/3"]):
        write_frames(root / "frames" / name, seed)
    ok(run("pack", root / "frames", root / "data", "--frame_rate", 5))
    ok(run(*fit_arguments(root / "data", root / "run", "--data.stride", 6, "--trainer.logger", "false")))
    return root


def score_of_a(checkpoint, video, *flags):
    (result,) = json.loads(ok(run("predict", "--ckpt_path", checkpoint, video, "--json", *flags)).out)
    return next(each["score"] for each in result["predictions"] if each["label"] == "a")


def test_predict_gives_the_scores_of_test_unless_told_another_rate(slow):
    checkpoint, video = last(slow / "run"), slow / "frames/test/a/3"
    ok(run("test", "--ckpt_path", checkpoint, "--out", "results"))
    tested = pytest.approx(np.load("results/scores.npz")["scores"][0, 0], abs=1e-6)
    assert score_of_a(checkpoint, video) == tested
    assert score_of_a(checkpoint, video, "--frame_rate", 30) != tested
    refused(run("predict", "--ckpt_path", checkpoint, video, "--frame_rate", 0), "--frame_rate")


def test_timelines_features_and_maps_have_its_times(slow):
    arguments = (slow / "frames/test/a/3", "--ckpt_path", last(slow / "run"), "--json")
    assert json.loads(ok(run("predict", "--timeline", *arguments)).out)[0]["seconds"] == 4
    ok(run("extract", *arguments, "--out", "features"))
    assert np.load("features/3.npz")["end"][-1] == 4
    frame = json.loads(ok(run("explain", *arguments)).out)["frames"][-1]
    assert frame["seconds"] == pytest.approx(frame["frame"] / 5)


def rate_of(metadata, name):
    return Feeder(VideoDataModule("unused").pipeline(), metadata, None, None).source_at(name).footage.frame_rate


def test_an_earlier_releases_checkpoint_takes_the_rate_from_its_dataset_if_that_is_there(slow):
    described = read_json(slow / "data/dataset.json")
    del described["packing"]["frame_rate"]
    described["format_version"] = 4
    shutil.copytree(slow / "data", "data")
    Path("data/dataset.json").write_text(json.dumps(described))
    fingerprint = torch.load(last(slow / "run"), weights_only=True)["arnet"]["dataset_fingerprint"]
    for root, rate in [("data", 5), ("gone", 30)]:
        metadata = CheckpointMetadata({}, {"root": root}, described["packing"], fingerprint)
        assert rate_of(metadata, "frames") == rate


@pytest.mark.parametrize(
    ("modality", "name", "rate"),
    [("silhouette", ".", 5), ("depth", "a.npy", 5), ("skeleton", "a.json", 5), ("depth", "a_sdepth.bin", 15)],
)
def test_masks_depth_and_keypoints_do_too_unless_their_format_has_a_rate(modality, name, rate):
    metadata = CheckpointMetadata({}, packing={"modality": modality, "frame_rate": 5})
    assert rate_of(metadata, name) == rate


def test_appended_frames_get_the_datasets_rate():
    for seed, name in enumerate(["first/train/a/1", "first/train/b/2", "more/train/a/3"]):
        write_frames(Path(name), seed)
    ok(run("pack", "first", "data", "--frame_rate", 5))
    ok(run("pack", "more", "data", "--append", "true"))
    assert [each.facts.fps for each in samples(Path("data"), "train")] == [5, 5, 5]
    with on_command_line():
        assert Description.read(Path("data")).pack_again(short_side=64).count("--frame_rate") == 1


def fingerprint(data):
    return Description.read(Path(data)).splits["train"].fingerprint


def test_another_rate_makes_other_data(slow):
    ok(run("pack", slow / "frames", "usual"))
    ok(run("pack", slow / "frames", "typed", "--frame_rate", 30))
    ok(run("pack", slow / "frames", "fast", "--frame_rate", 60))
    assert fingerprint("usual") == fingerprint("typed")
    assert len({fingerprint("usual"), fingerprint("fast"), fingerprint(slow / "data")}) == 3


def test_a_split_of_an_earlier_release_keeps_its_fingerprint_when_another_grows(slow, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("arnet.data.pack.summary.typed_rates", lambda *_: [])
        ok(run("pack", slow / "frames", "data", "--frame_rate", 5))
    before = fingerprint("data")
    write_frames(Path("more/test/b/4"), 4)
    ok(run("pack", "more", "data", "--append", "true"))
    assert fingerprint("data") == before
