"""The correspondence proposal module."""

from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn

from arnet.core.errors import ArnetError, option
from arnet.models.inserts.positions import ToClip, narrowed, positions
from arnet.models.layers import BatchNorm
from arnet.models.operators import Conv
from arnet.models.ops.precision import without_autocast
from arnet.models.ops.resizing import resize


@torch.no_grad()
def propose(clip: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Find each position's nearest features in the other frames, by L2 distance, with the nearest first.

    Returns:
        Their ``(batch, positions, count)`` numbers, and the ``(batch, positions, count, 3)`` displacements to them, as
        shares of the clip's time, height and width. A clip with fewer than `count` candidates gives them all.
    """
    size = clip.shape[2:]
    if size[0] < 2:
        raise ArnetError(
            f"Correspondence proposals compare frames, but only one reaches them: raise {option('data.frames')}."
        )
    rows = positions(clip).float()
    area = size[1] * size[2]
    squares = rows.square().sum(2)[:, None]
    found = []
    with without_autocast(clip.device):
        for frame, queries in enumerate(rows.split(area, 1)):  # one at a time, to bound the matrix of distances
            distances = torch.baddbmm(squares, queries, rows.mT, alpha=-2)  # less the query's own square
            distances[..., frame * area : (frame + 1) * area] = torch.inf
            found.append(distances.topk(min(count, rows.shape[1] - area), largest=False).indices)
    nearest = torch.cat(found, 1)
    places = torch.cartesian_prod(*(torch.arange(side, device=clip.device) / side for side in size))
    return nearest, places[nearest] - places[:, None]


class CorrespondenceProposals(nn.Module):
    """Add to each feature what an MLP makes of its likeliest matches in other frames (CPNet, Liu et al., 2019).

    The MLP reads the feature, one match and the displacement between them. Its results are max-pooled over the matches.

    Args:
        channels: Channels of the input.
        neighbours: Matches for each feature.
        reductions: Divide the channels, to give the width of each of the MLP's layers.
        bottleneck: First project the features to their channels over this.
        downscale: Work on maps whose height and width are divided by this.
    """

    def __init__(
        self,
        channels: int,
        neighbours: int = 8,
        reductions: tuple[int, ...] = (4, 2),
        bottleneck: int | None = None,
        downscale: int = 1,
    ) -> None:
        super().__init__()
        if min(neighbours, downscale, len(reductions)) < 1:
            raise ValueError("neighbours and downscale must be at least 1, and reductions must not be empty")
        self.neighbours = neighbours
        self.downscale = downscale
        self.bottleneck = nn.Sequential()
        width = channels
        if bottleneck is not None:
            width = narrowed(channels, bottleneck)
            self.bottleneck.extend([Conv(channels, width, 1, (1, 1, 1)), BatchNorm(width)])
        widths = [narrowed(channels, divisor) for divisor in reductions]
        # The first layer is in three parts, so that a feature is projected once and not once for each pair.
        self.query, self.match, self.displacement = (nn.Linear(n, widths[0], bias=False) for n in (width, width, 3))
        self.mlp = nn.Sequential(nn.BatchNorm1d(widths[0]), nn.ReLU())
        for before, after in pairwise(widths):
            self.mlp.extend([nn.Linear(before, after, bias=False), nn.BatchNorm1d(after), nn.ReLU()])
        self.output = ToClip(widths[-1], channels)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """``tiny``'s maps are too small and narrow to reduce."""
        return {"reductions": [1, 1], "bottleneck": None, "downscale": 1} if scale == "tiny" else {}

    def forward(self, clip: Tensor) -> Tensor:
        features = resize(self.bottleneck(clip), [max(1, side // self.downscale) for side in clip.shape[3:]])
        nearest, displacements = propose(features, self.neighbours)
        rows = positions(features)
        offered = self.match(rows)
        places = nearest.flatten(1)[..., None].expand(-1, -1, offered.shape[2])
        matches = offered.gather(1, places).unflatten(1, nearest.shape[1:])
        pairs = self.query(rows)[:, :, None] + matches + self.displacement(displacements.to(rows.dtype))
        pooled = self.mlp(pairs.flatten(0, 2)).unflatten(0, nearest.shape).amax(2)
        return clip + resize(self.output(pooled, features.shape[2:]), clip.shape[3:])
