"""Histograms of directions at every pixel, and their sums over cells."""

import cv2
import numpy as np

STILL = 0.4
"""Pixels a frame under which flow has no direction."""


def gradient(plane: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Central differences to the right and down."""
    return cv2.Sobel(plane, cv2.CV_32F, 1, 0, ksize=1), cv2.Sobel(plane, cv2.CV_32F, 0, 1, ksize=1)


def vote(planes: np.ndarray, first: int, bins: int, right: np.ndarray, down: np.ndarray, still: bool = False) -> None:
    """Share each vector's length between its two nearest directions, in `bins` of the zeros from `first` on.

    `planes` is ``(height, width, all bins)``. With `still`, a short vector gives 1 to one further bin instead.
    """
    length, angle = (each.ravel() for each in cv2.cartToPolar(np.ascontiguousarray(right), np.ascontiguousarray(down)))
    if still:
        planes[..., first + bins] = (length <= STILL).reshape(right.shape)
        length = length * (length > STILL)
    turned = angle * np.float32(bins / (2 * np.pi))
    lower = np.floor(turned)
    upper_share = (turned - lower) * length
    lower = lower.astype(np.intp)
    pixels = np.arange(first, planes.size, planes.shape[2])
    flat = planes.ravel()
    wrapped = np.arange(bins + 2) % bins
    flat[pixels + wrapped[lower]] = length - upper_share
    flat[pixels + wrapped[1:][lower]] = upper_share


def cell_sums(planes: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """``(patches, cells, cells, bins)`` sums between each patch's ``(patches, cells + 1)`` edges."""
    corners = cv2.integral(planes, sdepth=cv2.CV_32F)[rows[:, :, None], columns[:, None]]
    return np.maximum(np.diff(np.diff(corners, axis=1), axis=2), 0)  # rounding can leave an empty cell below 0
