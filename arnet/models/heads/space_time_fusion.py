"""LCDC's head."""

from typing import Any

import torch
from torch import Tensor, nn

from arnet.models.heads.base import Head
from arnet.models.layers import BatchNorm
from arnet.models.operators import Conv
from arnet.models.ops.grids import pool_to_bins


class SpaceTimeFusion(Head):
    """Two 4x3x3 convolutions that each halve time, a mean over time, and two hidden layers (LCDC, Mac et al., 2019).

    Args:
        channels: Of the features.
        classes: Number of classes.
        width: Channels of the convolutions.
        grid: The side that the map is max-pooled to for the hidden layers.
        hidden: Width of the hidden layers.
    """

    def __init__(
        self, channels: int, classes: int, width: int = 256, grid: int = 7, hidden: int = 1024, **kwargs: Any
    ) -> None:
        if min(width, grid, hidden) < 1:
            raise ValueError(f"width, grid and hidden must be at least 1, got {width}, {grid} and {hidden}")
        super().__init__(hidden, classes, **kwargs)
        self.grid = grid
        self.convs = nn.ModuleList(Conv(reads, width, 3, (1, 1, 1), time=4) for reads in (channels, width))
        self.norms = nn.ModuleList(BatchNorm(width) for _ in self.convs)
        self.hidden = nn.Sequential(nn.Linear(width * grid**2, hidden), nn.ReLU(), nn.Linear(hidden, hidden), nn.ReLU())

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Narrower, on a coarser grid."""
        sizes = {"width": 16, "grid": 3, "hidden": 32} if scale == "tiny" else {"width": 128, "grid": 2, "hidden": 256}
        return Head.shrink(scale, arguments) | sizes

    def forward(self, features: Tensor) -> Tensor:
        for conv, norm in zip(self.convs, self.norms, strict=True):
            features = norm(conv(features)[:, :, 1:]).relu()  # an even kernel gives one step too many
            features = features.unfold(2, min(2, features.shape[2]), 2).amax(-1)
        pooled = pool_to_bins(features.mean(2, keepdim=True), (1, self.grid, self.grid), torch.amax)
        return self.classifier(self.dropout(self.hidden(pooled.flatten(1))))
