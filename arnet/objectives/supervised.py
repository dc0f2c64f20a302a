"""Learning from labels."""

import torch
from torch import Tensor
from torch.nn import functional

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.models import Network
from arnet.objectives.base import Objective


class Supervised(Objective):
    """Cross-entropy, or binary cross-entropy for each class of multi-label data.

    Args:
        label_smoothing: Share of each target that is spread evenly over the outcomes.
    """

    def __init__(self, label_smoothing: float = 0.0) -> None:
        super().__init__()
        self.label_smoothing = label_smoothing

    def loss(self, logits: Tensor, labels: Tensor, space: LabelSpace) -> Tensor:
        """The mean loss of ``(batch, classes)`` logits. Labels in parts get the sum of each part's."""
        logits = logits.float()
        weights = self.class_weights
        smoothing = self.label_smoothing
        if space.independent:
            targets = labels * (1 - smoothing) + smoothing / 2
            return functional.binary_cross_entropy_with_logits(logits, targets, pos_weight=weights)
        if labels.ndim == 1 and weights is None:
            return functional.cross_entropy(logits, labels, label_smoothing=smoothing)
        # Given class numbers, torch divides by the batch's own weights, which undoes them in a small batch.
        shares = (space.one_hot(labels) if labels.ndim == 1 else labels).float()
        weights = logits.new_ones(len(space)) if weights is None else weights
        parts = zip(*(each.split(space.part_sizes, -1) for each in (logits, shares, weights)), strict=True)
        losses = [
            functional.cross_entropy(said, true, weight, label_smoothing=smoothing) for said, true, weight in parts
        ]
        return torch.stack(losses).sum()

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        return {"loss": self.loss(network(batch.clips, **batch.extras), batch.labels, network.labels)}


class SeparateStreams(Supervised):
    """Give each of a network's ``stream_logits`` its own loss. In a late fusion, each then learns as if alone."""

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        if (stream_logits := getattr(network, "stream_logits", None)) is None:
            raise ArnetError(
                f"SeparateStreams needs a LateFusion or another network of streams, not a {type(network).__name__}."
            )
        losses = {
            f"loss_{name}": self.loss(logits, batch.labels, network.labels)
            for name, logits in stream_logits(batch.clips).items()
        }
        return {"loss": torch.stack(list(losses.values())).sum(), **losses}
