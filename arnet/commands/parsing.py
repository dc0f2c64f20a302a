"""Parsing a command's arguments from a function's signature."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from arnet.core.parser import Parser


def call_with_arguments(function: Callable[..., Any], command: str, arguments: Sequence[str]) -> Any:
    """Parse `arguments` by the function's signature and docstring, and call it."""
    parser = Parser(prog=f"arnet {command}", description=(inspect.getdoc(function) or "").splitlines()[0])
    parser.add_function_arguments(function, as_positional=True, as_group=False)
    return function(**parser.parse_args(arguments).as_dict())
