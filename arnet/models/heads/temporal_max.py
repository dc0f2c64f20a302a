"""A head that takes the maximum over windows of time."""

from typing import Any

from torch import Tensor

from arnet.models.heads.pooling import SegmentConsensus


class TemporalMaxPool(SegmentConsensus):
    """Max-pool the maps over time, score each window, and average the logits (Feichtenhofer et al., 2016).

    Args:
        channels: Of the features.
        classes: Number of classes.
        window: Time steps in a window. A shorter clip is one window, as is any clip with null.
        stride: Time steps between windows.
    """

    def __init__(self, channels: int, classes: int, window: int | None = 5, stride: int = 1, **kwargs: Any) -> None:
        super().__init__(channels, classes, **kwargs)
        if stride < 1 or (window is not None and window < 1):
            raise ValueError(f"window and stride must be at least 1, got {window} and {stride}")
        self.window = window
        self.stride = stride

    def forward(self, features: Tensor) -> Tensor:
        frames = features.shape[2]
        return super().forward(features.unfold(2, min(self.window or frames, frames), self.stride).amax(-1))
