"""The (2+1)D convolution."""

from typing import Any

from torch import Tensor, nn

from arnet.models.layers import BatchNorm, Size3
from arnet.models.operators.conv import Conv


class Factorised(nn.Module):
    """A spatial convolution, batch norm, ReLU and a temporal convolution (R(2+1)D, Tran et al., 2018).

    Args:
        in_channels: Input channels.
        out_channels: Output channels.
        kernel: Spatial size.
        stride: In time, height and width; each factor takes its own part.
        time: Temporal size.
        middle_channels: By default, as many as match the weight count of the full 3D convolution.
    """

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel: int,
        stride: Size3,
        time: int = 3,
        middle_channels: int | None = None,
    ) -> None:
        super().__init__()
        full_weights = time * kernel**2 * in_channels * out_channels
        middle = middle_channels or full_weights // (kernel**2 * in_channels + time * out_channels)
        self.spatial = Conv(in_channels, middle, kernel, (1, stride[1], stride[2]))
        self.norm = BatchNorm(middle)
        self.temporal = Conv(middle, out_channels, 1, (stride[0], 1, 1), time)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """A fixed middle width would dwarf a tiny network."""
        return {"middle_channels": None} if scale == "tiny" else {}

    def forward(self, clip: Tensor) -> Tensor:
        return self.temporal(self.norm(self.spatial(clip)).relu())
