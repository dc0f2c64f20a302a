"""A head that weighs each frame by what it adds to those before it."""

from typing import Any

import torch
from torch import Tensor, nn

from arnet.core.errors import ArnetError, option
from arnet.models.heads.base import Head


class AdaScan(Head):
    """A running mean of the frames, each weighted by a predicted importance (AdaScan, Kar et al., 2017).

    An MLP predicts it from the difference between the frame and the mean so far. The first frame's is 1.

    Args:
        channels: Of the features, which are averaged over space.
        classes: Number of classes.
        hidden: Widths of the MLP's two hidden layers.
    """

    def __init__(self, channels: int, classes: int, hidden: tuple[int, int] = (2048, 512), **kwargs: Any) -> None:
        super().__init__(channels, classes, **kwargs)
        first, second = hidden
        self.importance = nn.Sequential(
            nn.Linear(channels, first), nn.Tanh(), nn.Linear(first, second), nn.Tanh(), nn.Linear(second, 1)
        )
        for layer in self.importance[::2]:
            nn.init.xavier_uniform_(layer.get_parameter("weight"))

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """A narrower MLP."""
        return Head.shrink(scale, arguments) | {"hidden": [32, 16] if scale == "tiny" else [256, 64]}

    def scan(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """The ``(batch, channels)`` mean, and the ``(batch, time - 1)`` importances of the frames after the first."""
        if features.shape[2] < 2:
            raise ArnetError(f"AdaScan compares frames, so it needs at least two: raise {option('data.frames')}.")
        pooled, *later = features.mean((3, 4)).float().unbind(2)  # in bf16, late frames would round away
        total = torch.ones_like(pooled[:, :1])
        importances = []
        for frame in later:
            residual = frame - pooled
            importances.append(importance := self.importance(residual).float().sigmoid())
            total = total + importance
            pooled = pooled + importance / total * residual
        return pooled, torch.cat(importances, 1)

    def score(self, pooled: Tensor) -> Tensor:
        """The logits of the mean, once it has unit length."""
        return self.classifier(self.dropout(nn.functional.normalize(pooled, dim=1)))

    def forward(self, features: Tensor) -> Tensor:
        return self.score(self.scan(features)[0])
