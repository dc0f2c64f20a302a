"""What ``predict --timeline`` prints, as it is found."""

import json
from typing import Any

from arnet.core.messages import printable, say
from arnet.inference.segments import Segment
from arnet.inference.timeline_files import Facts, JsonForm, as_json, clock


class Printer:
    """Lines for a person. A live source's segment is known only once it ends, so a change is also said at once."""

    def begin(self, video: str) -> None:
        """A video has given its first window."""
        self._leader: str | None = None
        print(printable(video), flush=True)

    def live_window(self, video: str, window: Facts) -> None:
        """A live window was scored."""
        leader = window["predictions"][0]["label"] if window["predictions"] else "nothing known"
        if leader != self._leader:
            late = f"{window['delay']:.2f} s late, {window['dropped_frames']} frames dropped so far"
            say(f"At {clock(window['end'])}: {printable(leader)} ({late})")
        self._leader = leader

    def segment(self, video: str, segment: Segment) -> None:
        """A segment has ended."""
        start, end, label, score = segment
        print(f"  {clock(start)}  {clock(end)}  {score:6.1%}  {printable(label)}", flush=True)

    def end(self, video: str, summary: Facts) -> None:
        """A video is done."""

    def close(self) -> None:
        """All are done."""


class ListPrinter(Printer):
    """One JSON list, of what each video's JSON file holds."""

    def __init__(self) -> None:
        self._form, self._has_videos, self._has_segments = JsonForm(), False, False

    def begin(self, video: str) -> None:
        print("," if self._has_videos else "[", self._form.head(video), sep="", end="", flush=True)
        self._has_videos, self._has_segments = True, False

    def segment(self, video: str, segment: Segment) -> None:
        print(self._form.entry(video, segment, not self._has_segments), end="", flush=True)
        self._has_segments = True

    def end(self, video: str, summary: Facts) -> None:
        print(self._form.tail(summary), end="", flush=True)

    def close(self) -> None:
        print("]" if self._has_videos else "[]")


class LinesPrinter(Printer):
    """JSON Lines, which a program can read while a stream goes on."""

    def begin(self, video: str) -> None:
        pass

    def live_window(self, video: str, window: Facts) -> None:
        self._print("window", video, window)

    def segment(self, video: str, segment: Segment) -> None:
        self._print("segment", video, as_json(segment))

    def end(self, video: str, summary: Facts) -> None:
        self._print("summary", video, summary)

    @staticmethod
    def _print(kind: str, video: str, content: Any) -> None:
        print(json.dumps({"type": kind, "video": video, **content}), flush=True)
