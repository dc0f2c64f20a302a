"""The ResNet with a second last stage, which keeps local detail."""

from collections import OrderedDict
from copy import deepcopy
from typing import Any

from torch import Tensor, nn

from arnet.models.backbones.resnet import ResNet
from arnet.models.backbones.slots import Inserts
from arnet.models.layers import NO_STRIDE, BatchNorm
from arnet.models.operators import Conv
from arnet.models.ops.resizing import resize
from arnet.models.ops.two_paths import join_paths


class LocalBranchResNet(ResNet):
    """A ResNet with its own copy of the last stage for a filter bank to read (Martinez et al., 2019).

    The copy's map is scaled up to the size of the stage before, and joined by a projection of that stage. The features
    are this map, and then the mean of the usual last stage at every position, so they have twice a ResNet's channels.

    Args:
        in_channels: Channels of the input.
    """

    def __init__(self, in_channels: int, **kwargs: Any) -> None:
        super().__init__(in_channels, **kwargs)
        if kwargs.get("stage_strides", [1])[-1] != 1 or 4 in self.halve_time_after:
            raise ValueError("the local branch needs a last stage that keeps the clip's length")
        last: Any = self.stages[-1]
        skip = nn.Sequential(Conv(last[0].in_channels, self.channels, 1, NO_STRIDE), BatchNorm(self.channels))
        self.local = Inserts(OrderedDict(stage=deepcopy(last).requires_grad_(True), skip=skip))
        self.channels *= 2

    def load_starting_weights(self) -> None:
        """Both copies of the last stage start from the image network's."""
        super().load_starting_weights()
        self.local[0].load_state_dict(self.stages[-1].state_dict())

    def forward(self, clip: Tensor) -> Tensor:
        *shared, last = self.stages
        features = self.stem(clip)
        for number, stage in enumerate(shared, 1):
            features = self.pool_after(number, stage(features))
        own_last, skip = self.local
        local = (resize(own_last(features), features.shape[3:]) + skip(features)).relu()
        return join_paths(local, last(features).mean((2, 3, 4)))
