"""Optical flow between two grey frames, in pixels to the right and down, and its directions."""

import cv2
import numpy as np

STILL = 0.1
"""Pixels a frame. A shorter vector's direction is noise."""
_NEIGHBOUR_MEAN = np.array([[1, 2, 1], [2, 0, 2], [1, 2, 1]], np.float32) / 12


def lucas_kanade(first: np.ndarray, second: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those of the ``(points, 2)`` x and y that could be followed, and their vectors."""
    points = np.ascontiguousarray(points, np.float32)
    if not len(points):
        return points, points
    moved, found, _ = cv2.calcOpticalFlowPyrLK(first, second, points, points.copy(), winSize=(9, 9), maxLevel=2)
    followed = found.ravel() > 0
    return points[followed], (moved - points)[followed]


def farneback(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """``(height, width, 2)``."""
    return cv2.calcOpticalFlowFarneback(first, second, np.zeros((*first.shape, 2), np.float32), 0.5, 3, 9, 3, 5, 1.1, 0)


def horn_schunck(first: np.ndarray, second: np.ndarray, smoothness: float = 15.0, levels: int = 3) -> np.ndarray:
    """``(height, width, 2)``, from coarse to fine, since the linearised equation holds for about a pixel."""
    height, width = first.shape
    flow: np.ndarray = np.zeros((height, width, 2), np.float32)
    if levels > 1 and min(height, width) >= 12:
        flow = 2 * cv2.resize(
            horn_schunck(cv2.pyrDown(first), cv2.pyrDown(second), smoothness, levels - 1), (width, height)
        )
    first, second = (cv2.GaussianBlur(frame.astype(np.float32), (0, 0), 1) for frame in (first, second))
    targets = np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32) + flow
    second = cv2.remap(second, targets[..., 0], targets[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    down, across = np.gradient((first + second) / 2)
    u, v = cv2.split(flow)
    change = second - first - across * u - down * v
    norm = smoothness**2 + across**2 + down**2
    for _ in range(15):
        u = cv2.filter2D(u, -1, _NEIGHBOUR_MEAN)
        v = cv2.filter2D(v, -1, _NEIGHBOUR_MEAN)
        excess = (across * u + down * v + change) / norm
        u = u - across * excess
        v = v - down * excess
    return np.dstack([u, v])


def direction_bins(vectors: np.ndarray, bins: int) -> np.ndarray:
    """The sector of each ``(..., 2)`` vector. Sector 0 is centred on the right, and they turn downwards."""
    return np.round(np.arctan2(vectors[..., 1], vectors[..., 0]) * bins / (2 * np.pi)).astype(int) % bins
