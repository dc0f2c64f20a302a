"""What the blocks that treat a clip as a set of positions share."""

from collections.abc import Sequence

from torch import Tensor, nn

from arnet.models.layers import BatchNorm


def positions(clip: Tensor) -> Tensor:
    """``(batch, time * height * width, channels)``. In the channels-last layout this copies nothing."""
    return clip.flatten(2).mT


def narrowed(channels: int, divisor: int) -> int:
    """A share of `channels`, and at least one."""
    if divisor < 1:
        raise ValueError(f"channels must be divided by at least 1, got {divisor}")
    return max(1, channels // divisor)


class ToClip(nn.Module):
    """Project ``(batch, positions, width)`` rows to a clip of `channels`, through a batch norm that starts at zero.

    A new block that adds the result to its input therefore leaves a trained network unchanged.
    """

    def __init__(self, width: int, channels: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, channels, bias=False)
        self.norm = BatchNorm(channels)
        nn.init.zeros_(self.norm.weight)

    def forward(self, rows: Tensor, size: Sequence[int]) -> Tensor:
        """`size` is the clip's time, height and width."""
        return self.norm(self.project(rows).mT.unflatten(2, size))
