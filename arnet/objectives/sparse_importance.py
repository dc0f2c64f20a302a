"""A loss that makes a pooling head favour few frames."""

from typing import Any

from torch import Tensor

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError, option
from arnet.models import Network, Stream
from arnet.models.heads.adascan import AdaScan
from arnet.objectives.supervised import Supervised


class SparseImportance(Supervised):
    """The class loss, plus the entropy of the softmax of the frames' importances (AdaScan, Kar et al., 2017).

    Args:
        entropy_weight: Multiplies the entropy.
    """

    def __init__(self, entropy_weight: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if entropy_weight < 0:
            raise ValueError(f"entropy_weight must be at least 0, got {entropy_weight}")
        self.entropy_weight = entropy_weight

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        if not (isinstance(network, Stream) and isinstance(network.head, AdaScan)):
            raise ArnetError(
                f"This objective needs an AdaScan head: set {option('model.objective', 'arnet.objectives.Supervised')}."
            )
        pooled, importances = network.head.scan(network.forward_features(batch.clips))
        loss = self.loss(network.head.score(pooled), batch.labels, network.labels)
        entropy = -(importances.softmax(1) * importances.log_softmax(1)).sum(1).mean()
        return {"loss": loss + self.entropy_weight * entropy, "loss_class": loss, "entropy": entropy}
