"""A head that scores each person."""

from typing import Any

from torch import Tensor

from arnet.core.errors import ArnetError, option
from arnet.models.heads.base import Head
from arnet.models.ops.roi import roi_align


class RoiHead(Head):
    """Average the features over time, cut out each box, and score its maximum (SlowFast, Feichtenhofer et al., 2019).

    Args:
        channels: Channels of the features.
        classes: Number of classes.
        size: Side of the grid that a box is cut to.

    Shape:
        Features and ``(batch, boxes, 4)`` boxes to ``(batch, boxes, classes)``.
    """

    def __init__(self, channels: int, classes: int, size: int = 7, **kwargs: Any) -> None:
        super().__init__(channels, classes, **kwargs)
        if size < 1:
            raise ValueError(f"size must be at least 1, got {size}")
        self.size = size

    def forward(self, features: Tensor, boxes: Tensor) -> Tensor:
        if features.shape[3:] == (1, 1):
            raise ArnetError(
                f"This backbone leaves no map to cut boxes from: raise {option('data.size')}, or use a method such as "
                "slowfast."
            )
        cuts = roi_align(features.mean(2, keepdim=True), boxes[:, None], self.size)[:, 0]
        return self.classifier(self.dropout(cuts.amax((3, 4))))
