"""The published checkpoints that arnet knows by name."""

from functools import cache
from typing import Any

import yaml

from arnet.core.experiments import ROOT


@cache
def entries() -> dict[str, dict[str, Any]]:
    """Each name's address, method, variant and settings."""
    return _read("checkpoints")


def network_of(name: str) -> dict[str, Any]:
    """The settings of its network that differ from its method's, by dotted path."""
    return {"front_end.class_path": "arnet.models.front_ends.Rgb"} | entries()[name]["network"]


def class_names(count: int) -> list[str]:
    """For a file that names no classes: Kinetics-400's if it has as many, or else numbers."""
    kinetics = _read("kinetics400")
    return kinetics if count == len(kinetics) else [str(number) for number in range(count)]


def _read(name: str) -> Any:
    return yaml.safe_load((ROOT / "published" / f"{name}.yaml").read_bytes())
