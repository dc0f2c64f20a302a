"""The published checkpoint from which a method starts, where it would otherwise start from random weights."""

from pathlib import Path
from typing import Any

from arnet.config.config_tree import flatten
from arnet.config.settings import dataset_of
from arnet.config.stated import Stated
from arnet.core import experiments
from arnet.core.errors import listed
from arnet.core.messages import say
from arnet.core.scoring import Scoring
from arnet.modules import VideoModule
from arnet.modules.checkpoint import read_checkpoint
from arnet.modules.freezing import backbones
from arnet.published import catalogue

_FINE_TUNING_RECIPES = (None, "finetune", "linear-probe")
_KEEP_THE_TENSORS = ("model.network.head.dropout", "model.network.head.init_std")


def default_start(stated: Stated, needs_data: bool) -> str | None:
    """Its name in the catalogue. None where the user asks for other weights, another network or a paper's recipe."""
    chosen = stated.chosen
    if "init_from" in chosen or chosen.get("teacher") or chosen.get("recipe") not in _FINE_TUNING_RECIPES:
        return None
    for name, entry in _entries_that_fit(chosen).items():
        is_chosen = "variant" in chosen or entry.get("first_choice")
        if is_chosen and (chosen.get("scale") or "paper") in entry["default_at"]:
            return name if _suits_the_data(entry["method"], stated, needs_data) else None
    return None


def start_behind(checkpoint: Path, chosen: dict[str, Any]) -> str | None:
    """The default start whose network an arnet checkpoint has, which the same ``--method`` must then give again."""
    entries = _entries_that_fit(chosen)
    if not entries or not checkpoint.is_file():
        return None
    stored = dict(flatten(read_checkpoint(checkpoint)[0].config))
    for name, entry in entries.items():
        marks = {f"model.network.{key}": value for key, value in entry["network"].items()}
        marks |= {"method": entry["method"], "variant": entry["variant"]}
        if all(stored.get(key) == value for key, value in marks.items()):
            return name
    return None


def _entries_that_fit(chosen: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The default starts that agree with all that the user says of the network."""
    if any(f"{key}.".startswith("model.network.") and key not in _KEEP_THE_TENSORS for key in chosen):
        return {}
    return {
        name: entry
        for name, entry in catalogue.entries().items()
        if "default_at" in entry
        and entry["method"] == chosen.get("method")
        and entry["variant"] == chosen.get("variant", entry["variant"])
    }


def _suits_the_data(method: str, stated: Stated, needs_data: bool) -> bool:
    dataset = dataset_of(stated, needs_data)
    if dataset is None:
        return needs_data  # `fit --print_config` shows a run on the user's own data, and `profile` the paper's network
    benchmark = dataset.benchmark or ""
    # Each edition of Kinetics holds out videos that another trains on.
    if benchmark.startswith("kinetics") or benchmark in experiments.read("method", method)["recipes"]:
        return False
    return not dataset.features and Scoring.of(dataset.benchmark).rule != "ava"


def tell_of_random_weights(module: VideoModule) -> None:
    """Say which trunks of the network have no starting weights."""
    trunks = [each for each in backbones(module.network) if any(True for _ in each.parameters())]
    # One that holds another trunk takes that one's weights.
    random = {each for each in trunks if not any(inner.weights for inner in backbones(each))}
    if len(random) == len(trunks) > 0:
        say("The network starts from random weights, which needs far more videos than fine-tuning does.")
    elif random:
        names = [name for name, layer in module.named_modules() if layer in random]
        say(f"These trunks start from random weights, which needs far more videos than fine-tuning: {listed(names)}.")
