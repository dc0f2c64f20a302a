"""Optical flow along the performer's edges (Kumar and John, 2016)."""

from typing import Any

import cv2
import numpy as np
from scipy.ndimage import binary_erosion, binary_fill_holes

from arnet.classical.figures.base import FigureDescriptor, require_positive, rows_or_zeros, spread
from arnet.classical.figures.flow import STILL, direction_bins, horn_schunck
from arnet.classical.figures.foreground import box, figure_size, mixture_foreground
from arnet.core.recording import Described


def moving_regions(mask: np.ndarray, flow: np.ndarray) -> np.ndarray:
    """The mask without those of its connected regions that stand still."""
    _, regions = cv2.connectedComponents(mask.astype(np.uint8))
    speeds = np.bincount(regions.ravel(), np.linalg.norm(flow, axis=-1).ravel()) / np.bincount(regions.ravel()).clip(1)
    return mask & (speeds > STILL)[regions]


def boundary_features(mask: np.ndarray, flow: np.ndarray, sectors: int) -> tuple[np.ndarray, np.ndarray]:
    """For each sector around the centroid, how far the boundary reaches, and its mean ``(sectors, 2)`` flow there."""
    filled = binary_fill_holes(mask)
    boundary = filled & ~binary_erosion(filled)
    offsets = (np.argwhere(boundary) - np.argwhere(filled).mean(0))[:, ::-1]
    places = direction_bins(offsets, sectors)
    reach = np.zeros(sectors)
    sums = np.zeros((sectors, 2))
    np.maximum.at(reach, places, np.hypot(*offsets.T))
    np.add.at(sums, places, flow[boundary])
    return reach, sums / np.bincount(places, minlength=sectors).clip(1)[:, None]


class EdgeFlow(FigureDescriptor):
    """The shape and Horn-Schunck velocity of the figure's boundary, in figure sizes and seconds.

    In a video, the figure is what a Gaussian mixture does not explain and the flow shows to move.

    Args:
        sectors: In which the boundary is sampled.
        frames: The most that are described, spread over the video.

    Shape:
        ``shape`` is ``(frames, sectors)``, and ``velocity`` ``(frames, 2 * sectors)``.
    """

    def __init__(self, sectors: int = 16, frames: int = 24, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        require_positive(sectors=sectors, frames=frames)
        self.sectors = sectors
        self.frames = frames

    def describe(self, grey: np.ndarray, silhouettes: np.ndarray | None, fps: float) -> Described:
        masks = mixture_foreground(grey) if silhouettes is None else silhouettes
        size = figure_size(masks)
        shown = np.flatnonzero(masks[:-1].any((1, 2)))
        shapes = []
        velocities = []
        for now in shown[spread(len(shown), self.frames)]:
            near = box(masks[now] | masks[now + 1], 12)
            mask = masks[now][near]
            flow = horn_schunck(grey[now][near], grey[now + 1][near])
            mask = moving_regions(mask, flow) if silhouettes is None else mask
            if mask.any():
                reach, velocity = boundary_features(mask, flow, self.sectors)
                shapes.append(reach / size)
                velocities.append(velocity.ravel() * fps / size)
        return {"shape": rows_or_zeros(shapes, self.sectors), "velocity": rows_or_zeros(velocities, 2 * self.sectors)}
