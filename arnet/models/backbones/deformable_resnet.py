"""A ResNet that reads motion from its deformable convolutions."""

from collections import OrderedDict
from contextlib import ExitStack
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from arnet.core.errors import ArnetError, option
from arnet.models.backbones.resnet import ResNet
from arnet.models.backbones.slots import Inserts, Operator
from arnet.models.layers import NO_STRIDE
from arnet.models.operators import Conv
from arnet.models.operators.deformable import LocallyDeformable


class DeformableResNet(ResNet):
    """Appearance, and how the last stage's offsets change from each frame to the next (LCDC, Mac et al., 2019).

    That stage is dilated instead of strided, and its 3x3 convolutions are :class:`LocallyDeformable`.

    Args:
        in_channels: Channels of the input.
        appearance: Channels that the last stage is reduced to.
        operators: Replacements for other convolutions, by name.

    Shape:
        The features have one step fewer than the clip has frames. Their channels are the appearance, and then the x
        and y motion of each deformable convolution.
    """

    def __init__(
        self,
        in_channels: int,
        appearance: int = 256,
        operators: dict[str, Operator | None] | None = None,
        **kwargs: Any,
    ) -> None:
        deformable = Operator(conv=partial(LocallyDeformable, dilation=2), stages=(4,))
        operators = {"deformable": deformable, **(operators or {})}
        super().__init__(in_channels, operators=operators, last_stride=1, **kwargs)
        self.reduce = Inserts(OrderedDict(conv=Conv(self.channels, appearance, 1, NO_STRIDE), relu=nn.ReLU()))
        self.channels = appearance + 2 * len(self.deformable_layers)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """As a ResNet, with fewer channels of appearance."""
        return ResNet.shrink(scale, arguments) | {"appearance": 16 if scale == "tiny" else 128}

    @property
    def deformable_layers(self) -> list[LocallyDeformable]:
        """Those of the last stage, in order."""
        return [layer for layer in self.stages[3].modules() if isinstance(layer, LocallyDeformable)]

    def forward(self, clip: Tensor) -> Tensor:
        fields: list[Tensor] = []
        with ExitStack() as hooks:
            for layer in self.deformable_layers:
                hooks.enter_context(layer.offsets.register_forward_hook(lambda _, __, field: fields.append(field)))
            features = super().forward(clip)
        if features.shape[2] < 2:
            raise ArnetError(f"Motion needs at least two frames: raise {option('data.frames')}.")
        offsets = torch.cat(fields, 1).unflatten(0, (clip.shape[0], -1)).transpose(1, 2)
        return torch.cat([self.reduce(features[:, :, :-1]), offsets.diff(dim=2)], 1)
