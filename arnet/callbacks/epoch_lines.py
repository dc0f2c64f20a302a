"""Progress for a log file."""

from lightning import Callback, LightningModule, Trainer

from arnet.core.messages import say


class EpochLines(Callback):
    """Prints a line for each epoch, where a progress bar would fill a log with redraws."""

    def on_train_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        metrics = trainer.callback_metrics
        shown = [name for name in metrics if name.startswith(("train/epoch_loss", "train/clips", "val/"))]
        figures = ", ".join(f"{name} {float(metrics[name]):.3f}" for name in sorted(shown))
        say(f"Epoch {trainer.current_epoch + 1}: {figures}")
