"""The part of a flow field that the camera's own motion explains."""

import torch
from torch import Tensor

from arnet.models.ops.precision import without_autocast

_SAMPLES_A_SIDE = 24
_ROUNDS = 10
# In pixels: flow is never known better than this, so a perfect fit must not reject everything else.
_NOISE = 0.05


def camera_motion(flow: Tensor) -> Tensor:
    """The flow of the homography that best explains each ``(..., 2, height, width)`` field, in the same shape.

    The fit starts from the median vector, and is reweighted (Geman-McClure) so that it ignores whatever moves
    otherwise, as long as that covers well under half of the frame.
    """
    height, width = flow.shape[-2:]
    unit = max(height, width) / 2
    skip = max(1, min(height, width) // _SAMPLES_A_SIDE)
    with without_autocast(flow.device):
        rows, columns = ((torch.arange(side, device=flow.device) - (side - 1) / 2) / unit for side in (height, width))
        places = torch.stack(torch.meshgrid(columns, rows, indexing="xy"))
        fields = flow.float().reshape(-1, 2, height, width) / unit
        sampled, vectors = (each[..., skip // 2 :: skip, skip // 2 :: skip].flatten(-2) for each in (places, fields))
        return unit * _motion(_fit(sampled, vectors, _NOISE / unit), places.flatten(1)).view(flow.shape)


def _fit(places: Tensor, vectors: Tensor, noise: float) -> Tensor:
    """``(2, points)`` and ``(fields, 2, points)`` to ``(fields, 3, 3)``: each homography less the identity."""
    (u, v), (to_x, to_y) = vectors.unbind(1), (places + vectors).unbind(1)
    # Multiplied through by its denominator, the map is linear in its eight unknowns. Each entry of the normal equations
    # is then a weighted sum over points, of one of these factors times a product of two of x, y and 1.
    factors = torch.stack([torch.ones_like(u), -to_x, -to_y, to_x**2 + to_y**2, u, v, -to_x * u - to_y * v], 1)
    homogeneous = torch.nn.functional.pad(places, (0, 0, 0, 1), value=1)
    products = (homogeneous[:, None] * homogeneous).flatten(0, 1).T
    ridge = 1e-4 * torch.eye(8, device=places.device)
    explained = _median(vectors)
    for _ in range(_ROUNDS):
        error = (vectors - explained).square().sum(1)
        weights = (1 + error / (2 * _median(error) + noise**2)).pow(-2)
        sums = ((factors * weights[:, None]) @ products).unflatten(-1, (3, 3))
        plain, by_x, by_y, by_both = sums[:, :4].unbind(1)
        zero = torch.zeros_like(plain)
        rows = (plain, zero, by_x), (zero, plain, by_y), (by_x, by_y, by_both)
        normal = torch.cat([torch.cat(row, 2) for row in rows], 1)
        known = sums[:, 4:, 2].flatten(1)
        unknowns = torch.linalg.solve_ex(normal[:, :8, :8] + ridge, known[:, :8, None]).result
        change = torch.nn.functional.pad(unknowns[..., 0], (0, 1)).view(-1, 3, 3)
        explained = _motion(change, places)
    return change


def _motion(change: Tensor, places: Tensor) -> Tensor:
    moved, depth = (change[..., :2] @ places + change[..., 2:]).split([2, 1], 1)
    # Across a cut the flow is noise, and its homography may put the horizon inside the frame.
    return (moved - places * depth) / (1 + depth).clamp(min=0.1)


def _median(values: Tensor) -> Tensor:
    """Of the last dimension. ``torch.median`` is refused on CUDA in deterministic runs."""
    if values.is_cpu:  # selecting is several times faster than sorting
        return values.kthvalue(values.shape[-1] // 2 + 1, keepdim=True).values
    return values.sort().values[..., values.shape[-1] // 2, None]
