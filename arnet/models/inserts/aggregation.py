"""The temporal aggregation module."""

from typing import Literal

import torch
from torch import Tensor, nn


class TemporalAggregation(nn.Module):
    """Sum neighbouring frames with a learned weight for each channel and offset (TAM, Fan et al., 2019).

    Frames beyond the clip's ends count as zeros.

    Args:
        channels: Channels of the input.
        span: Frames in the sum, the paper's range; odd.
        start: ``identity`` leaves a trained network's non-negative features as they are. ``random`` is the
            authors' start. ``shift`` gives half of the channels the mean of the later frames, and the others
            that of the earlier ones.
        relu: End with a ReLU, as the paper does.

    Attributes:
        weight: ``(channels, span)``, from the earliest frame to the latest.
    """

    def __init__(
        self,
        channels: int,
        span: int = 3,
        start: Literal["identity", "random", "shift"] = "identity",
        relu: bool = True,
    ) -> None:
        super().__init__()
        if span < 3 or span % 2 == 0:
            raise ValueError(f"span must be odd and at least 3, got {span}")
        self.reach = span // 2
        self.relu = relu
        weight = torch.zeros(channels, span)
        if start == "identity":
            weight[:, self.reach] = 1
        elif start == "shift":
            weight[: channels // 2, -self.reach :] = weight[channels // 2 :, : self.reach] = 1 / self.reach
        else:
            weight.normal_(std=(2 / channels) ** 0.5)
        self.weight = nn.Parameter(weight)

    def forward(self, clip: Tensor) -> Tensor:
        # A depthwise 2D convolution over (time, pixels), which is much faster than the 3D one.
        kernel = self.weight[:, None, :, None]
        summed = nn.functional.conv2d(clip.flatten(3), kernel, padding=(self.reach, 0), groups=len(kernel))
        return (summed.relu() if self.relu else summed).unflatten(3, clip.shape[3:])
