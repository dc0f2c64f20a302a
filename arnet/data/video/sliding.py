"""The sliding window of timelines and features, over footage that is being decoded or a sample that is stored."""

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
from arnet.data.video.clock import TICK
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.encode import ROUNDING, VideoFacts
from arnet.data.video.long_playback import LongPlayback, Shown
from arnet.data.video.playback import Playback
from arnet.data.video.sampling import STRIDE_FPS, Sampling

MAX_WINDOW_BYTES = 2 * 2**30
LONGEST_DEFAULT_STEP = 1.0


class _Frame(NamedTuple):
    values: np.ndarray
    seconds: float
    number: int
    arrived: float


class Window(Playback):
    """The frames that are on the screen from `start` to `end`, in seconds after the footage's first.

    Attributes:
        frames: A video's as upright YUV 4:2:0 planes, and an array's as they were read.
        numbers: Their numbers in the footage.
        arrived: When the last one's data came, on the monotonic clock.
    """

    def __init__(self, start: float, end: float, held: Iterable[_Frame], fps: float, colourspace: int) -> None:
        self.start = start
        self.end = end
        self.rate = Fraction(fps)
        self._colourspace = colourspace
        self.frames, seconds, numbers, arrivals = zip(*held, strict=True)
        self.numbers = range(numbers[0], numbers[-1] + 1)
        self.arrived = arrivals[-1]
        # After a pause, the first frame may have been there since long before.
        shown = np.maximum(seconds, start - 1 / fps)
        self._seconds = shown - shown[0]

    def __iter__(self) -> Iterator[tuple[av.VideoFrame, int]]:
        for planes, seconds in zip(self.frames, self._seconds, strict=True):
            frame = av.VideoFrame.from_numpy_buffer(planes, format="yuv420p")
            frame.colorspace = self._colourspace
            frame.color_range = ColorRange.MPEG
            yield frame, round(seconds / TICK)

    def clips(self, sampling: Sampling, count: int) -> DecodedBatch:
        """The clips that a test takes from a video of these frames."""
        length = len(self.frames)
        last = self._seconds[-1]
        fps = (length - 1) / last if last else float(self.rate)
        varies = abs(self._seconds * fps - np.arange(length)).max() > 0.5
        times = (1000 * self._seconds).round().astype(int).tolist() if varies else None
        numbers = sampling.spread(length, fps, count, times)
        pixels = np.stack([self.frames[number] for number in numbers.ravel()])
        layout = Layout(count, numbers.shape[1], pixels.shape[1] * 2 // 3, pixels.shape[2], self._colourspace)
        no_label = torch.zeros(1, dtype=torch.long)
        return DecodedBatch(torch.from_numpy(pixels).flatten(), [layout], no_label, no_label, None)


@dataclass(frozen=True)
class SlidingWindow:
    """Cuts footage into windows that stay inside it. Footage that is shorter than a window is one.

    Args:
        sampling: The network's.
        seconds: A window's length, unless a clip with a stride is longer.
        step: Seconds from one start to the next. None is half a window, and a second at most.
        short_side: Larger frames of a video are scaled down to this as they are decoded.
        sampled_fps: The rate of what `sampling` counts, if that is features instead of frames.
    """

    sampling: Sampling
    seconds: float
    step: float | None = None
    short_side: int | None = None
    sampled_fps: float | None = None

    def length_and_step(self, fps: float) -> tuple[float, float]:
        """In seconds, for footage of this frame rate."""
        length = max(self.seconds, _clip_seconds(self.sampling, self.sampled_fps or fps))
        step = self.step or min(length / 2, LONGEST_DEFAULT_STEP)
        return length, max(step, 1 / fps)

    def over(self, playback: LongPlayback) -> Iterator[Window]:
        """A window at every step, each as soon as it is whole, and a last one that ends with the footage.

        Only one window's frames are held.
        """
        for _, run in groupby(playback, lambda shown: shown.run):
            yield from self._over_run(run, playback)

    def centred_clips(self, facts: VideoFacts, rate: float) -> np.ndarray:
        """The ``(steps, frames)`` frame numbers of one clip from each window of a stored sample.

        Its length is known, so it is cut into equal steps, about `rate` a second, with a window around the middle of
        each. A sample of one step gets exactly the clip that a test with one view gives it.
        """
        frame = 1 / facts.fps
        duration = float(facts.seconds[-1]) + frame
        steps = min(max(1, round(duration * rate)), facts.frames)
        length = max(self.length_and_step(facts.fps)[0], duration / steps)
        middles = (np.arange(steps) + 0.5) * duration / steps
        starts = (middles - length / 2).clip(0, max(0, duration - length))
        firsts, stops = np.searchsorted(facts.seconds + frame / 2, [starts, starts + length])
        firsts = np.minimum(firsts, facts.frames - 1)
        stops = np.maximum(stops, firsts + 1)

        clips = []
        for first, stop in zip(firsts.tolist(), stops.tolist(), strict=True):
            times = facts.times and [time - facts.times[first] for time in facts.times[first:stop]]
            clips.append(first + self.sampling.spread(stop - first, facts.fps, 1, times)[0])
        return np.stack(clips)

    def _over_run(self, run: Iterator[Shown], playback: LongPlayback) -> Iterator[Window]:
        first = next(run)
        fps = playback.fps
        convert, colourspace = playback.converter(first, self.short_side)
        length, step = self.length_and_step(fps)
        grid = (_FrameGrid if playback.counts_frames else _Grid)(first.seconds, length, step, fps)
        held = deque[_Frame]()

        def hold(shown: Shown) -> None:
            forget(shown.seconds - grid.length)
            values = convert(shown.frame)
            if (len(held) + 1) * values.nbytes > MAX_WINDOW_BYTES:
                raise UnusableVideoError(
                    f"a window's frames pass {MAX_WINDOW_BYTES / 2**30:g} GiB: lower {option('window')}"
                )
            held.append(_Frame(values, shown.seconds, shown.number, shown.arrived))

        def forget(before: float) -> None:
            while len(held) > 1 and held[1].seconds <= before + grid.slack:
                held.popleft()

        hold(first)
        done = 0
        covered = first.seconds
        for shown in run:
            due = grid.ended_by(shown.seconds)
            while done < due:
                start = grid.start(done)
                forget(start)
                # While one frame stays on the screen, all its windows are alike, and make one long one.
                done = due if len(held) == 1 else done + 1
                covered = grid.snap(grid.start(done - 1) + grid.length)
                yield Window(start, covered, held, fps, colourspace)
            hold(shown)
        end = grid.snap(held[-1].seconds + 1 / fps)
        if end > covered + 0.5 / fps:
            start = grid.snap(max(first.seconds, end - grid.length))
            forget(start)
            yield Window(start, end, held, fps, colourspace)


class _Grid:
    """When windows start and end, by timestamps.

    Attributes:
        slack: How much later than a moment a frame may be stamped, and still count as shown at it.
    """

    def __init__(self, origin: float, length: float, step: float, fps: float) -> None:
        self._origin = origin
        self._step = step
        self._fps = fps
        self.length = length
        self.slack = ROUNDING

    def start(self, number: int) -> float:
        return self._origin + number * self._step

    def ended_by(self, seconds: float) -> int:
        """How many windows have."""
        return math.floor((seconds + self.slack - self._origin - self.length) / self._step) + 1

    def snap(self, seconds: float) -> float:
        return seconds


class _FrameGrid(_Grid):
    """For footage that only counts its frames, from 0: every window starts at one, and has equally many."""

    def __init__(self, origin: float, length: float, step: float, fps: float) -> None:
        super().__init__(origin, max(1, round(length * fps)) / fps, step, fps)
        self.slack = 0.25 / fps

    def start(self, number: int) -> float:
        return round(number * (self._step * self._fps)) / self._fps

    def ended_by(self, seconds: float) -> int:
        count = super().ended_by(seconds)
        # The next one's start may have been rounded down.
        return count + (self.start(count) + self.length <= seconds + self.slack)

    def snap(self, seconds: float) -> float:
        return round(seconds * self._fps) / self._fps


def _clip_seconds(sampling: Sampling, fps: float) -> float:
    """The shortest window that holds a clip with a stride, or one snippet of a clip without."""
    frame = 1 / fps
    reach = (sampling.frames - 1) * (sampling.stride or 0) * (frame if sampling.native_stride else 1 / STRIDE_FPS)
    # Half a frame more, so that rounding never cuts a clip's last frame off.
    return reach + ((sampling.snippet - 1) * sampling.snippet_stride + 1.5) * frame
