"""Histograms of oriented gradients of the figure (Sehgal, 2018)."""

from typing import Any

import cv2
import numpy as np

from arnet.classical.figures.base import FigureDescriptor, require_positive, rows_or_zeros, spread
from arnet.classical.figures.foreground import figure_size, mean_background, subtract, window
from arnet.core.recording import Described

CELL = 8
ORIENTATIONS = 9


def hog(picture: np.ndarray) -> np.ndarray:
    """Of a uint8 square: 9 orientations from the horizontal gradient on, for each cell of each block of 2 by 2."""
    layout = cv2.HOGDescriptor(picture.shape[::-1], (2 * CELL, 2 * CELL), (CELL, CELL), (CELL, CELL), ORIENTATIONS)
    return np.ravel(layout.compute(picture))


def hog_width(cells: int) -> int:
    """The length of the HOG of a square with so many cells a side."""
    if cells < 2:
        raise ValueError(f"cells must be at least 2, got {cells}")
    return (cells - 1) ** 2 * 4 * ORIENTATIONS


class FigureHog(FigureDescriptor):
    """The HOG of the window around what differs from the mean frame, with the background blanked.

    Args:
        cells: Along a side of the window.
        frames: The most that are described, spread over the video.

    Shape:
        ``hog`` is ``(frames, 36 * (cells - 1) ** 2)``.
    """

    def __init__(self, cells: int = 6, frames: int = 32, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        require_positive(frames=frames)
        self.cells = cells
        self.frames = frames
        self._width = hog_width(cells)

    def describe(self, grey: np.ndarray, silhouettes: np.ndarray | None, fps: float) -> Described:
        masks = subtract(grey, mean_background(grey)) if silhouettes is None else silhouettes
        size = figure_size(masks)
        shown = np.flatnonzero(masks.any((1, 2)))
        rows = [
            hog(window(grey[now] * masks[now], masks[now], size, self.cells * CELL))
            for now in shown[spread(len(shown), self.frames)]
        ]
        return {"hog": rows_or_zeros(rows, self._width)}
