"""Static and dynamic features with their places in each frame (Niebles and Fei-Fei, 2007)."""

from typing import Any

import cv2
import numpy as np
from scipy.ndimage import convolve1d, maximum_filter

from arnet.classical.figures.base import FigureDescriptor, require_positive, spread
from arnet.classical.figures.flow import direction_bins
from arnet.classical.figures.foreground import box, figure_size, median_background, subtract
from arnet.core.recording import Described

PLACE = 3
"""A feature's row starts with the number of its frame, then x and y."""
_RINGS = np.array([0.075, 0.15, 0.3])
_SECTORS = 8
_SIGMA = 1.2
_TAU = 1.2
_ACROSS, _ALONG = np.arange(-4, 5, 2), np.arange(-2, 3, 2)
"""Where a cuboid is sampled, in space and in time."""
_CUBOID = 3 * len(_ALONG) * len(_ACROSS) ** 2
_LEAST_RESPONSE = 25.0


def shape_contexts(points: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """For each point, the shares of the edge points in 3 rings by 8 sectors. Both are x and y in figure sizes."""
    offsets = edges - points[:, None]
    lengths = np.hypot(offsets[..., 0], offsets[..., 1])
    owners, near = np.nonzero((lengths > 0) & (lengths < _RINGS[-1]))
    places = np.searchsorted(_RINGS, lengths[owners, near]) * _SECTORS + direction_bins(offsets[owners, near], _SECTORS)
    width = len(_RINGS) * _SECTORS
    counts = np.bincount(owners * width + places, minlength=len(points) * width).reshape(-1, width)
    return counts / counts.sum(1, keepdims=True).clip(1)


def periodic_response(smooth: np.ndarray) -> np.ndarray:
    """The energy of a pair of Gabor filters along the time of spatially smoothed frames (Dollár et al., 2005)."""
    time = np.arange(-3, 4)
    # The published frequency of 4 / tau cycles a frame is sampled as a third of a cycle.
    envelope = np.exp(-((time / _TAU) ** 2))
    phase = 2 * np.pi * time * 4 / _TAU
    even = envelope * np.cos(phase)
    odd = envelope * np.sin(phase)
    even -= envelope * even.sum() / envelope.sum()  # or it would answer to what is bright and still
    return convolve1d(smooth, even, 0, mode="nearest") ** 2 + convolve1d(smooth, odd, 0, mode="nearest") ** 2


def gradient_cuboids(smooth: np.ndarray, now: int, points: np.ndarray) -> np.ndarray:
    """The three gradients around each of a frame's x and y, to a norm of 1."""
    grid = np.stack(np.meshgrid(_ALONG, _ACROSS, _ACROSS, indexing="ij"), -1).reshape(-1, 3)
    places = np.column_stack([np.full(len(points), now), points[:, ::-1]])[:, None, None] + grid[:, None]

    def at(shifted: np.ndarray) -> np.ndarray:
        return smooth[tuple(np.moveaxis(shifted.clip(0, np.array(smooth.shape) - 1), -1, 0))]

    steps = np.eye(3, dtype=int)
    gradients = (at(places + steps) - at(places - steps)).reshape(-1, _CUBOID)
    return gradients / np.linalg.norm(gradients, axis=1, keepdims=True).clip(1e-6)


class HybridFeatures(FigureDescriptor):
    """Shape contexts at Canny edges, and gradient cuboids at the peaks of periodic motion.

    Both are taken near the figure, which in a video is what differs from the median frame. Places are in figure sizes.

    Args:
        static: The most edge points in a frame.
        dynamic: The most peaks in a frame.
        frames: The most that are described, spread over the video.

    Shape:
        ``static`` is ``(features, 3 + 24)``, and ``dynamic`` ``(features, 3 + 225)``.
    """

    def __init__(self, static: int = 100, dynamic: int = 20, frames: int = 20, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        require_positive(static=static, dynamic=dynamic, frames=frames)
        self.static = static
        self.dynamic = dynamic
        self.frames = frames

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Fewer features."""
        return {"static": 30, "frames": 6} if scale == "tiny" else {}

    def describe(self, grey: np.ndarray, silhouettes: np.ndarray | None, fps: float) -> Described:
        masks = subtract(grey, median_background(grey)) if silhouettes is None else silhouettes
        size = figure_size(masks)
        shown = np.flatnonzero(masks.any((1, 2)))
        static = [np.zeros((0, PLACE + len(_RINGS) * _SECTORS))]
        dynamic = [np.zeros((0, PLACE + _CUBOID))]
        for now in shown[spread(len(shown), self.frames)]:
            around = box(masks[now], 10)
            frames = grey[np.clip(now + np.arange(-3, 4), 0, len(grey) - 1), *around]
            near = cv2.dilate(masks[now][around].astype(np.uint8), np.ones((7, 7), np.uint8)) > 0
            edges = np.argwhere(near & (cv2.Canny(frames[3], 50, 150) > 0))[:, ::-1] / size
            points = edges[spread(len(edges), self.static)]
            static.append(np.column_stack([np.full(len(points), now), points, shape_contexts(points, edges)]))

            smooth = np.stack([cv2.GaussianBlur(frame.astype(np.float32), (0, 0), _SIGMA) for frame in frames])
            response = periodic_response(smooth)[3]
            is_peak = near & (response > _LEAST_RESPONSE) & (response == maximum_filter(response, 3))
            peaks = np.argwhere(is_peak)[np.argsort(-response[is_peak], kind="stable")[: self.dynamic], ::-1]
            dynamic.append(
                np.column_stack([np.full(len(peaks), now), peaks / size, gradient_cuboids(smooth, 3, peaks)])
            )
        return {
            "static": np.concatenate(static, dtype=np.float32),
            "dynamic": np.concatenate(dynamic, dtype=np.float32),
        }
