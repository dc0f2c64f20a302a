"""The figures of one evaluation."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torchmetrics.functional import classification

from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.metrics.scores import Scores


@dataclass(frozen=True)
class Evaluation:
    """Scores, and what they come to.

    Args:
        scores: Each video's probabilities and labels.
        metrics: Fractions, by name.
        per_class: A row for each class. A class that no video has gets None, and is left out of the means.
        confusion: ``(true, predicted)`` counts; None for multi-label data.
    """

    scores: Scores
    metrics: dict[str, float]
    per_class: list[dict[str, Any]]
    confusion: Tensor | None


def check_finite(values: Tensor, what: str) -> None:
    """Stop on NaN or infinity, which would otherwise pass for a result."""
    if not values.isfinite().all():
        raise ArnetError(f"The network's {what} are not finite, so training diverged: lower --optimizer.lr.")


def evaluate(scores: Scores, labels: LabelSpace) -> Evaluation:
    """Compute top-1, top-5 and mean class accuracy, or mAP for multi-label data."""
    check_finite(scores.probabilities, "scores")
    return (_multi_label if labels.multi_label else _single_label)(scores, labels)


def _single_label(scores: Scores, labels: LabelSpace) -> Evaluation:
    # Ties go to the earlier class in every figure, as they do in predictions.csv.
    ranked = scores.probabilities.argsort(dim=1, descending=True, stable=True)
    confusion = classification.multiclass_confusion_matrix(ranked[:, 0], scores.labels, len(labels))
    videos = confusion.sum(1)
    accuracy = confusion.diag().double() / videos
    metrics = {"top1": int(confusion.trace()) / len(ranked)}
    if len(labels) >= 5:
        untied = -ranked.argsort(dim=1).float()
        counts = classification.multiclass_stat_scores(untied, scores.labels, len(labels), average=None, top_k=5)
        metrics["top5"] = int(counts[:, 0].sum()) / len(ranked)
    metrics["mean_class_accuracy"] = float(accuracy[videos > 0].mean())
    return Evaluation(scores, metrics, _per_class(labels, videos, "accuracy", accuracy), confusion)


def _multi_label(scores: Scores, labels: LabelSpace) -> Evaluation:
    videos = scores.labels.sum(0)
    precision = torch.full((len(labels),), torch.nan, dtype=torch.double)
    # torchmetrics would count a class without positives as 0.
    for number in videos.nonzero().flatten():
        column = scores.probabilities[:, number], scores.labels[:, number]
        precision[number] = classification.binary_average_precision(*column)
    per_class = _per_class(labels, videos, "average_precision", precision)
    return Evaluation(scores, {"map": float(precision.nanmean().nan_to_num())}, per_class, None)


def _per_class(labels: LabelSpace, videos: Tensor, figure: str, values: Tensor) -> list[dict[str, Any]]:
    return [
        {"class": name, "videos": count, figure: value if count else None}
        for name, count, value in zip(labels.classes, videos.tolist(), values.tolist(), strict=True)
    ]
