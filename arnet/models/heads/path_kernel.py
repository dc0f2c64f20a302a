"""LGD's classifier of a local and a global path."""

from typing import Any

import torch
from torch import Tensor

from arnet.models.heads.base import Head
from arnet.models.heads.pooling import GlobalPool
from arnet.models.ops.sketches import CompactBilinear, normalise
from arnet.models.ops.two_paths import split_paths


class PathKernel(Head):
    """Score the second-order features of both paths of a ``DiffusionResNet`` (LGD, Qiu et al., 2019).

    The dot product of two vectors' tensor sketches estimates the square of their own. The classifier reads the mean
    sketch of the local map's positions, beside the sketch of the global vector.

    Args:
        channels: Of both paths together.
        classes: Number of classes.
        sketch_size: Length of each path's sketch.

    Attributes:
        local_path: Scores the map's mean. Only the first stage of training uses it.
        global_path: Likewise for the vector.
    """

    def __init__(self, channels: int, classes: int, sketch_size: int = 4096, **kwargs: Any) -> None:
        super().__init__(2 * sketch_size, classes, **kwargs)
        self.sketch = CompactBilinear([channels // 2] * 2, sketch_size)
        self.local_path, self.global_path = (GlobalPool(channels // 2, classes, **kwargs) for _ in range(2))

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Shorter sketches for narrower features."""
        return Head.shrink(scale, arguments) | {"sketch_size": 256 if scale == "tiny" else 2048}

    def separate_logits(self, features: Tensor) -> dict[str, Tensor]:
        """The ``(batch, classes)`` logits of each path alone."""
        local, repeated = features.chunk(2, 1)
        return {"local": self.local_path(local), "global": self.global_path(repeated)}

    def kernel_features(self, features: Tensor) -> Tensor:
        """``(batch, 2 * sketch_size)``."""
        local, vector = split_paths(features)
        rows = local.flatten(2).mT
        return torch.cat([normalise(self.sketch(rows, rows).mean(1)), normalise(self.sketch(vector, vector))], 1)

    def forward(self, features: Tensor) -> Tensor:
        return self.classifier(self.dropout(self.kernel_features(features)))
