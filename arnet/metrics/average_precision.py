"""Metrics of how videos rank within a class, or all predictions together."""

from collections.abc import Iterator

import numpy as np

from arnet.metrics.accuracy import top_classes
from arnet.metrics.base import ClassMetric
from arnet.metrics.statistics import MeanPrecision, Ranking

_COLUMNS_AT_ONCE = 64


class MeanAveragePrecision(ClassMetric):
    """The mean average precision of the classes that occur. The defaults give scikit-learn's.

    Args:
        pool_ties: Treat tied videos as one step. Otherwise they rank in the order in which they were added.
        interpolate: Take the best precision at each recall or beyond, as ActivityNet does.
        unlabelled_last: Rank the videos without labels last, so that they never count, as Charades does.
    """

    def __init__(self, pool_ties: bool = True, interpolate: bool = False, unlabelled_last: bool = False) -> None:
        super().__init__()
        self.pool_ties = pool_ties
        self.interpolate = interpolate
        self.unlabelled_last = unlabelled_last

    def statistic(self) -> MeanPrecision:
        probabilities, truth = self.rows()
        if self.unlabelled_last:
            probabilities = np.where(truth.any(1, keepdims=True), probabilities, -np.inf)
        videos = np.arange(len(truth))
        rankings = {
            number: Ranking.of(scores, marks, videos, marks, self.pool_ties)
            for number, (scores, marks) in enumerate(zip(_columns(probabilities), _columns(truth), strict=True))
            if marks.any()
        }
        return MeanPrecision(rankings, len(videos), self.interpolate)


class GlobalAveragePrecision(ClassMetric):
    """YouTube-8M's GAP: all videos' top `k` predictions in one ranking, which true labels outside them lower.

    Args:
        k: How many of a video's predictions count.
    """

    def __init__(self, k: int = 20) -> None:
        super().__init__()
        self.k = k

    def statistic(self) -> MeanPrecision:
        probabilities, truth = self.rows()
        top = top_classes(probabilities, self.k)
        scores = np.take_along_axis(probabilities, top, 1).ravel()
        is_hit = np.take_along_axis(truth, top, 1).ravel()
        videos = np.arange(len(top)).repeat(top.shape[1])
        ranking = Ranking.of(scores, is_hit, videos, truth.sum(1))
        return MeanPrecision({0: ranking} if truth.any() else {}, len(top))


def _columns(table: np.ndarray) -> Iterator[np.ndarray]:
    """Each column, contiguous, without a copy of the whole table."""
    for start in range(0, table.shape[1], _COLUMNS_AT_ONCE):
        yield from np.ascontiguousarray(table[:, start : start + _COLUMNS_AT_ONCE].T)
