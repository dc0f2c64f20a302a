"""Histograms of oriented 4D normals (Oreifej and Liu, 2013)."""

from collections.abc import Iterable
from functools import cache
from itertools import permutations, product
from operator import getitem
from typing import Any

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter

from arnet.classical.base import Descriptor
from arnet.classical.depth.actor import Actor, box, find_actor
from arnet.core.recording import Described, Recording

VERTICES = 120
_SIZE = (24, 36)
"""The width and height that the actor's box is resized to."""
_BLUR = (0.6, 0.7, 0.7)
_GAINS = np.array([0.3, 0.3, 0.5, 1], np.float32)
"""The weights of the slopes across, down and in time against the normal's -1."""
_NOISE = 6
"""A change of depth between frames that is not motion, in pixel widths."""


@cache
def polychoron() -> np.ndarray:
    """``(120, 4)`` unit vertices of the 600-cell."""
    golden = (1 + 5**0.5) / 2
    seeds = np.array([(2, 0, 0, 0), (1, 1, 1, 1), (golden, 1, 1 / golden, 0)]) / 2
    even = [order for order in map(list, permutations(range(4))) if np.linalg.det(np.eye(4)[order]) > 0]
    signed = [seeds[:, order] * signs for order in even for signs in product((1, -1), repeat=4)]
    return np.unique(np.concatenate(signed) + 0.0, axis=0).astype(np.float32)  # + 0.0 turns -0.0 into 0.0


class Hon4d(Descriptor):
    """In each space-time cell, the sum over the surface's normals of ``max(0, normal . projector)``.

    Beside the 120 projectors it sums over random perturbations of each, among which :class:`RefinedSvm` chooses. So a
    video is described once, however often the projectors are refined.

    Args:
        cells: In time, down and across.
        adaptive: Each frame is cropped to the actor, and the cells hold equal shares of the motion and overlap. The
            uncropped frames add a cell for each stretch of time. Otherwise the cells are the paper's even grid.
        perturbations: Of each projector.
        amplitude: The length of a perturbation.
        most_frames: Describe only this many frames, from the middle of a longer video.

    Shape:
        ``normals`` is ``(cells, (1 + perturbations) * 120)``. The first 120 of a cell sum to 1, unless it is empty.
    """

    reads = ("depth",)

    def __init__(
        self,
        cells: tuple[int, int, int] = (6, 5, 3),
        adaptive: bool = True,
        perturbations: int = 6,
        amplitude: float = 0.2,
        most_frames: int | None = None,
    ) -> None:
        super().__init__(most_frames)
        if min(cells) < 1 or perturbations < 0 or not 0 < amplitude < 1:
            raise ValueError("cells must be at least 1, perturbations at least 0, and amplitude in (0, 1)")
        self.cells = cells
        self.adaptive = adaptive
        self.perturbations = perturbations
        self.amplitude = amplitude
        # RandomState, because checkpoints rest on these draws and NumPy keeps only its stream the same for ever.
        nudges = np.random.RandomState(0).normal(size=(perturbations, VERTICES, 4))
        perturbed = _unit(polychoron() + amplitude * _unit(nudges)).reshape(-1, 4)
        self._projectors = np.concatenate([polychoron(), perturbed], dtype=np.float32)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        return {"cells": [2, 2, 2]} if scale == "tiny" else {}

    def forward(self, recording: Recording) -> Described:
        return {"normals": self.histograms(find_actor(recording.frames))}

    def histograms(self, actor: Actor) -> np.ndarray:
        """``(cells, projectors)``."""
        measured = actor.depth > 0
        # The background lies level with the actor's back. Any farther, and the outline would drown the body's slopes.
        relief = (actor.depth - (float(np.quantile(actor.depth[measured], 0.99)) if measured.any() else 0)) * measured
        if not self.adaptive:
            return self._pooled(relief, measured, self.cells)
        boxes = [box(frame) for frame in measured]
        followed = self._pooled(map(getitem, relief, boxes), map(getitem, measured, boxes), self.cells)
        # Following the actor hides where the whole body goes, so the fixed box gets cells too.
        return np.concatenate([followed, self._pooled(relief, measured, (self.cells[0], 1, 1))])

    def _pooled(
        self, relief: Iterable[np.ndarray], measured: Iterable[np.ndarray], cells: tuple[int, int, int]
    ) -> np.ndarray:
        surface = np.stack([cv2.resize(frame, _SIZE, interpolation=cv2.INTER_AREA) for frame in relief])
        in_time, down, across = _slopes(gaussian_filter(surface, _BLUR))
        normals = _unit(np.stack([across, down, in_time, -np.ones_like(down)], -1) * _GAINS)
        durations = np.ones(len(surface))
        if self.adaptive:
            motion = np.maximum(abs(_slopes(surface)[0]) - _NOISE, 0).sum((1, 2))
            durations = motion + 0.05 * motion.mean() + 1e-6
        times, rows, columns = map(self._shares, (durations, np.ones(_SIZE[1]), np.ones(_SIZE[0])), cells)
        places = np.einsum("ry,cx->rcyx", rows, columns).reshape(-1, *surface.shape[1:])
        # (time, cells of a frame, projectors)
        sums = np.stack(
            [
                places[:, near] @ np.maximum(frame[near] @ self._projectors.T, 0)
                for frame, near in zip(normals, map(_near, measured), strict=True)
            ]
        )
        sums = np.tensordot(times, sums, 1).reshape(-1, len(self._projectors))
        return sums / np.maximum(sums[:, :VERTICES].sum(1, keepdims=True), 1e-9)

    def _shares(self, lengths: np.ndarray, cells: int) -> np.ndarray:
        """``(cells, stretches)`` weights of stretches that lie end to end."""
        apart = (lengths.cumsum() - lengths / 2) / lengths.sum() * cells - np.arange(cells)[:, None]
        return (np.maximum(1 - abs(apart - 0.5), 0) if self.adaptive else np.floor(apart) == 0).astype(np.float32)


def _near(measured: np.ndarray) -> np.ndarray:
    """The resized pixels on the actor or next to it."""
    covered = cv2.resize(measured * np.uint8(255), _SIZE, interpolation=cv2.INTER_AREA)
    return cv2.dilate(covered, np.ones((3, 3), np.uint8)) > 0


def _slopes(volume: np.ndarray) -> tuple[np.ndarray, ...]:
    in_time = np.gradient(volume, axis=0) if len(volume) > 1 else np.zeros_like(volume)
    return in_time, *np.gradient(volume, axis=(1, 2))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
