"""Changing the height and width of features."""

from collections.abc import Sequence

from torch import Tensor, nn

from arnet.models.layers import per_frame


def resize(clip: Tensor, size: Sequence[int]) -> Tensor:
    """Scale each frame bilinearly to `size`, which is a height and a width."""
    if tuple(size) == clip.shape[3:]:
        return clip
    return per_frame(lambda frames: nn.functional.interpolate(frames, tuple(size), mode="bilinear"), clip)
