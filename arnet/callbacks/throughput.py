"""Logging how fast training runs, and what it waits for."""

from time import perf_counter
from typing import Any

import torch
from lightning import Callback, LightningModule, Trainer

from arnet.core.batch import Batch


class Throughput(Callback):
    """Logs the learning rate, clips a second over all ranks, and the share of time spent getting batches.

    The rates are averages since the epoch began. They use the host's clock and never wait for the device.
    """

    def on_train_epoch_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._clips = 0
        self._waiting = 0.0
        self._working = 0.0
        self._mark = perf_counter()

    # A run that resumes within an epoch never starts that epoch.
    on_train_start = on_train_epoch_start

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._mark = perf_counter()

    def on_train_batch_start(self, trainer: Trainer, pl_module: LightningModule, batch: Batch, batch_idx: int) -> None:
        self._waiting += self._lap()
        group = trainer.optimizers[0].param_groups[0]
        if group["params"]:
            _log(pl_module, lr=group["lr"] / group.get("lr_scale", 1))

    def on_train_batch_end(
        self, trainer: Trainer, pl_module: LightningModule, outputs: Any, batch: Batch, batch_idx: int
    ) -> None:
        self._working += self._lap()
        self._clips += len(batch.clips) * trainer.world_size
        seconds = self._waiting + self._working
        _log(pl_module, clips_per_second=self._clips / seconds, data_wait=self._waiting / seconds)

    def _lap(self) -> float:
        start = self._mark
        self._mark = perf_counter()
        return self._mark - start


def _log(module: LightningModule, **figures: float) -> None:
    """Lightning would copy a float to the device, and wait for that. A tensor stays where it is."""
    module.log_dict({f"train/{name}": torch.tensor(value, device="cpu") for name, value in figures.items()})
