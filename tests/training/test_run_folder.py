"""What `fit` may write over in its folder."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from arnet.core.errors import ArnetError
from arnet.modules.checkpoint import read_checkpoint
from arnet.training.run_folder import RunFolder
from tests.support.helpers import NO_WANDB, digests, fit_arguments, last, ok, refused, run

RUN = Path("run")
CONFIG = {"seed_everything": 0, "trainer": {}, "model": {"classes": ["a #b"]}, "data": {}}
OTHER = CONFIG | {"seed_everything": 1}


def start(config):
    with RunFolder(RUN) as folder:
        folder.start(config, "id")


def saved():
    return yaml.safe_load((RUN / "config.yaml").read_text())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("config.yaml", "method: tsm\n"),
        ("config.yaml", "{{ not yaml"),
        ("config.yaml", yaml.safe_dump(OTHER)),
        ("metrics.csv", "model,top1\nbaseline,0.7\n"),
        ("metrics.csv", "epoch,step,loss\r\n0,1,0.5\r\n"),
    ],
)
def test_the_users_own_files_stop_a_run_every_time(name, text):
    RUN.mkdir()
    (RUN / name).write_bytes(text.encode())
    for _ in range(2):
        with pytest.raises(ArnetError, match=f"run/{name} exists"):
            start(CONFIG)
    assert (RUN / name).read_bytes() == text.encode()


def test_a_whole_config_of_the_users_runs_in_its_own_folder_and_keeps_its_comments():
    RUN.mkdir()
    (RUN / "config.yaml").write_text(text := f"# why\n{yaml.safe_dump(CONFIG)}")
    for _ in range(2):
        start(CONFIG)
    assert (RUN / "config.yaml").read_text() == text


@pytest.mark.parametrize(("trainer", "epoch"), [({}, 1), ({"enable_checkpointing": False}, 0)])
def test_a_failed_attempt_gives_way_but_the_log_of_a_run_without_checkpoints_does_not(trainer, epoch):
    start(OTHER)
    (RUN / "metrics.csv").write_bytes(b"epoch,step,train/loss\r\n0,0,0.5\r\n")
    start(config := CONFIG | {"trainer": trainer})
    (RUN / "metrics.csv").write_bytes(b"epoch,step,train/loss\r\n%d,0,0.5\r\n" % epoch)
    start(config)
    with pytest.raises(ArnetError, match=r"metrics\.csv of another run"):
        start(OTHER)
    assert saved() == config


def test_of_two_runs_that_found_the_folder_new_the_second_is_refused():
    with RunFolder(RUN) as second:
        start(CONFIG)
        with pytest.raises(ArnetError, match="holds another run"):
            second.start(OTHER, "other")
    assert saved() == CONFIG


def test_a_run_resumes_from_its_own_config_and_leaves_an_edited_one_alone(trained, toy):
    shutil.copytree(trained, RUN, symlinks=True)
    command = ("fit", "--config", RUN / "config.yaml", "--run_dir", RUN, "--data.num_workers", 0, *NO_WANDB)
    assert "Resuming" in ok(run(*command, "--trainer.max_epochs", 4)).err
    assert saved()["trainer"]["max_epochs"] == 4
    (RUN / "config.yaml").write_text(text := (RUN / "config.yaml").read_text() + "# four were better\n")
    assert "left alone" in ok(run(*command)).err
    assert (RUN / "config.yaml").read_text() == text


def test_a_run_does_not_resume_on_other_validation_videos(trained, toy_videos):
    shutil.copytree(trained, RUN, symlinks=True)
    for split, source in (("train", "train"), ("val", "test"), ("test", "val")):
        shutil.copytree(toy_videos / source, f"videos/{split}")
    ok(run("pack", "videos", "data"))
    before = digests(RUN)
    refused(run(*fit_arguments("data", RUN, *NO_WANDB, epochs=4)), "it validated on other videos")
    assert digests(RUN) == before

    metadata, _ = read_checkpoint(last(RUN))
    RunFolder(RUN).refuse_another_run(replace(metadata, validation_fingerprint=None), metadata)  # as before format 5
    with pytest.raises(ArnetError, match="validated on other"):
        RunFolder(RUN).refuse_another_run(replace(metadata, validation_fingerprint=""), metadata)
