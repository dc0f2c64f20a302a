"""A function's signature and docstring, as the arguments of a command."""

import dataclasses
import inspect
import operator
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from types import NoneType
from typing import Any, Literal, get_args, get_origin, get_type_hints

import docstring_parser

from arnet.core.argument_checks import members_of

_USUAL_HELP = {"json": "Print only JSON."}
_USUAL_FLAGS = {"checkpoint": "ckpt_path"}


@dataclass(frozen=True)
class Argument:
    """One flag or positional argument.

    Args:
        name: The parameter. A field of a dataclass has a dotted name.
        flag: What the user types, without the dashes.
        type: Of one word.
        default: What the function uses if it is left out.
        help: From the docstring.
        is_positional: Whether it is given without a flag.
        is_required: Whether it has no default.
        takes_many: Whether it takes several words, and gives a list.
        repeats: Whether those come one after each repeat of the flag.
    """

    name: str
    flag: str
    type: Any
    default: Any = None
    help: str = ""
    is_positional: bool = False
    is_required: bool = False
    takes_many: bool = False
    repeats: bool = False

    @property
    def label(self) -> str:
        """As the help shows it."""
        return self.flag.upper() if self.is_positional else f"--{self.flag}"

    @property
    def members(self) -> tuple[Any, ...]:
        """The types of its union."""
        return members_of(self.type)

    @property
    def is_mapping(self) -> bool:
        """Whether it takes ``{key: value}``."""
        return dict in self.members


def summary_of(function: Callable[..., Any]) -> str:
    """Its docstring, up to the first section."""
    docstring = docstring_parser.parse(inspect.getdoc(function) or "", docstring_parser.Style.GOOGLE)
    return "\n\n".join(filter(None, [docstring.short_description, docstring.long_description]))


def dataclass_parameters(function: Callable[..., Any]) -> dict[str, type]:
    """The dataclass of each parameter that takes one."""
    hints = get_type_hints(function)
    found = {}
    for name in inspect.signature(function).parameters:
        kind, *others = [each for each in members_of(hints[name]) if each is not NoneType]
        if not others and isinstance(kind, type) and dataclasses.is_dataclass(kind):
            found[name] = kind
    return found


def arguments_of(function: Callable[..., Any], skip: Sequence[str] = ()) -> Iterator[Argument]:
    """Those of a function, or of a dataclass's constructor, apart from the parameters to `skip`."""
    docstring = docstring_parser.parse(inspect.getdoc(function) or "", docstring_parser.Style.GOOGLE)
    helps = _USUAL_HELP | {each.arg_name: " ".join((each.description or "").split()) for each in docstring.params}
    hints = get_type_hints(function)
    for name, parameter in inspect.signature(function).parameters.items():
        if name in skip or parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        is_required = parameter.default is parameter.empty
        containers = [each for each in members_of(hints[name]) if get_origin(each) in (Sequence, list, tuple)]
        yield Argument(
            name,
            flag=_USUAL_FLAGS.get(name, name),
            type=_typable(get_args(containers[0])[0] if containers else hints[name]),
            default=None if is_required else parameter.default,
            help=helps.get(name, ""),
            is_positional=is_required and parameter.kind != parameter.KEYWORD_ONLY and name not in _USUAL_FLAGS,
            is_required=is_required,
            takes_many=bool(containers),
            repeats=name == "trust" or any(get_origin(each) is tuple for each in containers),
        )


def _typable(hint: Any) -> Any:
    """Without the members of a union that only Python can pass. A lone class is named by its class_path."""
    typable = []
    for member in members_of(hint):
        kind = get_origin(member) or member
        if kind is Literal or (isinstance(kind, type) and issubclass(kind, str | int | float | NoneType)):
            typable.append(member)
        elif isinstance(kind, type) and issubclass(kind, os.PathLike):
            typable.append(str)
        elif isinstance(kind, type) and issubclass(kind, Mapping):
            typable.append(dict)
    return reduce(operator.or_, typable) if set(typable) - {NoneType} else hint
