"""Histograms of oriented gradients of depth motion maps (Yang, Zhang and Tian, 2012)."""

from typing import Any

import numpy as np

from arnet.classical.base import Descriptor
from arnet.classical.depth.actor import find_actor
from arnet.classical.depth.motion_maps import FRONT, SIDE, TOP, fitted, motion_maps
from arnet.core.recording import Described, Recording

_CELL = 6
"""Pixels along a cell's side, once a map is resized."""


class DmmHog(Descriptor):
    """HOG of the front, side and top motion maps, with each cell normalised in four ways.

    Args:
        cells: Down and across a map.
        orientations: Bins over half a turn.
        threshold: The change that counts as motion, as a share of the actor's distance.
        most_frames: Describe only this many frames, from the middle of a longer video.

    Shape:
        ``front``, ``side`` and ``top`` are each ``(1, 4 * cells * orientations)``.
    """

    reads = ("depth",)

    def __init__(
        self,
        cells: tuple[int, int] = (23, 10),
        orientations: int = 8,
        threshold: float = 0.1,
        most_frames: int | None = None,
    ) -> None:
        super().__init__(most_frames)
        if min(*cells, orientations) < 1 or not 0 <= threshold < 1:
            raise ValueError("cells and orientations must be at least 1, and threshold in [0, 1)")
        self.cells = cells
        self.orientations = orientations
        self.threshold = threshold

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        return {"cells": [6, 4]} if scale == "tiny" else {}

    def forward(self, recording: Recording) -> Described:
        maps = motion_maps(find_actor(recording.frames), (FRONT, SIDE, TOP), self.threshold)
        return {name: self._hog(each) for name, each in zip(("front", "side", "top"), maps, strict=True)}

    def _hog(self, motion: np.ndarray) -> np.ndarray:
        rows, columns = self.cells
        down, across = np.gradient(fitted(motion, rows * _CELL, columns * _CELL))
        # A gradient is shared between the two nearest orientations, on a circle.
        apart = np.arctan2(down, across)[..., None] / np.pi * self.orientations - np.arange(self.orientations)
        apart = abs(apart - np.round(apart / self.orientations) * self.orientations)
        votes = np.hypot(down, across)[..., None] * np.maximum(1 - apart, 0)
        cells = votes.reshape(rows, _CELL, columns, _CELL, -1).sum((1, 3))
        floor = 0.01 * cells.mean() + 1e-9
        l1 = cells / (cells.sum(2, keepdims=True) + floor)
        l2 = _unit(cells, floor)
        return np.stack([l1, np.sqrt(l1), l2, _unit(np.minimum(l2, 0.2), 0.01)], dtype=np.float32).reshape(1, -1)


def _unit(cells: np.ndarray, floor: float) -> np.ndarray:
    return cells / np.sqrt(np.square(cells).sum(2, keepdims=True) + floor**2)
