"""Appearance and relation in one block."""

import torch
from torch import Tensor, nn

from arnet.models.layers import BatchNorm, Size3
from arnet.models.operators.conv import Conv


class Smart(nn.Module):
    """A 2D convolution for appearance, beside the energy of a 3D one for relations (ARTNet, Wang et al., 2018).

    Squaring a filter's response multiplies pixels of different frames, which no linear filter does.

    Args:
        in_channels: Input channels.
        out_channels: Output channels, and filters in each branch; even.
        kernel: Spatial size.
        stride: In time, height and width.
        time: Temporal size of the relation branch.
    """

    def __init__(self, in_channels: int, out_channels: int, kernel: int, stride: Size3, time: int = 3) -> None:
        super().__init__()
        if out_channels % 2:
            raise ValueError(f"a SMART block pools its filters in pairs, so it cannot have {out_channels}")
        self.appearance = Conv(in_channels, out_channels, kernel, stride)
        self.appearance_norm = BatchNorm(out_channels)
        self.relation = Conv(in_channels, out_channels, kernel, stride, time)
        self.relation_norm = BatchNorm(out_channels)
        self.energy_norm = BatchNorm(out_channels // 2)
        self.reduce = Conv(out_channels + out_channels // 2, out_channels, 1, (1, 1, 1))

    def energy(self, clip: Tensor) -> Tensor:
        """The mean square of each pair of relation filters."""
        squares = self.relation_norm(self.relation(clip)).square()
        return 0.5 * (squares[:, 0::2] + squares[:, 1::2])

    def forward(self, clip: Tensor) -> Tensor:
        branches = self.appearance_norm(self.appearance(clip)), self.energy_norm(self.energy(clip))
        return self.reduce(torch.cat(branches, 1).relu())
