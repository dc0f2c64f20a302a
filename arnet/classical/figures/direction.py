"""Direction histograms of optical flow (Lertniphonphan et al., 2011)."""

from collections.abc import Sequence
from itertools import compress, product
from typing import Any

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.spatial.distance import cdist

from arnet.classical.base import Classifier, State
from arnet.classical.codebook import cluster, sample_rows
from arnet.classical.figures.base import FigureDescriptor, require_positive, rows_or_zeros
from arnet.classical.figures.flow import STILL, direction_bins, lucas_kanade
from arnet.classical.figures.foreground import box, median_background, subtract
from arnet.core.recording import Described

_ROWS = 4
_COLUMNS = 2
_BINS = 8
_MOST_FRAMES_OF_A_CLASS = 10_000


def direction_histograms(mask: np.ndarray, points: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """For each of 4 by 2 regions of the mask's box, the shares of 8 directions among the vectors on the mask."""
    x, y = points.astype(int).T
    counted = mask[y, x] & (np.hypot(*vectors.T) > STILL)
    rows, columns = box(mask)
    row = (y[counted] - rows.start) * _ROWS // max(1, rows.stop - rows.start)
    column = (x[counted] - columns.start) * _COLUMNS // max(1, columns.stop - columns.start)
    counts = np.zeros((_ROWS, _COLUMNS, _BINS))
    np.add.at(counts, (row, column, direction_bins(vectors[counted], _BINS)), 1)
    return (counts / counts.sum(-1, keepdims=True).clip(1)).ravel()


class DirectionHistograms(FigureDescriptor):
    """Lucas-Kanade flow on the silhouette, which in a video is what differs from the median frame.

    Args:
        smoothing: Frames in the moving average.

    Shape:
        ``directions`` is ``(frames, 64)``.
    """

    def __init__(self, smoothing: int = 5, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        require_positive(smoothing=smoothing)
        self.smoothing = smoothing

    def describe(self, grey: np.ndarray, silhouettes: np.ndarray | None, fps: float) -> Described:
        masks = subtract(grey, median_background(grey)) if silhouettes is None else silhouettes
        rows = []
        for now in np.flatnonzero(masks[:-1].any((1, 2))):
            # Neighbours share most of their window, so every other row and column is enough.
            points = 2 * np.argwhere(masks[now, ::2, ::2])[:, ::-1]
            rows.append(direction_histograms(masks[now], *lucas_kanade(grey[now], grey[now + 1], points)))
        return {"directions": uniform_filter1d(rows_or_zeros(rows, _ROWS * _COLUMNS * _BINS), self.smoothing, 0)}


class NearestPostures(Classifier):
    """Each action is the k-means centres of its frames. A frame's nearest centres vote, and so do a video's frames.

    Args:
        postures: The numbers of centres an action to choose among.
        neighbours: Those of the centres that vote.
        folds: Of the cross-validation.
    """

    def __init__(self, postures: tuple[int, ...] = (20,), neighbours: tuple[int, ...] = (1, 3), folds: int = 5) -> None:
        super().__init__(folds)
        require_positive(postures=min(postures, default=0), neighbours=min(neighbours, default=0))
        self.postures = postures
        self.neighbours = neighbours

    def candidates(self) -> list[dict[str, Any]]:
        return [{"postures": each, "neighbours": near} for each, near in product(self.postures, self.neighbours)]

    def learn(self, videos: Sequence[Described], labels: np.ndarray, rng: np.random.Generator, **choice: Any) -> State:
        centres = []
        for label in np.unique(labels):
            frames = sample_rows(list(compress(videos, labels == label)), _MOST_FRAMES_OF_A_CLASS, rng)
            centres.append(cluster("direction", frames["directions"], choice["postures"], rng))
        return {
            "centres": np.concatenate(centres),
            "actions": np.repeat(np.arange(len(centres)), [len(each) for each in centres]),
            "neighbours": np.array(choice["neighbours"]),
        }

    def decide(self, state: State, videos: Sequence[Described]) -> np.ndarray:
        actions = state["actions"]
        shares = []
        for video in videos:
            nearest = cdist(video["directions"], state["centres"]).argsort(1, kind="stable")[:, : state["neighbours"]]
            ballots = np.eye(actions.max() + 1)[actions[nearest]]  # (frames, neighbours, classes)
            # The nearest centre breaks a tie.
            winners = (ballots.sum(1) + ballots[:, 0] / 2).argmax(1)
            shares.append(np.bincount(winners, minlength=actions.max() + 1) / len(winners))
        return np.array(shares)
