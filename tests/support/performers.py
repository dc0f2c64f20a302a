"""A drawn person who strides or hops, as video, depth or silhouettes."""

import os
from pathlib import Path

import cv2
import numpy as np

from arnet.classical.base import Descriptor
from arnet.data.synthetic import write_video
from tests.support.helpers import ok, run

ACTIONS = ("hop", "stride")
HEIGHT, WIDTH = 48, 64


def perform(action, rng, frames=20):
    """Masks of the body and of a limb in front of it. Both actions rise quickly and fall slowly."""
    masks, start, size = np.zeros((frames, HEIGHT, WIDTH), np.uint8), rng.uniform(17, 22), rng.uniform(0.9, 1.1)
    for number, mask in enumerate(masks):
        beat = np.interp(number % 9, [0, 3, 9], [0, 1, 0])
        hip = np.array([start + 1.3 * number, 29] if action == "stride" else [start + 10, 31 - 8 * beat])
        swing = [9 * beat, -9 * beat, 1 + 8 * beat] if action == "stride" else [3, -3, 11]
        strokes = [((0, 0), (0, -17), 7, 1), ((0, 0), (swing[0], 13), 3, 1), ((0, 0), (swing[1], 13), 3, 1)]
        for *ends, thickness, level in [*strokes, ((0, -12), (swing[2], -4 - 14 * beat * (action == "hop")), 3, 2)]:
            cv2.line(mask, *(hip + size * np.array(ends)).round().astype(int).tolist(), level, thickness)
    return masks


def rendered(masks, modality, rng):
    if modality == "silhouette":
        return (masks > 0).astype(np.uint8)
    if modality == "depth":
        return np.array([0, 600, 560], np.uint16)[masks] + (masks > 0) * (np.arange(HEIGHT, dtype=np.uint16)[:, None])
    scene = cv2.GaussianBlur(rng.uniform(0, 120, (HEIGHT, WIDTH)), (0, 0), 1)
    return np.where(masks, np.array([0, 200, 255])[masks], scene).astype(np.uint8)[..., None].repeat(3, 3)


def save(frames, path):
    """Gives the file's name, with its suffix."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if frames.ndim == 4:
        write_video(path := path.with_suffix(".mp4"), frames)
    else:
        np.save(path := path.with_suffix(".npy"), frames)
    return path


def pack_performers(folder, modality, counts):
    rng = np.random.default_rng(0)
    for split, count in counts.items():
        for number in range(count):
            action = ACTIONS[number % 2]
            save(rendered(perform(action, rng), modality, rng), folder / "files" / split / action / f"{split}{number}")
    ok(run("pack", folder / "files", folder / "data", "--modality", modality))
    return folder / "data"


class Spread(Descriptor):
    """How widely the bright pixels of each frame lie. Each call adds its process to the file `calls`."""

    reads = ("silhouette",)

    def __init__(self, gain: float = 1.0, most_frames: int | None = None):
        super().__init__(most_frames)
        self._gain = gain

    def forward(self, recording):
        with Path("calls").open("a") as file:
            print(os.getpid(), file=file)
        return {"spread": self._gain * np.array([np.argwhere(frame).std(0) for frame in recording.frames])}
