"""Depth motion maps: how much each pixel of a view changes over a sequence."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from arnet.classical.depth.actor import Actor, box

View = tuple[float, float]
"""Degrees about the upright axis, and then about the level one."""
FRONT = (0.0, 0.0)
SIDE = (90.0, 0.0)
TOP = (0.0, 90.0)
_NOTHING = 1e9
_THICKNESS = 3
"""Of a point, in pixels. A sensor's depth comes in steps, which would leave empty stripes in a view from the side."""


def projections(actor: Actor, views: Sequence[View], step: int = 1) -> Iterator[np.ndarray]:
    """Each view's ``(time, height, width)`` nearest depth, or 0. A pixel spans `step` of the actor's."""
    thinned = actor.depth[:, ::step, ::step]
    times, rows, columns = np.nonzero(thinned)
    # (3, points), about the actor, so that every view looks from the same distance
    points = np.stack([columns, rows, (thinned[times, rows, columns] - actor.distance) / step], dtype=np.float32)
    for view in views:
        if not len(times) or tuple(view) == FRONT:
            yield thinned
            continue
        turn = Rotation.from_euler("yx", view, degrees=True).as_matrix().astype(np.float32)
        across, down, away = turn @ points
        across, down = ((each - each.min() + 0.5).astype(np.int32) for each in (across, down))
        height = down.max() + 1
        width = across.max() + 1
        nearest = np.full(len(thinned) * height * width, _NOTHING, np.float32)
        np.minimum.at(nearest, (times * height + down) * width + across, (away - away.mean()) * step + actor.distance)
        stroke = np.ones(np.ceil(abs(turn[[1, 0], 2]) * _THICKNESS / step).clip(1).astype(int), np.uint8)
        frames = np.stack([cv2.erode(frame, stroke) for frame in nearest.reshape(-1, height, width)])
        yield frames * (frames < _NOTHING)


def motion_maps(actor: Actor, views: Sequence[View], threshold: float | None, step: int = 1) -> list[np.ndarray]:
    """How often each view's pixels change by over `threshold` of the actor's distance; with None, by how much."""
    maps = []
    for frames in projections(actor, views, step):
        changes = abs(np.diff(frames, axis=0))
        maps.append((changes if threshold is None else changes > threshold * actor.distance).sum(0, np.float32))
    return maps


def fitted(picture: np.ndarray, height: int, width: int) -> np.ndarray:
    """Cropped to what is not 0, and resized."""
    return cv2.resize(picture[box(picture)], (width, height), interpolation=cv2.INTER_LINEAR)
