"""Mirroring, mixing and RandAugment, and `arnet preview`, which shows them."""

import shutil

import numpy as np
import pytest
import torch
from PIL import Image

import arnet
from arnet.analysis.previewing import CAPTION_HEIGHT, GAP
from arnet.augment.mixing import mix
from arnet.augment.rand_augment import OPERATIONS, rand_augment
from arnet.augment.training import Augmentation
from arnet.core.directions import mirror_classes
from arnet.modules import VideoModule
from tests.support.helpers import NO_WANDB, fit_arguments, last, ok, read_json, refused, run, score, write


@pytest.mark.parametrize(
    ("classes", "mirrors"),
    [
        (["swipeLeft", "wave", "Swipe_Right", "swiperight"], [None, 1, None, None]),
        (["swipeLeft", "wave", "Swipe Right"], [2, 1, 0]),
        (["left", "Right", "turn left", "sit upright", "bright light"], [1, 0, None, 3, 4]),
        (["from left to right", "from-right-to-left", "left hand to the right"], [1, 0, None]),
        (
            ["Turning Clockwise", "turning counter-clockwise", "stir anticlockwise", "spin CW", "spin_ccw"],
            [1, 0, None, 4, 3],
        ),
        (["UpLeft", "UpRight", "rotateCW", "rotateCCW", "step right out", "step left out"], [1, 0, 3, 2, 5, 4]),
        (["upleft", "upright", "fright", "fleft"], [1, 0, 3, 2]),
        (["verb/turn-left", "verb/take", "noun/leftover"], [None, 1, None]),
    ],
)
def test_a_class_that_names_a_direction_mirrors_to_its_twin_or_not_at_all(classes, mirrors):
    assert mirror_classes(classes) == mirrors


def test_something_somethings_three_pairs_come_from_its_names(shared):
    labels = read_json(shared / "data/annotations/something-something-v2/labels.json")
    mirrors = mirror_classes(sorted(labels, key=lambda name: int(labels[name])))
    changed = {place: twin for place, twin in enumerate(mirrors) if twin != place}
    assert changed == {86: 87, 87: 86, 93: 94, 94: 93, 166: 167, 167: 166}


@pytest.mark.parametrize("multi_label", [False, True])
def test_mirroring_never_leaves_a_clip_mislabelled(tmp_path, multi_label):
    bright_right = np.tile(np.linspace(0, 255, 32, dtype=np.uint8)[:, None], (2, 32, 1, 3))
    videos = {
        "lit right": bright_right,
        "lit left": bright_right[:, :, ::-1],
        "leans right": bright_right,
        "ramp": bright_right,
    }
    for name, pixels in videos.items():
        write(tmp_path / f"{name}.mp4", pixels.copy())
    rows = [f"{name}.mp4,{name}{';all' * multi_label},train" for name in videos]
    (tmp_path / "labels.csv").write_text("\n".join(["path,label,split", *rows]))
    ok(run("pack", "labels.csv", "data"))
    data = arnet.VideoDataModule("data", frames=1, size=16, num_workers=0, augmentation=Augmentation(flip=True))
    data.setup("fit")
    loader, seen = data.train_dataloader(), []
    for batch in (batch for _ in range(40) for batch in loader):
        for clip, labels, position in zip(*data.on_after_batch_transfer(batch), strict=True):
            label = data.labels.classes[data.labels.one_hot(labels).nonzero().max()]
            side = "right" if clip[..., -1].mean() > clip[..., 0].mean() else "left"
            seen.append((data.training.video_names[position].removesuffix(".mp4"), label, side))
    assert set(seen) == {
        *((source, f"lit {side}", side) for source in ("lit left", "lit right") for side in ("left", "right")),
        ("leans right", "leans right", "right"),
        ("ramp", "ramp", "left"),
        ("ramp", "ramp", "right"),
    }
    assert 10 < seen.count(("ramp", "ramp", "left")) < 30


@pytest.mark.proof
def test_left_and_right_are_learned_with_mirroring_and_scored_on_mirrored_views(toy, tmp_path):
    ok(run(*fit_arguments(toy, "run", *NO_WANDB, "--data.augmentation.flip", "true", epochs=60)))
    report = score(last(tmp_path / "run"), tmp_path / "out", "--protocol", "1x10")
    assert (report["protocol"]["views"], report["metrics"]["top1"]) == (10, 1)
    assert np.load("out/scores.npz")["scores"].max(1).mean() > 0.8  # unexchanged, the mirrors would make it a half


