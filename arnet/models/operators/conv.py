"""The plain convolution, 2D or inflated."""

from torch import Tensor, nn

from arnet.models.layers import Conv3d, Size3, conv2d, per_frame


class Conv(Conv3d):
    """A ``time x kernel x kernel`` convolution without bias, padded so that only its stride shrinks the clip.

    Args:
        in_channels: Input channels.
        out_channels: Output channels.
        kernel: Spatial size.
        stride: In time, height and width.
        time: Temporal size. 1 is a 2D convolution of each frame.
        groups: Channels are convolved in this many separate groups.
    """

    def __init__(
        self, in_channels: int, out_channels: int, kernel: int, stride: Size3, time: int = 1, groups: int = 1
    ) -> None:
        padding = (time // 2, kernel // 2, kernel // 2)
        super().__init__(in_channels, out_channels, (time, kernel, kernel), stride, padding, groups=groups, bias=False)
        nn.init.kaiming_normal_(self.weight, mode="fan_out", nonlinearity="relu")

    def forward(self, clip: Tensor) -> Tensor:
        if self.kernel_size[0] > 1:
            return super().forward(clip)
        # On a single pixel a stride does nothing, except that it spoils a CPU's bf16 gradient.
        stride = [step if side > 1 else 1 for step, side in zip(self.stride[1:], clip.shape[3:], strict=True)]
        weight = self.weight.squeeze(2)
        padding = self.padding[1:]
        return per_frame(
            lambda frames: conv2d(frames, weight, stride, padding, self.groups),
            clip[:, :, :: self.stride[0]] if self.stride[0] > 1 else clip,
        )
