"""The convolutional LSTM whose memory has its own transition at each position."""

from typing import Any

import torch
from torch import Tensor, nn

from arnet.models.heads.base import Head
from arnet.models.layers import BatchNorm
from arnet.models.ops.grids import pool_to_bins


class LocallyConnected(nn.Module):
    """A 3x3 convolution of a ``(batch, channels, grid, grid)`` map, with a separate filter at each position."""

    def __init__(self, channels: int, grid: int) -> None:
        super().__init__()
        bound = (9 * channels) ** -0.5
        self.weight = nn.Parameter(torch.empty(grid**2, channels, 9 * channels).uniform_(-bound, bound))

    def forward(self, state: Tensor) -> Tensor:
        patches = nn.functional.unfold(state, 3, padding=1)  # (batch, 9 * channels, positions)
        return torch.einsum("bip,poi->bop", patches, self.weight).reshape(state.shape)


class LatticeLstm(Head):
    """Lattice LSTM (Sun et al., 2017): a convolutional LSTM with a locally connected hidden-to-memory transition.

    The hidden map of each step is flattened and scored, and the logits are averaged.

    Args:
        channels: Of the features.
        classes: Number of classes.
        hidden: Channels of the hidden and memory maps.
        grid: Side of those maps, to which the features are pooled.

    Attributes:
        input_and_forget_gates: The convolution that the streams of a ``SharedGates`` network have in common.
    """

    def __init__(self, channels: int, classes: int, hidden: int = 256, grid: int = 7, **kwargs: Any) -> None:
        if min(hidden, grid) < 1:
            raise ValueError(f"hidden and grid must be at least 1, got {hidden} and {grid}")
        super().__init__(hidden * grid**2, classes, **kwargs)
        self.grid = grid
        self.norm = BatchNorm(channels)
        self.input_and_forget_gates = nn.Conv2d(channels + hidden, 2 * hidden, 3, padding=1)
        self.output_gate = nn.Conv2d(channels + hidden, hidden, 3, padding=1)
        self.input_to_memory = nn.Conv2d(channels, hidden, 3, padding=1)
        self.hidden_to_memory = LocallyConnected(hidden, grid)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Narrower, with the grid that the scale's crop gives."""
        sizes = {"hidden": 16, "grid": 2} if scale == "tiny" else {"hidden": 64, "grid": 4}
        return Head.shrink(scale, arguments) | sizes

    def hidden_maps(self, maps: Tensor) -> Tensor:
        """``(batch, channels, time, grid, grid)`` to ``(batch, hidden, time, grid, grid)``."""
        hidden = memory = maps.new_zeros(maps.shape[0], self.output_gate.out_channels, *maps.shape[3:])
        steps = []
        for step in maps.unbind(2):
            both = torch.cat([step, hidden], 1)
            admit, keep = self.input_and_forget_gates(both).sigmoid().chunk(2, 1)
            memory = keep * memory + admit * (self.input_to_memory(step) + self.hidden_to_memory(hidden)).tanh()
            hidden = self.output_gate(both).sigmoid() * memory.tanh()
            steps.append(hidden)
        return torch.stack(steps, 2)

    def forward(self, features: Tensor) -> Tensor:
        hidden = self.hidden_maps(self.norm(pool_to_bins(features, (features.shape[2], self.grid, self.grid))))
        return self.classifier(self.dropout(hidden.transpose(1, 2).flatten(2))).mean(1)
