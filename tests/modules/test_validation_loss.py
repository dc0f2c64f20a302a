"""`val/loss`."""

import math

import numpy as np
import pytest
import torch

from arnet.core.labels import LabelSpace
from arnet.metrics.scores import Scores
from arnet.modules.classification import cross_entropy
from tests.support.helpers import NO_WANDB, column, fit_arguments, last, ok, run, score, spawn

SMALL = ("--data.frames", 2, "--data.size", 32, "--data.num_workers", 0, *NO_WANDB)


def loss_of(probabilities, labels, space):
    rows = torch.arange(len(labels))
    return cross_entropy(Scores(rows, torch.tensor(probabilities), torch.tensor(labels), rows), space)


def test_it_suits_each_kind_of_label():
    assert loss_of([[0.5, 0.5], [0.75, 0.25]], [0, 1], LabelSpace(("a", "b"))) == pytest.approx(math.log(8) / 2)
    several = LabelSpace(("a", "b"), multi_label=True)
    assert loss_of([[0.5, 0.75]], [[1, 0]], several) == pytest.approx(math.log(8) / 2)
    parts = LabelSpace(("verb/a", "verb/b", "noun/c", "noun/d"), True, ("verb", "noun"))
    assert loss_of([[0.5, 0.5, 0.75, 0.25]], [[1, 0, 0, 1]], parts) == pytest.approx(math.log(8))


def test_a_certain_mistake_leaves_it_finite():
    assert 10 < loss_of([[1.0, 0.0]], [1], LabelSpace(("a", "b"))) < 100
    assert 10 < loss_of([[1.0, 0.0]], [[0, 1]], LabelSpace(("a", "b"), multi_label=True)) < 100


def loss_of_saved_scores(checkpoint, out):
    score(checkpoint, out, command="validate")
    saved = np.load(out / "scores.npz")
    return -np.log(saved["scores"][np.arange(len(saved["labels"])), saved["labels"]]).mean()


def test_it_picks_the_best_checkpoint_and_stops_a_run_early(toy, tmp_path):
    stopper = "{class_path: EarlyStopping, init_args: {monitor: val/loss, patience: 2, min_delta: 100}}"
    folder = tmp_path / "run"
    ok(run(*fit_arguments(toy, folder, *SMALL, "--monitor", "loss", "--trainer.callbacks+", stopper, epochs=9)))
    losses = [value for _, value in column(folder, "val/loss")]
    assert len(losses) == len(set(losses)) == 3
    assert loss_of_saved_scores(folder / "checkpoints/best.ckpt", tmp_path / "out") == pytest.approx(min(losses))


def test_each_video_counts_once_on_two_processes(toy, tmp_path):
    folder = tmp_path / "run"
    ok(spawn(*fit_arguments(toy, folder, *SMALL, "--trainer.devices", 2, "--data.batch_size", 3)))  # of 7 videos
    ((_, logged),) = column(folder, "val/loss")
    assert loss_of_saved_scores(last(folder), tmp_path / "out") == pytest.approx(logged, rel=1e-5)
