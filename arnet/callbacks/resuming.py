"""What makes a resumed run the same run, and all ranks parts of one."""

import random
from typing import Any

import numpy as np
import torch
from lightning import Callback, LightningModule, Trainer

from arnet.core.errors import ArnetError, option

_VALIDATION = "epoch_loop.val_loop.batch_progress"


class StepSeeds(Callback):
    """Seeds each batch's dropout from its place in the run, so no generator's state needs saving."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def on_train_batch_start(self, trainer: Trainer, pl_module: LightningModule, batch: Any, batch_idx: int) -> None:
        place = [self._seed, trainer.current_epoch, batch_idx, trainer.global_rank]
        seed = int(np.random.SeedSequence(place).generate_state(1)[0])
        for start in (torch.manual_seed, random.seed, np.random.seed):
            start(seed)


class Resumption(Callback):
    """Checks that all ranks continue one run, and fits its position to another number of processes.

    Args:
        fingerprint: Of the training split, as this rank sees it.
        steps: Those of the checkpoint that this rank found.
        processes: How many wrote it.
    """

    def __init__(self, fingerprint: str, steps: int, processes: int | None) -> None:
        self._found, self._processes, self._restart_epoch = (fingerprint, steps), processes, False

    def setup(self, trainer: Trainer, pl_module: LightningModule, stage: str) -> None:
        if not trainer.strategy.reduce_boolean_decision(trainer.strategy.broadcast(self._found) == self._found):
            raise ArnetError(
                f"The processes see different data or checkpoints: {option('run_dir')} must be on storage that all "
                "nodes "
                f"share, and {option('data.root')} must hold the same dataset on each."
            )

    def on_save_checkpoint(self, trainer: Trainer, pl_module: LightningModule, checkpoint: dict[str, Any]) -> None:
        batches = checkpoint["loops"]["fit_loop"][_VALIDATION]
        if batches["current"]["ready"] > batches["current"]["started"]:
            # Stopped within a validation. Lightning goes back to one whose first batch began and never ended.
            _rewind(batches)
            batches["total"] = {"ready": 1, "started": 1, "processed": 0, "completed": 0}

    def on_load_checkpoint(self, trainer: Trainer, pl_module: LightningModule, checkpoint: dict[str, Any]) -> None:
        # An epoch now has other steps, so a position within one means nothing.
        self._restart_epoch = trainer.world_size != self._processes
        loop = checkpoint["loops"]["fit_loop"]
        progress = loop["epoch_progress"]["total"]
        # Given max_steps, Lightning takes a finished epoch's batches for the next one's, and so skips that.
        if not self._restart_epoch and (trainer.max_steps == -1 or progress["started"] > progress["processed"]):
            return
        done = progress["processed"]
        for epochs in loop["epoch_progress"].values():
            epochs.update(ready=done + 1, started=done, processed=done, completed=done)
        _rewind(loop["epoch_loop.batch_progress"])
        loop[_VALIDATION]["total"] = dict.fromkeys(loop[_VALIDATION]["total"], 0)

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if self._restart_epoch and trainer.max_steps == -1:
            steps_per_epoch = -(-int(trainer.num_training_batches) // trainer.accumulate_grad_batches)
            for config in trainer.lr_scheduler_configs:
                config.scheduler.last_epoch = trainer.current_epoch * steps_per_epoch

    def on_train_batch_start(self, trainer: Trainer, pl_module: LightningModule, batch: Any, batch_idx: int) -> None:
        # Lightning numbers logged rows by a counter of its own, which gains one on resuming after a validation.
        trainer.fit_loop.epoch_loop._batches_that_stepped = trainer.global_step

    def on_validation_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        loop = trainer.fit_loop.epoch_loop
        if loop.val_loop.restarted_mid_evaluation:
            loop.val_loop.batch_progress.reset()  # or later checkpoints would show it as unfinished too
            loop._batches_that_stepped = trainer.global_step - 1


def _rewind(batches: dict[str, Any]) -> None:
    batches.update(current=dict.fromkeys(batches["current"], 0), is_last_batch=False)
