"""Space-time interest points (Laptev, 2005)."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import cv2
import numpy as np

from arnet.classical.local.motion import resized

WINDOW = 2**0.5
"""The second-moment matrix's window, over the scale of its gradients."""
WEAKEST = 1e-12
"""The least response that is an event, for brightness from 0 to 1."""
_FRAMES_AT_ONCE = 128


class Event(NamedTuple):
    """A point in frames and pixels, with its response and the deviations of its scale in space and time."""

    strength: float
    time: int
    row: float
    column: float
    sigma: float
    tau: float


def response(moments: Sequence[np.ndarray], k: float) -> np.ndarray:
    """``det(M) - k * trace(M)^3``, from the upper triangle of M, row by row."""
    a, b, c, d, e, f = moments
    trace = a + d + f
    return a * (d * f - e * e) - b * (b * f - e * c) + c * (b * e - d * c) - k * trace * trace * trace


def margin(tau: float) -> int:
    """Frames at each end that hold no event. The end of a video looks like a sudden stop."""
    return round(2 * tau)


def blurred(volume: np.ndarray, sigma: float, tau: float = 0.0) -> np.ndarray:
    """A ``(time, height, width)`` volume under a Gaussian."""
    volume = np.stack([cv2.GaussianBlur(each, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE) for each in volume])
    if not tau:
        return volume
    flat = volume.reshape(len(volume), -1)
    size = (1, 2 * round(3.5 * tau) + 1)
    return cv2.GaussianBlur(flat, size, 0, sigmaY=tau, borderType=cv2.BORDER_REPLICATE).reshape(volume.shape)


def events(grey: np.ndarray, sigmas: Sequence[float], taus: Sequence[float], k: float, most: int) -> list[Event]:
    """The strongest maxima of the response in uint8 frames, at every pair of scales."""
    found: list[Event] = []
    for sigma in sigmas:
        # A coarse scale loses nothing on a coarser grid.
        small = np.stack([resized(frame, 0.5 ** int(max(0, np.log2(sigma / 1.4)))) for frame in grey])
        if min(small.shape) < 3:
            continue
        steps = np.divide(grey.shape[1:], small.shape[1:])
        for tau in taus:
            for strength, time, *place in _maxima(small, sigma / steps.mean(), tau, k):
                row, column = (np.add(place, 0.5) * steps - 0.5).tolist()
                found.append(Event(float(strength), int(time), row, column, sigma, tau))
    return sorted(found, reverse=True)[:most]


def _maxima(grey: np.ndarray, sigma: float, tau: float, k: float) -> Iterator[np.ndarray]:
    """Each one's response, frame, row and column. Long videos go in overlapping parts, to save memory."""
    reach = round(9 * tau) + 2
    end = len(grey) - margin(tau)
    square = np.ones((3, 3), np.uint8)
    for start in range(margin(tau), end, _FRAMES_AT_ONCE):
        first = max(0, start - reach)
        stop = min(end, start + _FRAMES_AT_ONCE)
        smooth = blurred(grey[first : stop + reach] / np.float32(255), sigma, tau)
        slopes = [each * np.float32(unit) for each, unit in zip(np.gradient(smooth), (tau, sigma, sigma), strict=True)]
        pairs = combinations_with_replacement(slopes, 2)
        strength = response([blurred(one * other, WINDOW * sigma, WINDOW * tau) for one, other in pairs], k)
        around = np.stack([cv2.dilate(frame, square) for frame in strength])
        around = cv2.dilate(around.reshape(len(around), -1), square[:, :1]).reshape(around.shape)
        is_peak = (strength >= around) & (strength > WEAKEST)
        is_peak[: start - first] = is_peak[stop - first :] = False
        yield from np.column_stack([strength[is_peak], np.argwhere(is_peak) + np.array([first, 0, 0])])


def check_settings(sigmas: Sequence[float], taus: Sequence[float], k: float, most: int, short_side: int | None) -> None:
    """Refuse those under which no event could be found."""
    if not sigmas or not taus or min(*sigmas, *taus) < 1:
        raise ValueError("sigmas and taus need at least one value each, all at least 1")
    if not 0 <= k < 1 / 27:
        raise ValueError(f"k must be at least 0 and under 1/27, got {k}")
    if most < 1 or (short_side is not None and short_side < 16):
        raise ValueError("most_points must be at least 1, and short_side at least 16")
