"""Balancing, class weights, accumulation and frozen trunks."""

import json
import shutil

import numpy as np
import pytest
import torch
import yaml
from hypothesis import given
from hypothesis import strategies as st

import arnet
from arnet.core.labels import LabelSpace
from arnet.data.loading.balance import balanced_weights
from arnet.data.loading.plan import plan_epoch
from arnet.data.synthetic import write_task
from arnet.objectives import Supervised
from arnet.objectives.weights import weigh_classes
from tests.support.helpers import (
    NO_WANDB,
    build,
    class_folders,
    fit_arguments,
    last,
    ok,
    read_csv,
    read_json,
    refused,
    run,
    score,
    spawn,
    weights,
)


@pytest.fixture(scope="module")
def uneven(tmp_path_factory):
    """95 rings and 5 blocks to train on."""
    videos = tmp_path_factory.mktemp("uneven") / "videos"
    write_task("looks", videos, {"train": 190, "val": 10, "test": 40})
    for path in sorted((videos / "train/block").iterdir())[5:]:
        path.unlink()
    ok(run("pack", videos, videos.with_name("data")))
    return videos.with_name("data")


def test_a_rare_class_is_learned_and_mean_class_accuracy_picks_the_checkpoint(uneven, tmp_path):
    said = ok(run(*fit_arguments(uneven, "run", *NO_WANDB, "--data.frames", 2, method="tsn", epochs=20))).err
    assert "5 to 95 videos, and are drawn equally often" in said
    best = tmp_path / "run/checkpoints/best.ckpt"
    rows = [row for row in read_csv(tmp_path / "run/metrics.csv") if row["val/mean_class_accuracy"]]
    (kept,) = (state["best"] for state in torch.load(best, weights_only=True)["callbacks"].values() if "best" in state)
    assert kept == pytest.approx(max(float(row["val/mean_class_accuracy"]) for row in rows))
    assert min(row["accuracy"] for row in score(best, tmp_path / "out")["per_class"]) >= 0.8


def test_repeats_of_a_video_are_different_clips(uneven):
    data = arnet.VideoDataModule(uneven, frames=2, size=16, batch_size=100, num_workers=0)
    data.setup("fit")
    clips, labels, positions = data.on_after_batch_transfer(next(iter(data.train_dataloader())))
    assert labels.bincount().tolist() == [50, 50]
    assert len(positions.unique()) == 55 and len(clips.unique(dim=0)) == 100


def test_benchmarks_even_data_and_class_weights_are_not_rebalanced(uneven, toy, tmp_path):
    benchmark = shutil.copytree(uneven, tmp_path / "data")
    (benchmark / "dataset.json").write_text(json.dumps(read_json(uneven / "dataset.json") | {"benchmark": "hmdb51"}))
    for name, data, flags in [
        ("a", benchmark, ()),
        ("b", toy, ()),
        ("c", uneven, ("--model.class_weights", "balanced")),
    ]:
        ok(run(*fit_arguments(data, name, *NO_WANDB, *flags, "--trainer.limit_train_batches", 1)))
        config = yaml.safe_load((tmp_path / name / "config.yaml").read_text())
        assert (config["data"]["balance"], config["monitor"]) == (False, "top1" if name == "a" else None)
    assert arnet.load(last(tmp_path / "c")).class_weights == "balanced"


@given(st.lists(st.integers(1, 60), min_size=2, max_size=6, unique=True), st.integers(1, 3), st.integers(0, 99))
def test_a_balanced_epoch_gives_each_class_an_equal_share(sizes, ranks, epoch):
    labels = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    weighted = balanced_weights(labels, np.arange(len(labels) + 1))
    plans = [plan_epoch(len(labels), weighted, 4, 0, epoch, rank, ranks) for rank in range(ranks)]
    assert len({len(plan) for plan in plans}) == 1
    draws = {pair for plan in plans for step in plan for pair in zip(step.positions, step.repeats, strict=True)}
    assert len(draws) == len(labels)
    drawn = np.bincount(labels[[position for position, _ in draws]], minlength=len(sizes))
    assert drawn == pytest.approx([len(labels) / len(sizes)] * len(sizes), abs=1)


def test_the_draws_of_a_rare_video_spread_over_a_large_epoch():
    labels = np.r_[0, np.ones(49_999, int)]
    steps = plan_epoch(len(labels), balanced_weights(labels, np.arange(len(labels) + 1)), 500, 0, 0)
    assert all(180 < (step.positions == 0).sum() < 320 for step in steps)


def test_class_weights_multiply_each_videos_loss():
    space, objective = LabelSpace(("a", "b", "c")), Supervised()
    assert weigh_classes("balanced", space, {"a": 95, "b": 5}, 100).tolist() == pytest.approx([50 / 95, 10, 1])
    assert weigh_classes("balanced", LabelSpace(("a", "b"), True), {"a": 20, "b": 50}, 100).tolist() == [4, 1]
    objective.class_weights = weigh_classes({"b": 4}, space, {}, 0)
    logits, labels = torch.tensor([[1.0, 0, 2], [0, 3, 1]]), torch.tensor([0, 1])
    each = -logits.log_softmax(1)[[0, 1], labels]
    assert objective.loss(logits, labels, space) == pytest.approx(float(each[0] + 4 * each[1]) / 2)


def test_class_weights_reach_the_loss_and_a_wrong_name_is_refused(toy, tmp_path):
    def first_loss(name, *flags):
        ok(run(*fit_arguments(toy, name, *NO_WANDB, "--trainer.precision", "32-true", *flags)))
        return next(float(row["train/loss"]) for row in read_csv(tmp_path / name / "metrics.csv") if row["train/loss"])

    tripled = first_loss("b", "--model.class_weights", "{moving left: 3, moving right: 3}")
    assert tripled == pytest.approx(3 * first_loss("a"), rel=1e-4)
    refused(run(*fit_arguments(toy, "c", "--model.class_weights", "{moving lft: 2}")), "Did you mean 'moving left'")
    assert not (tmp_path / "c").exists()


