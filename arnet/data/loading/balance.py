"""Class-balanced sampling: how often each video comes in an epoch."""

import numpy as np

UNEVEN_RATIO = 3
"""Own data is balanced unasked once its largest class is this many times its smallest."""


def balanced_weights(labels: np.ndarray, label_starts: np.ndarray, power: float = 1) -> np.ndarray:
    """Each video's weight: one over the size of its class, or of its rarest class.

    Args:
        labels: The class numbers of all videos, end to end.
        label_starts: Where each video's start, and where the last one's end.
        power: Of that size. With 0.5, a class is drawn in proportion to the square root of its size.
    """
    label_counts = np.diff(label_starts)
    weights = np.zeros(len(label_counts))
    np.maximum.at(weights, np.repeat(np.arange(len(weights)), label_counts), 1 / np.bincount(labels)[labels])
    # Videos that are negatives for every class are as one more class.
    return np.where(label_counts > 0, weights, 1 / max(1, (label_counts == 0).sum())) ** power


def draw_counts(weights: np.ndarray, seed: int, epoch: int) -> np.ndarray:
    """How often each video comes: its share of as many draws as there are videos, rounded up or down.

    Systematic sampling rounds so that the videos of one weight get their total to within one.
    """
    rng = np.random.default_rng([seed, epoch, 0, 1])
    order = rng.permutation(len(weights))
    order = order[np.argsort(weights[order], kind="stable")]
    totals = weights[order].cumsum()
    edges = np.floor(totals / totals[-1] * len(weights) + rng.uniform(0, 1 - 1e-6)).astype(int)
    counts = np.empty(len(weights), int)
    counts[order] = np.diff(edges, prepend=0)
    return counts
