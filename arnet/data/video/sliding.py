"""Windows that slide over footage as it is decoded, holding only one window's frames."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

import av
import numpy as np
import torch
from av.video.reformatter import ColorRange

from arnet.core.batch import DecodedBatch, Layout
from arnet.core.errors import option
from arnet.data.inputs.feature_windows import clip_seconds
from arnet.data.video.clock import TICK
from arnet.data.video.container import UnusableVideoError, Upright
from arnet.data.video.long_playback import LongPlayback, Shown
from arnet.data.video.playback import Playback
from arnet.data.video.sampling import Sampling

MAX_WINDOW_BYTES = 2 * 2**30
LONGEST_DEFAULT_STEP = 1.0

_ROUNDING = 0.001  # containers round times to the millisecond


class _Picture(NamedTuple):
    planes: np.ndarray
    seconds: float
    number: int
    arrived: float


class Window(Playback):
    """The upright frames that are on the screen from `start` to `end`, in seconds after the footage's first.

    Attributes:
        numbers: Those frames' numbers in the footage.
        arrived: When the last one's data came, on the monotonic clock.
    """

    def __init__(self, start: float, end: float, pictures: Iterable[_Picture], fps: float, colourspace: int) -> None:
        self.start, self.end, self.rate, self._colourspace = start, end, Fraction(fps), colourspace
        self._planes, seconds, numbers, arrivals = zip(*pictures, strict=True)
        self.numbers, self.arrived = range(numbers[0], numbers[-1] + 1), arrivals[-1]
        # After a pause, the first frame may have been there since long before.
        shown = np.maximum(seconds, start - 1 / fps)
        self._seconds = shown - shown[0]

    def __iter__(self) -> Iterator[tuple[av.VideoFrame, int]]:
        for planes, seconds in zip(self._planes, self._seconds, strict=True):
            frame = av.VideoFrame.from_numpy_buffer(planes, format="yuv420p")
            frame.colorspace, frame.color_range = self._colourspace, ColorRange.MPEG
            yield frame, round(seconds / TICK)

    def clips(self, sampling: Sampling, count: int) -> DecodedBatch:
        """The clips that a test takes from a video of these frames."""
        frames, last = len(self._planes), self._seconds[-1]
        fps = (frames - 1) / last if last else float(self.rate)
        varies = abs(self._seconds * fps - np.arange(frames)).max() > 0.5
        times = (1000 * self._seconds).round().astype(int).tolist() if varies else None
        numbers = sampling.spread(frames, fps, count, times)
        pixels = np.stack([self._planes[number] for number in numbers.ravel()])
        layout = Layout(count, numbers.shape[1], pixels.shape[1] * 2 // 3, pixels.shape[2], self._colourspace)
        no_label = torch.zeros(1, dtype=torch.long)
        return DecodedBatch(torch.from_numpy(pixels).flatten(), [layout], no_label, no_label, None)


@dataclass(frozen=True)
class Sliding:
    """Starts a window at every step. The last one ends with the footage, and shorter footage is one window.

    Args:
        sampling: The network's.
        short_side: Larger frames are scaled down to this.
        seconds: A window's length, unless a clip with a stride is longer.
        step: Seconds from one start to the next. None is half a window, and a second at most.
        sampled_fps: The rate of what `sampling` counts, if that is features instead of frames.
    """

    sampling: Sampling
    short_side: int
    seconds: float
    step: float | None = None
    sampled_fps: float | None = None

    def window_and_step(self, fps: float) -> tuple[float, float]:
        """In seconds, for footage of this frame rate."""
        window = max(self.seconds, clip_seconds(self.sampling, self.sampled_fps or fps))
        return window, max(self.step or min(window / 2, LONGEST_DEFAULT_STEP), 1 / fps)

    def __call__(self, playback: LongPlayback) -> Iterator[Window]:
        """Each window as soon as it is whole, in the order of their starts."""
        for _, run in groupby(playback, lambda shown: shown.run):
            yield from self._of_run(run, playback)

    def _of_run(self, run: Iterator[Shown], playback: LongPlayback) -> Iterator[Window]:
        first, fps, held = next(run), playback.fps, deque[_Picture]()
        upright = Upright(first.frame, playback.pixel_aspect, self.short_side)
        (length, step), origin = self.window_and_step(fps), first.seconds

        def hold(shown: Shown) -> None:
            forget(shown.seconds - length)
            if (len(held) + 1) * math.prod(upright.shape) > MAX_WINDOW_BYTES:
                raise UnusableVideoError(
                    f"a window's frames pass {MAX_WINDOW_BYTES / 2**30:g} GiB: lower {option('window')}"
                )
            upright.write(shown.frame, planes := np.empty(upright.shape, np.uint8))
            held.append(_Picture(planes, shown.seconds, shown.number, shown.arrived))

        def forget(before: float) -> None:
            while len(held) > 1 and held[1].seconds <= before + _ROUNDING:
                held.popleft()

        hold(first)
        done, covered = 0, origin
        for shown in run:
            while (due := math.floor((shown.seconds + _ROUNDING - origin - length) / step) + 1) > done:
                forget(start := origin + done * step)
                # While one frame stays on the screen, all its windows are alike, and make one long one.
                done = due if len(held) == 1 else done + 1
                covered = origin + (done - 1) * step + length
                yield Window(start, covered, held, fps, upright.colourspace)
            hold(shown)
        if (end := held[-1].seconds + 1 / fps) > covered + 0.5 / fps:
            forget(start := max(origin, end - length))
            yield Window(start, end, held, fps, upright.colourspace)
