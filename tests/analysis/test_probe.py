"""`arnet probe`. The tutorial's test probes networks that have learned frame order."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch

from arnet.augment.probes import frame_order, moving_region
from arnet.data.inputs.flow import flow_of_clips
from arnet.data.synthetic import write_task, write_video
from tests.support.helpers import NO_WANDB, fit_arguments, last, ok, read_csv, read_json, refused, run, score, spawn


def probe(checkpoint, *flags):
    return json.loads(ok(run("probe", "--ckpt_path", checkpoint, "--json", *flags)).out)


def top1(result):
    return {name: found["metrics"]["top1"] for name, found in result["probes"].items()}


def sliding(background, colour, top=26):
    """8 frames in which a square crosses the middle of a 64x64 picture."""
    frames = np.broadcast_to(np.asarray(background, np.uint8), (8, 64, 64, 3)).copy()
    for time, frame in enumerate(frames):
        frame[top : top + 10, 16 + 3 * time : 26 + 3 * time] = colour
    return frames


def as_clips(frames):
    return torch.from_numpy(frames).permute(3, 0, 1, 2)[None] / 255


def test_the_moving_region_covers_the_path_and_little_else():
    grain = np.random.default_rng(0).integers(0, 120, (64, 64, 3))
    noisy = as_clips(sliding(grain, 255)) + 0.02 * torch.randn(1, 3, 8, 64, 64, generator=torch.manual_seed(0))
    region = moving_region(noisy)[0, 0, 0]
    assert region[26:36, 16:47].all()
    region[21:41, 11:52] = False
    assert not region.any()
    assert not moving_region(as_clips(sliding(grain, 255)[[0] * 8])).any()


def test_under_a_pan_at_most_half_of_the_crop_counts_as_moving():
    scene = np.random.default_rng(0).integers(0, 256, (16, 32, 3), np.uint8).repeat(4, 0).repeat(4, 1)
    pan = np.stack([scene[:, 3 * time : 3 * time + 64] for time in range(8)])
    assert 0.4 < moving_region(as_clips(pan)).float().mean() <= 0.51


def test_frame_orders():
    assert frame_order("reversed", 4, 0, 0).tolist() == [3, 2, 1, 0]
    assert frame_order("frozen", 4, 0, 0).tolist() == [2, 2, 2, 2]
    shuffles = {tuple(frame_order("shuffled", 8, seed, position)) for seed in (0, 1) for position in (0, 1, 0)}
    assert len(shuffles) == 4 and all(sorted(each) == list(range(8)) for each in shuffles)


@pytest.mark.parametrize("method", ["tvl1", "dis"])
def test_flow_follows_the_altered_frames(method):
    scene = np.random.default_rng(0).integers(0, 256, (8, 16, 3), np.uint8).repeat(5, 0).repeat(5, 1)
    rightwards = as_clips(np.stack([scene[:, 8 - time : 48 - time] for time in range(3)]))
    flow = flow_of_clips(torch.cat([rightwards, rightwards.flip(2)]), method)
    expected = [[[1, 1, 0], [0, 0, 0]], [[-1, -1, 0], [0, 0, 0]]]  # (clips, x and y, time)
    assert flow.flatten(3).median(3).values.numpy() == pytest.approx(np.array(expected), abs=0.1)


def test_classes_told_by_their_scenery_are_parted_from_those_told_by_their_actor(tmp_path):
    grey, white, rng = (90, 90, 90), (250, 250, 250), np.random.default_rng(0)
    classes = {"=lawn": ((20, 150, 20), white), "sea": ((20, 20, 170), white)}
    classes |= {"red actor": (grey, (250, 20, 20)), "yellow actor": (grey, (250, 250, 20))}
    for name, (background, colour) in classes.items():
        for number, top in enumerate([12, 16, 24, 32, 36, 40, 20, 28]):  # at one height they would be copies
            frames = sliding(background + rng.integers(-15, 15, (64, 64, 3)), colour, top)
            write_video(Path("videos", "train" if number < 6 else "test", name, f"{number}.mp4"), frames)
    ok(run("pack", "videos", "data"))
    flags = ("--data.frames", 2, "--data.batch_size", 8, *NO_WANDB)
    ok(run(*fit_arguments("data", "run", *flags, method="tsn", epochs=12)))
    result = probe(last(tmp_path / "run"), "--data.frames", 4, "--out", "out")
    rows = {row["class"]: row for row in result["per_class"]}
    assert all(row["original"] == 1 and row["time"] == 0 for row in rows.values())
    for actor in ("red actor", "yellow actor"):
        assert rows[actor]["scenery"] == 0
    assert rows["red actor"]["moving_masked"] + rows["yellow actor"]["moving_masked"] <= 1
    assert rows["=lawn"]["moving_masked"] == rows["sea"]["moving_masked"] == 1
    assert rows["=lawn"]["scenery"] + rows["sea"]["scenery"] >= 1
    assert result == read_json(tmp_path / "out" / "probe.json")
    assert read_csv(tmp_path / "out" / "probe.csv")[0]["class"] == "'=lawn"


def test_the_originals_score_as_in_a_test_whatever_the_batch(trained, tmp_path):
    flags = ("--protocol", "2x1")
    result, report = probe(last(trained), *flags), score(last(trained), tmp_path / "out", *flags)
    assert result["probes"]["original"]["metrics"] == report["metrics"] and result["videos"]["evaluated"] == 11
    assert [row["original"] for row in result["per_class"]] == [row["accuracy"] for row in report["per_class"]]
    again = probe(last(trained), *flags, "--data.batch_size", 1)
    changes = [[found["largest_score_change"] for found in each["probes"].values()] for each in (result, again)]
    assert changes[0] == pytest.approx(changes[1], abs=1e-4) and min(changes[0][1:]) > 1e-3


def test_a_clip_of_one_frame_is_refused(trained):
    refused(run("probe", "--ckpt_path", last(trained), "--data.frames", 1), "last.ckpt", "one frame")


@pytest.mark.proof
def test_two_processes_find_what_one_does(trained):
    flags = ("probe", "--ckpt_path", last(trained), "--json", "--data.batch_size", 2)
    one, two = (json.loads(ok(spawn(*flags, "--trainer.devices", count)).out) for count in (1, 2))
    assert one == two


@pytest.mark.proof
@pytest.mark.parametrize("flow", ["tvl1", "dis"])
def test_a_network_on_stored_flow_loses_direction_with_the_frames_order(flow, tmp_path):
    write_task("slide", Path("videos"), {"train": 64, "test": 40})
    ok(run("pack", "videos", "data", "--flow", flow))
    ok(run(*fit_arguments("data", "run", *NO_WANDB, "--variant", "flow", method="tsn", epochs=15)))
    result = probe(last(tmp_path / "run"))
    print(flow, found := top1(result))
    assert found["original"] >= 0.9 and found["reversed"] <= 0.1 and 0.3 <= found["frozen"] <= 0.7
    assert "afresh" in result["notes"][0]
