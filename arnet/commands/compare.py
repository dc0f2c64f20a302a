"""``arnet compare``."""

from json import dumps

from arnet.commands.parsing import Command
from arnet.comparison.comparing import Comparison, Layout, compare


def _show(comparison: Comparison, format: Layout = "text", json: bool = False) -> None:
    """Print the tables.

    Args:
        comparison: What was found.
        format: How the tables are printed.
        json: Print only JSON.
    """
    print(dumps(comparison.to_json(), indent=2) if json else comparison.summary(format).rstrip("\n"))


command = Command(compare, show=_show)