def test_mirrored_views_are_left_out_where_a_direction_has_no_twin(toy_videos, tmp_path):
    videos = shutil.copytree(toy_videos / "val", tmp_path / "videos")
    (videos / "moving right").rename(videos / "other")
    ok(run("pack", videos, "data"))
    ok(run(*fit_arguments("data", "run", *NO_WANDB)))
    assert score(last(tmp_path / "run"), tmp_path / "out", "--protocol", "1x10")["protocol"]["views"] == 5


@pytest.mark.parametrize(("mixup", "cutmix"), [(1, 0), (0, 1), (0.4, 1)])
def test_mixed_labels_are_the_shares_of_the_pixels_in_every_frame(mixup, cutmix):
    clips, kinds = torch.eye(3).view(3, 3, 1, 1, 1).expand(3, 3, 4, 20, 20), set()
    for seed in range(20):
        mixed, targets = mix(clips, torch.eye(3), mixup, cutmix, np.random.default_rng(seed))
        torch.testing.assert_close(mixed.mean((3, 4)), targets[..., None].expand(3, 3, 4))
        if 0.01 < targets[0, 0] < 0.99:
            kinds.add("cutmix" if set(mixed.unique().tolist()) == {0, 1} else "mixup")
    assert kinds == {name for name, alpha in (("mixup", mixup), ("cutmix", cutmix)) if alpha}


@pytest.mark.parametrize("name", OPERATIONS)
def test_each_rand_augment_operation_treats_all_frames_alike(name):
    generator = torch.Generator().manual_seed(0)
    clip = 0.2 + 0.6 * torch.rand(1, 3, 32, 32, generator=generator).repeat(3, 1, 1, 1)
    clip[1, :, :2, :2] = 0.05  # would change the whole frame, if each frame had its own statistics
    changed = OPERATIONS[name](clip, 0.6)
    assert torch.equal(changed[0], changed[2])
    assert torch.allclose(changed[0, :, 16:, 16:], changed[1, :, 16:, 16:], atol=1e-6)
    assert ((changed - clip).abs().mean() > 0.005) == (name != "identity")


def test_rand_augment_depends_on_its_generator_alone():
    clip = torch.rand(2, 3, 16, 16)
    draws = [rand_augment(clip, 2, 9, np.random.default_rng(seed)) for seed in (0, 0, 1)]
    assert torch.equal(draws[0], draws[1]) and not torch.equal(draws[0], draws[2])


def cells(sheet, rows, frames, size):
    pixels, height = np.asarray(Image.open(sheet)), CAPTION_HEIGHT + size
    corners = [(row * height + CAPTION_HEIGHT, frame * (size + GAP)) for row in range(rows) for frame in range(frames)]
    return np.stack([pixels[top : top + size, left : left + size] for top, left in corners])


def seen_by_the_network(monkeypatch, step, *command):
    batches, original = [], getattr(VideoModule, step)
    monkeypatch.setattr(
        VideoModule, step, lambda self, batch, *rest: batches.append(batch) or original(self, batch, *rest)
    )
    ok(run(*command, *NO_WANDB))
    return torch.cat([batch.clips for batch in batches]).mul(255).round().byte().permute(0, 2, 3, 4, 1).flatten(0, 1)


def test_preview_shows_the_very_pixels_that_fit_and_test_feed_the_network(toy, tmp_path, monkeypatch):
    flags = ["--seed_everything", 5, "--data.frames", 3, "--data.balance", "true", "--trainer.precision", "32-true"]
    for name, value in {"flip": "true", "rand_augment": 2, "mixup": 0.8, "cutmix": 1}.items():
        flags += [f"--data.augmentation.{name}", value]
    trained_on = seen_by_the_network(monkeypatch, "training_step", *fit_arguments(toy, "run", *flags))
    assert "first 37 train clips" in ok(run("preview", toy, "--scale", "tiny", *flags, "--clips", 99)).out
    ok(run("preview", "--ckpt_path", last(tmp_path / "run"), "--out", "again.png", "--clips", 37))
    for sheet in ("preview.png", "again.png"):
        assert np.array_equal(cells(sheet, 37, 3, 48), trained_on)

    views = ("--ckpt_path", last(tmp_path / "run"), "--protocol", "2x3")
    tested_on = seen_by_the_network(monkeypatch, "test_step", "test", *views)
    ok(run("preview", *views, "--split", "test", "--out", "test.png"))
    assert np.array_equal(cells("test.png", 16, 3, 48), tested_on[:48])
    refused(run("preview", toy, "--out", "sheet.txt"), ".png")
    refused(run("preview", toy, "--data.frams", 3), "--data.frames")
