"""``arnet dashboard``."""

import json
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

import wandb

from arnet.core.errors import ArnetError, first_line, option
from arnet.core.extras import require_extra
from arnet.core.parser import Parser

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


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    parser = Parser(prog="arnet dashboard", description="Save a W&B workspace for arnet's runs.")
    parser.add_argument("--entity", default=os.environ.get("WANDB_ENTITY"), help="The W&B user or team.")
    parser.add_argument("--project", default=os.environ.get("WANDB_PROJECT", "arnet"), help="One that has runs.")
    parser.add_argument("--name", default="arnet", help="The name of the saved view.")
    parser.add_argument("--json", action="store_true", help="Print the definition, and save nothing.")
    chosen = parser.parse_args(arguments)
    if not chosen.entity and not chosen.json:
        raise ArnetError(f"Pass {option('entity')}, the W&B user or team that owns the project.")
    view = workspace(chosen.entity or "", chosen.project, chosen.name)
    if chosen.json:
        # The library has no public way to give what it would send.
        print(json.dumps(view._to_model().spec.model_dump(mode="json", by_alias=True, exclude_none=True), indent=2))
        return
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    os.environ.setdefault("WANDB_SILENT", "true")
    try:
        if not wandb.login(prompt=False, verify=False):
            raise ArnetError("Saving a dashboard needs a W&B login: run `wandb login`, or set WANDB_API_KEY.")
        print(f"The dashboard is at {view.save().url}")
    except ArnetError:
        raise
    except Exception as error:  # the library's errors share no base class
        raise ArnetError(f"W&B did not save the dashboard: {first_line(error)}.") from error
    finally:
        wandb.teardown()


def workspace(entity: str, project: str, name: str) -> "Workspace":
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
