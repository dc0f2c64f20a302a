"""CO2FI's loss, over groups of classes that shrink to the true one."""

from typing import Any

import torch
from torch import Tensor

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.models import Network
from arnet.models.fusions.asynchronous import AsynchronousFusion
from arnet.objectives.supervised import Supervised


class ClassGroups(Supervised):
    """Train each granularity on a group of classes, and each LSTM step on the label (Lin et al., 2018).

    A group is the true class and those that the stream's grouper ranks highest for that input. The grouper learns
    only from its own loss.

    Args:
        sizes: Classes in each group, coarsest first.
        group_weights: The weight of each group's loss.
        step_weight: The weight of the loss at each step of an LSTM.
    """

    def __init__(
        self,
        sizes: tuple[int, int, int] = (5, 3, 1),
        group_weights: tuple[float, float, float] = (0.1, 0.1, 1.0),
        step_weight: float = 2.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not sizes[0] >= sizes[1] >= sizes[2] >= 1:
            raise ValueError(f"sizes must not grow, and must be at least 1, got {sizes}")
        self.sizes = sizes
        self.group_weights = group_weights
        self.step_weight = step_weight

    def groups(self, ranking: Tensor, labels: Tensor, space: LabelSpace) -> Tensor:
        """``(batch, time, classes)`` logits to ``(batch, time, granularities, classes)`` zeros and ones."""
        true = ((space.one_hot(labels) if labels.ndim == 1 else labels) > 0)[:, None]
        places = ranking.detach().masked_fill(true, torch.inf).argsort(-1, descending=True).argsort(-1)
        return torch.stack([(places < size) | true for size in self.sizes], 2).float()

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        if not isinstance(network, AsynchronousFusion):
            raise ArnetError(f"ClassGroups needs an AsynchronousFusion network, not a {type(network).__name__}.")
        space = network.labels

        def label_loss(logits: Tensor) -> Tensor:
            each = logits.flatten(1, -2)
            return self.loss(each.flatten(0, 1), batch.labels.repeat_interleave(each.shape[1], 0), space)

        def step_loss(logits: Tensor) -> Tensor:
            return self.step_weight * logits.shape[2] * label_loss(logits)

        def group_loss(logits: dict[str, Tensor]) -> Tensor:
            groups = self.groups(logits["grouper"], batch.labels, space).flatten(0, 1).unbind(1)
            levels = zip(self.group_weights, logits["groups"].flatten(0, 1).unbind(1), groups, strict=True)
            return torch.stack([weight * self.loss(said, group, space) for weight, said, group in levels]).sum()

        (rgb, of_rgb), (flow, of_flow) = (each.features_and_logits(batch.clips) for each in (network.rgb, network.flow))
        losses = {
            "loss_groups": group_loss(of_rgb) + group_loss(of_flow),
            "loss_integration": step_loss(of_rgb["steps"]) + step_loss(of_flow["steps"]),
            "loss_fusion": 2 * step_loss(network.fuse(rgb, flow)),  # the sum of the two directions
            "loss_grouper": label_loss(of_rgb["grouper"]) + label_loss(of_flow["grouper"]),
        }
        return {"loss": torch.stack(list(losses.values())).sum(), **losses}
