"""Class names such as ``1E2``, which checkpoints of formats up to 4 hold as numbers."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from arnet.core.errors import ArnetError
from arnet.core.yaml_text import EXPONENT_FORM
from arnet.data.store.dataset import Description

_PYTHON_FLOAT = re.compile(r"-?(\d+\.\d+|[\d.]+e[-+]\d+|inf)")


def has_lost_names(names: Sequence[str]) -> bool:
    """Whether any is a number as Python spells it, which is all that is left of such a name without its dataset."""
    return any(_PYTHON_FLOAT.fullmatch(name) for name in names)


def respelled(names: Sequence[Any], dataset_classes: Sequence[str]) -> list[str]:
    """`names` as text, with each such number as the dataset spells it, or else as ``100.0``."""
    texts = [str(name) for name in names]
    present = set(texts)
    spellings: dict[str, list[str]] = {}
    for name in dataset_classes:
        if EXPONENT_FORM.match(name) and name not in present:
            spellings.setdefault(str(float(name.replace("_", ""))), []).append(name)
    known = set(dataset_classes)
    for place, name in enumerate(names):
        # Names that are one number, as 1E2 and 1e2 are, come in the dataset's order.
        if spellings.get(texts[place]) and not (isinstance(name, str) and name in known):
            texts[place] = spellings[texts[place]].pop(0)
    return texts


def restore_class_names(config: dict[str, Any], dataset_classes: Sequence[str] | None = None) -> None:
    """Make a checkpoint's class names text again, in place. By default its own dataset spells them, if it is there."""
    arguments = config["model"]["init_args"]
    objective = (arguments.get("objective") or {}).get("init_args") or {}
    if "classes" in objective:
        objective["classes"] = _restored(objective["classes"], config["data"].get("second_root"), None)
    before = arguments["classes"]
    arguments["classes"] = _restored(before, config["data"].get("root"), dataset_classes)
    if isinstance(arguments.get("class_weights"), dict):
        renamed = dict(zip(map(str, before), arguments["classes"], strict=True))
        arguments["class_weights"] = {
            renamed.get(name, name): each for name, each in arguments["class_weights"].items()
        }


def _restored(names: Sequence[Any], root: str | None, dataset_classes: Sequence[str] | None) -> list[Any]:
    if not has_lost_names([str(name) for name in names]):
        return list(names)
    if dataset_classes is None and any(isinstance(name, float) for name in names) and root and Path(root).is_dir():
        with suppress(ArnetError, OSError):
            dataset_classes = Description.read(Path(root)).classes
    return respelled(names, dataset_classes or ())
