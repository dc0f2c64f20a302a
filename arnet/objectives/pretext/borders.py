"""Cutting the black bars off letterboxed and pillarboxed clips."""

import torch
from torch import Tensor
from torch.nn import functional

from arnet.models.ops.precision import without_autocast

# Compression leaves bars a little above black, and colour augmentation lifts them further.
_BLACK = 0.12
_WIDEST_BAR = 0.4


def without_borders(clips: Tensor) -> Tensor:
    """Stretch what lies between the black bars of ``(batch, 3, time, height, width)`` clips over the whole frame.

    A bar is the rows or columns at an edge that are dark in every frame, and the blurred one beside them.
    """
    brightest = clips.amax((1, 2))
    across = _between_bars(brightest.amax(1))
    down = _between_bars(brightest.amax(2))
    grid = torch.stack(torch.broadcast_tensors(across[:, None], down[:, :, None]), -1)
    with without_autocast(clips.device):
        return functional.grid_sample(clips.flatten(1, 2), grid, align_corners=True).view(clips.shape)


def _between_bars(brightest: Tensor) -> Tensor:
    """``(batch, lines)`` to as many evenly spread places between the bars, where the frame spans -1 to 1."""
    lines = brightest.shape[1]
    is_lit = brightest > _BLACK
    bars = torch.stack([is_lit, is_lit.flip(1)]).byte().argmax(2)  # the first lit line, or 0 in a black clip
    bars = (bars + 1).where((bars > 0) & (bars <= _WIDEST_BAR * lines), 0)  # a wider one is a dark scene
    start, end = 2 * bars[..., None] / max(1, lines - 1)
    return torch.lerp(start - 1, 1 - end, torch.linspace(0, 1, lines, device=brightest.device))
