"""One file for each command, and the parsing and printing that they share."""

from json import dumps
from typing import Any, Protocol


class Printable(Protocol):
    """A result of the library, whose ``str`` is its text."""

    def to_json(self) -> Any: ...


def print_text_or_json(result: Printable, json: bool = False) -> None:
    """Print a result for a person, or for a program."""
    print(dumps(result.to_json(), indent=2) if json else result)
