"""The mean training loss of an epoch."""

from typing import Any

import torch
from lightning import Callback, LightningModule, Trainer

from arnet.core.batch import Batch

NAME = "train/epoch_loss"


class EpochLoss(Callback):
    """Averages ``train/loss``, where a task logs one.

    Unlike Lightning's own mean, it survives a stop within the epoch, and is logged before the checkpoint.
    """

    def __init__(self) -> None:
        self._sums = torch.zeros(2, dtype=torch.double)  # of losses, and of videos

    def on_train_batch_end(
        self, trainer: Trainer, pl_module: LightningModule, outputs: Any, batch: Batch, batch_idx: int
    ) -> None:
        logged = trainer.callback_metrics.get("train/loss")
        if logged is None:
            return
        loss = logged.detach().float()
        added = torch.stack([loss, torch.ones_like(loss)]) * len(batch.positions)
        added = added if added.is_mps else added.double()  # Apple's GPUs have no doubles
        self._sums = self._sums.to(added) + added if batch_idx else added

    def on_train_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        loss, videos = self._total(trainer)
        if videos:
            pl_module.log(NAME, loss / videos, logger=False)
            for logger in trainer.loggers:
                logger.log_metrics({NAME: loss / videos, "epoch": trainer.current_epoch}, trainer.global_step - 1)

    def on_save_checkpoint(self, trainer: Trainer, pl_module: LightningModule, checkpoint: dict[str, Any]) -> None:
        checkpoint[NAME] = self._total(trainer)

    def on_load_checkpoint(self, trainer: Trainer, pl_module: LightningModule, checkpoint: dict[str, Any]) -> None:
        if trainer.is_global_zero and NAME in checkpoint:
            self._sums = torch.tensor(checkpoint[NAME], dtype=torch.double)

    def _total(self, trainer: Trainer) -> list[float]:
        if trainer.world_size == 1:
            return self._sums.tolist()
        return trainer.strategy.reduce(self._sums.to(trainer.strategy.root_device, copy=True), reduce_op="sum").tolist()
