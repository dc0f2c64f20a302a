"""Reading an image along a flow field."""

import torch
from torch import Tensor
from torch.nn import functional


def warp(images: Tensor, flow: Tensor) -> Tensor:
    """Sample ``(images, channels, height, width)`` bilinearly at each position plus its flow, with zeros outside.

    `flow` is ``(images, 2, height, width)``: x and y in pixels. Unlike ``grid_sample``, this has a deterministic
    gradient on CUDA.
    """
    height, width = images.shape[2:]
    x = torch.arange(width, device=flow.device) + flow[:, :1].float()
    y = torch.arange(height, device=flow.device)[:, None] + flow[:, 1:].float()
    left = x.detach().floor()
    top = y.detach().floor()
    pixels = images.flatten(2)
    warped = torch.zeros_like(images)
    for row, row_share in ((top, 1 - (y - top)), (top + 1, y - top)):
        for column, column_share in ((left, 1 - (x - left)), (left + 1, x - left)):
            inside = (row >= 0) & (row < height) & (column >= 0) & (column < width)
            places = (row * width + column).where(inside, 0).long().flatten(2).expand_as(pixels)
            share = (row_share * column_share * inside).to(images.dtype)
            warped = warped + share * pixels.gather(2, places).view(images.shape)
    return warped


def warp_with_edges(images: Tensor, flow: Tensor, interpolation: str = "bilinear") -> Tensor:
    """Like :func:`warp`, but the edges repeat. It is faster, and for where no gradient is needed."""
    height, width = images.shape[-2:]
    x = (torch.arange(width, device=flow.device) + flow[:, 0]) * (2 / (width - 1)) - 1
    y = (torch.arange(height, device=flow.device)[:, None] + flow[:, 1]) * (2 / (height - 1)) - 1
    return functional.grid_sample(images, torch.stack([x, y], -1), interpolation, "border", align_corners=True)
