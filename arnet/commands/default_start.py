"""The published checkpoint from which a method starts, where it would otherwise start from random weights."""

from arnet.commands.settings import dataset_of
from arnet.commands.stated import Stated
from arnet.core import experiments
from arnet.core.messages import say
from arnet.core.scoring import Scoring
from arnet.modules import VideoModule
from arnet.modules.freezing import backbones
from arnet.published import catalogue

_FINE_TUNING_RECIPES = (None, "finetune", "linear-probe")
_KEEP_THE_TENSORS = ("model.network.head.dropout", "model.network.head.init_std")


def default_start(stated: Stated, needs_data: bool) -> str | None:
    """Its name in the catalogue. None where the user asks for other weights, another network or a paper's recipe."""
    chosen = stated.chosen
    if "init_from" in chosen or chosen.get("teacher") or chosen.get("recipe") not in _FINE_TUNING_RECIPES:
        return None
    if any(f"{key}.".startswith("model.network.") and key not in _KEEP_THE_TENSORS for key in chosen):
        return None
    for name, entry in catalogue.entries().items():
        is_its_variant = chosen["variant"] == entry.get("variant") if "variant" in chosen else entry.get("first_choice")
        fits_scale = (chosen.get("scale") or "paper") in entry.get("default_at", ())
        if entry["method"] == chosen.get("method") and is_its_variant and fits_scale:
            return name if _suits_the_data(entry["method"], stated, needs_data) else None
    return None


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
    """Say so if no trunk of the network has starting weights."""
    trunks = [each for each in backbones(module.network) if any(True for _ in each.parameters())]
    if not trunks or any(each.weights for each in trunks):
        return
    say("The network starts from random weights, which needs far more videos than fine-tuning does.")