def test_accumulated_batches_on_a_frozen_trunk_train_as_one_large_batch(trained, tmp_path):
    ok(run("pack", class_folders(tmp_path / "videos", count=8), "data", "--into", "train"))
    common = ("--init_from", last(trained), "--model.frozen_trunk", "true", "--trainer.precision", "32-true", *NO_WANDB)
    common += ("--optimizer", "torch.optim.SGD", "--optimizer.lr", 0.5)
    ok(run(*fit_arguments("data", "whole", *common, "--data.batch_size", 8, epochs=2)))
    parts = ("--data.batch_size", 2, "--trainer.accumulate_grad_batches", 4)
    assert "Total batch size 8" in ok(run(*fit_arguments("data", "parts", *common, *parts, epochs=2))).err
    start, whole, accumulated = (weights(last(folder)) for folder in (trained, tmp_path / "whole", tmp_path / "parts"))
    assert {key for key in start if not torch.equal(start[key], whole[key])} == {
        "network.head.classifier.weight",
        "network.head.classifier.bias",
    }
    assert whole["network.head.classifier.bias"].abs().min() > 1e-3
    torch.testing.assert_close(accumulated, whole)


def test_400_classes_are_fine_tuned_on_two_folders(trained, toy, tmp_path):
    content = torch.load(last(trained), weights_only=True)
    many = build("tsm", "tiny", classes=400)[0]
    content["state_dict"] = many.state_dict()
    content["arnet"]["config"]["model"]["init_args"]["classes"] = list(many.labels.classes)
    torch.save(content, "many.ckpt")
    said = ok(run(*fit_arguments(toy, "run", "--init_from", "many.ckpt", *NO_WANDB))).err
    assert "start anew: network.head.classifier.weight, network.head.classifier.bias." in said
    report = score(last(tmp_path / "run"), tmp_path / "out")
    assert [row["class"] for row in report["per_class"]] == ["moving left", "moving right"]
    assert "top5" not in report["metrics"]


def test_weights_that_lack_half_the_backbone_stop_the_run_and_are_named(trained, toy, tmp_path):
    content = torch.load(last(trained), weights_only=True)
    content["state_dict"] = {
        key: value for key, value in content["state_dict"].items() if "layer3" not in key and "layer4" not in key
    }
    torch.save(content, "half.ckpt")
    refused(run(*fit_arguments(toy, "run", "--init_from", "half.ckpt")), "half.ckpt lacks", "layer3")
    assert not (tmp_path / "run").exists()


@pytest.fixture(scope="module")
def hundred_and_one(tmp_path_factory):
    videos = tmp_path_factory.mktemp("101") / "videos"
    write_task("slide", videos, {"train": 101, "val": 3, "test": 101})
    ok(run("pack", videos, videos.with_name("data")))
    return videos.with_name("data")


def test_101_videos_on_four_workers_validate_each_epoch_and_finish_the_schedule(hundred_and_one, tmp_path):
    flags = ("--data.num_workers", 4, "--data.batch_size", 8, "--data.frames", 2, *NO_WANDB)
    ok(run(*fit_arguments(hundred_and_one, "run", *flags, epochs=3)))
    rows = read_csv(tmp_path / "run/metrics.csv")
    assert sum(bool(row["val/top1"]) for row in rows) == 3
    rates = [float(row["train/lr"]) for row in rows if row["train/lr"]]
    assert len(rates) == 3 * 13 and rates[-1] < max(rates) / 100
    assert (tmp_path / "run/checkpoints/best.ckpt").exists()


def test_101_videos_count_once_on_one_two_and_three_ranks(trained, hundred_and_one, tmp_path):
    reports, predictions = [], []
    for ranks in (1, 2, 3):
        flags = ("--data.root", hundred_and_one, "--trainer.devices", ranks, "--out", f"on {ranks}", *NO_WANDB)
        ok((spawn if ranks > 1 else run)("test", "--ckpt_path", last(trained), *flags))
        reports.append(read_json(tmp_path / f"on {ranks}/report.json"))
        predictions.append([tuple(row.values()) for row in read_csv(tmp_path / f"on {ranks}/predictions.csv")])
    assert len(set(predictions[0])) == 101 and predictions == predictions[:1] * 3
    assert [(report["videos"]["evaluated"], report["metrics"]) for report in reports] == [
        (101, reports[0]["metrics"])
    ] * 3


def test_batches_from_a_source_sorted_by_class_mix_as_a_full_shuffle_does(tmp_path, monkeypatch):
    monkeypatch.setattr("arnet.data.pack.sharding.SHARD_VIDEOS", 16)
    monkeypatch.setattr("arnet.data.loading.plan.WINDOW", 16)  # as small beside the dataset as it is beside a large one
    ok(run("pack", class_folders(tmp_path / "videos", "abcdefghij", count=16, frames=1), "data", "--into", "train"))
    data = arnet.VideoDataModule("data", frames=1, batch_size=16, num_workers=0)
    data.setup("fit")
    classes = [len(batch.labels.unique()) for batch in data.train_dataloader()]
    shuffled = np.random.default_rng(0).permuted(np.tile(np.arange(160) // 16, (500, 1)), axis=1)[:, :16]
    assert classes[0] >= 6 and np.mean(classes) > np.mean([len(set(batch)) for batch in shuffled]) - 0.75
