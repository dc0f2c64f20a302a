"""The public training sets behind image weights."""

import re
from typing import Any

from torch import nn

from arnet.modules.freezing import backbones

# The words of timm's tags, such as `augreg_in21k_ft_in1k`, which name a set or a model that was trained on one.
_SETS = {
    r"in1k": "imagenet-1k",
    r"in12k": "imagenet-12k",
    r"in21k|in22k": "imagenet-21k",
    r"ig1b|swag": "instagram",
    r"yfcc100m|yfcc15m": "yfcc100m",
    r"jft": "jft",
    r"laion400m": "laion-400m",
    r"laion2b|laiona": "laion-2b",
    r"datacomp\w*": "datacomp",
    r"dfn\w+": "dfn",
    r"metaclip\w*": "metaclip",
    r"openai": "openai-wit",
    r"webli": "webli",
    r"lvd142m": "lvd-142m",
    r"lvd1689m": "lvd-1689m",
    r"sa1b": "sa-1b",
}
_TORCHVISION_IMAGE_MODELS = re.compile(r"https://download\.pytorch\.org/models/[^/]+\.pth")


def starting_sets(module: nn.Module) -> list[str]:
    """The sets that the image weights of a module's backbones were trained on. Nothing is downloaded."""
    return sorted({name for each in backbones(module) if each.weights for name in sets_behind(each.weights)})


def sets_behind(weights: str) -> list[str]:
    """For a timm name or one of torchvision's addresses. A file does not say, so it gives none."""
    if _TORCHVISION_IMAGE_MODELS.fullmatch(weights):
        return ["imagenet-1k"]
    config = timm_config(weights)
    if config is None or not config.tag:
        return []
    found = {known for word in config.tag.split("_") for form, known in _SETS.items() if re.fullmatch(form, word)}
    return sorted(found) or [f"timm/{config.architecture}.{config.tag}"]


def timm_config(weights: str) -> Any:
    """What timm knows of weights with this name, without a download; None for a file or an unknown name."""
    import timm  # takes a second to import

    name = weights.removeprefix("hf-hub:").removeprefix("hf_hub:").removeprefix("timm/")
    if not timm.is_model(name):
        return None
    try:
        return timm.models.get_pretrained_cfg(name)
    except RuntimeError:  # an unknown tag, which loading the weights reports
        return None
