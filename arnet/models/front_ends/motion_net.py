"""A small network that learns optical flow without labels."""

from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from arnet.core.errors import ArnetError, option
from arnet.models.ops.warping import warp

_LEVELS = 4


class MotionNet(nn.Module):
    """An encoder and decoder of 3x3 convolutions that refines flow from coarse to fine (after Zhu et al., 2018).

    Args:
        width: Channels of the first of four levels. Each halves the size and doubles the channels.
        smoothness: The weight in the loss of the flow's roughness.
        similarity: The weight in the loss of structural dissimilarity (SSIM).

    Shape:
        Two ``(pairs, 3, height, width)`` images in [0, 1] to ``(pairs, 2, height / 4, width / 4)``: x and y
        displacements in that map's pixels.
    """

    def __init__(self, width: int = 32, smoothness: float = 0.05, similarity: float = 0.5) -> None:
        super().__init__()
        self.smoothness = smoothness
        self.similarity = similarity
        widths = [width * 2**level for level in range(_LEVELS)]
        self.encoder = nn.ModuleList(
            nn.Sequential(_layer(narrow, wide, 2), _layer(wide, wide)) for narrow, wide in pairwise([6, *widths])
        )
        upwards = widths[:0:-1]
        self.decoder = nn.ModuleList(_layer(wide + 2 + narrow, narrow) for wide, narrow in pairwise(upwards))
        self.predictors = nn.ModuleList(nn.Conv2d(channels, 2, 3, padding=1) for channels in upwards)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Narrower."""
        return {"width": 4 if scale == "tiny" else 16}

    def pyramid(self, first: Tensor, second: Tensor) -> list[Tensor]:
        """The flow at a sixteenth, an eighth and a quarter of the images' size."""
        levels = [4 * (torch.cat([first, second], 1) - 0.5)]
        for level in self.encoder:
            levels.append(level(levels[-1]))
        features = levels.pop()
        flows = [self.predictors[0](features)]
        for number, decode in enumerate(self.decoder, 1):
            skip = levels.pop()
            coarse = functional.interpolate(torch.cat([2 * flows[-1], features], 1), skip.shape[2:])
            features = decode(torch.cat([coarse, skip], 1))
            flows.append(coarse[:, :2] + self.predictors[number](features))
        return flows

    def loss(self, first: Tensor, second: Tensor, pyramid: list[Tensor]) -> Tensor:
        """How badly `second`, warped by each level's flow, rebuilds `first`, and how rough that flow is."""
        if min(pyramid[0].shape[2:]) < 2:
            raise ArnetError(f"MotionNet needs a {option('data.size')} above {2**_LEVELS}, not {min(first.shape[2:])}.")
        losses = []
        pair = functional.avg_pool2d(torch.cat([first, second], 1).float(), 2, ceil_mode=True)
        for flow in reversed(pyramid):
            pair = functional.avg_pool2d(pair, 2, ceil_mode=True)
            target = pair[:, :3]
            rebuilt = warp(pair[:, 3:], flow)
            roughness = _charbonnier(flow.diff(dim=2)) + _charbonnier(flow.diff(dim=3))
            dissimilarity = 1 - _ssim(target, rebuilt)
            losses.append(
                _charbonnier(target - rebuilt) + self.smoothness * roughness + self.similarity * dissimilarity
            )
        return torch.stack(losses).mean()

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        return self.pyramid(first, second)[-1]


def _layer(in_channels: int, out_channels: int, stride: int = 1) -> nn.Module:
    conv = nn.Conv2d(in_channels, out_channels, 3, stride, 1)
    nn.init.kaiming_normal_(conv.weight, 0.1)
    return nn.Sequential(conv, nn.LeakyReLU(0.1, inplace=True))


def _charbonnier(error: Tensor) -> Tensor:
    return (error.float().square() + 1e-6).pow(0.45).mean()


def _ssim(first: Tensor, second: Tensor) -> Tensor:
    """The mean structural similarity of 4x4 patches."""
    moments = torch.cat([first, second, first.square() + second.square(), first * second], 1)
    mean_first, mean_second, squares, product = functional.avg_pool2d(moments, 4, ceil_mode=True).chunk(4, 1)
    cross = mean_first * mean_second
    energy = mean_first.square() + mean_second.square()
    return ((2 * cross + 1e-4) / (energy + 1e-4) * (2 * (product - cross) + 9e-4) / (squares - energy + 9e-4)).mean()
