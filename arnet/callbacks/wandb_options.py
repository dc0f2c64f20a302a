"""Where W&B logs. wandb is slow to import, and predicting does without it, so only making a logger imports it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from arnet.callbacks.lightning_internals import process_rank
from arnet.core.errors import ArnetError, option
from arnet.core.machine import quiet_wandb

if TYPE_CHECKING:
    from arnet.callbacks.wandb_logger import FaultTolerantWandbLogger

Mode = Literal["online", "offline", "disabled"]


@dataclass
class WandbOptions:
    """Weights & Biases.

    Args:
        project: By default WANDB_PROJECT, or else arnet.
        entity: The user or team.
        name: By default the output folder's name.
        group: By default the training run's name, which its tests share.
        mode: By default WANDB_MODE, or else online if you are logged in and offline if not.
        upload_videos: Upload this many of the evaluated videos, worst mistakes first. Otherwise no footage is uploaded.
    """

    project: str | None = None
    entity: str | None = None
    name: str | None = None
    group: str | None = None
    mode: Mode | None = None
    upload_videos: int = 0

    def logger(
        self, folder: Path, job: str, group: str, config: dict[str, Any], run_id: str | None = None
    ) -> "FaultTolerantWandbLogger":
        """A logger that keeps its files in ``folder/wandb``, and never prompts."""
        from arnet.callbacks.wandb_logger import FaultTolerantWandbLogger
        from arnet.callbacks.wandb_run import default_mode

        self._refuse_another_open_run()
        with quiet_wandb():
            mode = (self.mode or default_mode()) if process_rank() == 0 else "disabled"
        return FaultTolerantWandbLogger(
            save_dir=folder,
            project=self.project or os.environ.get("WANDB_PROJECT", "arnet"),
            entity=self.entity,
            name=self.name or os.environ.get("WANDB_NAME", folder.resolve().name),
            group=self.group or os.environ.get("WANDB_RUN_GROUP", group),
            job_type=job,
            id=run_id,
            mode=mode,
            config=config,
        )

    def _refuse_another_open_run(self) -> None:
        """Lightning logs to a run that the caller has opened, whatever these options ask for."""
        import wandb

        run = wandb.run
        if run is None:
            return
        mode = "disabled" if run.disabled else "offline" if run.offline else "online"
        actual = {"mode": mode, "project": run.project, "entity": run.entity, "name": run.name, "group": run.group}
        for name, value in actual.items():
            if getattr(self, name) not in (None, value):
                raise ArnetError(
                    f"arnet would log to the W&B run that is already open, which does not have "
                    f"{option(f'wandb.{name}', getattr(self, name))}: finish that run first, "
                    f"or set {option('trainer.logger', False)}."
                )
