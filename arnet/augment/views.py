"""The fixed crops of evaluation."""

import torch
from kornia.geometry.transform import hflip
from torch import Tensor

from arnet.augment.colour import Box, to_rgb
from arnet.core.protocol import Protocol

CORNERS_AND_CENTRE = [(0, 0), (0, 1), (1, 0), (1, 1), (0.5, 0.5)]
"""How far down and across a crop lies, as shares of the room that it leaves."""


def evaluation_crops(frames: Tensor, colourspace: int, protocol: Protocol) -> Tensor:
    """Scale the short side and take the protocol's crops.

    Shape:
        ``(time, height * 3 / 2, width)`` uint8 YUV to ``(crops, time, 3, size, size)`` RGB in [0, 1].
    """
    height, width = frames.shape[1] * 2 // 3, frames.shape[2]
    rows, columns = (round(side * protocol.short_side / min(height, width)) for side in (height, width))
    whole = to_rgb(frames, colourspace, Box(0, 0, height, width), (rows, columns))

    along_long_side = [(0.5, share) if columns >= rows else (share, 0.5) for share in (0, 0.5, 1)]
    places = {1: [(0.5, 0.5)], 3: along_long_side}.get(protocol.crops, CORNERS_AND_CENTRE)
    size = protocol.size
    corners = [(int(down * (rows - size)), int(across * (columns - size))) for down, across in places]
    crops = torch.stack([whole[..., top : top + size, left : left + size] for top, left in corners])
    return torch.cat([crops, hflip(crops)]) if protocol.crops == 10 else crops
