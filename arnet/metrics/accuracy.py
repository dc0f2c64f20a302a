"""Metrics of how a video's classes rank. A tie always goes to the earlier class, as it does in predictions.csv."""

import numpy as np

from arnet.metrics.base import ClassMetric
from arnet.metrics.statistics import Share

_ROWS_AT_ONCE = 4096


def top_classes(probabilities: np.ndarray, k: int) -> np.ndarray:
    """``(videos, k)`` class numbers, the surest first."""
    # Sorting a million videos' thousands of classes at once would take three times their scores' memory again.
    parts = np.split(probabilities, range(_ROWS_AT_ONCE, len(probabilities), _ROWS_AT_ONCE))
    return np.concatenate([np.argsort(-part, axis=1, kind="stable")[:, :k].copy() for part in parts])


def among_top(probabilities: np.ndarray, truth: np.ndarray, k: int) -> np.ndarray:
    """``(videos,)``: whether any class that `truth` marks is among a video's top `k`."""
    # Counting the classes ahead of the best true one is quicker than sorting.
    best = np.where(truth, probabilities, -np.inf).argmax(1)[:, None]
    own = np.take_along_axis(probabilities, best, 1)
    wins_tie = (probabilities == own) & (np.arange(probabilities.shape[1]) < best)
    ahead = np.count_nonzero((probabilities > own) | wins_tie, 1)
    return (ahead < k) & truth.any(1)


class TopKAccuracy(ClassMetric):
    """The share of videos with a true class among their top `k`. For multi-label data that is Hit@k.

    Args:
        k: How many of a video's classes count.
        columns: The classes that compete, such as the verbs; all by default.
    """

    def __init__(self, k: int = 1, columns: slice = slice(None)) -> None:
        super().__init__(columns)
        self.k = k

    def statistic(self) -> Share:
        return Share.of(among_top(*self.rows(), self.k))


class MeanClassAccuracy(ClassMetric):
    """The mean of the top-1 accuracies of the classes that occur."""

    def statistic(self) -> Share:
        probabilities, truth = self.rows()
        return Share(among_top(probabilities, truth, 1), truth.argmax(1))


class ActionAccuracy(ClassMetric):
    """EPIC-KITCHENS' top-k accuracy of actions. An action has a class of each part, and scores their product.

    Args:
        parts: The classes of each part.
        k: How many of a video's actions count.
    """

    def __init__(self, parts: list[slice], k: int = 1) -> None:
        super().__init__()
        self.parts = parts
        self.k = k

    def statistic(self) -> Share:
        probabilities, truth = self.rows()
        videos = len(probabilities)
        products = np.ones((videos, 1))
        right = np.ones((videos, 1), bool)
        for part in self.parts:
            # No class outside a part's own top k can be in a top action.
            top = np.sort(top_classes(probabilities[:, part], self.k), 1)
            scores = np.take_along_axis(probabilities[:, part], top, 1)
            marks = np.take_along_axis(truth[:, part], top, 1)
            products = (products[:, :, None] * scores[:, None]).reshape(videos, -1)
            right = (right[:, :, None] & marks[:, None]).reshape(videos, -1)
        return Share.of(among_top(products, right, self.k))
