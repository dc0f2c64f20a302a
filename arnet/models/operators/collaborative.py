"""One 2D kernel on three views of a clip."""

import torch
from torch import Tensor, nn

from arnet.models.layers import Size3, conv3d
from arnet.models.operators.base import Composite
from arnet.models.operators.conv import Conv


class Collaborative(Composite):
    """Convolve the H-W, T-W and T-H planes with one kernel, and take a weighted sum (CoST, Li et al., 2019).

    Args:
        in_channels: Input channels.
        out_channels: Output channels.
        kernel: Size in each plane.
        stride: In time, height and width.
        adaptive: Predict each channel's weights from the max-pooled views, as CoST(b) does. CoST(a) learns fixed ones.
    """

    def __init__(self, in_channels: int, out_channels: int, kernel: int, stride: Size3, adaptive: bool = True) -> None:
        super().__init__(in_channels, out_channels, kernel)
        self.conv = Conv(in_channels, out_channels, kernel, stride)
        self.adaptive = adaptive
        if adaptive:
            self.across_channels, self.across_views = (nn.Linear(size, size, bias=False) for size in (out_channels, 3))
            for layer in (self.across_channels, self.across_views):
                nn.init.normal_(layer.weight, std=0.01)
        else:
            # The H-W view, which is the image network's, starts with two thirds.
            self.view_logits = nn.Parameter(torch.tensor([0.7, -0.7, -0.7]).repeat(out_channels, 1))

    def start_from(self, kernel: Tensor) -> None:
        self.conv.weight.copy_(kernel.unsqueeze(2))

    def views(self, clip: Tensor) -> list[Tensor]:
        """The responses in the H-W, T-W and T-H planes."""
        kernel = self.conv.weight.squeeze(2)
        through_time = [kernel.unsqueeze(3), kernel.unsqueeze(4)]
        return [self.conv(clip)] + [
            conv3d(clip, each, None, self.conv.stride, [size // 2 for size in each.shape[2:]]) for each in through_time
        ]

    def coefficients(self, views: list[Tensor]) -> Tensor:
        """``(batch or 1, channels, 3)``, summing to 1 over the views."""
        if not self.adaptive:
            return self.view_logits[None].softmax(-1)
        peaks = torch.stack([view.amax((2, 3, 4)) for view in views], 1)  # (batch, 3, channels)
        return self.across_views(self.across_channels(peaks).mT).softmax(-1)

    def forward(self, clip: Tensor) -> Tensor:
        views = self.views(clip)
        height_width, time_width, time_height = self.coefficients(views)[..., None, None, None].unbind(2)
        return height_width * views[0] + time_width * views[1] + time_height * views[2]
