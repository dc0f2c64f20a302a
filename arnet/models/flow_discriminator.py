"""Telling optical flow from an imitation of it."""

from typing import Any

from torch import Tensor, nn

from arnet.models.layers import PoolToGrid


class FlowDiscriminator(nn.Module):
    """Four levels of 3x3 convolutions, each level half as large and twice as wide (DMC-Net, Shou et al., 2019).

    Args:
        width: Channels of the first level.
        depth: Convolutions in each level.
        grid: The last map is averaged to this size; 224 pixels give 14.

    Shape:
        ``(fields, 2, height, width)`` to ``(fields,)`` logits, which are positive for true flow.
    """

    def __init__(self, width: int = 16, depth: int = 3, grid: int = 14) -> None:
        super().__init__()
        if min(width, depth, grid) < 1:
            raise ValueError(f"width, depth and grid must be at least 1, got {width}, {depth} and {grid}")
        self.layers = nn.Sequential()
        channels = 2
        for number in range(4 * depth):
            level, place = divmod(number, depth)
            conv = nn.Conv2d(channels, width * 2**level, 3, stride=1 if place else 2, padding=1)
            self.layers.extend([conv, nn.LeakyReLU(0.2), nn.Dropout2d(0.25)])
            channels = conv.out_channels
            if number:
                self.layers.append(nn.BatchNorm2d(channels, eps=0.8))
        self.layers.extend([PoolToGrid(grid), nn.Flatten(), nn.Linear(channels * grid**2, 1)])

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """One convolution in each level, and the grid of the scale's frames."""
        return {"width": 4, "depth": 1, "grid": 3} if scale == "tiny" else {"depth": 1, "grid": 7}

    def forward(self, fields: Tensor) -> Tensor:
        return self.layers(fields)[:, 0].float()
