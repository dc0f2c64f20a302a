"""Dynamic images."""

from typing import Any

from torch import Tensor

from arnet.models.front_ends.base import FrontEnd
from arnet.models.inserts.rank_pooling import RankPooling

# In grey levels. The authors' code scales a 227x227x3 image to a length of 6,000, and clips it.
_ROOT_MEAN_SQUARE = 6000 / (3 * 227**2) ** 0.5
_BOUND = 128
_IMAGENET_STD = 0.226 * 255


class DynamicImages(FrontEnd):
    """Rank-pool each window of frames into one image, rescaled for an ImageNet network (Bilen et al., 2016).

    Args:
        window: Frames in each image.

    Shape:
        ``(batch, 3, windows * window, height, width)`` to ``(batch, 3, windows, height, width)``.
    """

    channels = 3

    def __init__(self, window: int = 10) -> None:
        super().__init__()
        self.pooling = RankPooling(self.channels, window)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """The clips of ``tiny`` hold two short windows."""
        return {"window": 4} if scale == "tiny" else {}

    def forward(self, clip: Tensor) -> Tensor:
        images = self.pooling(clip.float())
        unit = images * (images.square().mean((1, 3, 4), keepdim=True) + 1e-12).rsqrt()
        return (_ROOT_MEAN_SQUARE * unit).clamp(-_BOUND, _BOUND) / _IMAGENET_STD
