"""``arnet test``."""

from json import dumps

from lightning.pytorch.utilities import rank_zero_only

from arnet.commands.parsing import Command
from arnet.reports.report import Report
from arnet.training.evaluation import evaluate


@rank_zero_only
def _show(report: Report, json: bool = False) -> None:
    print(dumps(report.to_json(), indent=2) if json else report.summary())


command = Command(evaluate, show=_show, settings="evaluation", fixed={"split": "test"}, python_only=("data", "metrics"))
