"""Running out of memory gives one line."""

import os
import signal

import numpy as np
import pytest
import torch

from tests.support.helpers import NO_WANDB, fit_arguments, last, refused, run

PETABYTE = 2**50
GREEDY = {
    "torch": lambda *_: torch.empty(PETABYTE, dtype=torch.uint8),
    "numpy": lambda *_: np.empty(PETABYTE, np.uint8),
    "python": lambda *_: bytearray(PETABYTE),
}
DECODING = "arnet.data.loading.pipelines.Pipeline.decode"


@pytest.mark.parametrize("workers", [0, 1])
@pytest.mark.parametrize("library", GREEDY)
def test_in_fit_and_in_its_workers(toy, monkeypatch, library, workers):
    monkeypatch.setattr(DECODING, GREEDY[library])
    result = run(*fit_arguments(toy, "run", "--data.num_workers", workers, *NO_WANDB))
    refused(result, "The machine ran out of memory", "--data.batch_size")


def test_a_command_without_a_batch_size_is_not_told_to_lower_it(trained, toy_videos, monkeypatch):
    monkeypatch.setattr(DECODING, GREEDY["torch"])
    result = run("predict", "--ckpt_path", last(trained), toy_videos / "val/moving left/0001.mp4")
    refused(result, "The machine ran out of memory: give the job more memory.")


@pytest.mark.parametrize(("name", "cause"), [("SIGKILL", "worker was killed"), ("SIGBUS", "/dev/shm")])
def test_a_worker_that_the_system_ends(trained, monkeypatch, name, cause):
    def end(*_):
        signal.signal(signal.SIGBUS, signal.SIG_DFL)  # or pytest would print the stack
        os.kill(os.getpid(), signal.Signals[name])

    monkeypatch.setattr(DECODING, end)
    # torch watches its workers' signals from a process's first loader on, and an earlier test's Trainer undid that.
    monkeypatch.setattr("torch.utils.data._utils.signal_handling._SIGCHLD_handler_set", False)
    refused(run("test", "--ckpt_path", last(trained), "--data.num_workers", 1, *NO_WANDB), cause)


def test_a_bug_keeps_its_traceback(toy, monkeypatch):
    monkeypatch.setattr(DECODING, lambda *_: torch.ones(2) + torch.ones(3))
    with pytest.raises(RuntimeError, match="size of tensor"):
        run(*fit_arguments(toy, "run", "--data.num_workers", 0, *NO_WANDB))
