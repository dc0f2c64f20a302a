"""Discriminative filter banks."""

from typing import Any

from torch import Tensor

from arnet.models.heads.base import Head
from arnet.models.ops.two_paths import split_paths


class FilterBank(Head):
    """Add to the usual logits two sets that rest on each class's strongest local cues (Martinez et al., 2019).

    Args:
        channels: Channels of the features.
        classes: Number of classes.
        filters: 1x1x1 filters for each class.
        two_paths: The features are a ``LocalBranchResNet``'s: the filters read one half, and the average the other.
    """

    def __init__(self, channels: int, classes: int, filters: int = 5, two_paths: bool = False, **kwargs: Any) -> None:
        if filters < 1:
            raise ValueError(f"filters must be at least 1, got {filters}")
        channels //= 2 if two_paths else 1
        super().__init__(channels, classes, **kwargs)
        self.filters = filters
        self.two_paths = two_paths
        self.bank = Head(channels, classes * filters, **kwargs)
        self.over_maxima = Head(classes * filters, classes, **kwargs)

    def maxima(self, local: Tensor) -> Tensor:
        """Each filter's largest response in space and time: ``(batch, classes, filters)``."""
        return self.bank.classifier(local.flatten(2).mT).max(1).values.unflatten(1, (-1, self.filters))

    def separate_logits(self, features: Tensor) -> dict[str, Tensor]:
        """The ``(batch, classes)`` logits of the three classifiers, and their sum."""
        local, mean = split_paths(features) if self.two_paths else (features, features.mean((2, 3, 4)))
        maxima = self.maxima(local)
        average = self.classifier(self.dropout(mean))
        cross_channel = maxima.mean(2)
        maximum = self.over_maxima.classifier(self.dropout(maxima.flatten(1)))
        total = average + cross_channel + maximum
        return {"average": average, "cross_channel": cross_channel, "max": maximum, "sum": total}

    def forward(self, features: Tensor) -> Tensor:
        return self.separate_logits(features)["sum"]
