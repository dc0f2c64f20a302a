"""The stem that reads several frames as one image."""

from torch import Tensor, nn

from arnet.models.front_ends.base import snippets
from arnet.models.layers import Size3, conv2d, per_frame


class SuperImageConv(nn.Conv3d):
    """Stack each run of frames as the channels of one super-image, and convolve it in 2D (StNet, He et al., 2019).

    The kernel keeps a time axis, so that image weights are inflated: repeated for each frame, and divided.

    Args:
        in_channels: Channels of a frame.
        out_channels: Output channels.
        kernel: Spatial size.
        stride: Over the super-images, their height and their width.
        frames: Frames in a super-image.

    Shape:
        ``(batch, in_channels, images * frames, height, width)`` to ``(batch, out_channels, images, ...)``.
    """

    def __init__(self, in_channels: int, out_channels: int, kernel: int, stride: Size3, frames: int = 5) -> None:
        if frames < 1:
            raise ValueError(f"frames must be at least 1, got {frames}")
        padding = (0, kernel // 2, kernel // 2)
        super().__init__(in_channels, out_channels, (frames, kernel, kernel), stride, padding, bias=False)
        nn.init.kaiming_normal_(self.weight, mode="fan_out", nonlinearity="relu")

    def super_images(self, clip: Tensor) -> Tensor:
        """``(batch, in_channels * frames, images, height, width)``."""
        return snippets(clip, self.kernel_size[0]).transpose(2, 3).flatten(1, 2)

    def forward(self, clip: Tensor) -> Tensor:
        weight = self.weight.flatten(1, 2)
        stride = self.stride[1:]
        padding = self.padding[1:]
        return per_frame(
            lambda images: conv2d(images, weight, stride, padding),
            self.super_images(clip)[:, :, :: self.stride[0]],
        )
