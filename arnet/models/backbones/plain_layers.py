"""The layers of networks that have no batch norm and end in fully connected layers."""

from collections.abc import Sequence
from itertools import pairwise
from math import prod

from torch import Tensor, nn

from arnet.models.layers import Size3
from arnet.models.ops.grids import pool_to_bins


def rectified(layer: nn.Conv3d | nn.Linear) -> nn.Sequential:
    """`layer` and a ReLU, initialised to keep the signal's scale (He et al., 2015), since nothing restores it."""
    nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
    if layer.bias is not None:
        nn.init.zeros_(layer.bias)
    return nn.Sequential(layer, nn.ReLU(inplace=True))


class FullyConnected(nn.Module):
    """Fully connected layers that read a whole map.

    Args:
        channels: Channels of the map.
        grid: The map's time, height and width. Other sizes are averaged to it.
        hidden: Units of each layer.
        dropout: Between the layers; the head applies the dropout after the last.

    Shape:
        ``(batch, channels, time, height, width)`` to ``(batch, hidden[-1])``.
    """

    def __init__(self, channels: int, grid: Size3, hidden: Sequence[int], dropout: float) -> None:
        super().__init__()
        if min(*grid, *hidden) < 1:
            raise ValueError(f"every side of grid and every hidden layer needs a size, got {grid} and {hidden}")
        self.grid = grid
        self.dropout = nn.Dropout(dropout)
        self.layers = nn.ModuleList(
            rectified(nn.Linear(*units)) for units in pairwise([channels * prod(grid), *hidden])
        )

    def forward(self, maps: Tensor) -> Tensor:
        vectors = pool_to_bins(maps, self.grid).flatten(1)
        for number, layer in enumerate(self.layers):
            vectors = layer(self.dropout(vectors) if number else vectors)
        return vectors
