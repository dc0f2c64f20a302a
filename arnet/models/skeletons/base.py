"""What the skeleton backbones share. Inside them, features are ``(batch * bodies, time, joints, channels)``."""

from collections.abc import Iterator, Sequence
from typing import Any

from torch import Tensor, nn

from arnet.core.skeletons import Skeleton
from arnet.models.backbones import Backbone
from arnet.models.layers import VideoNorm


class Norm(VideoNorm):
    """Batch norm of the last values: one frame's channels at a joint, or at all of its joints, as its size says."""

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input.reshape(-1, self.num_features)).view(input.shape)


class Projection(nn.Module):
    """A shortcut that changes the width, and keeps every `stride`-th frame."""

    def __init__(self, in_channels: int, channels: int, stride: int = 1) -> None:
        super().__init__()
        self.linear = nn.Linear(in_channels, channels)
        self.norm = Norm(channels)
        self.stride = stride

    def forward(self, features: Tensor) -> Tensor:
        return self.norm(self.linear(features[:, :: self.stride]))


def shortcut(in_channels: int, channels: int, stride: int = 1) -> nn.Module:
    """The identity where it fits, and otherwise a :class:`Projection`."""
    return nn.Identity() if (in_channels, stride) == (channels, 1) else Projection(in_channels, channels, stride)


def layout(in_channels: int, width: int, stages: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """Each block's input channels, channels and stride. A later stage doubles the width and halves the time."""
    if width < 1 or min(stages, default=0) < 1:
        raise ValueError("width, and the number of blocks in each of the stages, must be at least 1")
    for stage, count in enumerate(stages):
        for block in range(count):
            yield in_channels, width * 2**stage, 2 if stage and not block else 1
            in_channels = width * 2**stage


def by_body(clips: Tensor) -> Tensor:
    """From ``(batch, channels, time, joints, bodies)`` to the backbones' own form."""
    return clips.permute(0, 4, 2, 3, 1).flatten(0, 1)


class SkeletonBackbone(Backbone):
    """Runs each body alone, and turns a clip into features, both ``(batch, channels, time, joints, bodies)``.

    Args:
        skeleton: The joints' tree.
    """

    def __init__(self, skeleton: Skeleton) -> None:
        super().__init__()
        self.skeleton = skeleton

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Fewer and narrower blocks."""
        return {"width": 16 if scale == "tiny" else 32, "stages": [1, 1]}

    def by_clip(self, features: Tensor) -> Tensor:
        """The inverse of :func:`by_body`."""
        return features.unflatten(0, (-1, self.skeleton.bodies)).permute(0, 4, 2, 3, 1)
