"""A convolution beside the differences between frames."""

from typing import Any

import torch
from torch import Tensor, nn

from arnet.models.layers import NO_STRIDE, BatchNorm, Size3, per_frame
from arnet.models.operators.base import Composite
from arnet.models.operators.conv import Conv


class ChannelwiseMotion(nn.Module):
    """STM's CMM: in a few channels, a channel-wise convolution of the next frame minus this frame.

    Args:
        in_channels: Input channels.
        out_channels: Output channels.
        reduction: The differences are taken in this many times fewer channels than the input has.
    """

    new_norms = True

    def __init__(self, in_channels: int, out_channels: int, reduction: int) -> None:
        super().__init__()
        narrow = max(1, in_channels // reduction)
        self.reduce = nn.Conv2d(in_channels, narrow, 1, bias=False)
        self.norm = BatchNorm(narrow)
        self.align = nn.Conv2d(narrow, narrow, 3, padding=1, groups=narrow, bias=False)
        self.restore = nn.Conv2d(narrow, out_channels, 1, bias=False)

    def forward(self, clip: Tensor) -> Tensor:
        narrow = self.norm(per_frame(self.reduce, clip))
        differences = per_frame(self.align, narrow)[:, :, 1:] - narrow[:, :, :-1]
        return per_frame(self.restore, nn.functional.pad(differences, (0, 0, 0, 0, 0, 1)))


class SpatioTemporalMotion(Composite):
    """The sum of a spatiotemporal module (CSTM) and a motion module (CMM) (STM, Jiang et al., 2019).

    CSTM is a channel-wise convolution over three frames, then the image network's convolution, norm and ReLU.

    Args:
        in_channels: Input channels.
        out_channels: Output channels.
        kernel: Spatial size.
        stride: In time, height and width. The motion is max-pooled to match.
        reduction: CMM takes its differences in this many times fewer channels.
        start_as_image: Start as the image network does. Otherwise, as in the paper, a quarter of the channels start
            shifted each way in time, and CMM starts at random.
    """

    image_norm: BatchNorm

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel: int,
        stride: Size3,
        reduction: int = 16,
        start_as_image: bool = False,
    ) -> None:
        super().__init__(in_channels, out_channels, kernel)
        if reduction < 1:
            raise ValueError(f"reduction must be at least 1, got {reduction}")
        self.stride = stride
        self.temporal = Conv(in_channels, in_channels, 1, NO_STRIDE, time=3, groups=in_channels)
        self.spatial = Conv(in_channels, out_channels, kernel, stride)
        self.image_norm = BatchNorm(out_channels)
        self.motion = ChannelwiseMotion(in_channels, out_channels, reduction)

        shifted = 0 if start_as_image else in_channels // 4
        with torch.no_grad():
            taps = self.temporal.weight.zero_().view(in_channels, 3)
            for tap, channels in enumerate(taps.split([shifted, in_channels - 2 * shifted, shifted])):
                channels[:, tap] = 1
        if start_as_image:
            nn.init.zeros_(self.motion.restore.weight)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """``small`` has too few steps to recover from a shift, and ``tiny`` too few channels to divide by 16."""
        return {"reduction": 4} if scale == "tiny" else {"start_as_image": True}

    def start_from(self, kernel: Tensor) -> None:
        self.spatial.weight.copy_(kernel.unsqueeze(2))

    def forward(self, clip: Tensor) -> Tensor:
        motion = self.motion(clip)[:, :, :: self.stride[0]]
        if self.stride[1:] != (1, 1):
            motion = per_frame(nn.MaxPool2d(self.stride[1:], ceil_mode=True), motion)
        return self.image_norm(self.spatial(self.temporal(clip))).relu() + motion
