"""Local binary patterns of depth motion maps from many directions (after Satyamurthi, Tian and Chua, 2018)."""

from typing import Any

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from arnet.classical.base import Descriptor
from arnet.classical.depth.actor import find_actor
from arnet.classical.depth.motion_maps import fitted, motion_maps
from arnet.core.recording import Described, Recording

_CELL = 8
"""Pixels along a cell's side, once a map is resized. A block is two cells each way."""
_PATTERNS = 16


class Mpdmm(Descriptor):
    """Histograms of binary patterns in half-overlapping blocks of each view's motion map.

    Args:
        turns: Views about the upright axis, in degrees; 0 is the front and 90 the side.
        tilts: Views about the level axis; 90 is the top.
        blocks: Down and across a map.
        most_frames: Describe only this many frames, from the middle of a longer video.

    Shape:
        ``patterns`` is ``(1, views * blocks * 16)``: the square roots of each block's shares.
    """

    reads = ("depth",)

    def __init__(
        self,
        turns: tuple[float, ...] = (0.0, -30.0, 30.0, -60.0, 60.0, 90.0),
        tilts: tuple[float, ...] = (-45.0, 45.0, 90.0),
        blocks: tuple[int, int] = (11, 6),
        most_frames: int | None = None,
    ) -> None:
        super().__init__(most_frames)
        if not (turns or tilts) or not np.isfinite([*turns, *tilts]).all() or min(blocks) < 1:
            raise ValueError("turns and tilts need at least one finite angle between them, and blocks at least 1")
        self.turns = turns
        self.tilts = tilts
        self.blocks = blocks

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        return {"turns": [0, 45, 90], "tilts": [90], "blocks": [3, 2]} if scale == "tiny" else {}

    def maps(self, recording: Recording) -> list[np.ndarray]:
        """The motion map of each turn, and then of each tilt."""
        views = [(turn, 0.0) for turn in self.turns] + [(0.0, tilt) for tilt in self.tilts]
        return motion_maps(find_actor(recording.frames), views, threshold=None, step=2)

    def forward(self, recording: Recording) -> Described:
        rows, columns = (count + 1 for count in self.blocks)
        codes = np.stack(
            [binary_patterns(fitted(each, rows * _CELL, columns * _CELL)) for each in self.maps(recording)]
        )
        # (views, rows, columns, patterns)
        cells = np.eye(_PATTERNS, dtype=np.float32)[codes].reshape(-1, rows, _CELL, columns, _CELL, _PATTERNS)
        blocks = sliding_window_view(cells.mean((2, 4)), (2, 2), (1, 2)).mean((-2, -1))
        return {"patterns": np.sqrt(blocks).reshape(1, -1)}


def binary_patterns(picture: np.ndarray) -> np.ndarray:
    """For each pixel, a bit for each of its neighbours above, right, below and left that is greater."""
    padded = cv2.copyMakeBorder(picture, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    neighbours = np.stack([padded[:-2, 1:-1], padded[1:-1, 2:], padded[2:, 1:-1], padded[1:-1, :-2]], -1)
    # The margin keeps rounding errors from making patterns where the map is flat.
    return (neighbours > picture[..., None] * (1 + 1e-4)) @ np.array([1, 2, 4, 8])
