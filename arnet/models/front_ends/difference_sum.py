"""One image from the differences between frames."""

import torch
from torch import Tensor

from arnet.models.front_ends.base import FrontEnd, snippets
from arnet.models.front_ends.rgb import Rgb


class SumOfDifferences(FrontEnd):
    """Sum each later frame of a window less each earlier one (Fernando et al., 2017), over the number of pairs.

    Args:
        window: Frames in each image.

    Shape:
        ``(batch, 3, windows * window, height, width)`` to ``(batch, 3, windows, height, width)``.
    """

    channels = 3

    def __init__(self, window: int = 6) -> None:
        super().__init__()
        if window < 2:
            raise ValueError(f"window must be at least 2, got {window}")
        self.window = window
        self.normalise = Rgb()

    def forward(self, clip: Tensor) -> Tensor:
        weights = 2 * torch.arange(self.window, device=clip.device) - (self.window - 1)
        pairs = self.window * (self.window - 1) / 2
        return (snippets(self.normalise(clip), self.window) * weights[:, None, None]).sum(3) / pairs
