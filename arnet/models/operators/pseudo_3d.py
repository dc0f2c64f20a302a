"""The pseudo-3D convolution."""

from typing import Literal

from torch import Tensor

from arnet.models.layers import BatchNorm, Size3
from arnet.models.operators.base import Composite
from arnet.models.operators.conv import Conv


class Pseudo3d(Composite):
    """A spatial convolution S and a 3x1x1 one T, each with batch norm and ReLU (P3D, Qiu, Yao and Mei, 2017).

    Args:
        in_channels: Input channels.
        out_channels: Output channels.
        kernel: Spatial size.
        stride: In time, height and width.
        wiring: A is T(S(x)), B is S(x) + T(x), and C is S(x) + T(S(x)).
    """

    image_norm: BatchNorm

    def __init__(
        self, in_channels: int, out_channels: int, kernel: int, stride: Size3, wiring: Literal["A", "B", "C"] = "A"
    ) -> None:
        super().__init__(in_channels, out_channels, kernel)
        self.wiring = wiring
        self.spatial = Conv(in_channels, out_channels, kernel, stride)
        self.image_norm = BatchNorm(out_channels)
        reads, step = (in_channels, stride) if wiring == "B" else (out_channels, (1, 1, 1))
        self.temporal = Conv(reads, out_channels, 1, step, time=3)
        self.temporal_norm = BatchNorm(out_channels)

    def start_from(self, kernel: Tensor) -> None:
        self.spatial.weight.copy_(kernel.unsqueeze(2))

    def forward(self, clip: Tensor) -> Tensor:
        spatial = self.image_norm(self.spatial(clip)).relu()
        temporal = self.temporal_norm(self.temporal(clip if self.wiring == "B" else spatial)).relu()
        return temporal if self.wiring == "A" else spatial + temporal
