"""Scene debiasing: the adversary behind a gradient reversal, and clips whose people are hidden."""

import math
from pathlib import Path

import numpy as np
import pytest
import torch

from arnet import VideoDataModule
from arnet.augment.training import Augmentation
from arnet.core.batch import BatchWithExtras
from arnet.core.labels import LabelSpace
from arnet.data.synthetic import write_video
from arnet.models.backbones import SceneClassifier
from arnet.objectives import scene_debiasing
from arnet.objectives.scene_debiasing import certainty, mask_people
from tests.support.helpers import (
    NO_WANDB,
    build,
    clips_for,
    column,
    fit_arguments,
    last,
    ok,
    refused,
    run,
    score,
    weights,
)


@pytest.fixture(scope="module")
def built():
    module, data = build("scene-debias", "tiny", 4)
    return module.train(), clips_for(data, 3)


def losses(built, aids):
    module, clips = built
    return module.objective(module.network, BatchWithExtras(clips, torch.tensor([0, 1, 2]), None, {}, aids))


@pytest.fixture(scope="module")
def boxed(tmp_path_factory):
    """Dark videos, each with a white person at a place of their own."""
    folder, rows = tmp_path_factory.mktemp("boxed"), ["video,frame,x1,y1,x2,y2"]
    for number in range(8):
        frames, left, name = np.full((8, 64, 80, 3), 40, np.uint8), 12 + 4 * number, f"{'ab'[number % 2]}/{number}.mp4"
        frames[:, 16:48, left : left + 24] = 255
        write_video(folder / "videos" / name, frames)
        rows.append(f"{name},4,{left},16,{left + 24},48")
    (folder / "boxes.csv").write_text("\n".join(rows))
    ok(run("pack", folder / "videos", folder / "data", "--boxes", folder / "boxes.csv", "--into", "train"))
    return folder / "data"


def test_the_trunk_gets_minus_half_of_the_scene_gradient_and_the_adversary_all_of_it(built, monkeypatch):
    parts = [built[0].network.backbone.conv1.weight, built[0].objective.adversary[0][0].weight]
    trunk, adversary = torch.autograd.grad(losses(built, {})["loss_scenes"], parts)
    monkeypatch.setattr(scene_debiasing, "reverse_gradient", lambda features, weight: features)
    plain_trunk, plain_adversary = torch.autograd.grad(losses(built, {})["loss_scenes"], parts)
    assert trunk.any() and torch.equal(trunk, -0.5 * plain_trunk) and torch.equal(adversary, plain_adversary)
    assert not any(layer.training for layer in built[0].objective.scenes.modules())


def test_masking_fills_the_boxes_with_the_frames_mean_and_changes_nothing_else():
    clip, inside = torch.rand(1, 3, 2, 4, 8), torch.zeros(2, 4, 8, dtype=torch.bool)
    boxes = torch.tensor([[[[0.25, 0.5, 0.5, 1], [0.875, 0, 1, 0.25]], [[0, 0, 0, 0], [0, 0, 0, 0]]]])
    inside[0, 2:, 2:4] = inside[0, 0, 7] = True
    masked = mask_people(clip, boxes)[0]
    assert torch.equal(masked[:, ~inside], clip[0][:, ~inside])
    torch.testing.assert_close(masked[:, inside], clip[0, :, 0].mean((1, 2))[:, None].expand(3, 5))


def test_the_masked_term_is_least_for_a_uniform_prediction():
    logits = torch.tensor([[3.0, 3.0], [0, math.log(3)], [0, 50]])
    between = math.log(2) + 0.25 * math.log(0.25) + 0.75 * math.log(0.75)
    assert certainty(logits, LabelSpace(("a", "b"))).tolist() == pytest.approx([0, between, math.log(2)], abs=1e-6)
    several = certainty(logits[1:], LabelSpace(("a", "b"), multi_label=True))
    assert several.tolist() == pytest.approx([between / 2, math.log(2) / 2], abs=1e-6)


def test_only_clips_with_a_person_have_a_masked_term(built):
    people = torch.zeros(3, built[1].shape[2], 1, 4)
    assert losses(built, {"people": people})["loss_masked"] == 0
    people[1, :, 0] = torch.tensor([0.2, 0.2, 0.7, 0.9])
    found, network = losses(built, {"people": people}), built[0].network
    torch.testing.assert_close(
        found["loss_masked"], certainty(network(mask_people(built[1], people)), network.labels)[1]
    )
    torch.testing.assert_close(found["loss"], found["loss_labels"] + found["loss_scenes"] + found["loss_masked"] / 2)


def test_the_mask_follows_the_crop_and_the_mirror(boxed):
    data = VideoDataModule(boxed, 2, size=32, num_workers=0, augmentation=Augmentation(flip=True), people=2)
    data.setup("fit")
    (decoded,) = data.train_dataloader()
    batch = data.on_after_batch_transfer(decoded)
    assert 0 < sum(decoded.mirror) < 8 and not batch.extras and (batch.clips > 0.9).flatten(1).any(1).all()
    assert mask_people(batch.clips, batch.aids["people"]).max() < 0.7


@pytest.mark.proof
def test_it_trains_only_with_the_users_classifier_and_is_then_used_without_it_or_boxes(boxed, toy, tmp_path):
    def fit(data, *flags):
        return run(
            "fit", "--method", "scene-debias", "--scale", "tiny", "--data.root", data, "--run_dir", "run", *flags
        )

    torch.save(stored := SceneClassifier(3, "test_resnet", classes=7).model.state_dict(), "scenes.pt")
    Path("notes.txt").write_text("no weights")
    named, seven = ("--model.objective.scenes.weights", "scenes.pt"), ("--model.objective.scenes.classes", 7)
    refused(fit(boxed), named[0], "Places365")
    refused(fit(boxed, named[0], "test_resnet.r160_in1k"), "does not exist")
    refused(fit(boxed, named[0], "notes.txt"), "notes.txt is no file of plain weights")
    refused(fit(boxed, *named), "is not a test_resnet of 365 scenes")
    refused(fit(toy, *named, *seven), "has no boxes", "--detector detr")
    assert not Path("run").exists()

    ok(fit(boxed, *named, *seven, "--trainer.max_epochs", 3, *NO_WANDB))
    assert all(value > 0 for _, value in column(tmp_path / "run", "train/loss_masked"))
    saved = weights(checkpoint := last(tmp_path / "run"))
    torch.testing.assert_close(
        {key: saved[f"objective.scenes.model.{key}"] for key in stored}, dict(stored), rtol=0, atol=0
    )
    Path("scenes.pt").unlink()
    ok(run("pack", boxed.with_name("videos"), "plain", "--into", "test"))
    assert score(checkpoint, tmp_path / "out", "--data.root", "plain")["videos"]["evaluated"] == 8
    ok(run("predict", "--ckpt_path", checkpoint, boxed.with_name("videos") / "a" / "0.mp4"))
    ok(run(*fit_arguments(toy, "tuned", "--init_from", checkpoint, *NO_WANDB, method="r3d")))
