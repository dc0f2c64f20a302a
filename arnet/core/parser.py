"""A parser whose errors are one sentence, with a suggestion for a mistyped option."""

import re
from collections.abc import Iterable
from typing import Any, NoReturn

from jsonargparse import ArgumentParser

from arnet.core.errors import ArnetError, did_you_mean


class Parser(ArgumentParser):
    """Raises :class:`ArnetError` where jsonargparse prints the whole usage and a nested trace."""

    nested_options: Iterable[str] = ()
    """Options inside class arguments, which the parser does not list by itself."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"allow_abbrev": False, **kwargs})

    def error(self, message: str, ex: Exception | None = None) -> NoReturn:
        options = [option for action in self._actions for option in action.option_strings]
        raise ArnetError(explain(message, [*options, *self.nested_options])) from ex


def explain(message: str, options: Iterable[str] = ()) -> str:
    """Cut one of jsonargparse's messages down to the option and the cause."""
    if denied := re.search(r"Importing '([^']+)' is not allowed", message):
        module = denied[1].rpartition(".")[0]
        return f"It names {denied[1]}, and importing that runs its code: if you trust it, pass --trust {module}."
    keys = re.findall(r'Parser key "([^"]+)"', message)
    unknown = re.search(
        r"unrecognized arguments: --?([^\s=]+)|(?:Option|does not accept option) '([^']+)'",
        message,
        re.IGNORECASE,
    )
    if unknown:
        group = re.findall(r"Group '([^']+)'", message)
        option = "--" + ".".join([*keys, *group, unknown[1] or unknown[2]]).replace("init_args.", "")
        return f"There is no option {option}.{did_you_mean(option, options)}"
    if not keys:
        return _sentence(message.splitlines()[0])
    innermost = message.rpartition(f'Parser key "{keys[-1]}":')[2]
    lines = [line.strip(" -") for line in innermost.splitlines()]
    causes = [
        line for line in lines if line and not re.match("Does not validate|Subtypes|Errors|Given|.*NoneType'>$", line)
    ]
    cause = " ".join(causes[:2] if causes[0].endswith(":") else causes[:1]).partition(". Got value: Namespace")[0]
    return f"--{'.'.join(keys)}: " + _sentence(re.sub(r"<class '([^']+)'>", r"\1", cause)[:300])


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:].rstrip(".") + "."
