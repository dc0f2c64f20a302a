"""``arnet explain``."""

from arnet.analysis.explanation import Explanation, explain
from arnet.commands.parsing import Command


def _show(result: Explanation, json: bool = False) -> None:
    print(result.to_json() if json else result.summary())


command = Command(explain, show=_show, settings="checkpoint")
