"""The part of a depth sequence that shows the actor."""

from typing import NamedTuple

import cv2
import numpy as np

_WIDTH = 320
"""MSRAction3D's, at which the papers set their sizes. Wider frames are thinned to it."""
_FOCAL_LENGTH = 0.89
"""A Kinect's, in frame widths."""
_CUT_OUT = 1 / 3
"""Frames that are measured on less than this share have had their background removed already."""
_SQUARE = np.ones((3, 3), np.uint8)


class Actor(NamedTuple):
    """A sequence without its background, cropped to all that the actor covers."""

    depth: np.ndarray
    """``(time, height, width)`` float32 in the width of a pixel at the actor's distance, and 0 off the actor."""
    distance: float
    """The median depth, in the same unit."""


def find_actor(frames: np.ndarray) -> Actor:
    """From ``(time, height, width)`` depth in any unit. Where nothing was measured, the actor is one empty pixel."""
    side = min(_WIDTH, longer := max(frames.shape[1:]))
    if longer > side:
        # Whole pixels, since a mean across an edge would be a surface that is not there.
        rows, columns = (np.arange(0, size, longer / side).astype(int) % size for size in frames.shape[1:])
        frames = frames[:, rows][:, :, columns]
    if np.count_nonzero(frames) > _CUT_OUT * frames.size:
        frames = _without_background(frames)
    frames = frames[:, *box(frames.max(0))]
    distance = _FOCAL_LENGTH * side
    if not frames.any():
        return Actor(np.zeros((len(frames), 1, 1), np.float32), distance)
    near, median, far = quantiles(frames, [0.005, 0.5, 0.995])
    frames = frames * ((frames > 0.7 * near) & (frames < 1.2 * far))  # a sensor's stray readings
    solid = _without_specks(frames > 0)
    frames = frames * solid if solid.any() else frames
    return Actor(frames[:, *box(frames.max(0))] / np.float32(median) * np.float32(distance), distance)


def box(picture: np.ndarray) -> tuple[slice, slice]:
    """The rows and columns that hold all that is not 0, or the whole of an empty picture."""
    rows = np.flatnonzero(picture.any(1))
    columns = np.flatnonzero(picture.any(0))
    return np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] if len(rows) else np.s_[:, :]


def quantiles(frames: np.ndarray, shares: list[float]) -> np.ndarray:
    """Of the measured pixels of integer frames."""
    counts = np.bincount(frames[frames > 0]).cumsum()
    return np.searchsorted(counts, np.array(shares) * counts[-1])


def _without_specks(masks: np.ndarray) -> np.ndarray:
    return np.stack([cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, _SQUARE) for mask in masks]).view(bool)


def _without_background(frames: np.ndarray) -> np.ndarray:
    """Keep what moves and what stands about it, since a still torso looks like furniture to a background model."""
    # Not the very farthest reading, which may be a stray one.
    background = np.sort(frames, 0)[-1 - (len(frames) + 15) // 20]
    moving = _without_specks((frames > 0) & (frames < 0.95 * background.astype(np.float32)))
    if not moving.any():
        return frames
    near, far = quantiles(frames * moving, [0.01, 0.9])
    (behind,) = quantiles(background * moving.any(0), [0.9])
    columns = box(moving.max(0))[1]
    reach = frames.shape[2] // 5
    kept = (frames > 0.7 * near) & (frames < min(1.3 * far, 0.96 * behind))
    kept &= ~_floor(background)
    kept[..., : max(0, columns.start - reach)] = kept[..., columns.stop + reach :] = False
    _, parts = cv2.connectedComponents((kept | moving).any(0).view(np.uint8))
    return frames * ((kept | moving) & np.isin(parts, parts[moving.any(0)]))


def _floor(background: np.ndarray) -> np.ndarray:
    """Wide stretches that come steadily nearer down the picture. They would join the actor to all the furniture."""
    width = background.shape[1]
    rows = max(1, width // 80)
    logarithm = np.log(cv2.medianBlur(background.astype(np.float32), 5).clip(1))
    # A level floor's slope is 1 over its distance below the horizon, which is under a frame's width.
    slopes = (np.roll(logarithm, rows, 0) - logarithm) / rows * width
    level = ((slopes > 1.2) & (slopes < 12)).view(np.uint8)
    level = cv2.morphologyEx(level, cv2.MORPH_CLOSE, _SQUARE)
    level = cv2.morphologyEx(level, cv2.MORPH_OPEN, np.ones((2 * rows + 1, width // 10 | 1), np.uint8))
    return cv2.dilate(level, _SQUARE).view(bool)
