"""A network that embeds a piece of sound."""

import math

import torch
from torch import Tensor, nn

from arnet.models.ops.precision import without_autocast

_FFT = 1024
_WINDOW_SECONDS = 0.02
_HOP_SECONDS = 0.01


class LogMel(nn.Module):
    """The logarithm of the power in triangular bands that are evenly spaced in mels, every 10 ms.

    Args:
        rate: Values a second.
        bands: From 0 Hz to half the rate.

    Shape:
        ``(batch, values)`` to ``(batch, bands, steps)``. A second has 99 steps.
    """

    window: Tensor
    filters: Tensor

    def __init__(self, rate: int, bands: int = 40) -> None:
        super().__init__()
        self.hop = round(_HOP_SECONDS * rate)
        corners = 700 * torch.linspace(0, math.log1p(rate / 2 / 700), bands + 2).expm1()[:, None]
        low = corners[:-2]
        peak = corners[1:-1]
        high = corners[2:]
        hertz = torch.linspace(0, rate / 2, _FFT // 2 + 1)
        filters = torch.minimum((hertz - low) / (peak - low), (high - hertz) / (high - peak)).clamp(min=0)
        self.register_buffer("filters", filters, persistent=False)
        self.register_buffer("window", torch.hann_window(round(_WINDOW_SECONDS * rate)), persistent=False)

    def forward(self, sound: Tensor) -> Tensor:
        with without_autocast(sound.device):
            pieces = sound.float().unfold(1, len(self.window), self.hop) * self.window
            return (self.filters @ torch.fft.rfft(pieces, _FFT).abs().square().mT + 1e-6).log()


class SoundNet(nn.Module):
    """Five 3x3 convolutions with batch norm on a log-mel spectrogram, as in VGG, and one over all bands.

    Args:
        rate: Values a second.
        width: Channels of the first layer. The features have eight times as many.

    Shape:
        ``(batch, values)`` to ``(batch, channels)``.
    """

    def __init__(self, rate: int, width: int = 64) -> None:
        super().__init__()
        self.spectrogram = LogMel(rate)
        self.channels = 8 * width

        def layer(reads: int, writes: int, kernel: tuple[int, int] = (3, 3), padding: int = 1) -> nn.Sequential:
            conv = nn.Conv2d(reads, writes, kernel, padding=padding, bias=False)
            return nn.Sequential(conv, nn.BatchNorm2d(writes), nn.ReLU())

        self.layers = nn.Sequential(
            layer(1, width),
            nn.MaxPool2d(2),
            layer(width, 3 * width),
            nn.MaxPool2d(2),
            layer(3 * width, 6 * width),
            layer(6 * width, 4 * width),
            layer(4 * width, 4 * width),
            nn.MaxPool2d(2),
            layer(4 * width, self.channels, (len(self.spectrogram.filters) // 8, 4), padding=0),
        )

    def forward(self, sound: Tensor) -> Tensor:
        return self.layers(self.spectrogram(sound)[:, None]).mean((2, 3))
