"""``arnet fuse``."""

from json import dumps

from arnet.commands.parsing import Command
from arnet.comparison.fusing import fuse
from arnet.reports.report import Report


def _show(report: Report, json: bool = False) -> None:
    print(dumps(report.to_json(), indent=2) if json else report.summary())


command = Command(fuse, show=_show)
