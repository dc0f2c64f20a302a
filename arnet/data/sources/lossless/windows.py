"""Windows that slide over depth, silhouettes or skeletons."""

from collections.abc import Iterator
from threading import Event
from typing import NamedTuple, Self

import numpy as np

from arnet.data.sources.lossless.base import ArrayFootage
from arnet.data.store.packing import Packing
from arnet.data.video.sliding import Sliding


class ArrayWindow(NamedTuple):
    """The frames from `start` to `end`, in seconds after the first."""

    start: float
    end: float
    frames: np.ndarray
    fps: float


class ArrayWindowReader:
    """What a ``WindowReader`` is to a video. The source is read whole, and is never live."""

    live = False

    def __init__(self, footage: ArrayFootage, packing: Packing, sliding: Sliding, stop: Event) -> None:
        self._frames, self._fps, self._stop = footage.read_for(packing), footage.frame_rate, stop
        self.window, self.step = sliding.window_and_step(self._fps)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        """Nothing is open."""

    def __iter__(self) -> Iterator[ArrayWindow]:
        """The last window ends with the source, and a shorter source is one window."""
        fps, count = self._fps, len(self._frames)
        length = min(count, max(1, round(self.window * fps)))
        firsts = np.arange(0, count - length, self.step * fps).round().astype(int).tolist()
        for first in dict.fromkeys([*firsts, count - length]):
            if self._stop.is_set():
                return
            yield ArrayWindow(first / fps, (first + length) / fps, self._frames[first : first + length], fps)
