"""Local steering kernels and spatial-temporal vectors at interest points (after Liu, Liu and Chen, 2018)."""

from typing import Any

import cv2
import numpy as np
from scipy.ndimage import uniform_filter

from arnet.classical.base import Descriptor
from arnet.classical.depth.actor import Actor, find_actor
from arnet.core.recording import Described, Recording

_STEP = 2
"""The interest points lie on every second pixel."""
_CUBOID = np.mgrid[-1:2, -2:3, -2:3].reshape(3, -1)
"""``(3, 75)`` offsets in time, down and across."""
_SQUARE = np.ones((3, 3), np.uint8)


class M3dlskStv(Descriptor):
    """How the surface looks about the points that move, and where and when the points of its outline lie.

    Args:
        scales: The spacing of each cuboid's 5 x 5 pixels, over 3 frames.
        threshold: The step or change of depth that is an edge or motion, as a share of the actor's distance.
        motion_points: The most that a video gives.
        shape_points: Likewise.
        most_frames: Describe only this many frames, from the middle of a longer video.

    Shape:
        ``m3dlsk`` is ``(motion points, scales * 75)``, and ``stv`` is ``(shape points, 4)``.
    """

    reads = ("depth",)

    def __init__(
        self,
        scales: tuple[int, ...] = (4, 8, 12),
        threshold: float = 0.03,
        motion_points: int = 300,
        shape_points: int = 4000,
        most_frames: int | None = None,
    ) -> None:
        super().__init__(most_frames)
        if not scales or min(*scales, motion_points, shape_points) < 1 or not 0 < threshold < 1:
            raise ValueError("scales, motion_points and shape_points must be at least 1, and threshold in (0, 1)")
        self.scales = scales
        self.threshold = threshold
        self.motion_points = motion_points
        self.shape_points = shape_points

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        return {"scales": [2, 4], "motion_points": 60, "shape_points": 200} if scale == "tiny" else {}

    def forward(self, recording: Recording) -> Described:
        actor = find_actor(recording.frames)
        moving, outline = interest_points(actor, self.threshold)
        moving = _at_most(moving, self.motion_points)
        outline = _at_most(outline, self.shape_points)
        kernels = [steering_kernels(actor, moving, scale) for scale in self.scales]
        return {"m3dlsk": np.hstack(kernels), "stv": space_time_vectors(actor, outline)}


def interest_points(actor: Actor, threshold: float) -> tuple[np.ndarray, np.ndarray]:
    """The frames, rows and columns, as ``(3, points)``, of the motion-based and the shape-based points.

    Both lie on the near side of an edge of depth. The first are in a region that moves, and the second are on
    anything that is joined to such a region at some time.
    """
    depth = actor.depth[:, ::_STEP, ::_STEP]
    step = threshold * actor.distance
    measured = depth > 0
    depth = np.where(measured, depth, depth.max() + 2 * step)
    beyond = float(depth.max() + 2 * step)
    edges = measured & (np.stack([cv2.dilate(frame, _SQUARE, borderValue=(beyond,)) for frame in depth]) > depth + step)
    # Without the opening, every outline would move, since a sensor's edges flicker.
    changed = [
        cv2.morphologyEx(each.view(np.uint8), cv2.MORPH_OPEN, _SQUARE[1:, 1:])
        for each in abs(np.diff(depth, axis=0)) > step
    ]
    moving = np.zeros_like(measured)
    for frame, region in enumerate(changed):
        moving[frame : frame + 2] |= cv2.dilate(region, _SQUARE).view(bool)
    _, parts = cv2.connectedComponents(measured.max(0).view(np.uint8))
    joined = np.isin(parts, parts[(moving & measured).any(0)])
    spacing = np.array([[1], [_STEP], [_STEP]])
    return np.array(np.nonzero(edges & moving)) * spacing, np.array(np.nonzero(edges & joined)) * spacing


def steering_kernels(actor: Actor, points: np.ndarray, scale: int) -> np.ndarray:
    """``(points, 75)`` values of ``sqrt(det C) exp(-d' C d / 2)``, of unit length for each point.

    d is a voxel's offset from the point, and C the covariance of the gradients about that voxel.
    """
    if not points.size:
        return np.zeros((0, _CUBOID.shape[1]), np.float32)
    # Each point's cuboid with a margin of 2, for the gradients and their window: (points, 7, 9, 9).
    back = actor.depth.max() + 0.02 * actor.distance
    margin = 4 * scale
    surface = np.pad((actor.depth - back) * (actor.depth > 0), [(0, 0), (margin, margin), (margin, margin)])
    surface = np.stack([cv2.blur(frame, (scale | 1, scale | 1)) for frame in surface])
    times, rows, columns = points[..., None, None, None]
    later, down, across = np.ogrid[-3:4, :9, :9]
    cuboids = surface[(times + later).clip(0, len(surface) - 1), rows + down * scale, columns + across * scale]
    slopes = np.stack(np.gradient(cuboids, axis=(1, 2, 3)))[:, :, 1:-1, 1:-1, 1:-1]
    pairs = np.triu_indices(3)
    # (6, points, 75): the entries tt, ty, tx, yy, yx, xx
    products = uniform_filter(slopes[pairs[0]] * slopes[pairs[1]], 3, axes=(2, 3, 4))[:, :, 1:-1, 1:-1, 1:-1]
    products = products.reshape(6, len(cuboids), -1)
    diagonal = pairs[0] == pairs[1]
    # The unit matrix keeps a flat region's kernel round, and the trace keeps an edge's from shrinking to a point.
    products[diagonal] += 1
    tt, ty, tx, yy, yx, xx = products = products / products[diagonal].sum(0)
    determinant = tt * (yy * xx - yx**2) - ty * (ty * xx - yx * tx) + tx * (ty * yx - yy * tx)
    squared = np.einsum("epv,ev->pv", products, _CUBOID[pairs[0]] * _CUBOID[pairs[1]] * (2 - diagonal[:, None]))
    kernels = np.sqrt(np.maximum(determinant, 1e-12)) * np.exp(-squared / 2)
    return (kernels / np.linalg.norm(kernels, axis=1, keepdims=True)).astype(np.float32)


def space_time_vectors(actor: Actor, points: np.ndarray) -> np.ndarray:
    """``(points, 4)`` offsets across, down, in depth and in time from the points' centre, in units of their spread."""
    if not points.size:
        return np.zeros((0, 4), np.float32)
    times, rows, columns = points
    vectors = np.stack([columns, rows, actor.depth[times, rows, columns], times], 1)
    vectors = vectors - np.median(vectors, 0)
    vectors[:, :3] /= vectors[:, :3].std() or 1
    vectors[:, 3] /= times.std() or 1
    return vectors.astype(np.float32)


def _at_most(points: np.ndarray, most: int) -> np.ndarray:
    return points[:, np.linspace(0, points.shape[1] - 1, min(most, points.shape[1])).astype(int)]
