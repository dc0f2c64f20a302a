"""TV-L1 as layers that learn."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from arnet.models.front_ends.base import FrontEnd, snippets
from arnet.models.front_ends.tvl1 import grey_levels, resize_flow
from arnet.models.ops.chunks import in_chunks
from arnet.models.ops.precision import without_autocast
from arnet.models.ops.primal_dual import DATA_WEIGHT, Differences, LearnedDifferences, iterate, slopes, stretch_levels
from arnet.models.ops.warping import warp

# Back-propagation keeps about 100 bytes for each pixel and iteration, so larger batches are recomputed in parts.
_PIXELS_AT_ONCE = 2**19
_BLUR_SIGMA = 0.85


class UnrolledTvL1(FrontEnd):
    """The flow of TVNet (Fan et al., 2018): one scale and one warp of TV-L1, stacked as ``FlowStack`` stacks it.

    The initial flow learns, and so do each iteration's own gradient and divergence kernels.

    Args:
        fields: Fields in a stack, which takes one frame more.
        iterations: Primal-dual steps.
        size: The side of the initial flow, which is scaled to frames of any other size.

    Shape:
        ``(batch, 3, stacks * (fields + 1), height, width)`` to ``(batch, 2 * fields, stacks, height, width)``.
    """

    def __init__(self, fields: int = 5, iterations: int = 50, size: int = 224) -> None:
        super().__init__()
        if min(fields, size) < 1 or iterations < 2:
            raise ValueError("fields and size must be at least 1, and iterations at least 2")
        self.fields = fields
        self.channels = 2 * fields
        self.initial_flow = nn.Parameter(torch.zeros(1, 2, size, size))
        self.steps = nn.ModuleList(LearnedDifferences(kernels=2) for _ in range(iterations))

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Fewer steps, on smaller frames."""
        return {"iterations": 4, "size": 32} if scale == "tiny" else {"iterations": 10, "size": 112}

    def pairs(self, clip: Tensor) -> Tensor:
        """Consecutive grey frames, stretched together to [0, 255] and blurred: ``(pairs, 2, height, width)``."""
        grey = grey_levels(snippets(clip, self.fields + 1))[:, 0]
        pairs = stretch_levels(torch.stack([grey[:, :, :-1], grey[:, :, 1:]], 3).flatten(0, 2))
        taps = (-torch.arange(-2.0, 3.0, device=clip.device).square() / (2 * _BLUR_SIGMA**2)).softmax(0)
        with without_autocast(clip.device):
            padded = functional.pad(pairs, (2, 2, 2, 2), "replicate")
            return functional.conv2d(padded, taps.outer(taps).expand(2, 1, 5, 5), groups=2)

    def flow(self, pairs: Tensor) -> Tensor:
        """``(pairs, 2, height, width)``: x and y in pixels."""
        if pairs.is_meta:  # only the shape is asked for, and tracing thousands of steps takes seconds
            return pairs
        return in_chunks(self._solve, pairs, max(1, _PIXELS_AT_ONCE // pairs[0, 0].numel()))

    def energy(self, pairs: Tensor, flow: Tensor) -> Tensor:
        """What TV-L1 minimises, as a mean over pixels: the flow's total variation and the weighted mismatch."""
        variation = sum(change.abs().sum(1).mean() for change in Differences().gradient(flow))
        return variation + DATA_WEIGHT * (_warp_inside(pairs[:, 1:], flow) - pairs[:, :1]).abs().mean()

    def stack(self, flow: Tensor, batch: int) -> Tensor:
        """Arrange the fields of a batch's :meth:`pairs` for the backbone."""
        return flow.reshape(batch, -1, self.channels, *flow.shape[2:]).transpose(1, 2)

    def forward(self, clip: Tensor) -> Tensor:
        return self.stack(self.flow(self.pairs(clip)), clip.shape[0])

    def _solve(self, pairs: Tensor) -> Tensor:
        with without_autocast(pairs.device):
            first, second = pairs.split(1, 1)
            start = resize_flow(self.initial_flow, *pairs.shape[2:])
            warped, slope = _warp_inside(torch.cat([second, slopes(second)], 1), start).split([1, 2], 1)
            return iterate(start.expand_as(pairs), None, warped - first, slope, self.steps)[0]  # type: ignore[arg-type]


def _warp_inside(images: Tensor, flow: Tensor) -> Tensor:
    """Positions outside the frame read its edge, since black there would look like motion."""
    rows, columns = (torch.arange(side, device=flow.device) for side in flow.shape[2:])
    places = torch.stack(torch.meshgrid(columns, rows, indexing="xy"))
    return warp(images, flow.maximum(-places).minimum(places[:, -1:, -1:] - places))
