"""A deformable convolution with one offset for each location."""

from torch import Tensor, nn

from arnet.models.layers import Size3, per_frame
from arnet.models.operators.base import Composite
from arnet.models.ops.warping import warp


class LocallyDeformable(Composite):
    """A deformable convolution whose taps share the offset of the place they land on (LCDC, Mac et al., 2019).

    That is a warp of the map, and then a plain convolution. The offsets start at zero.

    Args:
        in_channels: Input channels.
        out_channels: Output channels.
        kernel: Spatial size.
        stride: In time, height and width.
        dilation: Of the convolution, and of the one that predicts the offsets.

    Attributes:
        offsets: From a frame's features to each location's x and y offset, in cells.
    """

    def __init__(self, in_channels: int, out_channels: int, kernel: int, stride: Size3, dilation: int = 1) -> None:
        super().__init__(in_channels, out_channels, kernel)
        if dilation < 1:
            raise ValueError(f"dilation must be at least 1, got {dilation}")
        self.time_stride = stride[0]
        padding = dilation * (kernel // 2)
        self.offsets = nn.Conv2d(in_channels, 2, kernel, 1, padding, dilation)
        self.conv = nn.Conv2d(in_channels, out_channels, kernel, stride[1:], padding, dilation, bias=False)
        nn.init.kaiming_normal_(self.conv.weight, mode="fan_out", nonlinearity="relu")
        for parameter in self.offsets.parameters():
            nn.init.zeros_(parameter)

    def start_from(self, kernel: Tensor) -> None:
        self.conv.weight.copy_(kernel)

    def forward(self, clip: Tensor) -> Tensor:
        return per_frame(lambda frames: self.conv(warp(frames, self.offsets(frames))), clip[:, :, :: self.time_stride])
