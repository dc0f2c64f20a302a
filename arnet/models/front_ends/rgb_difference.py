"""Differences between colour frames."""

from torch import Tensor

from arnet.models.front_ends.base import FrontEnd, snippets
from arnet.models.front_ends.rgb import Rgb


class RgbDifference(FrontEnd):
    """Stack the differences between consecutive normalised frames as channels (TSN, Wang et al., 2016).

    Args:
        differences: Differences in a stack, which takes one frame more.

    Shape:
        ``(batch, 3, stacks * (differences + 1), height, width)`` to
        ``(batch, 3 * differences, stacks, height, width)``, whose channels repeat red, green and blue.
    """

    def __init__(self, differences: int = 5) -> None:
        super().__init__()
        if differences < 1:
            raise ValueError(f"differences must be at least 1, got {differences}")
        self.differences = differences
        self.channels = 3 * differences
        self.normalise = Rgb()

    def forward(self, clip: Tensor) -> Tensor:
        return snippets(self.normalise(clip), self.differences + 1).diff(dim=3).movedim(3, 1).flatten(1, 2)
