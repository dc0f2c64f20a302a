"""Angular groups of flow with their weighted frame velocity (Akpinar and Alpaslan, 2014)."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from arnet.classical.figures.base import FigureDescriptor, require_positive
from arnet.classical.figures.flow import STILL, direction_bins, lucas_kanade
from arnet.core.recording import Described


def angular_groups(frames: Sequence[np.ndarray], groups: int) -> Described:
    """From each frame's ``(vectors, 2)``, three ``(1, groups)`` channels.

    ``counts`` is each group's share of the vectors, and ``sums`` its total length in an average frame. ``velocity`` is
    the mean of its speed in each frame, weighted by its share of that frame's vectors.
    """
    counts, lengths = np.zeros((2, len(frames), groups))
    for number, vectors in enumerate(frames):
        places = direction_bins(vectors, groups)
        counts[number] = np.bincount(places, minlength=groups)
        lengths[number] = np.bincount(places, np.hypot(*vectors.T), groups)
    weights = counts / counts.sum(1, keepdims=True).clip(1)
    velocity = (weights * lengths / counts.clip(1)).sum(0) / weights.sum(0).clip(1e-12)
    channels = {"counts": counts.sum(0) / max(1, counts.sum()), "sums": lengths.mean(0), "velocity": velocity}
    return {name: values[None].astype(np.float32) for name, values in channels.items()}


class WeightedFrameVelocity(FigureDescriptor):
    """Shi-Tomasi corners, followed by Lucas-Kanade flow. Speeds are in frame heights a second.

    Args:
        groups: Of directions.
        corners: The most in a frame.
        every: Corners are found in every Nth frame, and followed into the next.
    """

    def __init__(self, groups: int = 12, corners: int = 200, every: int = 2, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        require_positive(groups=groups, corners=corners, every=every)
        self.groups = groups
        self.corners = corners
        self.every = every

    def describe(self, grey: np.ndarray, silhouettes: np.ndarray | None, fps: float) -> Described:
        frames = []
        for now in range(0, len(grey) - 1, self.every):
            corners = cv2.goodFeaturesToTrack(grey[now], self.corners, 0.01, 2)
            points = np.zeros((0, 2)) if corners is None else corners.reshape(-1, 2)
            _, vectors = lucas_kanade(grey[now], grey[now + 1], points)
            frames.append(vectors[np.hypot(*vectors.T) > STILL] * fps / grey.shape[1])
        return angular_groups(frames, self.groups)
