"""Packing's downscale and evaluation's crops, for RGB frames whose size is known only when they come.

Both are linear along each axis, so a crop is ``down @ frame @ across.T``. The graph computes the two matrices from the
frame's size with plain arithmetic. That needs no branch, and no runtime's own idea of resizing.
"""

from typing import Any

import torch
from torch import Tensor

from arnet.augment.views import crop_places
from arnet.core.protocol import Protocol

_CUBIC = -0.6  # the parameter of FFmpeg's bicubic kernel
_BLURS_ABOVE = 1.5  # as in `cut_and_scale`


def crops_of(frames: Tensor, protocol: Protocol, limit: int | None) -> Tensor:
    """The protocol's crops of frames that packing would have scaled down to a short side of `limit`.

    Shape:
        ``(batch, time, height, width, 3)`` uint8 to ``(batch * crops, 3, time, size, size)`` in [0, 1].
    """
    down, across = _crop_matrices(frames.shape[2], frames.shape[3], protocol, limit)
    planes = frames.permute(0, 4, 1, 2, 3).float()
    crops = [down[number] @ (planes @ across[number].mT) for number in range(down.shape[0])]
    mirrored = [crop.flip(-1) for crop in crops] if protocol.crops == 10 else []
    return (torch.stack(crops + mirrored, 1).flatten(0, 1) / 255).clamp(0, 1)


def packing_matrix(side: int, packed: Tensor, rows: int) -> Tensor:
    """``(rows, side)``: FFmpeg's bicubic scaling of `side` pixels to `packed`. Rows past those are zero."""
    ratio = side / packed
    places = torch.arange(rows)[:, None] + 0.5
    distance = ((torch.arange(side) + 0.5 - places * ratio) / ratio.clamp(min=1)).abs().clamp(max=2)
    near = (1 - distance) * (1 + distance - (_CUBIC + 2) * distance.square())
    weights = torch.where(distance < 1, near, _CUBIC * (distance - 1) * (distance - 2).square())
    return torch.where(places < packed, weights / weights.sum(1, keepdim=True), 0)


def _crop_matrices(height: int, width: int, protocol: Protocol, limit: int | None) -> tuple[Tensor, Tensor]:
    """``(crops, size, height)`` and ``(crops, size, width)``, without the mirrored crops."""
    sides = torch.stack([torch.full((), side, dtype=torch.float) for side in (height, width)])
    shrunk = (sides * limit / sides.amin(0)).minimum(sides) if limit else sides
    packed = ((shrunk.round() / 2).floor() * 2).clamp(min=2)
    if protocol.whole_frame:
        short_first = torch.tensor(protocol.squeezed_sides, dtype=torch.float)
        scaled = torch.where(packed[0] > packed[1], short_first.flip(0), short_first)
    else:
        scaled = (packed * protocol.short_side / packed.amin(0)).round()
    ratios = packed / scaled
    spreads = torch.where(ratios.amax(0) > _BLURS_ABOVE, (ratios - 1) / 2, 0).clamp(min=1e-3)
    wide, tall = (torch.tensor(crop_places(protocol.crops, is_wide), dtype=torch.float) for is_wide in (True, False))
    corners = (torch.where(scaled[1] >= scaled[0], wide, tall) * (scaled - protocol.size)).floor()

    def along(axis: int, side: int) -> Tensor:
        # A shape cannot depend on a tensor's value, so the packed side gets room enough.
        room: Any = 2 + (torch.sym_min(side, side * limit // torch.sym_min(height, width)) if limit else side)
        places = (corners[:, axis, None] + torch.arange(protocol.size) + 0.5) * ratios[axis] - 0.5
        return _bilinear(places, packed[axis], spreads[axis], room) @ packing_matrix(side, packed[axis], room)

    return along(0, height), along(1, width)


def _bilinear(places: Tensor, length: Tensor, spread: Tensor, room: int) -> Tensor:
    """``(*places, room)``: reading between pixels after kornia's Gaussian blur, which reflects at the edges."""
    last = length - 1
    places = places.clamp(min=0).minimum(last)
    before = places.floor()
    pixels = torch.arange(room).float()
    centres = torch.stack([before, (before + 1).minimum(last)], -1)[..., None]
    reflections = torch.stack([pixels, -pixels, 2 * last - pixels])[:, None, None, None]
    exists = torch.stack([pixels <= last, (pixels > 0) & (pixels <= last), pixels < last])[:, None, None, None]
    distance = (reflections - centres).abs()
    reached = exists & (distance <= (2 * spread).floor().clamp(min=1))
    blur = torch.where(reached, (-(distance / spread).square() / 2).exp(), 0).sum(0)
    shares = torch.stack([1 - (places - before), places - before], -1)[..., None]
    return (shares * blur / blur.sum(-1, keepdim=True)).sum(-2)
