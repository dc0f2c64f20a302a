"""What makes a resumed run the same run, and all ranks parts of one."""

import random
from contextlib import ExitStack
from typing import Any

import numpy as np
import torch
from lightning import Callback, LightningModule, Trainer

from arnet.callbacks.lightning_internals import ExactResume
from arnet.core.errors import ArnetError, option


def restoring_generators() -> ExitStack:
    """Closing it puts Python's, numpy's and torch's generators on the CPU back as they are now."""
    restore = ExitStack()
    restore.callback(random.setstate, random.getstate())
    restore.callback(np.random.set_state, np.random.get_state())
    restore.callback(torch.set_rng_state, torch.get_rng_state())
    return restore


class StepSeeds(Callback):
    """Seeds each batch's dropout from its place in the run, so no generator's state needs saving.

    The caller gets its own generators back, or a random search would draw the same values after every run.
    """

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._restore = ExitStack()

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._restore = restoring_generators()

    def on_train_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._restore.close()

    def on_exception(self, trainer: Trainer, pl_module: LightningModule, exception: BaseException) -> None:
        self._restore.close()

    def on_train_batch_start(self, trainer: Trainer, pl_module: LightningModule, batch: Any, batch_idx: int) -> None:
        place = [self._seed, trainer.current_epoch, batch_idx, trainer.global_rank]
        seed = int(np.random.SeedSequence(place).generate_state(1)[0])
        for start in (torch.manual_seed, random.seed, np.random.seed):
            start(seed)


class Resumption(ExactResume):
    """Also checks that all ranks continue one run.

    Args:
        fingerprint: Of the training split, as this rank sees it.
        steps: Those of the checkpoint that this rank found.
    """

    def __init__(self, fingerprint: str, steps: int) -> None:
        self._found = (fingerprint, steps)

    def setup(self, trainer: Trainer, pl_module: LightningModule, stage: str) -> None:
        if not trainer.strategy.reduce_boolean_decision(trainer.strategy.broadcast(self._found) == self._found):
            raise ArnetError(
                f"The processes see different data or checkpoints: {option('run_dir')} must be on storage that all "
                f"nodes share, and {option('data.root')} must hold the same dataset on each."
            )
