"""AVA's frame-mAP, by the rule of the ActivityNet challenge's script, and by PySlowFast's, which keeps all."""

import torch
from torch import Tensor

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
    box, number = ranked // scores.shape[1], ranked % scores.shape[1]
    rows = torch.cat([boxes[box], torch.stack([number, scores[box, number], hits[box, number]], 1)], 1)
    return torch.nn.functional.pad(rows, (0, 0, 0, MOST_DETECTIONS - len(rows)), value=-1)


def detection_precisions(detections: Tensor, positives: Tensor) -> Tensor:
    """Each class's PASCAL average precision; NaN for one that no actor has.

    Args:
        detections: ``(rows, 7)``, from :func:`best_detections` for every key frame.
        positives: ``(classes,)`` how many actors have each class, found or not.
    """
    precisions = torch.full(positives.shape, torch.nan, dtype=torch.double)
    for number in positives.nonzero().flatten():
        rows = detections[detections[:, 4] == number]
        precisions[number] = _average_precision(rows[:, 5], rows[:, 6], positives[number])
    return precisions


def keep_all_precisions(scores: Tensor, hits: Tensor, positives: Tensor) -> Tensor:
    """Likewise over every detection, given all people's ``(people, classes)`` scores and hits."""
    precisions = torch.full(positives.shape, torch.nan, dtype=torch.double)
    for number in positives.nonzero().flatten():
        counts = scores[:, number] >= 0
        precisions[number] = _average_precision(scores[counts, number], hits[counts, number], positives[number])
    return precisions


def _average_precision(scores: Tensor, hits: Tensor, positives: Tensor) -> Tensor:
    is_hit = hits[scores.argsort(descending=True, stable=True)].double()
    at_rank = is_hit.cumsum(0) / torch.arange(1, len(is_hit) + 1)
    return (at_rank.flip(0).cummax(0).values.flip(0) * is_hit).sum() / positives
