"""Motion features from fixed shifts."""

from typing import Any, Literal

import torch
from torch import Tensor, nn

from arnet.models.layers import NO_STRIDE, BatchNorm
from arnet.models.operators import Conv

DISPLACEMENTS = ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1))
"""Right and down, in pixels of the map."""


def motion_filter(clip: Tensor) -> Tensor:
    """Each frame less the next one at each displacement, as five times the channels. The last frame gets zeros."""
    height, width = clip.shape[3:]
    following = nn.functional.pad(clip[:, :, 1:], (1, 1, 1, 1))
    moved = [following[..., 1 + y : 1 + y + height, 1 + x : 1 + x + width] for x, y in DISPLACEMENTS]
    return nn.functional.pad(torch.cat([clip[:, :, :-1] - each for each in moved], 1), (0, 0, 0, 0, 0, 1))


class MotionBlock(nn.Module):
    """Merge the :func:`motion_filter` of a few channels into the features (MFNet, Lee et al., 2018).

    Args:
        channels: Channels of the input and the output.
        reduction: The filter reads this many times fewer.
        merge: A 1x1 convolution reads both the features and the differences (MFNet-C), or reads the differences
            and is added to the features (MFNet-S).
    """

    def __init__(
        self, channels: int, reduction: int = 16, merge: Literal["concatenate", "sum"] = "concatenate"
    ) -> None:
        super().__init__()
        if reduction < 1:
            raise ValueError(f"reduction must be at least 1, got {reduction}")
        narrow = max(1, channels // reduction)
        self.concatenates = merge == "concatenate"
        self.reduce = nn.Sequential(Conv(channels, narrow, 1, NO_STRIDE), BatchNorm(narrow))
        merged = len(DISPLACEMENTS) * narrow + channels * self.concatenates
        self.merge = nn.Sequential(Conv(merged, channels, 1, NO_STRIDE), BatchNorm(channels))

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Narrow trunks are reduced less, to leave the filter several channels."""
        return {"reduction": 2 if scale == "tiny" else 4}

    def forward(self, clip: Tensor) -> Tensor:
        motion = motion_filter(self.reduce(clip)).contiguous(memory_format=torch.channels_last_3d)
        return (self.merge(torch.cat([clip, motion], 1)) if self.concatenates else clip + self.merge(motion)).relu()
