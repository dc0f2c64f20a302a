"""Decoding windows in a thread, beside the network that scores them."""

from collections.abc import Iterator
from threading import Condition, Event, Thread
from typing import Self

from arnet.data.video.container import UnusableVideoError
from arnet.data.video.footage import USUAL_FRAME_RATE
from arnet.data.video.long_playback import play_long
from arnet.data.video.sliding import Sliding, Window

_SHORT_WAIT_SECONDS = 0.1


class WindowReader:
    """A context that iterates over a source's windows. One waits at a time, and on a live source a newer replaces it.

    After the windows that could be read, iteration raises :class:`UnusableVideoError` if something is missing.

    Args:
        name: A file, a folder of frames or a stream.
        sliding: Its windows.
        stop: Once set, ends the iteration.
        live: Whether a stream is live. None asks whether it states an end, and how fast it comes.
        timeout: The seconds without video after which a stream counts as stalled.
        frame_rate: Of a folder of frames.
        raw_rate: Of a raw stream, in place of any that it states.

    Attributes:
        live: Whether the source is. Like `window` and `step`, in seconds, it is known by the first window.
        was_recording: Whether a source that seemed live came to its end ahead of the clock.
        dropped_frames: How many frames so far lay in no window that was given.
    """

    live: bool
    window: float
    step: float
    was_recording = False

    def __init__(
        self,
        name: str,
        sliding: Sliding,
        stop: Event | None = None,
        live: bool | None = None,
        timeout: float = 10.0,
        frame_rate: float = USUAL_FRAME_RATE,
        raw_rate: float | None = None,
    ) -> None:
        self._source = name, live, timeout, frame_rate, raw_rate
        self._sliding, self._stop = sliding, stop or Event()
        self._changed, self._ended, self._closed = Condition(), False, False
        self._waiting: Window | None = None
        self._error: Exception | None = None
        self._thread, self.dropped_frames = Thread(target=self._read, daemon=True), 0

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._thread.join(_SHORT_WAIT_SECONDS)  # no longer, since it may be waiting for a stream

    def __iter__(self) -> Iterator[Window]:
        seen = 0
        while window := self._take():
            self.dropped_frames += max(0, window.numbers.start - seen) if self.live else 0
            seen = window.numbers.stop
            yield window

    def _take(self) -> Window | None:
        with self._changed:
            while not (self._waiting or self._ended or self._stop.is_set()):
                self._changed.wait(_SHORT_WAIT_SECONDS)
            if self._stop.is_set():
                return None
            window, self._waiting = self._waiting, None
            self._changed.notify_all()
        if window is None and self._error:
            raise self._error
        return window

    def _read(self) -> None:
        try:
            with play_long(*self._source) as playback:
                self.live, (self.window, self.step) = playback.live, self._sliding.window_and_step(playback.fps)
                fault = "has no frame that decodes"
                for window in self._sliding(playback):
                    with self._changed:
                        while self._waiting and not (playback.drops or self._closed):
                            self._changed.wait(_SHORT_WAIT_SECONDS)  # a stream's pace can change meanwhile
                        if self._closed:
                            return
                        self._waiting, fault = window, ""
                        self._changed.notify_all()
                if fault := playback.fault or fault:
                    raise UnusableVideoError(fault)
                self.was_recording = not playback.drops
        except Exception as error:
            self._error = error
        finally:
            with self._changed:
                self._ended = True
                self._changed.notify_all()
