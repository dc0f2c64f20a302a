"""A W&B workspace for arnet's runs."""

import json
import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import wandb

from arnet.core.errors import ArnetError, first_line, option
from arnet.core.extras import require_extra
from arnet.core.machine import quiet_wandb

if TYPE_CHECKING:
    from wandb_workspaces.workspaces import Workspace

# W&B's own step counts calls to `log`, and starts again when an offline run resumes.
STEP = "trainer/global_step"
CURVES = {
    "Training": {"Loss": "train/loss", "Loss by epoch": "train/epoch_loss", "Learning rate": "train/lr"},
    "Validation": {
        "Validation loss": "val/loss",
        "Top-1 accuracy": "val/top1",
        "Mean class accuracy": "val/mean_class_accuracy",
        "mAP": "val/map",
    },
    "Speed": {"Clips a second": "train/clips_per_second", "Share of time waiting for data": "train/data_wait"},
}


@dataclass(frozen=True)
class Dashboard:
    """A W&B workspace. Printing it gives its address or, if it was not saved, its definition.

    Args:
        definition: Its sections and panels, as W&B stores them.
        url: Where it was saved, if it was.
    """

    definition: dict[str, Any] = field(repr=False)
    url: str | None

    def __str__(self) -> str:
        return f"The dashboard is at {self.url}" if self.url else json.dumps(self.definition, indent=2)


def dashboard(
    entity: str | None = None, project: str | None = None, *, name: str = "arnet", dry_run: bool = False
) -> Dashboard:
    """Save a W&B workspace for arnet's runs.

    Args:
        entity: The W&B user or team; WANDB_ENTITY by default.
        project: A project that has runs; WANDB_PROJECT, or else arnet, by default.
        name: The name of the saved view.
        dry_run: Only give the definition, and save nothing. That needs no entity and no login.

    Returns:
        The workspace's definition and address.
    """
    entity = entity or os.environ.get("WANDB_ENTITY", "")
    project = project or os.environ.get("WANDB_PROJECT", "arnet")
    if not dry_run and not entity:
        raise ArnetError(f"Pass {option('entity')}, the W&B user or team that owns the project.")
    view = _workspace(entity, project, name)
    # The library has no public way to give what it would send.
    definition = view._to_model().spec.model_dump(mode="json", by_alias=True, exclude_none=True)
    return Dashboard(definition, None if dry_run else _save(view))


def _save(view: "Workspace") -> str:
    try:
        with quiet_wandb():
            if not wandb.login(prompt=False, verify=False):
                raise ArnetError("Saving a dashboard needs a W&B login: run `wandb login`, or set WANDB_API_KEY.")
            return view.save().url
    except ArnetError:
        raise
    except Exception as error:  # the library's errors share no base class
        raise ArnetError(f"W&B did not save the dashboard: {first_line(error)}.") from error
    finally:
        if wandb.run is None:  # or it would end a run of the caller's
            wandb.teardown()


def _workspace(entity: str, project: str, name: str) -> "Workspace":
    """Curves, throughput, data wait and per-class results."""
    require_extra("dashboard", "The dashboard")
    from wandb_workspaces import workspaces
    from wandb_workspaces.reports import v2 as panels

    sections: dict[str, list] = {
        section: [panels.LinePlot(title=title, x=STEP, y=[metric]) for title, metric in curves.items()]
        for section, curves in CURVES.items()
    }
    for split, title in (("val", "Validation by class"), ("test", "Test by class")):
        confusion = panels.CustomChart(
            query={"summaryTable": {"tableKey": f"{split}/confusion_matrix_table"}},
            chart_name="wandb/confusion_matrix/v1",
            chart_fields={column: column for column in ("Actual", "Predicted", "nPredictions")},
            chart_strings={"title": "Confusion matrix"},
        )
        sections[title] = [panels.WeavePanelSummaryTable(table_name=f"{split}/per_class"), confusion]
    try:
        return workspaces.Workspace(
            entity=entity,
            project=project,
            name=name,
            sections=[workspaces.Section(name=title, panels=each, is_open=True) for title, each in sections.items()],
            settings=workspaces.WorkspaceSettings(x_axis=STEP),
        )
    except ValueError as error:
        raise ArnetError(
            f"W&B does not take {name!r} as a view's name: choose a {option('name')} without emoji."
        ) from error
