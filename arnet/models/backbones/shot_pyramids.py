"""Descriptors of one length for shots of any size."""

from collections.abc import Callable
from math import prod
from typing import Any

import torch
from torch import Tensor

from arnet.models.backbones.base import Backbone
from arnet.models.layers import Size3
from arnet.models.ops.grids import pool_to_bins


class ShotPyramids(Backbone):
    """Cut a clip into shots, and describe each by spatial-temporal pyramid pooling (STPP, Wang et al., 2018).

    Args:
        in_channels: Channels of the input.
        trunk: Gives each shot's map. Built from the channel count.
        shot: Frames in a shot. The last has those that are left.
        levels: The pyramid's grids, in time, height and width. Each bin keeps every channel's maximum.

    Shape:
        ``(batch, in_channels, time, height, width)`` to ``(batch, trunk's channels * bins, shots, 1, 1)``.
    """

    def __init__(
        self,
        in_channels: int,
        trunk: Callable[[int], Backbone],
        shot: int = 16,
        levels: tuple[Size3, ...] = ((1, 1, 1), (2, 2, 2)),
    ) -> None:
        super().__init__()
        if shot < 1 or not levels or min(map(min, levels)) < 1:
            raise ValueError(f"shot and every side of levels must be at least 1, got {shot} and {levels}")
        self.trunk = trunk(in_channels)
        self.shot = shot
        self.levels = levels
        self.channels = self.trunk.channels * sum(map(prod, levels))

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """The clips of ``tiny`` hold two short shots."""
        return {"shot": 4} if scale == "tiny" else {}

    def load_starting_weights(self) -> None:
        """The trunk, which is a backbone too, loads its own."""

    def describe(self, maps: Tensor) -> Tensor:
        """The trunk's ``(shots, channels, time, height, width)`` maps to ``(shots, channels * bins)``."""
        return torch.cat([pool_to_bins(maps, level, torch.amax).flatten(1) for level in self.levels], 1)

    def forward(self, clip: Tensor) -> Tensor:
        descriptors = [self.describe(self.trunk(shot)) for shot in clip.split(self.shot, 2)]
        return torch.stack(descriptors, 2)[..., None, None]
