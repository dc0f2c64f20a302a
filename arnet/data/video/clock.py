"""How a video stream tells time: by timestamps that may jump, or by a frame rate alone."""

from fractions import Fraction
from functools import cache

import av
from av.container import InputContainer
from av.format import Flags

from arnet.core.errors import option
from arnet.core.messages import say
from arnet.data.video.container import UnusableVideoError, as_fraction

TICK = Fraction(1, 90_000)
_LONGEST_PAUSE = 10
"""Seconds. In a format whose clock can be reset, FFmpeg's own command also takes a longer gap for a jump."""

_USUAL_RATE = Fraction(30)
_MOST_BELIEVED_RATE = 300  # a header without a rate may give its clock's instead
_FRAMES_IN_LONGEST_PAUSE = 2  # for a time lapse, whose every gap is long
_RAW_WITH_TIMES = ("m4v", "mpegvideo")  # their pictures say how long each is shown


def exact_rate(frame_rate: float) -> Fraction:
    """The fraction that a typed rate stands for."""
    return Fraction(frame_rate).limit_denominator(1001)


class Clock:
    """The timing of an open video stream.

    A raw stream, such as an .h264 file, has no container to hold its times, and FFmpeg makes up 25 frames a second.

    Args:
        container: The stream's.
        stream: The video.
        raw_rate: The frames a second of a raw stream, in place of any that it states.

    Attributes:
        rate: The frames a second. It is a stand-in unless `is_known`.
        is_raw: Whether the stream has no container.
        is_known: Whether there are timestamps or a rate to go by.
        unit: The seconds of one step of the timestamps.
        can_jump: Whether the format allows its clock to be reset midway, as MPEG-TS does.
    """

    def __init__(self, container: InputContainer, stream: av.VideoStream, raw_rate: float | None = None) -> None:
        self._format = container.format.name
        flags = Flags(container.format.flags)
        self.is_raw = is_raw = bool(flags & Flags.no_timestamps) or self._format == "jpeg_pipe"
        self._has_times = not is_raw or (self._format in _RAW_WITH_TIMES and not raw_rate)
        if not is_raw:
            rate = _first_believed(stream.average_rate, stream.guessed_rate)
        elif self._has_times:
            rate = _first_believed(stream.guessed_rate)
        else:
            rate = _first_believed(stream.codec_context.framerate)
        if raw_rate and is_raw:
            if rate and abs(raw_rate / rate - 1) > 0.002:
                _say_once(f"Raw streams that state {float(rate):g} frames a second are read at {raw_rate:g}.")
            rate = exact_rate(raw_rate)
        elif raw_rate:
            _say_once(
                f"{option('frame_rate')} is for frames, arrays and raw streams. Videos that hold their own times keep "
                "them."
            )
        self.rate = rate or _USUAL_RATE
        self.is_known = self._has_times or rate is not None
        self.unit = as_fraction(stream.time_base) or TICK
        # Ogg allows it too, but there a long gap is how a screen recorder stores a still picture.
        self.can_jump = bool(flags & Flags.ts_discont) and self._format != "ogg"

    @property
    def has_display_times(self) -> bool:
        """AVI stores none, so FFmpeg's come out of order. Its decoding times do count dropped frames."""
        return self._has_times and self._format != "avi"

    def check_known(self) -> None:
        """Refuse a stream whose times would be made up."""
        if not self.is_known:
            raise UnusableVideoError(f"a raw stream that states no frame rate: pass its rate as {option('frame_rate')}")

    def stamp(self, timed: av.VideoFrame | av.Packet) -> int | None:
        """When a frame or packet is shown, in `unit`. None means one frame after the last."""
        if not self._has_times:
            return None
        return timed.pts if self.has_display_times else timed.dts

    def is_jump(self, gap: float | Fraction) -> bool:
        """Whether a gap of so many seconds between two frames is the clock being set forward, rather than a pause."""
        return self.can_jump and gap > max(_LONGEST_PAUSE, float(_FRAMES_IN_LONGEST_PAUSE / self.rate))


def _first_believed(*stated: object) -> Fraction | None:
    return next((rate for rate in map(as_fraction, stated) if rate and rate <= _MOST_BELIEVED_RATE), None)


@cache
def _say_once(message: str) -> None:
    say(message)
