"""Receiving a video's packets from a URL or from standard input, in a thread that never lets a live feed wait."""

import errno
import os
import time
import warnings
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from threading import Condition, Thread
from typing import NamedTuple, Self

import av
from av.container import InputContainer
from requests.utils import DEFAULT_CA_BUNDLE_PATH

from arnet.core.errors import listed
from arnet.core.urls import URL_START
from arnet.data.video.clock import Clock
from arnet.data.video.container import CONTAINERS, UnusableVideoError, open_container, video_stream
from arnet.data.video.pace import Pace

STANDARD_INPUT = "-"
MOST_WAIT_SECONDS = 1.0
"""Live packets that have waited longer than this for the decoder are dropped at the next key frame."""

# What FFmpeg may open for each scheme. None has `file`, so no redirect leads to a local one.
_PROTOCOLS = {
    **dict.fromkeys(["http", "https"], "http,https,httpproxy,tcp,tls"),
    **dict.fromkeys(["rtsp", "rtsps"], "rtp,udp,tcp,tls"),
    **dict.fromkeys(["rtmp", "rtmps"], "rtmp,rtmps,tcp,tls"),
    "tcp": "tcp",
    "udp": "udp",
}
_FIRST_WAITS = 3
"""Opening connects, probes and waits for a key frame, so it gets this many timeouts."""
_MOST_LIVE_BYTES = 2**26
_MOST_RECORDED_PACKETS = 16
_MOST_UNDECIDED_PACKETS = 10_000
"""Room for the backlog with which a live feed may start, after which its pace shows."""

# Every stream gets the options for TLS, since a redirect may need them. PyAV 19 warns of each that did not.
warnings.filterwarnings("ignore", "The demuxer did not use these options", module="arnet")


def is_stream(name: str) -> bool:
    """Whether an argument is a URL or standard input, rather than a path."""
    return name == STANDARD_INPUT or bool(URL_START.match(name))


class Arrival(NamedTuple):
    """A packet, when it came on the monotonic clock, and how many were dropped just before it."""

    packet: av.Packet
    time: float
    dropped: int = 0


class Receiver:
    """A context that opens a stream and iterates over its video packets.

    Args:
        name: A URL, or ``-``.
        live: Whether to drop packets rather than keep the sender waiting. None drops them only if the source states no
            end, and only while it does not run ahead of the clock.
        timeout: The seconds without a video packet after which the stream counts as stalled.
        raw_rate: The frame rate of a raw stream, in place of any that it states.
    """

    container: InputContainer
    stream: av.VideoStream
    clock: Clock

    def __init__(self, name: str, live: bool | None, timeout: float, raw_rate: float | None = None) -> None:
        self._raw_rate = raw_rate
        self._pace: Pace | None = None
        self._last_stamp: int | None = None
        self.live = live
        self._timeout = timeout
        self._address = _address_and_options(name)
        self._changed = Condition()
        self._waiting = deque[Arrival]()
        self._waiting_bytes = 0
        self._opened = self._ended = self._closed = False
        self._fault: Exception | None = None

    @property
    def drops(self) -> bool:
        """Whether, just now, packets that the reader has no time for are dropped."""
        return bool(self.live) and not (self._pace and self._pace.is_ahead)

    def __enter__(self) -> Self:
        # A daemon, because nothing can interrupt a read from a pipe.
        Thread(target=self._receive, daemon=True).start()
        with self._changed:
            self._changed.wait_for(lambda: self._opened or self._ended, _FIRST_WAITS * self._timeout)
            if not self._opened:
                self.__exit__()
                raise self._fault or self._stalled()
        return self

    def __exit__(self, *error: object) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def __iter__(self) -> Iterator[Arrival]:
        while True:
            with self._changed:
                if not self._changed.wait_for(lambda: self._waiting or self._ended, self._timeout):
                    raise self._stalled()
                if not self._waiting:
                    break
                arrival = self._waiting.popleft()
                self._waiting_bytes -= arrival.packet.size
                self._changed.notify_all()
            yield arrival
        if self._fault:
            raise self._fault

    def _stalled(self) -> UnusableVideoError:
        return UnusableVideoError(f"no video came for {self._timeout:g} seconds")

    def _receive(self) -> None:
        address, options = self._address
        # FFmpeg's own limit on a read only ends this thread. It comes second, as some formats take it for their end.
        limits = _FIRST_WAITS * self._timeout + 1, 2 * self._timeout + 1
        try:
            container = open_container(address, options, limits)
        except (av.FFmpegError, OSError, ValueError) as error:
            self._end(UnusableVideoError(_why_not_opened(error)))
            return
        with suppress(av.FFmpegError), container:
            try:
                self._pass_on(container)
            except Exception as error:
                self._end(error)
            with self._changed:  # the decoder still uses the stream
                self._changed.wait_for(lambda: self._closed)

    def _pass_on(self, container: InputContainer) -> None:
        self.container = container
        self.stream = video_stream(container)
        self.clock = Clock(container, self.stream, self._raw_rate)
        is_camera = container.format.name == "mpjpeg"
        if self.live is None and (self.clock.is_known or is_camera):
            self.live = self._address[0].startswith("udp:") or not _states_an_end(container, self.stream)
            self._pace = Pace() if self.clock.is_known else None
        if not self.live:  # a live feed is timed by when its frames arrive
            self.clock.check_known()
        with self._changed:
            self._opened = True
            self._changed.notify_all()
        asked = time.monotonic()
        given = 0
        has_size = bool(container.size)
        cause = ""
        try:
            for packet in container.demux(self.stream):
                if self._closed:
                    return
                if time.monotonic() - asked > 2 * self._timeout:
                    raise self._stalled()
                if packet.size:
                    if self._pace:
                        self._pace.add(self._seconds_added_by(packet), time.monotonic() - asked if given else 0.0)
                    self._put(packet)
                asked = time.monotonic()
                given = given + bool(packet.size)
        except av.FFmpegError as error:
            # Over HTTP without a length, FFmpeg reports the ordinary end in this way.
            is_end = error.errno == errno.EIO and not has_size and given >= self.stream.frames
            cause = "" if is_end else f"the stream broke off ({error.strerror})"
        if not given and container.format.name.startswith("mov"):
            cause = "an MP4 whose index comes last needs a file, or a server that takes range requests"
        self._end(UnusableVideoError(cause) if cause else None)

    def _seconds_added_by(self, packet: av.Packet) -> float:
        """Negative for a frame that is shown before the last one, so that the sum is the video's length."""
        stamp = self.clock.stamp(packet)
        last = self._last_stamp
        self._last_stamp = stamp
        if stamp is not None and last is not None:
            gap = float((stamp - last) * self.clock.unit)
            if gap > -1 and not self.clock.is_jump(gap):
                return gap
        return float(1 / self.clock.rate)

    def _has_room(self) -> bool:
        most_packets = _MOST_UNDECIDED_PACKETS if self.live else _MOST_RECORDED_PACKETS
        return len(self._waiting) < most_packets and self._waiting_bytes <= _MOST_LIVE_BYTES

    def _put(self, packet: av.Packet) -> None:
        with self._changed:
            waiting = self._waiting
            now = time.monotonic()
            dropped = 0
            if not self.drops:
                self._changed.wait_for(lambda: self._has_room() or self._closed)
            elif waiting:
                is_late = packet.is_keyframe and now - waiting[0].time > MOST_WAIT_SECONDS
                if is_late or self._waiting_bytes > _MOST_LIVE_BYTES:
                    dropped = sum(1 + each.dropped for each in waiting)
                    self._waiting_bytes = 0
                    waiting.clear()
            waiting.append(Arrival(packet, now, dropped))
            self._waiting_bytes += packet.size
            self._changed.notify_all()

    def _end(self, fault: Exception | None) -> None:
        with self._changed:
            self._ended = True
            self._fault = fault
            self._changed.notify_all()


