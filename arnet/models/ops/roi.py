"""Boxes on feature maps. A box is x1, y1, x2, y2 as shares of the frame, and an absent one is all zero."""

import torch
from torch import Tensor


def roi_align(features: Tensor, boxes: Tensor, size: int) -> Tensor:
    """Cut each box from its frame's map (RoIAlign, He et al., 2017). Each bin averages 2x2 bilinear samples.

    Unlike ``grid_sample``, these two matrix products have a deterministic gradient on CUDA.

    Shape:
        ``(batch, channels, time, height, width)`` and ``(batch, time, boxes, 4)`` to
        ``(batch, time, boxes, channels, size, size)``.
    """
    x1, y1, x2, y2 = boxes.float().unbind(-1)
    rows = _bin_weights(y1, y2, features.shape[3], size).to(features.dtype)
    columns = _bin_weights(x1, x2, features.shape[4], size).to(features.dtype)
    return torch.einsum("btnciw,btnjw->btncij", torch.einsum("bcthw,btnih->btnciw", features, rows), columns)


def is_present(boxes: Tensor) -> Tensor:
    """Which of ``(..., 4)`` boxes have an area."""
    return (boxes[..., 2:] > boxes[..., :2]).all(-1)


def box_iou(first: Tensor, second: Tensor) -> Tensor:
    """Intersection over union of ``(..., n, 4)`` and ``(..., m, 4)`` boxes, as ``(..., n, m)``. Absent boxes give 0."""
    first = first.unsqueeze(-2)
    second = second.unsqueeze(-3)
    sides = torch.minimum(first[..., 2:], second[..., 2:]) - torch.maximum(first[..., :2], second[..., :2])
    overlap = sides.clamp(min=0).prod(-1)
    areas = (first[..., 2:] - first[..., :2]).prod(-1) + (second[..., 2:] - second[..., :2]).prod(-1)
    return overlap / (areas - overlap).clamp(min=1e-12)


def _bin_weights(start: Tensor, end: Tensor, cells: int, size: int) -> Tensor:
    """``(..., size, cells)``: how much each cell along one axis counts in each bin."""
    steps = (torch.arange(2 * size, device=start.device) + 0.5) / (2 * size)
    places = ((start[..., None] + (end - start)[..., None] * steps) * cells - 0.5).clamp(0, cells - 1)
    weights = (1 - (places[..., None] - torch.arange(cells, device=start.device)).abs()).clamp(min=0)
    return weights.unflatten(-2, (size, 2)).mean(-2)
