"""Learning from labels."""

import torch
from torch import Tensor
from torch.nn import functional

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError
from arnet.models import Network
from arnet.models.fusions import LateFusion
from arnet.objectives.base import Objective


class Supervised(Objective):
    """Cross-entropy, or binary cross-entropy for each class of multi-label data.

    Args:
        label_smoothing: Share of each target that is spread evenly over the outcomes.
    """

    def __init__(self, label_smoothing: float = 0.0) -> None:
        super().__init__()
        self.label_smoothing = label_smoothing

    def loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        """The mean loss of ``(batch, classes)`` logits."""
        if labels.ndim == 1:
            return functional.cross_entropy(logits.float(), labels, label_smoothing=self.label_smoothing)
        targets = labels * (1 - self.label_smoothing) + self.label_smoothing / 2
        return functional.binary_cross_entropy_with_logits(logits.float(), targets)

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        return {"loss": self.loss(network(batch.clips), batch.labels)}


class SeparateStreams(Supervised):
    """Give each stream of a late fusion its own loss. They share no weights, so each learns as if alone."""

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        if not isinstance(network, LateFusion):
            raise ArnetError(f"SeparateStreams needs a LateFusion network, not a {type(network).__name__}.")
        losses = {
            f"loss_{name}": self.loss(logits, batch.labels)
            for name, logits in network.stream_logits(batch.clips).items()
        }
        return {"loss": torch.stack(list(losses.values())).sum(), **losses}
