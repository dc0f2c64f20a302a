"""Every use of Lightning's private parts: its loops' counters, and what its strategies and loggers do not offer.

``tests/contract/test_private_parts.py`` names each, so a release that drops one fails there. Nothing of arnet's is
imported here.
"""

from typing import Any, NamedTuple

from lightning import Callback, LightningModule, Trainer
from lightning.pytorch.loggers import WandbLogger
from lightning.pytorch.strategies import DDPStrategy
from lightning.pytorch.utilities import rank_zero_only

_TRAINING_BATCHES = "epoch_loop.batch_progress"
_VALIDATION_BATCHES = "epoch_loop.val_loop.batch_progress"


def process_rank() -> int:
    """This process's rank among all, which is known before there is a trainer."""
    return rank_zero_only.rank  # type: ignore[attr-defined]


def set_process_rank(rank: int) -> None:
    """Say which process this is, until Lightning has connected them."""
    rank_zero_only.rank = rank  # type: ignore[attr-defined]


def batches_fetched(trainer: Trainer) -> int:
    """How many of this epoch's training batches the loop has taken, those before a resume too."""
    return trainer.fit_loop.epoch_loop.batch_progress.current.ready


def batches_completed(trainer: Trainer) -> int:
    """How many of this epoch's training batches have been learned from."""
    return trainer.fit_loop.epoch_loop.batch_progress.current.completed


class Epochs(NamedTuple):
    """How many epochs a run has begun, and how many of those it has finished."""

    started: int
    finished: int


def epochs_in(checkpoint: dict[str, Any]) -> Epochs:
    """Those of a checkpoint's content."""
    counts = checkpoint["loops"]["fit_loop"]["epoch_progress"]["total"]
    return Epochs(counts["started"], counts["processed"])


def stop_polling_for_sigterm(trainer: Trainer) -> None:
    """For a run that handles the signal itself. The poll would wait for the device at every step."""
    trainer.fit_loop.epoch_loop._broadcast_sigterm_tensor = lambda: None  # type: ignore[method-assign]


def allow_unused_parameters(trainer: Trainer) -> None:
    """Let several processes train a module of which only a part gets gradients."""
    if isinstance(trainer.strategy, DDPStrategy):
        trainer.strategy._ddp_kwargs["find_unused_parameters"] = True


def trains_in_child_processes(trainer: Trainer) -> bool:
    """Whether the caller's own module gets back only a state dict, as with ``ddp_notebook`` and ``ddp_spawn``."""
    return isinstance(trainer.strategy, DDPStrategy) and trainer.strategy._start_method != "popen"


class OpenWandbLogger(WandbLogger):
    """A W&B logger that shows how it will start its run."""

    @property
    def has_started(self) -> bool:
        """Whether the run exists. Asking for ``experiment`` would start it."""
        return self._experiment is not None

    @property
    def run_id(self) -> str | None:
        """The id that it was given."""
        return self._id

    @property
    def init_arguments(self) -> dict[str, Any]:
        """Those of ``wandb.init``, which may be changed until the run starts."""
        return self._wandb_init


class ExactResume(Callback):
    """Corrects the loops' counters in a checkpoint, so that a resumed run takes each batch exactly once."""

    _restarts_epoch = False

    def on_save_checkpoint(self, trainer: Trainer, pl_module: LightningModule, checkpoint: dict[str, Any]) -> None:
        loop = checkpoint["loops"]["fit_loop"]
        training = loop[_TRAINING_BATCHES]
        if _is_about_to_start(training):
            # Saved just before a step, Lightning has already counted the batch that it fetched.
            training["is_last_batch"] = False
            for counts in (training["total"], training["current"]):
                counts["ready"] = counts["completed"]
        # Lightning counts an epoch that max_steps or max_time cut short as done, and on resuming skips the
        # batches that it did take from the next epoch.
        if batches_completed(trainer) < trainer.num_training_batches:
            for epochs in loop["epoch_progress"].values():
                epochs["processed"] = epochs["completed"]
        validation = loop[_VALIDATION_BATCHES]
        if _is_about_to_start(validation):
            # Stopped within a validation. Lightning goes back to one whose first batch began and never ended.
            _rewind(validation)
            validation["total"] = {"ready": 1, "started": 1, "processed": 0, "completed": 0}

    def on_load_checkpoint(self, trainer: Trainer, pl_module: LightningModule, checkpoint: dict[str, Any]) -> None:
        # With another number of processes an epoch has other steps, so a position within one means nothing.
        self._restarts_epoch = trainer.world_size != checkpoint.get("arnet", {}).get("devices", trainer.world_size)
        started, done = epochs_in(checkpoint)
        # Given max_steps, Lightning takes a finished epoch's batches for the next one's, and so skips that.
        if not self._restarts_epoch and (trainer.max_steps == -1 or started > done):
            return
        loop = checkpoint["loops"]["fit_loop"]
        for epochs in loop["epoch_progress"].values():
            epochs.update(ready=done + 1, started=done, processed=done, completed=done)
        _rewind(loop[_TRAINING_BATCHES])
        loop[_VALIDATION_BATCHES]["total"] = dict.fromkeys(loop[_VALIDATION_BATCHES]["total"], 0)

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if self._restarts_epoch and trainer.max_steps == -1:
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


def _is_about_to_start(batches: dict[str, Any]) -> bool:
    return batches["current"]["ready"] > batches["current"]["started"]


def _rewind(batches: dict[str, Any]) -> None:
    batches.update(current=dict.fromkeys(batches["current"], 0), is_last_batch=False)
