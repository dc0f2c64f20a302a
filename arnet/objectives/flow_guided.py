"""Training a trunk, and then the OFF sub-network on it."""

from typing import Any

import torch
from torch import Tensor

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError
from arnet.models import Network
from arnet.models.streams.flow_guided import FlowGuided
from arnet.objectives.base import Stage
from arnet.objectives.supervised import Supervised


class TrunkThenLevels(Supervised):
    """Train a `FlowGuided` network's trunk as TSN, then hold it and give each level a loss (Sun et al., 2018).

    Args:
        lengths: Of the two stages, relative to each other.
        levels_lr: Multiplies the learning rate in the second.
    """

    def __init__(self, lengths: tuple[float, float] = (1, 1), levels_lr: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if min(*lengths, levels_lr) <= 0:
            raise ValueError(f"lengths and levels_lr must be above 0, got {lengths} and {levels_lr}")
        self.lengths = lengths
        self.levels_lr = levels_lr

    def stages(self, network: Network) -> list[Stage]:
        if not isinstance(network, FlowGuided):
            raise ArnetError(f"TrunkThenLevels needs a FlowGuided network, not a {type(network).__name__}.")
        return [
            Stage("trunk", self.lengths[0], [network.front_end, network.backbone, network.head]),
            Stage("levels", self.lengths[1], [network.levels, network.level_heads], self.levels_lr),
        ]

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        assert isinstance(network, FlowGuided)
        if self.stage == "trunk":
            logits = network.head(network.forward_features(batch.clips))
            return {"loss": self.loss(logits, batch.labels, network.labels)}
        _, levels = network.trunk_and_levels(batch.clips)
        losses = {
            f"loss_level{number}": self.loss(head(features), batch.labels, network.labels)
            for number, (head, features) in enumerate(zip(network.level_heads, levels, strict=True), 1)
        }
        return {"loss": torch.stack(list(losses.values())).sum(), **losses}
