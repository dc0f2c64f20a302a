"""AVTS: the sound that the loader gives, the loss and the curriculum."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from arnet import VideoDataModule
from arnet.core.batch import BatchWithExtras
from arnet.data.inputs.sound import read_sound_windows
from arnet.data.store.shards import SOUND
from arnet.data.synthetic import write_sounding_videos
from arnet.data.video.sound_track import RATE, as_wav
from arnet.models.sound import LogMel
from arnet.objectives.pretext.synchrony import Synchrony, contrastive_loss
from tests.support.helpers import NO_WANDB, build, clips_for, column, fit_arguments, last, ok, refused, run
from tests.support.pretexts import STANDARD_ERRORS, beats_baseline, held_out


def ticking(seconds):
    """A sample at 10 frames a second whose sound is the time in milliseconds, plus one."""
    sound = as_wav((np.arange(round(seconds * RATE)) * 1000 // RATE + 1).astype(np.int16).tobytes())
    facts = SimpleNamespace(seconds=np.arange(round(seconds * 10)) / 10, fps=10)
    return SimpleNamespace(name="clock", facts=facts, attachments={SOUND: sound})


def sounding(folder, counts):
    write_sounding_videos(folder / "videos", counts)
    ok(run("pack", folder / "videos", folder / "data", "--sound", "true"))
    return folder / "data"


def test_the_loss_is_the_squared_distance_or_the_squared_shortfall_of_the_margin():
    loss = contrastive_loss(torch.tensor([0.5, 0.0, 0.0]), torch.tensor([0.79, 0.99, 3.0]), margin=0.99)
    assert loss.tolist() == pytest.approx([(0.25 + 0.04) / 2, 0, 0])


def test_the_first_stage_has_no_hard_negatives_and_the_second_a_quarter():
    torch.manual_seed(0)
    task, has_room = Synchrony(width=1), torch.arange(4000) % 2 == 0
    drawn = []
    for stage in task.stages(None):
        task.stage = stage.name
        drawn.append(task.draw_hard(has_room))
    assert not drawn[0].any() and not drawn[1][~has_room].any()
    assert drawn[1][has_room].float().mean() == pytest.approx(0.25, abs=0.03)


def test_a_clip_gets_its_own_second_and_another_of_its_video_half_a_second_away():
    firsts = np.arange(53)
    read = read_sound_windows(ticking(6), firsts[:, None] + np.arange(8))
    own, shifted = ((read[name][:, 0] * 2**15 - 1) / 1000 for name in ("sound", "shifted_sound"))
    assert own == pytest.approx((firsts / 10 - 0.1).clip(0, 5), abs=0.002)
    assert read["is_shifted"].all() and read["sound"].all() and read["shifted_sound"].all()
    assert 1.498 < abs(shifted - own).min() < 1.7 and (shifted < own).any() and (shifted > own).any()
    assert not read_sound_windows(ticking(2.4), firsts[:17, None] + np.arange(8))["is_shifted"].any()


def test_a_tone_lies_in_its_mel_band():
    spectrogram = LogMel(RATE)(torch.sin(2 * math.pi * 1000 * torch.arange(RATE) / RATE)[None])
    # 1 kHz is 1,000 mels, and the 40 peaks divide 2,840 mels into 41 parts.
    assert spectrogram.shape == (1, 40, 99) and set(spectrogram.argmax(1)[0].tolist()) == {round(1000 / 2840 * 41) - 1}


@torch.no_grad()
def test_the_negative_is_the_next_videos_sound_or_the_shifted_one_and_silence_asks_nothing():
    module, data = build("avts", "tiny", flags=("--model.objective.hard_share", 1, "--model.objective.margin", 50))
    task, network, clips = module.objective.eval(), module.network.eval(), clips_for(data, 4)
    sound, shifted = torch.randn(2, 4, RATE) * torch.tensor([1, 0.01, 0.1, 0])[:, None]
    aids = {"sound": sound, "shifted_sound": 9 * shifted, "is_shifted": torch.tensor([True, False, True, True])}

    def distance(values):
        return (task.embed_clip(network(clips)) - task.embed_sound(task.sound(values))).norm(dim=1)[:2]

    for stage, negatives in (("easy", sound.roll(-1, 0)), ("mixed", torch.stack([9 * shifted[0], *sound[[2, 3, 0]]]))):
        task.stage = stage
        found = task.outcomes(network, BatchWithExtras(clips, None, None, {}, aids))
        torch.testing.assert_close(found["loss"][:2], contrastive_loss(distance(sound), distance(negatives), 50))
        assert found["answerable"].tolist() == [True, True, False, False]


@pytest.mark.proof
def test_sound_comes_with_its_pictures_and_fine_tuning_needs_none(toy, toy_videos, tmp_path):
    data = VideoDataModule(sounding(tmp_path, {"train": 12, "val": 3}), 5, 2, 64, 12, 0, sound=True)
    data.augmentation.sides = (1.0,)
    data.setup("fit")
    batch = data.on_after_batch_transfer(next(iter(data.train_dataloader())))
    sides = (batch.clips[:, :, 2].mean(1) > 0.45).sum((1, 2)).sqrt()
    own, shifted = (LogMel(RATE)(batch.aids[name])[:, :, 49].argmax(1) for name in ("sound", "shifted_sound"))
    assert np.corrcoef(sides, own)[0, 1] > 0.9 > np.corrcoef(sides, shifted)[0, 1]

    refused(run(*fit_arguments(toy, "silent", method="avts")), "has no sound", "--sound true")
    ok(run("pack", toy_videos / "val", "hushed", "--sound", "true", "--into", "train"))
    refused(run(*fit_arguments("hushed", "silent", method="avts")), "Every video in hushed is silent")
    assert "Stage 2 of 2, mixed" in ok(run(*fit_arguments(data.root, "run", *NO_WANDB, method="avts", epochs=2))).err
    assert len(column(tmp_path / "run", "val/hard_accuracy")) == 2
    start = ("--init_from", last(tmp_path / "run"), "--scale", "tiny", "--trainer.max_epochs", 1)
    ok(run("fit", *start, "--data.root", toy, "--run_dir", "tuned", *NO_WANDB))


@pytest.mark.proof
def test_it_finds_the_sound_of_held_out_videos_even_among_their_own_but_not_under_the_control(tmp_path):
    data = sounding(tmp_path, {"train": 128, "test": (videos := 128)})
    task, control = (
        held_out("avts", data, tmp_path / name, control=name == "control", protocol="2x1")
        for name in ("task", "control")
    )
    chance = 0.5 + STANDARD_ERRORS * 0.5 / math.sqrt(videos)  # no score from 0 to 1 has a larger standard error
    assert task["has_hard"] == 1 and beats_baseline(task) and task["hard_accuracy"] > chance
    assert not beats_baseline(control) and control["hard_accuracy"] < chance
