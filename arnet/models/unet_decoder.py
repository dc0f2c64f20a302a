"""The half of a U-Net that climbs from a backbone's features back to the pixels."""

from contextlib import ExitStack

import torch
from torch import Tensor, nn

from arnet.models.backbones import Backbone, Inception, ResNet
from arnet.models.layers import BatchNorm, Conv3d
from arnet.models.ops.resizing import resize


class UNetDecoder(nn.Module):
    """Each level enlarges the one below, joins the encoder's map of that size, and applies a 3x3x3 convolution.

    A ResNet or an Inception gives a map from each of its stages, and any other backbone its features alone. The finest
    level joins the pixels.

    Args:
        encoder: The backbone, which stays its owner's.
        pixel_channels: Channels of the pixels.
        out_channels: Channels of the output.
        width: Channels of the finest level. Each coarser one has twice as many.
    """

    def __init__(self, encoder: Backbone, pixel_channels: int, out_channels: int, width: int) -> None:
        super().__init__()
        joined = [pixel_channels, *(stage[-1].channels for stage in _early_stages(encoder))]
        self.levels = nn.ModuleList()
        channels = encoder.channels
        for depth, skipped in reversed(list(enumerate(joined))):
            own = width * 2**depth
            conv = Conv3d(own + skipped, own, 3, padding=1, bias=False)
            # Narrowing first spares enlarging a wide map.
            self.levels.append(nn.Sequential(Conv3d(channels, own, 1, bias=False), conv, BatchNorm(own), nn.ReLU()))
            channels = own
        self.output = Conv3d(channels, out_channels, 1)
        for parameter in self.output.parameters():
            nn.init.normal_(parameter, std=0.01)

    def forward(self, encoder: Backbone, clip: Tensor, pixels: Tensor) -> Tensor:
        """Run `encoder` on `clip`, and give ``(batch, out_channels, time, height, width)`` in the size of `pixels`."""
        skipped = [pixels]
        with ExitStack() as hooks:
            for stage in _early_stages(encoder):
                hooks.enter_context(stage.register_forward_hook(lambda _, __, output: skipped.append(output)))
            maps = encoder(clip)
        for level, skip in zip(self.levels, reversed(skipped), strict=True):
            narrow, *layers = level.children()
            maps = resize(narrow(maps), skip.shape[3:])
            steps = torch.arange(skip.shape[2], device=maps.device) * maps.shape[2] // skip.shape[2]
            maps = torch.cat([maps.index_select(2, steps), skip], 1).contiguous(memory_format=torch.channels_last_3d)
            for layer in layers:
                maps = layer(maps)
        return self.output(maps)


def _early_stages(encoder: Backbone) -> list[nn.Sequential]:
    return encoder.stages[:-1] if isinstance(encoder, ResNet | Inception) else []
