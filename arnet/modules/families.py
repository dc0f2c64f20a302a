"""The four families of methods: each one's defaults, and what its training does differently."""

from typing import Any

from arnet.modules.classification import VideoModule
from arnet.modules.task import BatchNormPolicy
from arnet.objectives import SeparateStreams


class FrameModule(VideoModule):
    """2D methods: an image network over frames from the whole video, trained by TSN's practices.

    Args:
        batch_norm: Partial, because a batch of few videos gives poor statistics.
        bias_lr: Biases learn twice as fast.
    """

    def __init__(self, batch_norm: BatchNormPolicy = "partial", bias_lr: float = 2.0, **kwargs: Any) -> None:
        super().__init__(batch_norm=batch_norm, bias_lr=bias_lr, **kwargs)


class ClipModule(VideoModule):
    """3D methods: convolutions over space and time, on dense clips.

    Args:
        batch_norm: Precise, because running statistics lag behind weights that are still moving.
    """

    def __init__(self, batch_norm: BatchNormPolicy = "precise", **kwargs: Any) -> None:
        super().__init__(batch_norm=batch_norm, **kwargs)


class MotionModule(VideoModule):
    """Motion methods: several streams, each of which learns from its own loss unless the method says otherwise."""

    default_objective = SeparateStreams


class ContextModule(VideoModule):
    """Context methods: long-range blocks and heads on a trunk that may stay fixed.

    Args:
        batch_norm: Precise, as for the 3D trunks that these methods extend.
    """

    def __init__(self, batch_norm: BatchNormPolicy = "precise", **kwargs: Any) -> None:
        super().__init__(batch_norm=batch_norm, **kwargs)
