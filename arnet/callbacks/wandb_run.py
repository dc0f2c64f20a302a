"""The W&B run: whether it is online, and the tables that it gets."""

import tempfile
from pathlib import Path
from typing import Any

import wandb
from lightning import Callback, LightningModule, Trainer
from lightning.pytorch.loggers import WandbLogger
from lightning.pytorch.trainer.states import TrainerFn
from lightning.pytorch.utilities import rank_zero_only
from wandb.sdk.lib.wbauth import read_netrc_auth

from arnet.callbacks.wandb_logger import say_where
from arnet.callbacks.wandb_options import Mode
from arnet.core.errors import first_line
from arnet.core.messages import say
from arnet.data.loading.excerpts import excerpt
from arnet.data.store.packing import Packing
from arnet.data.video.encode import encode_video


def default_mode() -> Mode:
    """What WANDB_MODE asks for, but offline without a login. It neither prompts nor calls the service."""
    try:
        settings = wandb.setup().settings
        if settings.mode in ("disabled", "offline", "dryrun"):
            return "disabled" if settings.mode == "disabled" else "offline"
        # `wandb.login` asks the service who the user is, even when told not to verify.
        online = settings.api_key or settings.identity_token_file or read_netrc_auth(host=settings.base_url)
    except (wandb.Error, OSError, ValueError) as error:
        say(f"W&B cannot use your login or settings ({first_line(error)}).")
        return "offline"
    return "online" if online else "offline"


def whole_table(columns: list[str], rows: list[list[Any]]) -> wandb.Table:
    """A table that W&B does not cut. Its limits, 10,000 rows in a run and 200,000 in an artifact, are the class's."""
    wandb.Table.MAX_ROWS = max(wandb.Table.MAX_ROWS, len(rows))
    wandb.Table.MAX_ARTIFACT_ROWS = max(wandb.Table.MAX_ARTIFACT_ROWS, len(rows))
    return wandb.Table(list(columns), rows)


class WandbResults(Callback):
    """Logs the last evaluation's per-class table and confusion matrix, and says where the run is.

    Args:
        logger: The run.
        upload_videos: How many evaluated videos to upload with them.
    """

    def __init__(self, logger: WandbLogger, upload_videos: int = 0) -> None:
        self.logger = logger
        self.upload_videos = upload_videos

    @rank_zero_only
    def setup(self, trainer: Trainer, pl_module: LightningModule, stage: str) -> None:
        say_where(self.logger.experiment)

    def on_train_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if trainer.enable_validation:
            self._log(trainer, pl_module, "val")

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if trainer.state.fn == TrainerFn.VALIDATING:
            self._log(trainer, pl_module, "val")

    def on_test_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._log(trainer, pl_module, "test")

    @rank_zero_only
    def _log(self, trainer: Trainer, module: Any, prefix: str) -> None:
        evaluation = module.evaluation
        if evaluation is None or not evaluation.per_class:
            return
        rows = evaluation.per_class
        classes = module.labels.classes
        media: dict[str, Any] = {"per_class": whole_table(list(rows[0]), [list(row.values()) for row in rows])}
        if (confusion := evaluation.confusion) is not None:
            # Only the cells that occur: 700 classes have 490,000 in all.
            cells = [[classes[true], classes[said], int(confusion[true, said])] for true, said in confusion.nonzero()]
            columns = ["Actual", "Predicted", "nPredictions"]
            media["confusion_matrix"] = wandb.plot_table(
                "wandb/confusion_matrix/v1",
                whole_table(columns, cells),
                {column: column for column in columns},
                {"title": "Confusion matrix"},
            )
        if self.upload_videos > 0 and module.data.inputs.main.has_pictures:
            self._folder = tempfile.TemporaryDirectory()  # lasts as long as this callback, for the logger's thread
            media["videos"] = self._worst_videos(module, Path(self._folder.name))
        self.logger.log_metrics({f"{prefix}/{name}": each for name, each in media.items()}, trainer.global_step)

    def _worst_videos(self, module: Any, folder: Path) -> list[wandb.Video]:
        scores = module.evaluation.scores
        classes = module.labels.classes
        errors = (scores.probabilities - module.labels.one_hot(scores.labels)).abs().amax(1)
        videos = []
        for row in errors.argsort(descending=True)[: self.upload_videos].tolist():
            sample = module.data.evaluated[int(scores.positions[row])]
            path = folder / f"{row}.mp4"
            if module.data.inputs.main.is_encoded:
                path.write_bytes(sample.video)
                path.write_bytes(encode_video(path, Packing(codec="h264"))[0])  # which a browser plays
            else:
                path.write_bytes(excerpt(sample, module.data.inputs.main).video)
            caption = (
                f"{sample.name}: {', '.join(sample.labels)}; predicted {classes[scores.probabilities[row].argmax()]}"
            )
            videos.append(wandb.Video(str(path), caption=caption, format="mp4"))
        return videos
