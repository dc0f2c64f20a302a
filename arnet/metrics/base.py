"""What arnet's torchmetrics metrics share."""

from abc import abstractmethod

import numpy as np
import torch
from torch import Tensor
from torchmetrics import Metric
from torchmetrics.utilities import dim_zero_cat

from arnet.metrics.statistics import Statistic


class VideoMetric(Metric):
    """A fraction that is computed from all videos' rows, and that a bootstrap can resample.

    Args:
        states: The names of the lists that ``update`` appends to.
    """

    higher_is_better = True
    is_differentiable = False
    full_state_update = False

    def __init__(self, *states: str) -> None:
        super().__init__()
        for state in states:
            self.add_state(state, default=[], dist_reduce_fx="cat")

    @abstractmethod
    def statistic(self) -> Statistic:
        """The metric of the rows that this process holds, as a function of how often each video counts."""

    def compute(self) -> Tensor:
        """The metric of all processes' rows."""
        return torch.tensor(self.statistic().value, dtype=torch.double)

    def of(self, *rows: Tensor) -> Statistic:
        """The statistic of these rows alone, which are the arguments of ``update``."""
        self.reset()
        self.update(*rows)
        statistic = self.statistic()
        self.reset()
        return statistic


class ClassMetric(VideoMetric):
    """A metric of each video's class probabilities.

    Args:
        columns: The classes that it is about; all by default.
    """

    probabilities: list[Tensor]
    labels: list[Tensor]

    def __init__(self, columns: slice = slice(None)) -> None:
        super().__init__("probabilities", "labels")
        self.columns = columns

    def update(self, probabilities: Tensor, labels: Tensor) -> None:
        """Add ``(videos, classes)`` probabilities, with each video's class or with marks of the same shape."""
        self.probabilities.append(probabilities)
        self.labels.append(labels)

    def rows(self) -> tuple[np.ndarray, np.ndarray]:
        """The probabilities so far, and boolean marks of the true classes."""
        probabilities = joined(self.probabilities)
        labels = joined(self.labels)
        if labels.ndim == 1:
            labels = labels[:, None] == np.arange(probabilities.shape[1])
        return probabilities[:, self.columns], labels[:, self.columns].astype(bool, copy=False)


def joined(state: list[Tensor] | Tensor) -> np.ndarray:
    """A state as one array. A lone part is not copied, since a large test set's scores take gigabytes."""
    is_lone = isinstance(state, list) and len(state) == 1
    return (state[0] if is_lone else dim_zero_cat(state)).numpy(force=True)
