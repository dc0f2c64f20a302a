"""Weighting the loss by class."""

import math
from collections.abc import Mapping
from typing import Literal

import torch
from torch import Tensor

from arnet.core.errors import ArnetError, option, unknown
from arnet.core.labels import LabelSpace

ClassWeights = Literal["balanced"] | dict[str, float]


def weigh_classes(chosen: ClassWeights, labels: LabelSpace, counts: Mapping[str, int], videos: int) -> Tensor:
    """``(classes,)`` weights, from those that the user named or from the training `videos` of each class."""
    if chosen != "balanced":
        for name, weight in chosen.items():
            if name not in labels.numbers:
                raise unknown(f"class in {option('model.class_weights')} called", name, labels.classes)
            if not 0 <= weight < math.inf:
                raise ArnetError(
                    f"{option('model.class_weights')} gives '{name}' the weight {weight}, which is not 0 or more."
                )
        return torch.tensor([float(chosen.get(name, 1)) for name in labels.classes])
    sizes = torch.tensor([float(counts.get(name, 0)) for name in labels.classes])
    if labels.independent:  # a class's positives then weigh as much as its negatives
        return ((videos - sizes).clamp_min(1) / sizes).where(sizes > 0, 1)
    # The mean weight of a video stays 1, so the learning rate keeps its meaning.
    return torch.cat(
        [(videos / part.count_nonzero() / part).where(part > 0, 1) for part in sizes.split(labels.part_sizes)]
    )
