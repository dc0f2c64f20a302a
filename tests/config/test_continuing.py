"""A run keeps the settings that it started with, and its config.yaml repeats it, whatever the defaults have become."""

import tarfile
from pathlib import Path

import pytest
import torch
import yaml

from arnet.config.config_tree import flatten, merge
from arnet.core import experiments
from tests.support.helpers import NO_WANDB, REPOSITORY, fit_arguments, last, ok, refused, resolved, run

NARROW = ("--model.network.backbone.width", 2, *NO_WANDB)
NEW_DEFAULTS = {"optimizer.lr": 0.5, "data.size": 32, "model.frozen_trunk": True, "trainer.gradient_clip_val": 3.0}


def config_of(folder):
    return dict(flatten(yaml.safe_load(Path(folder, "config.yaml").read_text())))


def change_the_defaults(monkeypatch):
    shipped = experiments.read
    monkeypatch.setattr(
        experiments, "read", lambda kind, name: merge(shipped(kind, name), NEW_DEFAULTS if kind == "scale" else {})
    )


@pytest.fixture
def format_4(tmp_path, monkeypatch):
    with tarfile.open(REPOSITORY / "tests/released/format-4.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path / "format-4")


def test_a_run_resumes_after_the_defaults_change_but_not_under_another_request(toy, monkeypatch):
    ok(run(*fit_arguments(toy, "run", *NARROW, "--optimizer.weight_decay", 0)))
    began = config_of("run")
    change_the_defaults(monkeypatch)
    command = fit_arguments(toy, "run", *NARROW, epochs=2)
    refused(run(*command), "another run")  # which asks for the default decay
    command += ("--optimizer.weight_decay", 0)
    refused(run(*command, "--data.size", 32), "data.size was 48 and is now 32")
    refused(run(*command, "--recipe", "linear-probe"), "another run")
    assert "from step 3" in ok(run(*command)).err
    assert config_of("run") == began | {"trainer.max_epochs": 2}


def test_a_released_run_resumes_and_is_repeated_without_new_defaults(format_4, monkeypatch):
    began = config_of("runs/frame")
    change_the_defaults(monkeypatch)
    command = fit_arguments("data", "runs/frame", *NARROW, epochs=2)
    refused(run(*command, "--optimizer.lr", 0.5), "lr was 0.003 and is now 0.5")
    refused(run(*command, "--scale", "small"), "another run")
    assert "keeps the settings" in ok(run(*command)).err
    now = config_of("runs/frame")
    assert {key for key in began if began[key] != now[key]} <= {"trainer.max_epochs", "data.root", "run_dir"}

    Path("old.yaml").write_text(yaml.safe_dump(merge({}, began)))
    repeated = resolved("--config", "old.yaml", "--data.root", "data")
    assert repeated == began | {"data.root": "data"}


def test_a_run_that_began_from_a_checkpoint_is_not_one_that_does_without(format_4):
    refused(run(*fit_arguments("data", "runs/tuned", *NARROW)), "init_from was")


def test_a_run_of_the_users_method_file_is_refused_once_the_file_changes(toy):
    method = experiments.read("method", "tsn") | {"data": {"frames": 2}}
    method["model"]["network"]["backbone"] |= {"depth": 18, "width": 2, "weights": None}
    method["model"]["batch_norm"] = "train"
    Path("mine.yaml").write_text(yaml.safe_dump(method))
    command = fit_arguments(toy, "run", *NO_WANDB, method="mine.yaml")
    ok(run(*command))
    assert "already finished" in ok(run(*command)).err
    Path("mine.yaml").write_text(yaml.safe_dump(method | {"data": {"frames": 4}}))
    refused(run(*command), "data.frames was 2 and is now 4")


def test_a_released_run_of_a_method_file_resumes_where_a_flag_replaced_a_component(format_4):
    method = experiments.read("method", "tsm")
    method["model"]["network"]["head"] = {"class_path": "arnet.models.heads.GlobalPool"}
    Path("mine.yaml").write_text(yaml.safe_dump(method))
    content = torch.load(checkpoint := last(Path("runs/frame")), weights_only=True)
    content["arnet"]["config"]["method"] = "mine.yaml"
    torch.save(content, checkpoint)
    head = "--model.network.head", "arnet.models.heads.SegmentConsensus"
    command = fit_arguments("data", "runs/frame", *NARROW, *head, method="mine.yaml", epochs=2)
    assert "keeps the settings" in ok(run(*command)).err


def test_resuming_imports_nothing_that_only_the_folders_checkpoint_names(format_4, monkeypatch):
    Path("planted.py").write_text("open('imported', 'w').close()\nclass Shift: ...")
    monkeypatch.syspath_prepend(".")
    content = torch.load(checkpoint := last(Path("runs/frame")), weights_only=True)
    config = content["arnet"]["config"]
    config["model"] = merge(config["model"], {"network.backbone.inserts.shift.block.class_path": "planted.Shift"})
    torch.save(content, checkpoint)
    refused(run(*fit_arguments("data", "runs/frame", *NARROW, epochs=2)), "another run")
    assert not Path("imported").exists()


def test_a_rate_that_is_set_over_a_runs_config_is_used_as_it_is():
    Path("config.yaml").write_text(ok(run("fit", "--method", "tsm", "--recipe", "kinetics400", "--print_config")).out)
    for flags, reference in (([], 128), (["--optimizer.lr", "0.5"], None)):
        settings = resolved("--config", "config.yaml", "--data.root=", *flags)
        assert settings["schedule.reference_batch"] == reference
