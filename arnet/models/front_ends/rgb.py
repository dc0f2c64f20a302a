"""Normalised colour frames."""

import torch
from torch import Tensor

from arnet.core.channels import RGB
from arnet.models.front_ends.base import FrontEnd, snippets


class Rgb(FrontEnd):
    """Normalise each colour. The figures belong to the backbone's weights, so each stream has its own.

    Args:
        mean: Of red, green and blue; ImageNet's by default.
        std: Likewise.
        snippet: Keep only the middle frame of each run of this many, beside a stream that reads them all.
    """

    channels = 3
    mean: Tensor
    std: Tensor

    def __init__(
        self,
        mean: tuple[float, float, float] = (0.485, 0.456, 0.406),
        std: tuple[float, float, float] = (0.229, 0.224, 0.225),
        snippet: int = 1,
    ) -> None:
        super().__init__()
        self.snippet = snippet
        self.register_buffer("mean", torch.tensor(mean).view(3, 1, 1, 1), persistent=False)
        self.register_buffer("std", torch.tensor(std).view(3, 1, 1, 1), persistent=False)

    def forward(self, clip: Tensor) -> Tensor:
        return (snippets(clip[:, RGB], self.snippet)[:, :, :, self.snippet // 2] - self.mean).div_(self.std)
