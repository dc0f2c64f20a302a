"""What a network claimed, how sure it was, and whether it was right."""

from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from arnet.core.labels import LabelSpace
from arnet.metrics.scores import Scores

CALIBRATION_BINS = 15
_DECIMALS = 4
"""Of a mean of scores, whose last bits depend on the batches and so on the number of devices."""


class Verdicts(NamedTuple):
    """One row for each claim."""

    rows: Tensor
    """Its video's row in the scores."""
    classes: Tensor
    """``(verdicts, parts)``: the class that it is about, or one of each part."""
    confidence: Tensor
    right: Tensor
    boxes: Tensor | None = None
    """``(verdicts, 4)``, for detections."""

    def surest_mistakes(self) -> Tensor:
        """The place of each video's surest wrong verdict, the surest first."""
        ranked = self.confidence.argsort(descending=True, stable=True)
        ranked = ranked[~self.right[ranked]]
        return ranked[np.sort(np.unique(self.rows[ranked], return_index=True)[1])]

    def calibration(self) -> dict[str, Any]:
        """The expected calibration error (Naeini et al., 2015), and those of its equally wide bins that are not empty.

        torchmetrics returns no bins, and gives a confidence of exactly 1, which is common, a bin of its own.
        """
        confidence = self.confidence.double().clamp(0, 1).numpy()
        edges = np.linspace(0, 1, CALIBRATION_BINS + 1)
        places = np.digitize(confidence, edges[1:-1])
        counts, sure, right = (np.bincount(places, each) for each in (None, confidence, self.right.numpy()))
        bins = [
            {
                "from": float(edges[place]),
                "to": float(edges[place + 1]),
                "count": int(counts[place]),
                "confidence": round(float(sure[place] / counts[place]), _DECIMALS),
                "accuracy": float(right[place] / counts[place]),
            }
            for place in counts.nonzero()[0]
        ]
        error = round(float(abs(sure - right).sum() / len(places)), _DECIMALS) if bins else None
        return {"ece": error, "bins": bins}


def part_verdicts(scores: Scores, labels: LabelSpace) -> list[Verdicts]:
    """Each video's top class in each part. Without parts, all classes are one."""
    rows = torch.arange(len(scores.labels))
    parts = []
    for start, part in zip(
        accumulate([0, *labels.part_sizes]), scores.probabilities.split(labels.part_sizes, 1), strict=False
    ):
        confidence, top = part.max(1)
        right = scores.labels[rows, start + top] > 0 if labels.multi_label else scores.labels == top
        parts.append(Verdicts(rows, start + top[:, None], confidence, right))
    return parts


def top_verdicts(scores: Scores, labels: LabelSpace) -> Verdicts:
    """Each video's top class. An action in parts needs all of them right, and scores their product."""
    rows, classes, confidence, right, _ = zip(*part_verdicts(scores, labels), strict=True)
    return Verdicts(rows[0], torch.cat(classes, 1), torch.stack(confidence).prod(0), torch.stack(right).all(0))


def worst_verdicts(scores: Scores) -> Verdicts:
    """For multi-label data: each video's yes or no that lies furthest from the truth. Yes is a score of 0.5 or more."""
    # All at once, a million videos' thousands of classes would take their scores' memory again.
    parts = zip(scores.probabilities.split(4096), scores.labels.split(4096), strict=True)
    worst = torch.cat([(probabilities - truth).abs().argmax(1) for probabilities, truth in parts])
    rows = torch.arange(len(worst))
    score = scores.probabilities[rows, worst]
    return Verdicts(rows, worst[:, None], score.maximum(1 - score), (score >= 0.5) == (scores.labels[rows, worst] > 0))


def calibration(verdicts: Verdicts, scores: Scores, labels: LabelSpace) -> dict[str, Any]:
    """That of the verdicts, and of each part where the labels have parts."""
    if not labels.parts:
        return verdicts.calibration()
    parts = zip(labels.parts, part_verdicts(scores, labels), strict=True)
    return verdicts.calibration() | {"parts": {name: part.calibration() for name, part in parts}}
