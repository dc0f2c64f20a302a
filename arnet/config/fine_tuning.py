"""The settings that a fine-tuning recipe gives only where they suit the run."""

from typing import Any

from arnet import modules
from arnet.config.config_tree import classes_in, defaults, flatten, in_package, merge
from arnet.models import backbones
from arnet.models.backbones.video_vit import VideoVit


def with_fine_tuning(settings: dict[str, Any], chosen: dict[str, Any], scale: str) -> dict[str, Any]:
    """Replace the recipe's ``fine_tuning`` section with those of its settings that apply.

    They change the recipe's own rate, and otherwise fill only what neither the method nor the user states.

    Args:
        settings: With the user's layers, which may have changed the backbone or the optimiser.
        chosen: What the user stated, by dotted keys.
        scale: The smaller ones have an optimiser of their own.
    """
    settings = dict(settings)
    section = settings.pop("fine_tuning", None)
    if section is None or scale != "paper":
        return settings
    stated = dict(flatten(settings))
    transformers = _transformers(stated)
    added: dict[str, Any] = {}
    for path in transformers:
        added.update(flatten(section["transformer"]))
        added.update(flatten(section["transformer_backbone"], path))
    # Naming another optimiser drops the recipe's rate.
    if "optimizer.lr" in stated and "optimizer.lr" not in chosen:
        del stated["optimizer.lr"]
        added.update(flatten(section["rates"]["any"]))
        frozen = dict(flatten(section["rates"]["frozen_batch_norm"]))
        # A method with a larger factor for its classifier has set that for the usual rate.
        is_larger = stated.get("model.classifier_lr", 1) > frozen["model.classifier_lr"]
        has_own_rates = is_larger and "model.classifier_lr" not in chosen
        if transformers:
            added.update(flatten(section["rates"]["transformer"]))
        elif _batch_norm(stated) in ("partial", "frozen") and not has_own_rates:
            added.update(frozen)
    return merge(settings, {key: value for key, value in added.items() if key not in stated})


def _transformers(stated: dict[str, Any]) -> list[str]:
    """The dotted path of each transformer backbone."""
    paths = []
    for key, value in stated.items():
        if key.endswith(".class_path"):
            classes = classes_in(in_package(value, backbones))
            if any(issubclass(each, VideoVit) for each in classes):
                paths.append(key.removesuffix(".class_path"))
    return paths


def _batch_norm(stated: dict[str, Any]) -> str | None:
    """The module's policy, which is its family's unless it is stated."""
    module = in_package(stated.get("model.class_path"), modules)
    policies = dict(defaults(module, "model")) if any(classes_in(module)) else {}
    return (policies | stated).get("model.batch_norm")
