"""Decoding windows in a thread, beside the network that scores them."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from threading import Condition, Event, Thread
from typing import Self

from arnet.data.video.container import UnusableVideoError
from arnet.data.video.long_playback import LongPlayback
from arnet.data.video.sliding import SlidingWindow, Window

_SHORT_WAIT_SECONDS = 0.1


class WindowReader:
    """A context that iterates over a source's windows. One waits at a time, and on a live source a newer replaces it.

    After the windows that could be read, iteration raises :class:`UnusableVideoError` if something is missing.

    Args:
        play: Opens the source.
        sliding: Its windows.
        stop: Once set, ends the iteration.

    Attributes:
        live: Whether the source is. Like `window` and `step`, in seconds, it is known by the first window.
        was_recording: Whether a source that seemed live came to its end ahead of the clock.
        dropped_frames: How many frames so far lay in no window that was given.
    """

    live: bool
    window: float
    step: float

    def __init__(
        self,
        play: Callable[[], AbstractContextManager[LongPlayback]],
        sliding: SlidingWindow,
        stop: Event | None = None,
    ) -> None:
        self._play = play
        self._sliding = sliding
        self._stop = stop or Event()
        self._changed = Condition()
        self._ended = False
        self._closed = False
        self._waiting: Window | None = None
        self._error: Exception | None = None
        self._thread = Thread(target=self._read, daemon=True)
        self.was_recording = False
        self.dropped_frames = 0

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
            if self.live:
                self.dropped_frames += max(0, window.numbers.start - seen)
            seen = window.numbers.stop
            yield window

    def _take(self) -> Window | None:
        with self._changed:
            while not (self._waiting or self._ended or self._stop.is_set()):
                self._changed.wait(_SHORT_WAIT_SECONDS)
            if self._stop.is_set():
                return None
            window = self._waiting
            self._waiting = None
            self._changed.notify_all()
        if window is None and self._error:
            raise self._error
        return window

    def _read(self) -> None:
        try:
            with self._play() as playback:
                self.live = playback.live
                self.window, self.step = self._sliding.length_and_step(playback.fps)
                fault = "has no frame that decodes"
                for window in self._sliding.over(playback):
                    fault = ""
                    with self._changed:
                        while self._waiting and not (playback.drops or self._closed):
                            self._changed.wait(_SHORT_WAIT_SECONDS)  # a stream's pace can change meanwhile
                        if self._closed:
                            return
                        self._waiting = window
                        self._changed.notify_all()
                if playback.fault or fault:
                    raise UnusableVideoError(playback.fault or fault)
                self.was_recording = not playback.drops
        except Exception as error:
            self._error = error
        finally:
            with self._changed:
                self._ended = True
                self._changed.notify_all()
