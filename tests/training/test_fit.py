import json
import os
import pickle
import shutil

import numpy as np
import pytest
import torch
import yaml
from lightning import Callback

import arnet
from arnet.modules.checkpoint import AtomicCheckpointIO
from arnet.modules.optimisation import Schedule, parameter_groups
from tests.support.helpers import (
    NO_WANDB,
    REPOSITORY,
    class_folders,
    column,
    fit_arguments,
    last,
    ok,
    read_json,
    refused,
    run,
    score,
    spawn,
    weights,
)

PRECISE = ("--model.batch_norm", "precise")


def test_a_run_writes_the_public_files_and_completes_its_schedule(trained):
    assert yaml.safe_load((trained / "config.yaml").read_text())["method"] == "tsm"
    assert {path.name for path in (trained / "checkpoints").iterdir()} == {"best.ckpt", "last.ckpt"}
    assert torch.load(last(trained), weights_only=True)["format_version"] == 5
    rates = [rate for _, rate in column(trained, "train/lr")]
    assert len(rates) == 9 and max(rates) == pytest.approx(0.003) and rates[-1] < 0.0002

    validations = column(trained, "val/mean_class_accuracy")
    assert len(validations) == 3
    best_step, _ = max(reversed(validations), key=lambda row: row[1])
    assert torch.load(trained / "checkpoints" / "best.ckpt", weights_only=True)["global_step"] == best_step + 1


def test_the_saved_config_repeats_the_run_whatever_the_workers(trained, tmp_path):
    ok(run("fit", "--config", trained / "config.yaml", "--run_dir", "again", "--data.num_workers", 2, *NO_WANDB))
    torch.testing.assert_close(weights(last(tmp_path / "again")), weights(last(trained)), rtol=0, atol=0)


def test_another_seed_gives_another_run(trained, toy, tmp_path):
    ok(run(*fit_arguments(toy, "other", "--seed_everything", 1, *NO_WANDB, epochs=3)))
    assert column(tmp_path / "other", "train/loss") != column(trained, "train/loss")


class CrashAtStep(Callback):
    step = None

    def on_train_batch_start(self, trainer, *_):
        if trainer.global_step == self.step:
            raise OSError("the power went")


def test_the_same_command_resumes_to_the_unbroken_result(trained, toy, tmp_path, monkeypatch):
    command = fit_arguments(
        toy, "run", "--trainer.callbacks", "tests.training.test_fit.CrashAtStep", *NO_WANDB, epochs=3
    )
    with monkeypatch.context() as patch:
        patch.setattr(CrashAtStep, "step", 5)
        refused(run(*command), "the power went")
    assert "Resuming run from step 3" in ok(run(*command)).err
    torch.testing.assert_close(weights(last(tmp_path / "run")), weights(last(trained)), rtol=0, atol=0)
    for name in ("train/loss", "train/lr", "val/top1"):
        assert column(tmp_path / "run", name) == column(trained, name)
    assert "already finished" in ok(run(*command)).err


@pytest.mark.parametrize("first", [("--trainer.max_epochs", 1), ("--trainer.max_steps", 2)])
def test_raising_the_limit_extends_a_run(toy, tmp_path, first):
    ok(run(*fit_arguments(toy, "run", *NO_WANDB, epochs=3), *first))
    ok(run(*fit_arguments(toy, "run", *NO_WANDB, epochs=3)))
    rates = column(tmp_path / "run", "train/lr")
    assert [step for step, _ in rates] == list(range(9))
    assert min(rate for _, rate in rates) > 0


def test_another_runs_folder_is_refused_and_left_alone(trained, toy, tmp_path):
    before = (trained / "config.yaml").read_text(), last(trained).stat().st_mtime_ns
    refused(run(*fit_arguments(toy, trained, method="tsn")), trained, "the method was tsm")
    refused(run(*fit_arguments(toy, trained, "--optimizer.lr", 0.5)), "optimizer.lr was 0.003 and is now 0.5")
    ok(run("pack", class_folders(tmp_path / "videos", ["moving left", "moving right"]), "data"))
    refused(run(*fit_arguments("data", trained)), "other videos")
    assert before == ((trained / "config.yaml").read_text(), last(trained).stat().st_mtime_ns)


