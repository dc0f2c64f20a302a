"""``arnet mean``."""

from json import dumps

from arnet.commands.parsing import Command
from arnet.comparison.splits import Mean, mean


def _show(result: Mean, json: bool = False) -> None:
    print(dumps(result.to_json(), indent=2) if json else result.summary())


command = Command(mean, show=_show)
