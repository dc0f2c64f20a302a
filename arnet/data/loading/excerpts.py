"""Short, small copies of stored videos, which a browser plays."""

import io
import time
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from multiprocessing import TimeoutError as TooSlow
from multiprocessing.pool import ThreadPool
from typing import NamedTuple

import av
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter

from arnet.core.errors import ArnetError
from arnet.data.inputs.base import MainInput
from arnet.data.inputs.settings import main_input
from arnet.data.store.dataset import Split
from arnet.data.store.shards import Sample
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.encode import VideoFacts

MOST_FRAMES = 100
LEAST_FPS = 10
LONG_SIDE = 384
_MOST_DECODED_BYTES = 2**28
_MILLISECOND = Fraction(1, 1000)
_H264 = {"preset": "superfast", "crf": "28", "maxrate": "300k", "bufsize": "600k", "bf": "0"}


class Excerpt(NamedTuple):
    """An H.264 file of the seconds from `start` to `end` of a video that lasts `length`."""

    video: bytes
    start: float
    end: float
    length: float


def excerpts(split: Split, positions: Sequence[int], seconds: float) -> list[Excerpt | str]:
    """For each of these videos an excerpt, or the reason why it has none. No read goes on after `seconds`."""
    made: list[Excerpt | str] = []
    deadline = time.monotonic() + seconds
    # Unlike an executor's, this pool's thread can be left behind with a server that does not answer.
    with ThreadPool(1) as reader:
        for position in positions:
            if (left := deadline - time.monotonic()) <= 0:
                break
            try:
                sample = reader.apply_async(split.__getitem__, [position]).get(left)
                made.append(excerpt(sample, main_input(split.description)))
            except TooSlow:
                break
            except (ArnetError, UnusableVideoError, av.FFmpegError) as error:
                made.append(str(error))
    return made + [f"The {seconds:g} seconds for making clips ran out."] * (len(positions) - len(made))


def excerpt(sample: Sample, content: MainInput) -> Excerpt:
    """The whole of a short video, and the middle of a long one, at its true speed."""
    times = sample.facts.seconds
    height, width = content.drawn_size(sample.facts)
    facts = replace(sample.facts, width=width, height=height)
    numbers, stop = _shown_frames(facts)
    planes, colourspace = content.draw(sample, numbers)
    scale = min(1, LONG_SIDE / max(width, height))
    file = io.BytesIO()
    reformatter = VideoReformatter()
    with av.open(file, "w", format="mp4") as container:
        rate = Fraction(facts.fps * len(numbers) / (stop - numbers[0])).limit_denominator(1001)
        stream = container.add_stream("libx264", max(rate, Fraction(1)), _H264)
        encoder = stream.codec_context
        encoder.width, encoder.height = (max(2, round(side * scale / 2) * 2) for side in (facts.width, facts.height))
        encoder.pix_fmt = "yuv420p"
        encoder.time_base = _MILLISECOND
        encoder.thread_count = 1
        encoder.colorspace = colourspace
        encoder.color_range = ColorRange.MPEG
        stamp = -1
        for number, picture in zip(numbers, planes, strict=True):
            frame = av.VideoFrame.from_numpy_buffer(picture, format="yuv420p")
            frame = reformatter.reformat(frame, encoder.width, encoder.height, interpolation="AREA", threads=1)
            stamp = max(stamp + 1, round((times[number] - times[numbers[0]]) / _MILLISECOND))
            frame.pts = stamp
            frame.time_base = _MILLISECOND
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    start = times[numbers[0]]
    end = times[stop - 1] + 1 / facts.fps
    length = times[-1] + 1 / facts.fps
    return Excerpt(file.getvalue(), float(start), float(end), float(length))


def _shown_frames(facts: VideoFacts) -> tuple[np.ndarray, int]:
    """Their numbers, and the number that follows the part which they stand for."""
    most = int(np.clip(_MOST_DECODED_BYTES // (facts.width * facts.height * 3 // 2), 1, MOST_FRAMES))
    times = facts.seconds
    seconds = most / LEAST_FPS
    # Reaching the middle of a video that cannot be sought would take decoding half of it.
    start = max(0, (times[-1] - seconds) / 2) if facts.seekable else 0
    first = np.searchsorted(times, start, "right") - 1
    stop = np.searchsorted(times, start + seconds, "right")
    return np.linspace(first, stop, min(most, stop - first), endpoint=False).astype(int), int(stop)
