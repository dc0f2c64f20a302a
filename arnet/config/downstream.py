"""The classifier that a pretext checkpoint's trunk becomes."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from arnet.config.config_tree import flatten, merge
from arnet.core.errors import ArnetError, first_line, listed, option
from arnet.modules import loading
from arnet.modules.checkpoint import CheckpointMetadata

_SAMPLING = ("frames", "stride", "native_stride", "snippet", "snippet_stride", "whole_segments", "size")
_VIEWS = ("eval_frames", "protocol", "val_protocol", "average")
_HEAD = {"class_path": "arnet.models.heads.GlobalPool"}
# A pretext task leaves far more to learn than ImageNet does.
_TRAINING = {
    "recipes": {"finetune": "from-scratch"},
    "scales": {"small": {"optimizer.lr": 0.001, "trainer.max_epochs": 20}},
}


def check_downstream(layer: Any) -> None:
    """Refuse a ``downstream`` layer that sets more than the classifier and its clips."""
    allowed = [f"data.{key}" for key in (*_SAMPLING, *_VIEWS, "fields", "sound")]
    keys = [key for key, _ in flatten(layer or {})]
    # The checkpoint fills only the network, so an objective's teacher would fetch the weights that it names.
    wrong = [key for key in keys if key not in allowed and not re.match(r"model\.(?!(init_args\.)?objective\b)", key)]
    if wrong:
        raise ArnetError(f"`downstream` may set the classifier, the sampling and the views, but not {listed(wrong)}.")


def downstream_data(origin: CheckpointMetadata) -> dict[str, Any]:
    """The clips that the trunk reads once the task is over."""
    check_downstream(layer := origin.config.get("downstream") or {})
    return {key: origin.data[key] for key in (*_SAMPLING, *_VIEWS)} | (layer.get("data") or {})


def downstream_method(
    origin: CheckpointMetadata, source: str, trust: Sequence[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The layer that takes a method's place, and the settings that no scale may change."""
    data, own = downstream_data(origin), (origin.config.get("downstream") or {}).get("model") or {}
    network = merge(origin.config["model"]["init_args"]["network"], {"head": _HEAD})
    model = merge(
        {"class_path": own.get("class_path", "arnet.modules.VideoModule"), "init_args": {"network": network}}, own
    )
    names = {key: origin.config.get(key) for key in ("method", "variant", "scale")}
    try:  # resolving the settings imports every class that they name, even where no argument takes one
        for key, path in flatten({"model": model, **names}):
            if key.endswith("class_path") and "." in str(path) and not loading.is_trusted(str(path), trust):
                raise ValueError(f"{path} is imported only with {option('trust')}")
        with torch.device("meta"):
            loading.build(merge(model, {"classes": ["a", "b"]}), data | {"root": "."}, trust)
    except (ArnetError, ValueError) as error:
        raise ArnetError(f"The `downstream` settings of {source} cannot be used: {first_line(error)}.") from error
    pieces = model["init_args"]["network"]["init_args"]
    trunk = {f"model.network.{key}": pieces.get(key) for key in ("front_end", "backbone")}
    return {"model": model, **_TRAINING}, {**trunk, "data": data, **names}


def default_run_dir(origin: CheckpointMetadata, is_probe: bool) -> str:
    """One beside the pretext run's own."""
    words = [Path(str(origin.config.get("method") or "custom")).stem, str(origin.config.get("variant") or "")]
    name = "-".join(filter(None, [*words, "linear-probe" if is_probe else "finetune"]))
    return "runs/" + re.sub(r"[^\w.+-]", "_", name)  # the words are the checkpoint's, and must not leave the folder
