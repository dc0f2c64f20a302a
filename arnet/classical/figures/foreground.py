"""Background models, and windows around the figure that they leave. Masks are ``(time, height, width)`` booleans."""

import cv2
import numpy as np

from arnet.classical.figures.base import spread

CONTRAST = 25
"""Grey levels by which a pixel must differ, to count as more than the noise of a camera and a codec."""
_BACKGROUND_FRAMES = 100
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def mean_background(grey: np.ndarray) -> np.ndarray:
    """Each pixel's mean over time."""
    return grey.mean(0, dtype=np.float32)


def median_background(grey: np.ndarray) -> np.ndarray:
    """Each pixel's median over time, in which a passing figure leaves no trace."""
    return np.median(grey[spread(len(grey), _BACKGROUND_FRAMES)], 0).astype(np.float32)


def subtract(grey: np.ndarray, background: np.ndarray) -> np.ndarray:
    """The masks of what differs from the background."""
    return np.stack([_tidy(abs(frame - background) > CONTRAST) for frame in grey])


def mixture_foreground(grey: np.ndarray) -> np.ndarray:
    """The masks of what each pixel's mixture of Gaussians does not explain."""
    model = cv2.createBackgroundSubtractorMOG2(detectShadows=False)
    # Otherwise a figure that covers a pixel for a tenth of a short clip would join the background.
    model.setBackgroundRatio(0.6)
    # Fitted to the whole clip first, or its first frames would have no model and its later ones a ghost.
    for seen, number in enumerate(spread(len(grey), _BACKGROUND_FRAMES), 1):
        model.apply(grey[number], learningRate=1 / seen)
    return np.stack([_tidy(model.apply(frame, learningRate=0) > 0) for frame in grey])


def _tidy(mask: np.ndarray) -> np.ndarray:
    return cv2.morphologyEx(cv2.medianBlur(mask.astype(np.uint8), 3), cv2.MORPH_CLOSE, _NEIGHBOURS) > 0


def box(mask: np.ndarray, margin: int = 0) -> tuple[slice, slice]:
    """The rows and columns that hold one frame's mask."""
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return slice(max(0, top - margin), top + height + margin), slice(max(0, left - margin), left + width + margin)


def figure_size(masks: np.ndarray) -> float:
    """The longer side of the figure's box, when it is near its largest."""
    sides = [max(cv2.boundingRect(mask.astype(np.uint8))[2:]) for mask in masks if mask.any()]
    return max(4.0, float(np.percentile(sides or [0], 90)))


def window(picture: np.ndarray, mask: np.ndarray, size: float, side: int) -> np.ndarray:
    """The square around a figure of that `size`, scaled to `side` pixels."""
    rows, columns = np.nonzero(mask)
    centre = (float(columns.mean()), float(rows.min() + rows.max()) / 2)
    reach = round(1.2 * size)
    return cv2.resize(cv2.getRectSubPix(picture, (reach, reach), centre), (side, side), interpolation=cv2.INTER_AREA)
