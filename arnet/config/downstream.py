"""The classifier that a checkpoint's backbone becomes, where its task says so and the user names no method."""

import re
from collections.abc import Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import torch

from arnet.config.config_tree import flatten, merge
from arnet.core.errors import ArnetError, first_line, listed, option
from arnet.modules import loading
from arnet.modules.checkpoint import CheckpointMetadata
from arnet.modules.pretext import CLIP_SETTINGS
from arnet.modules.trust import is_trusted


def check_downstream(layer: Any) -> None:
    """Refuse a ``downstream`` layer that sets more than the classifier and its clips."""
    allowed = [f"data.{key}" for key in (*CLIP_SETTINGS, "fields", "sound")]
    keys = [key for key, _ in flatten(layer or {})]
    # The checkpoint fills only the network, so an objective's teacher would fetch the weights that it names.
    wrong = [key for key in keys if key not in allowed and not re.match(r"model\.(?!(init_args\.)?objective\b)", key)]
    if wrong:
        raise ArnetError(f"`downstream` may set the classifier, the sampling and the views, but not {listed(wrong)}.")


def downstream_method(
    metadata: CheckpointMetadata, source: str, trust: Sequence[str]
) -> tuple[dict[str, Any], dict[str, Any]] | None:
    """The layer that takes a method's place, and the settings that no scale may change. None if it implies none."""
    check_downstream(metadata.config.get("downstream"))
    task = loading.stored_task(metadata, trust)
    layers = task.fine_tuning_layers(metadata)
    if not layers:
        return None
    data = task.backbone_data(metadata)
    # A scale's settings keep their dotted keys, by which those for random weights are told from the others.
    method = reduce(merge, [{key: layer[key] for key in layer if key != "scales"} for layer in layers], {})
    method["scales"] = {scale: own for layer in layers for scale, own in layer.get("scales", {}).items()}
    model = method["model"]
    names = {key: metadata.config.get(key) for key in ("method", "variant", "scale")}
    try:  # resolving the settings imports every class that they name, even where no argument takes one
        for key, path in flatten({"model": model, **names}):
            if key.endswith("class_path") and "." in str(path) and not is_trusted(str(path), trust):
                raise ValueError(f"{path} is imported only with {option('trust')}")
        with torch.device("meta"):
            loading.build(merge(model, {"classes": ["a", "b"]}), data | {"root": "."}, trust)
    except (ArnetError, ValueError) as error:
        raise ArnetError(f"The `downstream` settings of {source} cannot be used: {first_line(error)}.") from error
    components = model["init_args"]["network"]["init_args"]
    trunk = {f"model.network.{key}": components.get(key) for key in ("front_end", "backbone")}
    return method, {**trunk, "data": data, **names}


def default_run_dir(metadata: CheckpointMetadata, is_probe: bool) -> str:
    """One beside the pretext run's own."""
    words = [Path(str(metadata.config.get("method") or "custom")).stem, str(metadata.config.get("variant") or "")]
    name = "-".join(filter(None, [*words, "linear-probe" if is_probe else "finetune"]))
    return "runs/" + re.sub(r"[^\w.+-]", "_", name)  # the words are the checkpoint's, and must not leave the folder
