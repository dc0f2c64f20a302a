"""A head of light temporal convolutions at several scales."""

from typing import Any

import torch
from torch import Tensor, nn

from arnet.core.errors import ArnetError, option
from arnet.models.heads.base import Head
from arnet.models.layers import VideoNorm


class TimeceptionLayer(nn.Module):
    """Five branches in each group of channels, a shuffle across the groups, and a max pool that halves time.

    Each branch reduces its group to a quarter. Three then convolve each channel over time, one max-pools, and one
    does no more.

    Args:
        channels: Of the input.
        groups: Of channels.
        dilated: Kernels of 3 at dilations 1, 2 and 3, instead of kernels of 3, 5 and 7.

    Shape:
        ``(batch, channels, time, positions)``, since nothing here mixes positions.
    """

    def __init__(self, channels: int, groups: int, dilated: bool) -> None:
        super().__init__()
        if groups < 1 or channels % groups or channels < 4 * groups:
            raise ValueError(f"{channels} channels do not make {groups} equal groups of 4 or more")
        narrow = channels // (4 * groups) * groups
        self.groups = groups
        self.channels = 5 * narrow

        def over_time(reach: int) -> nn.Module:
            size, dilation = (3, reach) if dilated else (2 * reach + 1, 1)
            return nn.Conv2d(narrow, narrow, (size, 1), 1, (reach, 0), (dilation, 1), narrow, bias=False)

        pool = nn.Sequential(nn.ConstantPad2d((0, 0, 1, 0), -torch.inf), nn.MaxPool2d((2, 1), 1))
        self.branches = nn.ModuleList(
            nn.Sequential(nn.Conv2d(channels, narrow, 1, groups=groups, bias=False), temporal, nn.BatchNorm2d(narrow))
            for temporal in (nn.Identity(), over_time(1), over_time(2), over_time(3), pool)
        )

    def forward(self, features: Tensor) -> Tensor:
        grouped = torch.cat([branch(features).unflatten(1, (self.groups, -1)) for branch in self.branches], 2)
        return nn.functional.max_pool2d(grouped.transpose(1, 2).flatten(1, 2), (2, 1)).relu()


class Timeception(Head):
    """Timeception layers, the maximum over space and time, and a hidden layer (Hussein, Gavves and Smeulders, 2019).

    Args:
        channels: Of the features.
        classes: Number of classes.
        layers: Each halves time, and has about a quarter more channels than it reads.
        groups: Of channels, in each layer.
        dilated: Kernels of 3 at dilations 1, 2 and 3, instead of kernels of 3, 5 and 7.
        hidden: Width of the hidden layer.
        pooled_dropout: Before the hidden layer.
    """

    def __init__(
        self,
        channels: int,
        classes: int,
        layers: int = 4,
        groups: int = 8,
        dilated: bool = False,
        hidden: int = 512,
        pooled_dropout: float = 0.5,
        **kwargs: Any,
    ) -> None:
        super().__init__(hidden, classes, **kwargs)
        if layers < 1:
            raise ValueError(f"layers must be at least 1, got {layers}")
        self.layers = nn.Sequential()
        for _ in range(layers):
            self.layers.append(layer := TimeceptionLayer(channels, groups, dilated))
            channels = layer.channels
        self.hidden = nn.Sequential(
            nn.Dropout(pooled_dropout), nn.Linear(channels, hidden, bias=False), VideoNorm(hidden), nn.LeakyReLU(0.2)
        )

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Fewer layers for fewer frames, and fewer groups for fewer channels."""
        tiny = {"layers": 2, "groups": 4, "hidden": 32, "pooled_dropout": 0.0}
        return Head.shrink(scale, arguments) | (tiny if scale == "tiny" else {"layers": 3, "groups": 8})

    def forward(self, features: Tensor) -> Tensor:
        if features.shape[2] < (fewest := 2 ** len(self.layers)):
            raise ArnetError(
                f"{len(self.layers)} Timeception layers need {fewest} time steps, but a clip has {features.shape[2]}: "
                f"raise {option('data.frames')}, or lower {option('model.network.head.layers')}."
            )
        return self.classifier(self.dropout(self.hidden(self.layers(features.flatten(3)).amax((2, 3)))))
