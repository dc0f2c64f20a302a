"""A ResNet that ends within its third stage."""

from typing import Any, cast

from torch import nn

from arnet.models.backbones.resnet import ResNet
from arnet.models.backbones.weights import copy_image_weights, read_image_weights


class ShortResNet(ResNet):
    """Gives a map at a sixteenth of the frame's side. By default, that is ResNet-50's ``conv4c``.

    Args:
        in_channels: Channels of the input.
        last_blocks: How many blocks of the third stage are kept.
    """

    def __init__(self, in_channels: int, last_blocks: int = 3, **kwargs: Any) -> None:
        super().__init__(in_channels, **kwargs)
        if last_blocks < 1:
            raise ValueError(f"last_blocks must be at least 1, got {last_blocks}")
        third = self.stages[2]
        self.dropped = ("layer4.", *(f"layer3.{number}." for number in range(last_blocks, len(third))))
        del third[last_blocks:]
        self.layer4 = nn.Sequential()
        self.channels = cast(int, third[-1].channels)

    def load_starting_weights(self) -> None:
        if self.weights is None:
            return super().load_starting_weights()
        kept = {key: each for key, each in read_image_weights(self.weights).items() if not key.startswith(self.dropped)}
        return copy_image_weights(kept, self.image_layers(), self.weights)