def _address_and_options(name: str) -> tuple[str, dict[str, str]]:
    if name == STANDARD_INPUT:
        if os.isatty(0):
            raise UnusableVideoError("standard input is a terminal: pipe a video into it")
        return "fd:", {"protocol_whitelist": "fd", "format_whitelist": CONTAINERS}  # `pipe:` cannot seek in a file
    scheme, _, rest = name.partition("://")
    if (scheme := scheme.lower()) not in _PROTOCOLS:
        raise UnusableVideoError(f"arnet reads {listed(list(_PROTOCOLS), 8)}: pipe any other stream into `-`")
    options = {"protocol_whitelist": _PROTOCOLS[scheme], "format_whitelist": CONTAINERS}
    options["analyzeduration"] = "1500000"  # microseconds; by default, FLV's first frame waits for 5 seconds
    # By default FFmpeg accepts any certificate.
    options |= {"tls_verify": "1", "ca_file": os.environ.get("SSL_CERT_FILE") or DEFAULT_CA_BUNDLE_PATH}
    if scheme.startswith("rtsp"):
        options |= {"format_whitelist": "rtsp,mpegts", "rtsp_flags": "prefer_tcp", "allowed_media_types": "video"}
    if scheme.startswith("http"):
        # To seek, FFmpeg reuses a connection even if it asked for it to be closed, and then finds no packets.
        options |= {"multiple_requests": "1", "reconnect": "1", "reconnect_max_retries": "2"}
    if scheme == "udp":
        options["overrun_nonfatal"] = "1"
    return f"{scheme}://{rest}", options


def _why_not_opened(error: Exception) -> str:
    """FFmpeg's whole message would quote the URL, password and all."""
    if isinstance(error, av.EOFError | ValueError):
        return "not a video stream that arnet reads: pipe a playlist, such as HLS, into `-`"
    return f"cannot be opened ({getattr(error, 'strerror', None) or type(error).__name__})"


def _states_an_end(container: InputContainer, stream: av.VideoStream) -> bool:
    """A recording has a size in bytes or a duration. The duration of a fragmented MP4 is only its first fragment's."""
    is_fragmented = container.format.name.startswith("mov") and not stream.frames
    return bool(container.size or (container.duration and not is_fragmented))
