"""Errors that a user can mend."""

import os
import shlex
import signal
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches

from arnet.core.machine import environment_defaults

# In the environment, so that worker processes word their errors as their parent does.
_ON_COMMAND_LINE = "ARNET_COMMAND_LINE"


class ArnetError(Exception):
    """Bad input. The command line prints the message alone, without a traceback."""


class RunStopped(BaseException):
    """A signal stopped a run. Like KeyboardInterrupt it is no Exception, so a loop over runs ends too.

    Args:
        number: The signal's.
        step: Where the run stands, with its checkpoint written. None for one that cannot be continued.
        carries_status: Whether this process is to exit with a failing status.
    """

    def __init__(self, number: int, step: int | None = None, carries_status: bool = True) -> None:
        super().__init__(number, step, carries_status)
        self.signal = signal.Signals(number)
        self.step = step
        # Lightning kills a node's first process when one that it started fails.
        self.status = 128 + number if carries_status else 0

    def __str__(self) -> str:
        if self.step is None:
            return f"Stopped by {self.signal.name} before the end."
        again = "command" if is_on_command_line() else "call"
        return f"Stopped by {self.signal.name} at step {self.step}. The same {again} continues the run."


def option(name: str, value: object = None) -> str:
    """A setting, and perhaps its value, as the caller writes it: ``--flow tvl1``, or ``flow="tvl1"`` in Python."""
    if is_on_command_line():
        typed = str(value).lower() if isinstance(value, bool) else shlex.quote(str(value))
        return f"--{name}" if value is None else f"--{name} {typed}"
    if value is None:
        return f"`{name}`"
    return f'{name}="{value}"' if isinstance(value, str | os.PathLike) else f"{name}={value}"


def is_on_command_line() -> bool:
    """Whether messages are for someone who typed a command, and not for a Python caller."""
    return _ON_COMMAND_LINE in os.environ


@contextmanager
def on_command_line() -> Iterator[None]:
    """Within this, messages name settings as flags."""
    with environment_defaults(**{_ON_COMMAND_LINE: "1"}):
        yield


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the nearest choice; empty if none is near."""
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(word.casefold(), by_folded, n=1)
    return f" Did you mean '{by_folded[nearest[0]]}'?" if nearest else ""


def unknown(kind: str, word: str, choices: Iterable[str]) -> ArnetError:
    """The error for a name that is not among `choices`."""
    names = sorted(choices)
    hint = did_you_mean(word, names) or f" Choose from {listed(names, limit=12)}."
    return ArnetError(f"There is no {kind} '{word}'.{hint}")


def listed(names: Sequence[str], limit: int = 5) -> str:
    """The first few of `names`, for a message."""
    rest = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest


def first_line(error: BaseException) -> str:
    """A library's error, short enough to quote in a message."""
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
