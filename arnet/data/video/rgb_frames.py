"""A video that a program holds as an array of RGB frames."""

from collections.abc import Iterator

import av
import numpy as np
from torch import Tensor

from arnet.core.errors import ArnetError
from arnet.data.video.clock import TICK, exact_rate
from arnet.data.video.playback import Playback

_WANTED = "Frames must be uint8 RGB of shape (time, height, width, 3)"


class RgbFrames(Playback):
    """Plays ``(time, height, width, 3)`` uint8 frames, converting one at a time.

    Args:
        frames: In numpy, or in torch on any device.
        fps: Frames a second.
    """

    def __init__(self, frames: np.ndarray | Tensor, fps: float) -> None:
        self._frames = frames
        self.rate = exact_rate(fps)

    def __iter__(self) -> Iterator[tuple[av.VideoFrame, int]]:
        for number, frame in enumerate(self._frames):
            pixels = frame.cpu().numpy() if isinstance(frame, Tensor) else frame
            yield av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "rgb24"), round(number / self.rate / TICK)


def check_frames(frames: np.ndarray | Tensor) -> None:
    """Refuse another type or layout, rather than guess its range or its order."""
    dtype = str(frames.dtype).removeprefix("torch.")
    shape = tuple(frames.shape)
    if dtype != "uint8":
        raise ArnetError(f"{_WANTED}, but these are {dtype}: convert them to whole numbers from 0 to 255.")
    if len(shape) == 4 and shape[3] != 3 and 3 in shape[:2]:
        raise ArnetError(f"{_WANTED}, but these are {shape}: move the channels to the end.")
    if len(shape) != 4 or shape[3] != 3:
        raise ArnetError(f"{_WANTED}, but these are {shape}.")
    if 0 in shape:
        raise ArnetError(f"{_WANTED}, but these are empty: {shape}.")
