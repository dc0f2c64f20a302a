"""``arnet inspect``."""

from arnet.analysis.inspection import Inspection, inspect
from arnet.commands import print_text_or_json
from arnet.commands.parsing import Command
from arnet.core.errors import ArnetError


def _show(found: Inspection, json: bool = False) -> None:
    """Damage fails the command, after the rest is shown."""
    print_text_or_json(found, json)
    if found.damaged:
        raise ArnetError("\narnet: ".join(found.damaged))


command = Command(inspect, show=_show)
