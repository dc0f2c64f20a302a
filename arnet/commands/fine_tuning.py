"""The settings that a fine-tuning recipe gives only where they suit the run."""

from typing import Any

from arnet.commands.pieces import flatten, merge, pieces_of
from arnet.models.backbones.video_vit import VideoVit


def with_fine_tuning(settings: dict[str, Any], chosen: dict[str, Any], scale: str) -> dict[str, Any]:
    """Replace the recipe's ``fine_tuning`` section with those of its settings that apply.

    They fill only what neither the method nor the user states.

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
    defaults: dict[str, Any] = {}
    # Naming another optimiser drops the recipe's rate.
    if "optimizer.lr" in stated and "optimizer.lr" not in chosen:
        defaults.update(flatten(section["at_this_rate"]))
    for backbone in _transformers(stated):
        defaults.update(flatten(section["transformer_backbone"], backbone))
        defaults.update(flatten(section["with_a_transformer"]))
    return merge(settings, {key: value for key, value in defaults.items() if key not in stated})


def _transformers(stated: dict[str, Any]) -> list[str]:
    """The dotted path of each transformer backbone."""
    paths = []
    for key, value in stated.items():
        if key.endswith(".class_path") and any(issubclass(each, VideoVit) for each in pieces_of({"class_path": value})):
            paths.append(key.removesuffix(".class_path"))
    return paths