def test_a_diverged_run_fails_and_saves_nothing(toy, tmp_path):
    unvalidated = ("--optimizer.lr", 1e12, "--trainer.limit_val_batches", 0, *NO_WANDB)
    refused(run(*fit_arguments(toy, "run", *unvalidated)), "diverged")
    assert not last(tmp_path / "run").exists()


def test_a_failed_save_leaves_the_previous_checkpoint(tmp_path):
    AtomicCheckpointIO().save_checkpoint({"step": 1}, tmp_path / "last.ckpt")
    with pytest.raises((AttributeError, pickle.PicklingError), match="pickle"):
        AtomicCheckpointIO().save_checkpoint({"step": lambda: 2}, tmp_path / "last.ckpt")
    assert torch.load(tmp_path / "last.ckpt") == {"step": 1}
    assert [path.name for path in tmp_path.iterdir()] == ["last.ckpt"]


def test_without_a_validation_split_the_test_split_is_never_read(toy_videos, tmp_path):
    ok(run("pack", shutil.copytree(toy_videos, "videos", ignore=shutil.ignore_patterns("val")), "data"))
    shutil.rmtree(tmp_path / "data" / "test")
    ok(run(*fit_arguments("data", "run")))
    assert [path.name for path in (tmp_path / "run" / "checkpoints").iterdir()] == ["last.ckpt"]
    assert "val/" not in (tmp_path / "run" / "metrics.csv").read_text()
    refused(run("validate", "--ckpt_path", last(tmp_path / "run")), "no val split")


def test_a_crop_larger_than_the_shrunk_side_is_refused_with_the_pack_command(tmp_path):
    videos = class_folders(tmp_path / "videos")
    ok(run("pack", videos, "shrunk", "--short_side", 24))
    refused(run(*fit_arguments("shrunk", "run")), f"arnet pack {videos} NEW_FOLDER --short_side 55")
    ok(run("pack", videos, "small", "--short_side", 32))
    ok(run(*fit_arguments("small", "run", *NO_WANDB)))


