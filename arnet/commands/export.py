"""``arnet export``."""

from arnet.commands.parsing import Command
from arnet.exporting.writing import Export, export


def _show(result: Export, json: bool = False) -> None:
    print(result.to_json() if json else result.summary())


command = Command(export, show=_show, settings="checkpoint")
