"""Optical flow guided features: the gradients of a trunk's maps in space and time (OFF, Sun et al., 2018)."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from arnet.core.errors import ArnetError, option
from arnet.core.labels import LabelSpace
from arnet.models.backbones import Backbone, ResNet
from arnet.models.front_ends import FrontEnd
from arnet.models.heads import Head
from arnet.models.layers import per_frame
from arnet.models.network import Stream

# For the trunk's stages 2 to 4: the first convolution's kernel and stride, and the residual blocks after it.
_LEVELS = ((7, 2, 3), (5, 2, 2), (3, 1, 1))
_SOBEL_GAIN = 8


def space_time_gradients(clip: Tensor) -> Tensor:
    """Sobel's x and y slopes of each frame but the last, and its change to the next, as three times the channels.

    The slopes are per pixel, so brightness constancy makes the three orthogonal to the flow ``(x, y, 1)``.
    """
    padded = nn.functional.pad(clip[:, :, :-1], (1, 1, 1, 1)) / _SOBEL_GAIN
    across = padded[..., 2:] - padded[..., :-2]
    down = padded[..., 2:, :] - padded[..., :-2, :]
    slope_x = across[..., :-2, :] + 2 * across[..., 1:-1, :] + across[..., 2:, :]
    slope_y = down[..., :-2] + 2 * down[..., 1:-1] + down[..., 2:]
    return torch.cat([slope_x, slope_y, clip.diff(dim=2)], 1)


def _conv(in_channels: int, out_channels: int, kernel: int = 1, stride: int = 1) -> nn.Conv2d:
    conv = nn.Conv2d(in_channels, out_channels, kernel, stride, kernel // 2)
    nn.init.kaiming_normal_(conv.weight, nonlinearity="relu")
    return conv


class _Bottleneck(nn.Module):
    """Without batch norm, as in the paper."""

    def __init__(self, in_channels: int, width: int) -> None:
        super().__init__()
        self.branch = nn.Sequential(
            _conv(in_channels, width), nn.ReLU(), _conv(width, width, 3), nn.ReLU(), _conv(width, 4 * width)
        )
        self.skip = nn.Identity() if in_channels == 4 * width else _conv(in_channels, 4 * width)

    def forward(self, images: Tensor) -> Tensor:
        return (self.branch(images) + self.skip(images)).relu()


class OffLevel(nn.Module):
    """An OFF unit on each of a stage's maps, and the layers that refine all of them with the level before.

    Args:
        taps: Channels of each map.
        earlier: Channels of the level before, or 0.
        reduced: Channels whose gradients each unit takes.
        width: Channels inside the residual blocks, whose output has four times as many.
        layout: The first convolution's kernel and stride, and the number of blocks.
    """

    def __init__(self, taps: list[int], earlier: int, reduced: int, width: int, layout: tuple[int, int, int]) -> None:
        super().__init__()
        kernel, stride, count = layout
        self.channels = 4 * width
        self.reductions = nn.ModuleList(_conv(channels, reduced) for channels in taps)
        blocks = [_Bottleneck(self.channels if number else width, width) for number in range(count)]
        self.refine = nn.Sequential(_conv(3 * reduced * len(taps) + earlier, width, kernel, stride), nn.ReLU(), *blocks)

    def forward(self, maps: list[Tensor], earlier: list[Tensor]) -> Tensor:
        reduced = (per_frame(conv, each).relu() for conv, each in zip(self.reductions, maps, strict=True))
        joined = torch.cat([*map(space_time_gradients, reduced), *earlier], 1)
        return per_frame(self.refine, joined.contiguous(memory_format=torch.channels_last_3d))


class FlowGuided(Stream):
    """A 2D ResNet, and a sub-network on the gradients of every block in its last three stages.

    The logits are the sum of the trunk's and the last level's. The heads of the other two levels only train.

    Args:
        labels: The classes to score.
        backbone: A ResNet, built from the front end's channel count.
        head: Built for the trunk, and again for each level.
        front_end: What the backbone sees; normalised RGB by default.
        reduced: Channels whose gradients each unit takes.
        width: Channels inside the first level's residual blocks. Each later level doubles them.
    """

    def __init__(
        self,
        labels: LabelSpace,
        backbone: Callable[[int], Backbone],
        head: Callable[[int, int], Head],
        front_end: FrontEnd | None = None,
        reduced: int = 128,
        width: int = 64,
    ) -> None:
        super().__init__(labels, backbone, head, front_end)
        if not isinstance(self.backbone, ResNet):
            raise ValueError(f"the backbone must be a ResNet, not a {type(self.backbone).__name__}")
        if min(reduced, width) < 1:
            raise ValueError(f"reduced and width must be at least 1, got {reduced} and {width}")
        self.levels = nn.ModuleList()
        self.level_heads = nn.ModuleList()
        earlier = 0
        for number, (stage, layout) in enumerate(zip(self.backbone.stages[1:], _LEVELS, strict=True)):
            taps: list[Any] = [block.channels for block in stage]
            self.levels.append(level := OffLevel(taps, earlier, reduced, width * 2**number, layout))
            self.level_heads.append(head(level.channels, len(labels)))
            earlier = level.channels

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """A narrower sub-network."""
        return {"reduced": 8, "width": 8} if scale == "tiny" else {"reduced": 32, "width": 32}

    def trunk_and_levels(self, clips: Tensor) -> tuple[Tensor, list[Tensor]]:
        """The trunk's features, and each level's, which have one time step fewer."""
        assert isinstance(self.backbone, ResNet)
        first, *stages = self.backbone.stages
        features = first(self.backbone.stem(self.front_end(clips)))
        if features.shape[2] < 2:
            raise ArnetError(f"OFF takes differences between segments: set {option('data.frames')} to 2 or more.")
        outputs: list[Tensor] = []
        for stage, level in zip(stages, self.levels, strict=True):
            maps = []
            for block in stage:
                maps.append(features := block(features))
            outputs.append(level(maps, outputs[-1:]))
        return features, outputs

    def forward(self, clips: Tensor) -> Tensor:
        features, levels = self.trunk_and_levels(clips)
        return self.head(features) + self.level_heads[-1](levels[-1])
