"""Series of HOG and HOOF under supervised PCA (Chen and Aggarwal, 2009)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arnet.classical.base import State
from arnet.classical.figures.base import FigureDescriptor, require_positive, rows_or_zeros
from arnet.classical.figures.flow import STILL, direction_bins, farneback
from arnet.classical.figures.foreground import figure_size, median_background, subtract, window
from arnet.classical.figures.hog import CELL, hog, hog_width
from arnet.classical.figures.voting import VotingSvm, row_count, training_rows
from arnet.core.recording import Described

_DIRECTIONS = 8
_MOST_FRAMES = 20_000


def flow_histograms(flow: np.ndarray) -> np.ndarray:
    """Each cell's lengths by direction, scaled together to a norm of 1."""
    lengths = np.linalg.norm(flow, axis=-1)
    (rows, columns) = np.indices(flow.shape[:2]) // CELL
    places = (rows * (columns.max() + 1) + columns) * _DIRECTIONS + direction_bins(flow, _DIRECTIONS)
    sums = np.bincount(places.ravel(), (lengths * (lengths > STILL)).ravel(), lengths.size // CELL**2 * _DIRECTIONS)
    return sums / max(float(np.linalg.norm(sums)), 1e-8)


def supervised_components(rows: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """``(width, count)`` principal components: those with the most of their variance between the classes."""
    centred = rows - rows.mean(0, dtype=float)
    variances, components = np.linalg.eigh(centred.T @ centred)
    between = sum((centred[labels == each].sum(0) @ components) ** 2 / (labels == each).sum() for each in set(labels))
    # A direction in which the rows do not vary has only rounding errors to separate them by.
    scores = between / np.maximum(variances, 1e-9 * variances.max() + 1e-30)
    return components[:, np.argsort(-scores, kind="stable")[:count]].astype(np.float32)


class PoseAndMotion(FigureDescriptor):
    """Histograms of the gradients and the flow in a small window around the figure.

    In a video, the figure is what differs from the median frame.

    Args:
        cells: Of 8 pixels, along a side of the window.

    Shape:
        ``hog`` is ``(frames, 36 * (cells - 1) ** 2)``, and ``hoof`` ``(frames, 8 * cells ** 2)``.
    """

    def __init__(self, cells: int = 5, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.cells = cells
        self._width = hog_width(cells)

    def describe(self, grey: np.ndarray, silhouettes: np.ndarray | None, fps: float) -> Described:
        masks = subtract(grey, median_background(grey)) if silhouettes is None else silhouettes
        size = figure_size(masks)
        poses = []
        motions = []
        for now in np.flatnonzero(masks[:-1].any((1, 2))):
            first, second = (window(frame, masks[now], size, self.cells * CELL) for frame in grey[now : now + 2])
            poses.append(hog(first))
            motions.append(flow_histograms(farneback(first, second)))
        return {"hog": rows_or_zeros(poses, self._width), "hoof": rows_or_zeros(motions, self.cells**2 * _DIRECTIONS)}


class SupervisedPcaSvm(VotingSvm):
    """Projects each frame's channels, and joins them over overlapping volumes, which vote.

    Args:
        share: Of each channel's principal components that is kept.
        frames: In a volume.
        stride: Between them, and between the starts of volumes.
    """

    def __init__(self, share: float = 0.2, frames: int = 5, stride: int = 4, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        require_positive(frames=frames, stride=stride)
        if not 0 < share <= 1:
            raise ValueError(f"share must be above 0 and at most 1, got {share}")
        self.share = share
        self.frames = frames
        self.stride = stride

    def learn(self, videos: Sequence[Described], labels: np.ndarray, rng: np.random.Generator, **choice: Any) -> State:
        channels, classes = training_rows(videos, labels, _MOST_FRAMES)
        state = {
            f"components_{name}": supervised_components(rows, classes, max(1, int(self.share * rows.shape[1])))
            for name, rows in channels.items()
        }
        return state | super().learn([self._volumes(state, video) for video in videos], labels, rng, **choice)

    def decide(self, state: State, videos: Sequence[Described]) -> np.ndarray:
        return super().decide(state, [self._volumes(state, video) for video in videos])

    def _volumes(self, state: State, video: Described) -> Described:
        length = row_count(video)
        offsets = self.stride * np.arange(self.frames)
        starts = np.arange(0, max(1, length - offsets[-1]), self.stride)
        places = np.minimum(starts[:, None] + offsets, length - 1)
        return {
            name: (rows @ state[f"components_{name}"])[places].reshape(len(starts), -1) for name, rows in video.items()
        }
