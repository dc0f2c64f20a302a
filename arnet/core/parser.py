"""A parser whose errors are one sentence, with a suggestion for a mistyped option."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from typing import Any, NoReturn

import yaml
from jsonargparse import ArgumentParser, Namespace, set_dumper, set_loader
from jsonargparse._common import lenient_check
from jsonargparse._typehints import sub_defaults

from arnet.core.errors import ArnetError, did_you_mean, is_on_command_line, option
from arnet.core.yaml_text import dump_yaml, load_yaml

_NOT_A_CAUSE = re.compile("Does not validate|Subtypes|Errors|Given|Problem with|.*NoneType'>$")
_parsed: ContextVar[dict[Any, Namespace] | None] = ContextVar("parsed", default=None)
_MODE = "arnet"


def _load(text: str, path: object = None) -> Any:
    try:
        return load_yaml(text)
    except ArnetError as error:
        raise ArnetError(f"{path or text[:100]}: {error}") from error


# jsonargparse copies nested settings by dumping and loading them, and its own pair turns the text 1E2 into a number.
set_loader(_MODE, _load, exceptions=(yaml.YAMLError,))
set_dumper(_MODE, dump_yaml)


class Parser(ArgumentParser):
    """Raises :class:`ArnetError` where jsonargparse prints the whole usage and a nested trace."""

    nested_options: Iterable[str] = ()
    """The dotted keys of the arguments of components, which the parser does not list by itself."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"allow_abbrev": False, "parser_mode": _MODE, **kwargs})

    def parse_args(self, *args: Any, **kwargs: Any) -> Any:
        with _remembering():
            return super().parse_args(*args, **kwargs)

    def parse_string(self, *args: Any, **kwargs: Any) -> Any:
        with _remembering():
            return super().parse_string(*args, **kwargs)

    def parse_object(self, *args: Any, **kwargs: Any) -> Any:
        """Each level of nesting parses the one below several times over, so repeats are looked up."""
        with _remembering() as parsed:
            key = self, repr((args, kwargs)), lenient_check.get(), sub_defaults.get()
            if key not in parsed:
                parsed[key] = super().parse_object(*args, **kwargs)
            return parsed[key].clone()

    def error(self, message: str, ex: Exception | None = None) -> NoReturn:
        if not self.exit_on_error:
            super().error(message, ex)  # the parser of one class's arguments, whose parent adds the path
        raise ArnetError(explain(message, [*self.options(), *self.nested_options])) from ex

    def options(self) -> dict[str, Any]:
        """Its argparse actions, by their dotted keys."""
        flags = ((flag, action) for action in self._actions for flag in action.option_strings)
        return {flag.removeprefix("--"): action for flag, action in flags if flag.startswith("--")}


@contextmanager
def _remembering() -> Iterator[dict[Any, Namespace]]:
    """Only until the outermost parse ends, since the next may be allowed other imports."""
    outer = _parsed.get()
    token = _parsed.set(parsed := {} if outer is None else outer)
    try:
        yield parsed
    finally:
        _parsed.reset(token)


def explain(message: str, options: Iterable[str] = ()) -> str:
    """Cut one of jsonargparse's messages down to the option and the cause."""
    if denied := re.search(r"Importing '([^']+)' is not allowed", message):
        module = denied[1].rpartition(".")[0]
        return (
            f"it names {denied[1]}, and importing that runs its code: if you trust it, pass {option('trust', module)}."
        )
    keys = re.findall(r'Parser key "([^"]+)"', message)
    if unknown := re.search(
        r"unrecognized arguments: --?([^\s=]+)|[Oo]ption '([^']+)' is not|accept option '([^']+)'", message
    ):
        group = re.findall(r"Group '([^']+)'", message)
        path = ".".join([*keys, *group, next(filter(None, unknown.groups()))]).replace("init_args.", "")
        return str(unknown_option(path, options))

    innermost = message.rpartition(f'Parser key "{keys[-1]}":')[2] if keys else message
    lines = [line.strip().removeprefix("- ") for line in innermost.splitlines()]
    causes = [line for line in lines if line and not _NOT_A_CAUSE.match(line)] or [message]
    cause = causes[0]
    if len(causes) > 1 and all(line.startswith("Expected a ") for line in causes):  # one for each type of a union
        cause = "Expected a " + " or ".join(re.sub(r"^Expected a |\. Got value.*", "", line) for line in causes)
    if fixed := re.match(r"Subclasses are disabled for (\w+)", cause):
        cause = f"It is always arnet's own {fixed[1]}, so set its arguments and no class"
    cause = re.sub(r"^Type .* callable class: |\. Got value: (Namespace|\{).*|<class '|'>|typing\.", "", cause)
    cause = cause[:300].rstrip(".")
    return f"{option('.'.join(keys))}: {cause}." if keys else f"{cause}."


def unknown_option(path: str, options: Iterable[str]) -> ArnetError:
    """The error for the dotted key `path`, with the nearest of `options`."""
    kind, dashes = ("option", "--") if is_on_command_line() else ("setting", "")
    options = sorted(options, key=len)
    if path in options or path.endswith(".class_path"):  # so the fault lies in the place of its component
        path = _misplaced_part(path, options)
        options = [each for each in options if not each.startswith(f"{path}.")]
        parent = path.rpartition(".")[0]
        if parent and not any(each.rpartition(".")[0] == parent for each in options):
            return ArnetError(f"There is no {kind} {option(path)}, since {option(parent)} names no class_path.")
    # Some of jsonargparse's messages give only the last part of the path.
    by_last_part = {each.rpartition(".")[2]: each for each in reversed(options)}
    nearest = [each for each in options if each.startswith(f"{path}_") and "." not in each]
    nearest += [by_last_part[each] for each in get_close_matches(path, by_last_part, n=1, cutoff=0.85)]
    if nearest:
        hint = f" Did you mean '{dashes}{nearest[0]}'?"
    else:
        hint = did_you_mean(dashes + path, [dashes + each for each in options])
    return ArnetError(f"There is no {kind} {option(path)}.{hint}")


def _misplaced_part(path: str, options: Collection[str]) -> str:
    """The component that `path` belongs to, or the nearest one above it that is itself no option."""
    component = path.rpartition(".")[0]
    while component in options and "." in component:
        component = component.rpartition(".")[0]
    return component if "." in component else path
