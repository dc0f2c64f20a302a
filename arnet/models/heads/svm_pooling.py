"""Pooling by a max-margin hyperplane."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import normalize, pad

from arnet.core.devices import tensor_like
from arnet.models.heads.base import Head
from arnet.models.ops.precision import without_autocast

_COST_MULTIPLES = (1.0, 10.0, 100.0, 1000.0)
_NEWTON_STEPS = 10


class SvmPooling(Head):
    """Describe a clip by the hyperplane that parts its frames from a bag of noise (SVMP, Wang et al., 2018).

    The SVM has a squared hinge loss, and its bias is the weight of a constant feature. Gradients are those of the
    exact solution, so the trunk can train through it.

    Args:
        channels: Channels of the features, which are averaged over space and scaled to unit length.
        classes: Number of classes.
        negatives: Vectors in the negative bag, which is drawn once and saved with the weights.
        eta: The least share of a clip's frames that must be on the positive side.
        cost: The SVM's C. For a clip that misses `eta` it rises tenfold, up to three times.
        dropout: Before the classifier.
        init_std: Standard deviation of the classifier's starting weights.
    """

    negative_bag: Tensor

    def __init__(
        self,
        channels: int,
        classes: int,
        negatives: int = 50,
        eta: float = 0.9,
        cost: float = 1.0,
        dropout: float = 0.0,
        init_std: float = 0.01,
    ) -> None:
        if negatives < 1 or cost <= 0 or not 0 < eta <= 1:
            raise ValueError(f"negatives and cost must be above 0 and eta in (0, 1], got {negatives}, {cost} and {eta}")
        super().__init__(channels + 1, classes, dropout, init_std)
        self.eta = eta
        self.cost = cost
        self.register_buffer("negative_bag", normalize(torch.rand(negatives, channels)))

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Fewer frames face fewer negatives."""
        return Head.shrink(scale, {"dropout": 0.0} | arguments) | {"negatives": 16}

    def pool(self, features: Tensor) -> Tensor:
        """``(batch, channels + 1)``: each clip's weights, then its bias."""
        with without_autocast(features.device):
            frames = pad(normalize(features.float().mean((3, 4)).mT, dim=2), (0, 1), value=1.0)
            noise = pad(self.negative_bag.float(), (0, 1), value=1.0).expand(frames.shape[0], -1, -1)
            points = torch.cat([frames, -noise], 1)  # each times its label, so that a good margin is positive
            gram = points @ points.mT
            costs, supports = self._choose(gram.detach(), frames.shape[1])
            return (_multipliers(gram, costs, supports)[:, None] @ points)[:, 0]

    def _choose(self, gram: Tensor, frames: int) -> tuple[Tensor, Tensor]:
        """Each clip's lowest cost that meets eta, or else the highest, and the support vectors at that cost."""
        costs = self.cost * tensor_like(gram, _COST_MULTIPLES)
        grams = gram[:, None]  # (batch, costs, points, points)
        margins = gram.new_zeros(gram.shape[0], len(costs), gram.shape[1])
        for _ in range(_NEWTON_STEPS):
            supports = margins < 1
            margins = (grams @ _multipliers(grams, costs, supports)[..., None])[..., 0]
        misses = (margins[:, :-1, :frames] > 0).sum(2) / frames < self.eta
        chosen = ((~misses).cumsum(1) == 0).sum(1)  # the misses before the first success
        return costs[chosen], supports[torch.arange(gram.shape[0], device=gram.device), chosen]

    def forward(self, features: Tensor) -> Tensor:
        return self.classifier(self.dropout(self.pool(features).type_as(self.negative_bag)))


def _multipliers(gram: Tensor, costs: Tensor, supports: Tensor) -> Tensor:
    """The dual solution. Once the support vectors are known, a squared hinge makes it a linear system."""
    kept = supports.to(gram.dtype)
    ridge = torch.eye(gram.shape[-1], device=gram.device) / (2 * costs[..., None, None])
    return torch.linalg.solve_ex(gram * kept[..., None] * kept[..., None, :] + ridge, kept[..., None]).result[..., 0]
