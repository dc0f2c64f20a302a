"""Finding the cuts between a video's shots, and the clips that lie within them."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor
from torch.nn import functional

_SIDE = 48
_CELL = 12
_ORIENTATIONS = 9


def oriented_gradients(frames: Tensor) -> Tensor:
    """``(time, 3, height, width)`` to ``(time, 144)`` HOG: 9 orientations in each of 4x4 cells, summing to 1."""
    grey = functional.interpolate(frames.float().mean(1, keepdim=True), _SIDE, mode="area")
    down, across = torch.gradient(grey, dim=(2, 3))
    # A gradient is shared between its two nearest orientations, which wrap around at half a turn.
    place = torch.atan2(down, across) / torch.pi * _ORIENTATIONS
    offset = place - torch.arange(_ORIENTATIONS, device=frames.device)[:, None, None]
    share = (1 - ((offset + _ORIENTATIONS / 2) % _ORIENTATIONS - _ORIENTATIONS / 2).abs()).relu()
    return functional.normalize(functional.avg_pool2d(share * torch.hypot(down, across), _CELL).flatten(1), p=1)


@torch.no_grad()
def shot_starts(frames: Tensor, threshold: float) -> list[int]:
    """0, and each of ``(time, 3, height, width)`` frames in which over `threshold` of the HOG's mass has moved."""
    moved = oriented_gradients(frames).diff(dim=0).abs().sum(1) / 2
    return [0, *((moved > threshold).nonzero()[:, 0] + 1).tolist()]


def clips_within_shots(starts: Sequence[int], frames: int, longest: int) -> list[tuple[int, int]]:
    """Divide each shot into clips of at most `longest` frames: each one's first frame, and the one after its last."""
    return [
        (first, min(first + longest, end))
        for start, end in pairwise([*starts, frames])
        for first in range(start, end, longest)
    ]
