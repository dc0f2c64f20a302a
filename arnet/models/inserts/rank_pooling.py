"""Approximate rank pooling."""

import torch
from torch import Tensor, nn

from arnet.core.errors import ArnetError, option


def rank_coefficients(frames: int) -> list[float]:
    """Each frame's weight, ``2(T - t + 1) - (T + 1)(H_T - H_(t-1))`` with H the harmonic numbers. They sum to zero."""
    times = range(1, frames + 1)
    return [2 * (frames - time + 1) - (frames + 1) * sum(1 / later for later in times[time - 1 :]) for time in times]


class RankPooling(nn.Module):
    """Summarise how each window of frames or feature maps evolves (Bilen et al., 2016).

    Unlike other inserts it shortens the clip, so in a ResNet it goes only at a block's output.

    Args:
        channels: Of the input. Every channel is pooled alike.
        window: Frames that become one.

    Shape:
        ``(batch, channels, windows * window, height, width)`` to ``(batch, channels, windows, height, width)``.
    """

    coefficients: Tensor

    def __init__(self, channels: int, window: int = 10) -> None:
        super().__init__()
        if window < 2:
            raise ValueError(f"window must be at least 2, got {window}")
        self.window = window
        self.register_buffer("coefficients", torch.tensor(rank_coefficients(window)).view(-1, 1, 1), persistent=False)

    def forward(self, clip: Tensor) -> Tensor:
        if clip.shape[2] % self.window:
            raise ArnetError(
                f"Rank pooling reads windows of {self.window} frames, but a clip has {clip.shape[2]}: "
                f"make {option('data.frames')} times {option('data.snippet')} a multiple of {self.window}."
            )
        windows = clip.unflatten(2, (-1, self.window))
        # Taking away the first frame changes no sum, but gives exactly zero where nothing moves.
        return ((windows - windows[:, :, :, :1]) * self.coefficients).sum(3)
