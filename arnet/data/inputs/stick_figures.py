"""Drawing skeletons, for people to look at."""

import numpy as np
from PIL import Image, ImageDraw

from arnet.core.skeletons import SKELETONS

_MARGIN = 0.06


def draw_skeletons(joints: np.ndarray, kind: str, size: int) -> np.ndarray:
    """From ``(time, bodies, joints, 3)`` to ``(time, size, size)`` uint8, as the camera saw them. All frames fit."""
    skeleton = SKELETONS[kind]
    present = joints.any(-1) & np.isfinite(joints).all(-1)
    pictures = np.zeros((len(joints), size, size), np.uint8)
    if not present.any():
        return pictures
    places = joints[..., :2].astype(float) * (1, -1 if skeleton.has_depth else 1)  # metres count upwards
    low, high = places[present].min(0), places[present].max(0)
    places = size * (0.5 + (places - (low + high) / 2) * (1 - 2 * _MARGIN) / max((high - low).max(), 1e-9))
    for time, picture in enumerate(pictures):
        pen = ImageDraw.Draw(image := Image.new("L", (size, size)))
        for body, joint in np.argwhere(present[time] & present[time][:, skeleton.parents]).tolist():
            ends = places[time, body, [joint, skeleton.parents[joint]]]
            pen.line(ends.ravel().tolist(), 150 if body else 255, max(1, size // 100))
        picture[:] = np.asarray(image)
    return pictures
