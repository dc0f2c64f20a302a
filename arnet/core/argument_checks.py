"""A Python caller's mistyped argument gets the short error that a flag would."""

import functools
import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin, get_type_hints

from arnet.core.errors import ArnetError, did_you_mean, option

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")
_SIMPLE_TYPES: dict[Any, tuple[Any, str]] = {
    str: (str | os.PathLike, "text"),
    Path: (os.PathLike, "a path"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    bool: (bool, "True or False"),
    NoneType: (NoneType, "None"),
}
"""What passes for each type, and what a message calls it."""


def members_of(hint: Any) -> tuple[Any, ...]:
    """The types of a union, or else the one type."""
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def checking_arguments(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """`function`, which first checks each argument that is text, a path, a number, a switch or a choice."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def checked(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
        _refuse_unknown_names(function, signature, kwargs)
        check_arguments(function, signature.bind(*args, **kwargs).arguments)
        return function(*args, **kwargs)

    checked.__module__ = "arnet"  # where pickle finds it
    return checked


def check_arguments(function: Callable[..., Any], arguments: Mapping[str, Any]) -> None:
    """Check those of `arguments` that `function` takes as text, a path, a number, a switch or a choice."""
    hints = get_type_hints(function)
    parameters = inspect.signature(function).parameters
    for name, value in arguments.items():
        parameter = parameters[name]
        if name in hints and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            _check(name, value, members_of(hints[name]))


def _refuse_unknown_names(function: Callable[..., Any], signature: inspect.Signature, names: Iterable[str]) -> None:
    """With Python's own TypeError, which here also says what to write."""
    known = signature.parameters
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in known.values()):
        return
    for name in names:
        if name not in known:
            elsewhere = " Any setting goes in the mapping `settings`." if "settings" in known else ""
            hint = did_you_mean(name, known) or elsewhere
            raise TypeError(f"{function.__qualname__}() got an unexpected keyword argument {name!r}.{hint}")


def _check(name: str, value: Any, members: tuple[Any, ...]) -> None:
    choices = [choice for member in members if get_origin(member) is Literal for choice in get_args(member)]
    types = [member for member in members if get_origin(member) is not Literal]
    if any(member not in _SIMPLE_TYPES for member in types):
        return
    if any(isinstance(value, _SIMPLE_TYPES[member][0]) for member in types):
        return
    if isinstance(value, str | Integral) and value in choices:
        return
    allowed = [*map(repr, choices), *(_SIMPLE_TYPES[member][1] for member in types)]
    hint = did_you_mean(value, map(str, choices)) if isinstance(value, str) else ""
    raise ArnetError(f"{option(name)} must be {' or '.join(allowed)}, not {value!r:.80}.{hint}")
