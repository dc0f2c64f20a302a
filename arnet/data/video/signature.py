"""A summary of a video's look and motion that survives re-encoding and scaling."""

import io
from contextlib import suppress

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from arnet.data.video.container import UnusableVideoError, Upright, open_video
from arnet.data.video.playback import StreamPlayback

SHORT_SIDE = 128
"""Enough pixels for a signature."""
SIDE = 16
MOMENTS = 4
LUMA = MOMENTS * SIDE * SIDE
LENGTH = LUMA + SIDE * SIDE // 2

_MOST_KEPT = 512
# The moments are of unequal lengths, or a motion that repeats twice would average out in all of them.
_MOMENT_EDGES = [_MOST_KEPT * sixteenths // 16 for sixteenths in (3, 8, 10)]


class Signature:
    """Collects thumbnails in bounded memory, however long the video."""

    def __init__(self) -> None:
        self._thumbnails: list[np.ndarray] = []
        self._ticks: list[int] = []
        self._seen = 0
        self._last_tick = 0
        self._every = 1
        self._reformatter = VideoReformatter()

    def add(self, picture: av.VideoFrame, tick: int) -> None:
        """Take the next upright ``yuv420p`` frame."""
        self._seen = self._seen + 1
        self._last_tick = tick
        if (self._seen - 1) % self._every:
            return
        small = self._reformatter.reformat(picture, SIDE, SIDE, "yuv420p", interpolation="AREA", threads=1)
        # Black bars are often stored below black, which a copy that passed through RGB no longer is.
        self._thumbnails.append(small.to_ndarray().ravel().clip(16, 235))
        self._ticks.append(tick)
        if len(self._ticks) == _MOST_KEPT:
            del self._thumbnails[1::2], self._ticks[1::2]
            self._every *= 2

    def finish(self) -> np.ndarray:
        """``(LENGTH,)`` uint8: mean luma in four stretches of the video, then mean chroma."""
        end = self._last_tick * self._seen / max(1, self._seen - 1)
        times = (np.arange(_MOST_KEPT) + 0.5) / _MOST_KEPT * end
        shown = np.stack(self._thumbnails)[np.searchsorted(self._ticks, times, side="right") - 1]
        luma = [moment.mean(0) for moment in np.split(shown[:, : SIDE * SIDE], _MOMENT_EDGES)]
        return np.concatenate([*luma, shown[:, SIDE * SIDE :].mean(0)]).round().astype(np.uint8)


def signature_of(video: bytes) -> np.ndarray:
    """The signature of a stored video."""
    signature = Signature()
    upright = None
    with open_video(io.BytesIO(video)) as (container, stream), suppress(UnusableVideoError):  # format 1 kept cut files
        playback = StreamPlayback(container, stream)
        for frame, tick in playback:
            upright = upright or Upright(frame, playback.pixel_aspect, SHORT_SIDE)
            upright.write(frame, planes := np.empty(upright.shape, np.uint8))
            signature.add(av.VideoFrame.from_numpy_buffer(planes, format="yuv420p"), tick)
    return signature.finish()
