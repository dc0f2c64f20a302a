"""Settings from Python as the plain values that ``config.yaml`` and a checkpoint can hold."""

import dataclasses
import os
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
from torchmetrics import Metric, MetricCollection

from arnet.core.errors import ArnetError, option

_TAKE_OBJECTS = ("trainer.", "metrics.")
"""These leave no trace in a checkpoint, so nothing needs to rebuild them."""
_PLAIN = str | int | float | os.PathLike | np.generic | Mapping | list | tuple | type | None


def as_plain(value: Any, objects: dict[str, Any], key: str = "") -> Any:
    """`value` with paths as text, classes as their import paths, and dataclasses as mappings.

    Args:
        value: The setting at the dotted `key`, or a mapping of settings.
        objects: Receives the callbacks, loggers, metrics and the like, by their dotted keys. They are left out.
        key: Where `value` stands.
    """
    if key == "metrics" and isinstance(value, MetricCollection):
        value = dict(value.items())
    if key == "metrics" and isinstance(value, list | tuple | Metric):
        raise ArnetError(f'{option(key)} must give each metric a name, as in {{"f1": MulticlassF1Score(10)}}.')
    if isinstance(value, Mapping):
        return _plain_mapping(value, objects, key)
    if isinstance(value, list | tuple):
        if instances := [item for item in value if _is_object(item, key)]:
            objects.setdefault(key.removesuffix("+"), []).extend(instances)
        return [as_plain(item, objects, f"{key}[]") for item in value if not _is_object(item, key)]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, type):
        path = _import_path(value, key)
        return path if key.endswith("class_path") else {"class_path": path}
    if isinstance(value, _PLAIN):
        return value
    if hasattr(value, "spec"):  # an input
        return as_plain(value.spec(), objects, key)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return as_plain(dataclasses.asdict(value), objects, key)
    raise ArnetError(
        f"{option(key.replace('[]', ''))} cannot be a {type(value).__name__} object, since a checkpoint must be able "
        "to rebuild it: pass its class, and its arguments as settings below it."
    )


def _plain_mapping(mapping: Mapping[Any, Any], objects: dict[str, Any], prefix: str) -> dict[str, Any]:
    plain = {}
    for name, value in mapping.items():
        key = f"{prefix}.{name}".lstrip(".")
        if not _is_object(value, key):
            plain[str(name)] = as_plain(value, objects, key)
        elif key.endswith("+"):
            objects.setdefault(key.removesuffix("+"), []).append(value)
        else:
            objects[key] = value
    return plain


def _is_object(value: Any, key: str) -> bool:
    return key.startswith(_TAKE_OBJECTS) and key.count(".") == 1 and not isinstance(value, _PLAIN)


def _import_path(kind: type, key: str) -> str:
    """The shortest, which is the one that the shipped files and the checkpoints use."""
    packages = kind.__module__.split(".")
    for length in range(1, len(packages) + 1):
        module = ".".join(packages[:length])
        if getattr(sys.modules.get(module), kind.__name__, None) is kind:
            return f"{module}.{kind.__name__}"
    raise ArnetError(
        f"{option(key)}: {kind.__qualname__} cannot be imported by its name. Define it at the top level of a file."
    )
