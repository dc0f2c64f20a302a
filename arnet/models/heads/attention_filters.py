"""Heads that pool time through banks of Gaussians."""

import math
from typing import Any

import torch
from torch import Tensor, nn

from arnet.models.heads.base import Head


class GaussianFilters(nn.Module):
    """Banks of evenly spaced Gaussians over time, which start as a temporal pyramid.

    Args:
        levels: Of the pyramid, which has ``2 ** levels - 1`` filters.
        gaussians: In each filter.
        spread: The Gaussians' starting deviation, in time steps.

    Attributes:
        settings: ``(filters, 3)``: the centre, from -1 at the video's start to 1 at its end; the stride, as the share
            of the video between the first peak and the last; and the logarithm of the deviation.
    """

    undecayed = ("settings",)

    def __init__(self, levels: int, gaussians: int, spread: float) -> None:
        super().__init__()
        if levels < 1 or gaussians < 2 or spread <= 0:
            raise ValueError(
                f"levels must be at least 1, gaussians 2 and spread above 0, got {levels}, {gaussians} and {spread}"
            )
        self.gaussians = gaussians
        pyramid = [
            ((2 * part + 1) / parts - 1, (gaussians - 1) / gaussians / parts, math.log(spread))
            for parts in (2**level for level in range(levels))
            for part in range(parts)
        ]
        self.settings = nn.Parameter(torch.tensor(pyramid))

    def weights(self, steps: int, changes: Tensor | None = None) -> Tensor:
        """``(..., filters, gaussians, steps)``, each row summing to 1. `changes` are added to the settings."""
        settings = self.settings if changes is None else self.settings + changes
        centre, stride, log_spread = settings[..., None, None].unbind(-3)
        places = torch.linspace(-0.5, 0.5, self.gaussians, device=settings.device)[:, None]
        peaks = steps * ((centre + 1) / 2 + stride * places)
        distances = (torch.arange(steps, device=settings.device) + 0.5 - peaks) / log_spread.exp()
        return (-distances.square() / 2).softmax(-1)

    def forward(self, sequence: Tensor, changes: Tensor | None = None) -> Tensor:
        """``(batch, time, channels)`` to ``(batch, filters * gaussians * channels)``."""
        return (self.weights(sequence.shape[1], changes).flatten(-3, -2) @ sequence).flatten(1)


class AttentionFilters(Head):
    """Pool the frames through learned temporal filters, then a hidden layer (Piergiovanni, Fan and Ryoo, 2017).

    Args:
        channels: Of the features, which are averaged over space.
        classes: Number of classes.
        levels: The filters start as a temporal pyramid of this many levels, so there are ``2 ** levels - 1``.
        gaussians: In each filter.
        spread: The Gaussians' starting deviation, in time steps.
        hidden: Width of the hidden layer.
        cells: With an LSTM of this size, the filters adapt to each video: it reads what they pool and moves them, and
            its last state is what is scored. Null keeps them the same for all videos.
        iterations: How often the LSTM reads.
    """

    def __init__(
        self,
        channels: int,
        classes: int,
        levels: int = 2,
        gaussians: int = 3,
        spread: float = 5.0,
        hidden: int = 1000,
        cells: int | None = None,
        iterations: int = 4,
        **kwargs: Any,
    ) -> None:
        super().__init__(hidden, classes, **kwargs)
        if iterations < 2:
            raise ValueError(f"the filters move between reads, so iterations must be at least 2, got {iterations}")
        self.filters = GaussianFilters(levels, gaussians, spread)
        self.iterations = iterations
        pooled = len(self.filters.settings) * gaussians * channels
        self.lstm = nn.LSTMCell(pooled, cells) if cells else None
        if cells:
            self.move = nn.Linear(cells, self.filters.settings.numel(), bias=False)
            nn.init.normal_(self.move.weight, std=0.01)
        self.hidden = nn.Sequential(nn.Linear(cells or pooled, hidden), nn.LeakyReLU())

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Narrower, with Gaussians that suit a few frames."""
        width = 32 if scale == "tiny" else 256
        cells = width if arguments.get("cells") else None
        return Head.shrink(scale, arguments) | {"hidden": width, "cells": cells, "spread": 1.0}

    def forward(self, features: Tensor) -> Tensor:
        sequence = features.mean((3, 4)).mT
        summary = self.filters(sequence)
        if self.lstm is not None:
            state = self.lstm(summary)
            for _ in range(self.iterations - 1):
                state = self.lstm(self.filters(sequence, self.move(state[0]).unflatten(1, (-1, 3))), state)
            summary = state[0]
        return self.classifier(self.dropout(self.hidden(summary)))
