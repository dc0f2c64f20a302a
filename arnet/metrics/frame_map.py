"""AVA's frame-mAP, by the rule of the ActivityNet challenge's script, and by PySlowFast's, which keeps all."""

import numpy as np
import torch
from torch import Tensor

from arnet.metrics.base import VideoMetric, joined
from arnet.metrics.statistics import MeanPrecision, Ranking

MOST_DETECTIONS = 50
"""Pairs of a box and a class that the challenge counts in each key frame."""
LEAST_OVERLAP = 0.5


def mark_hits(scores: Tensor, overlaps: Tensor, actions: Tensor) -> Tensor:
    """``(boxes, classes)``: which of one key frame's detections hit.

    A detection hits if the actor of its class that it overlaps most is overlapped enough, and no surer one has
    claimed that actor. It never falls back on another.

    Args:
        scores: ``(boxes, classes)``, negative for a pair that does not count.
        overlaps: ``(boxes, actors)`` intersections over unions.
        actions: ``(actors, classes)`` marks of the true classes.
    """
    overlap, actor = (overlaps[:, :, None] * actions).max(1)
    is_near = (overlap >= LEAST_OVERLAP) & (scores >= 0)
    rank = scores.argsort(dim=0, descending=True, stable=True).argsort(dim=0)
    # (boxes, rivals, classes)
    is_beaten = (actor[:, None] == actor) & (rank[:, None] > rank) & is_near
    return is_near & ~is_beaten.any(1)


def best_detections(boxes: Tensor, scores: Tensor, hits: Tensor) -> Tensor:
    """The detections of one key frame that the challenge keeps.

    Args:
        boxes: ``(boxes, 4)``.
        scores: ``(boxes, classes)``, negative for a pair that does not count.
        hits: Likewise, from :func:`mark_hits`.

    Returns:
        ``(MOST_DETECTIONS, 7)``: x1, y1, x2, y2, class, score and hit. Unused rows are all -1.
    """
    ranked = scores.flatten().argsort(descending=True, stable=True)[:MOST_DETECTIONS]
    ranked = ranked[scores.flatten()[ranked] >= 0]
    box = ranked // scores.shape[1]
    number = ranked % scores.shape[1]
    rows = torch.cat([boxes[box], torch.stack([number, scores[box, number], hits[box, number]], 1)], 1)
    return torch.nn.functional.pad(rows, (0, 0, 0, MOST_DETECTIONS - len(rows)), value=-1)


class FrameMeanAveragePrecision(VideoMetric):
    """The mean over classes of the PASCAL average precision of detections that are already matched to actors."""

    detections: list[Tensor]
    sizes: list[Tensor]
    positives: list[Tensor]

    def __init__(self) -> None:
        super().__init__("detections", "sizes", "positives")

    def update(self, detections: Tensor, sizes: Tensor, positives: Tensor) -> None:
        """Add some key frames.

        Args:
            detections: ``(rows, 3)``: class, score and hit, one key frame after another. A negative score does not
                count.
            sizes: ``(key frames,)`` how many of the rows each has.
            positives: ``(key frames, classes)`` how many actors have each class, found or not.
        """
        self.detections.append(detections)
        self.sizes.append(sizes)
        self.positives.append(positives)

    def statistic(self) -> MeanPrecision:
        classes, scores, hits = joined(self.detections).T
        positives = joined(self.positives)
        frames = np.arange(len(positives)).repeat(joined(self.sizes))
        rankings = {}
        for number in np.flatnonzero(positives.any(0)).tolist():
            rows = np.flatnonzero((classes == number) & (scores >= 0))
            rankings[number] = Ranking.of(scores[rows], hits[rows], frames[rows], positives[:, number])
        return MeanPrecision(rankings, len(positives), interpolate=True)