def test_weights_that_cannot_be_fetched_stop_the_run(toy, tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    refused(spawn("fit", "--method", "tsm", "--data.root", toy, env=offline), "resnet50.tv_in1k", "random weights")
    frozen = ("--method", "tsm", "--model.network.backbone.weights", "null")
    refused(run("fit", *frozen, "--data.root", toy), "frozen layers but no starting weights", "batch_norm train")
    assert not (tmp_path / "runs").exists()


def test_init_from_replaces_only_the_classifier_for_other_classes(trained, tmp_path):
    ok(run("pack", class_folders(tmp_path / "videos", ["1", "null"]), "data"))
    start = ("--init_from", last(trained), "--optimizer.lr", 0, *NO_WANDB)
    assert "network.head.classifier.weight" in ok(run(*fit_arguments("data", "run", *start))).err
    before, after = weights(last(trained)), weights(last(tmp_path / "run"))
    changed = [key for key in before if key.endswith(("weight", "bias")) and not torch.equal(before[key], after[key])]
    assert changed == ["network.head.classifier.weight", "network.head.classifier.bias"]
    assert arnet.load(last(tmp_path / "run")).labels.classes == ("1", "null")
    refused(run(*fit_arguments("data", "other", *start, method="r2plus1d")), "lacks", "conv1.spatial.weight")


def test_init_from_gives_a_new_head_its_trunk(trained, toy, tmp_path):
    start = ("--init_from", last(trained), "--optimizer.lr", 0, *NO_WANDB)
    assert "another head" in ok(run(*fit_arguments(toy, "run", *start, method="trn"))).err
    first = "network.backbone.conv1.weight"
    assert torch.equal(weights(last(trained))[first], weights(last(tmp_path / "run"))[first])


def test_precise_batch_norm_stores_the_statistics_of_the_final_weights(toy, tmp_path):
    ok(run(*fit_arguments(toy, "run", *NO_WANDB, "--trainer.limit_val_batches", 0, *PRECISE)))
    module = arnet.load(last(tmp_path / "run"))
    data, stream = module.datamodule(num_workers=0, seed=0), module.network
    data.setup("fit")
    inputs = [stream.front_end(data.on_after_batch_transfer(batch).clips) for batch in data.train_dataloader()]
    means = torch.stack([stream.backbone.conv1(clips).mean((0, 2, 3, 4)) for clips in inputs])
    torch.testing.assert_close(stream.backbone.bn1.running_mean, means.mean(0))


class RecordPrecision(Callback):
    seen = None

    def on_fit_start(self, trainer, module):
        classifier = module.network.head.classifier
        classifier.register_forward_hook(lambda layer, _, logits: self.seen.add((layer.training, logits.dtype)))


def test_validation_stays_in_fp32_when_training_is_mixed(toy, monkeypatch):
    monkeypatch.setattr(RecordPrecision, "seen", set())
    mixed = ("--trainer.precision", "bf16-mixed", "--trainer.callbacks", "tests.training.test_fit.RecordPrecision")
    ok(run(*fit_arguments(toy, "run", *mixed, *NO_WANDB, "--trainer.limit_train_batches", 1)))
    assert RecordPrecision.seen == {(True, torch.bfloat16), (False, torch.float32)}


def test_schedules():
    assert [Schedule("step", 0.2, (0.5, 0.8)).factor(step, 10) for step in range(10)] == pytest.approx(
        [0.5, 1, 1, 1, 1, 0.1, 0.1, 0.1, 0.01, 0.01]
    )
    assert [Schedule().factor(step, 2) for step in range(3)] == pytest.approx([1, 0.5, 0])


def test_biases_and_the_classifier_get_their_own_rates_and_only_kernels_decay(trained):
    module = arnet.load(last(trained))
    groups = parameter_groups(module, bias_lr=2, classifier_lr=5)
    rule = {each: (group["lr_scale"], "weight_decay" not in group) for group in groups for each in group["params"]}
    backbone, classifier = module.network.backbone, module.network.head.classifier
    assert len(rule) == len(list(module.parameters()))
    chosen = [backbone.conv1.weight, backbone.bn1.bias, classifier.weight, classifier.bias]
    assert [rule[parameter] for parameter in chosen] == [(1, True), (1, False), (5, True), (10, False)]


def test_two_processes_train_and_then_score_as_one_does(toy, tmp_path):
    two = ("--trainer.accelerator", "cpu", "--trainer.devices", 2)
    ok(
        spawn(
            *fit_arguments(
                toy,
                "run",
                *two,
                *PRECISE,
                "--data.batch_size",
                4,
                "--data.num_workers",
                1,
                method="non-local",
                epochs=2,
            )
        )
    )
    assert [step for step, _ in column(tmp_path / "run", "train/loss")] == list(range(10))
    assert len(list(tmp_path.glob("run/wandb/offline-run-*"))) == 1

    printed = ok(spawn("test", "--ckpt_path", last(tmp_path / "run"), "--out", "two", "--json", *two)).out
    assert (
        json.loads(printed)
        == read_json(tmp_path / "two" / "report.json")
        == score(last(tmp_path / "run"), tmp_path / "one")
    )
    assert json.loads(printed)["videos"]["evaluated"] == 11
    one, both = (np.load(tmp_path / folder / "scores.npz") for folder in ("one", "two"))
    assert one["videos"].tolist() == both["videos"].tolist()
    assert np.allclose(one["scores"], both["scores"], atol=1e-6)


class SaveStatistics(Callback):
    def on_validation_end(self, trainer, module):
        torch.save(module.network.backbone.bn1.running_mean, f"statistics-{trainer.global_rank}.pt")


@pytest.mark.proof
def test_a_rank_without_a_validation_video_neither_hangs_nor_counts(tmp_path):
    class_folders(tmp_path / "videos" / "train", count=2)
    class_folders(tmp_path / "videos" / "val", ["run"], count=1, seed=50)
    ok(run("pack", "videos", "data"))
    two = ("--trainer.accelerator", "cpu", "--trainer.devices", 2, *NO_WANDB)
    command = fit_arguments(
        "data", "run", *two, "--trainer.callbacks", "tests.training.test_fit.SaveStatistics", epochs=2
    )
    ok(spawn(*command, env=os.environ | {"PYTHONPATH": str(REPOSITORY)}))
    # Every rank validates with the batch-norm statistics that rank 0 saves.
    for rank in (0, 1):
        saved = weights(last(tmp_path / "run"))["network.backbone.bn1.running_mean"]
        assert torch.equal(torch.load(f"statistics-{rank}.pt"), saved)
    report = json.loads(ok(spawn("test", "--ckpt_path", last(tmp_path / "run"), "--json", *two)).out)
    assert (report["split"], report["videos"]["evaluated"]) == ("val", 1)
    assert "no test split" in report["notes"][0]
