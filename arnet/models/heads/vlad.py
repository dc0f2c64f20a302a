"""VLAD pooling over space and time."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, normalize, one_hot

from arnet.models.heads.base import Head
from arnet.models.heads.data_started import DataStartedHead
from arnet.models.ops.precision import without_autocast


def intra_normalised(sums: Tensor) -> Tensor:
    """Each of ``(batch, cells, channels)`` cells to unit length, and then all together."""
    # The floor keeps a cell with no descriptors near zero.
    return normalize(normalize(sums, dim=2, eps=1e-6).flatten(1))


class ActionVlad(DataStartedHead):
    """Sum each position's residuals to the centres that it is softly assigned to (Girdhar et al., 2017).

    The assignment starts as a softmax of ``-sharpness * squared distance``, and then learns apart from the centres.

    Args:
        channels: Channels of the features.
        classes: Number of classes.
        centres: Action words, which ``fit`` starts by k-means.
        sharpness: The paper's alpha, for descriptors of unit length.
        frozen: Keep the centres and the assignment as they start, and train only the classifier.
        dropout: Before the classifier.
        init_std: Standard deviation of the classifier's starting weights.
    """

    def __init__(
        self,
        channels: int,
        classes: int,
        centres: int = 64,
        sharpness: float = 1000.0,
        frozen: bool = False,
        dropout: float = 0.5,
        init_std: float = 0.01,
    ) -> None:
        if centres < 2 or sharpness <= 0:
            raise ValueError(f"centres must be at least 2 and sharpness above 0, got {centres} and {sharpness}")
        super().__init__(centres * channels, classes, dropout, init_std)
        self.sharpness = sharpness
        self.centres = nn.Parameter(torch.empty(centres, channels), requires_grad=not frozen)
        self.assignment = nn.Linear(channels, centres).requires_grad_(not frozen)
        self.set_centres(normalize(torch.rand(centres, channels)))

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """A clip has dozens of positions rather than thousands, so fewer and softer cells keep each one filled."""
        return Head.shrink(scale, arguments) | {"centres": 8, "sharpness": 10.0, "frozen": False}

    @torch.no_grad()
    def set_centres(self, centres: Tensor) -> None:
        """Take these ``(centres, channels)`` points, and assign by the distance to them."""
        self.centres.copy_(centres)
        self.assignment.weight.copy_(2 * self.sharpness * centres)
        self.assignment.bias.copy_(-self.sharpness * centres.square().sum(1))

    def start_from(self, descriptors: Tensor) -> None:
        self.set_centres(k_means(normalize(descriptors.float()), len(self.centres)))

    def pool(self, features: Tensor) -> Tensor:
        """The ``(batch, centres * channels)`` descriptor, of unit length."""
        # The sharpness multiplies rounding errors too.
        with without_autocast(features.device):
            descriptors = normalize(features.float().flatten(2).mT, dim=2)  # (batch, positions, channels)
            shares = linear(descriptors, self.assignment.weight.float(), self.assignment.bias.float()).softmax(2)
            residuals = shares.mT @ descriptors - shares.sum(1)[..., None] * self.centres
            return intra_normalised(residuals)

    def forward(self, features: Tensor) -> Tensor:
        return self.classifier(self.dropout(self.pool(features).type_as(self.centres)))


def k_means(points: Tensor, count: int, rounds: int = 25) -> Tensor:
    """``(count, channels)`` centres of ``(points, channels)``, by Lloyd's algorithm from a k-means++ start."""
    chosen = []
    gaps = torch.full_like(points[:, 0], torch.inf)
    for _ in range(count):
        # The bounds make the first draw uniform, and any draw after the distinct points have run out.
        chosen.append(points[torch.multinomial(gaps.nan_to_num(1.0, 1.0).clamp_min(1e-12), 1)])
        gaps = gaps.minimum((points - chosen[-1]).square().sum(1))
    centres = torch.cat(chosen)
    for _ in range(rounds):
        members = one_hot(torch.cdist(points, centres).argmin(1), count).T.to(points.dtype)
        sizes = members.sum(1, keepdim=True)
        centres = torch.where(sizes > 0, members @ points / sizes, centres)
    return centres
