"""Finding a mistyped flag now, rather than after a wait in the queue."""

from collections.abc import Sequence

from arnet.commands.parsing import check_words


def check_flags(command: str, arguments: Sequence[str]) -> None:
    """Parse a command without its dataset or checkpoint, which may exist only on the nodes, or only later."""
    check_words(command, arguments)
