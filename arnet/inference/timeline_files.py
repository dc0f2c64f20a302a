"""A timeline's JSON, CSV and WebVTT files, each of which is valid after every segment."""

import csv
import html
import io
import json
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from arnet.core import outputs
from arnet.core.errors import ArnetError, option
from arnet.core.files import as_text, atomic_write
from arnet.core.messages import printable, say
from arnet.inference.segments import Segment

Facts = Mapping[str, Any]


def clock(seconds: float) -> str:
    """``01:02:03.450``."""
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def segment_json(segment: Segment) -> dict[str, Any]:
    """A segment with its times to the millisecond."""
    start, end, label, score = segment
    return {"start": round(start, 3), "end": round(end, 3), "label": label, "score": round(score, 6)}


class Form:
    """A format as a head, an entry for each segment, and a tail.

    Attributes:
        mark: How every file of arnet's in this format begins.
    """

    mark: str

    def head(self, video: str) -> str:
        return self.mark

    def entry(self, video: str, segment: Segment, is_first: bool) -> str:
        raise NotImplementedError

    def tail(self, summary: Facts) -> str:
        return ""


class JsonForm(Form):
    """An object whose summary follows its segments."""

    mark = '{"timeline_version": 1,'

    def head(self, video: str) -> str:
        return f'{self.mark} "video": {json.dumps(video)}, "segments": ['

    def entry(self, video: str, segment: Segment, is_first: bool) -> str:
        return f"{'' if is_first else ','}\n  {json.dumps(segment_json(segment))}"

    def tail(self, summary: Facts) -> str:
        return f"\n], {json.dumps(summary).removeprefix('{')}\n"


class _CsvForm(Form):
    mark = "video,start,end,label,score\r\n"

    def entry(self, video: str, segment: Segment, is_first: bool) -> str:
        row = io.StringIO()
        csv.writer(row).writerow(map(as_text, [video, *segment_json(segment).values()]))
        return row.getvalue()


class _VttForm(Form):
    mark = "WEBVTT - arnet timeline\n"

    def entry(self, video: str, segment: Segment, is_first: bool) -> str:
        text = html.escape(printable(" ".join(segment.label.split())), quote=False)
        return f"\n{clock(segment.start)} --> {clock(segment.end)}\n{text}\n"


FORMS: dict[str, Form] = {".json": JsonForm(), ".csv": _CsvForm(), ".vtt": _VttForm()}


class TimelineOutput:
    """Where the timelines of this many `videos` go: a folder, or one file."""

    def __init__(self, out: Path, videos: int) -> None:
        self._out = out
        self._is_file = out.suffix.lower() in FORMS
        if self._is_file and videos > 1:
            raise ArnetError(f"{option('out', out)} is one file, but there are {videos} videos: give a folder.")
        if not self._is_file and out.exists() and not out.is_dir():
            raise ArnetError(f"{option('out', out)} must be a folder, or end in .json, .csv or .vtt.")

    def checked_paths(self, stem: Path | str, source_id: str | None, live: bool = False) -> list[Path]:
        """One video's files, unless that would lose anything but an earlier timeline."""
        paths = [self._out] if self._is_file else [self._out / f"{stem}{suffix}" for suffix in FORMS]
        for path in paths:
            _check_replaceable(path, live)
        if not self._is_file:
            check_same_source(paths, source_id)
        return paths

    def claim(self, stem: Path, source_id: str | None, live: bool) -> list[Path]:
        """The files that are about to be written. In a folder, a live source's have the time in their names."""
        name = f"{stem}-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}" if live else stem
        paths = self.checked_paths(name, source_id, live)
        if self._is_file and _is_written(self._out):
            say(f"This replaces the earlier timeline {self._out}.")
        return paths


def _is_written(path: Path) -> bool:
    """Whether there is anything to lose at this path. A full disk can leave an empty file."""
    return path.exists() and path.stat().st_size > 0


def _check_replaceable(path: Path, live: bool) -> None:
    """Refuse a file that is no timeline, and any for a live source, whose earlier results could not be made again."""
    if live and _is_written(path):
        raise ArnetError(f"{path} exists, and a live run replaces nothing: choose another {option('out')}.")
    mark = FORMS[path.suffix.lower()].mark.encode()
    outputs.check_replaceable(path, outputs.starts_like(re.escape(mark)), "a timeline of arnet's")


def check_same_source(paths: Sequence[Path], source_id: str | None) -> None:
    """Refuse a folder's files for one video, of which the JSON comes first, if they may be another video's."""
    with suppress(OSError, ValueError):
        if source_id and json.loads(paths[0].read_bytes()).get("source_id") == source_id:
            return
    taken = next(filter(_is_written, paths), None)
    if taken:
        raise ArnetError(f"{taken} may be the timeline of another video: remove it, or choose another {option('out')}.")


class TimelineFile:
    """Grows by a segment at a time. Each write puts the new entry and a new tail over the old tail."""

    def __init__(self, path: Path, video: str, summary: Facts) -> None:
        self._path = path.resolve()
        self._form = FORMS[path.suffix.lower()]
        self._video = video
        self._latest_start = -1.0
        self._in_order = True
        head = _encoded(self._form.head(video))
        self._end = len(head)
        self._tail = _encoded(self._form.tail(summary))
        with _naming(path), atomic_write(self._path) as file:
            file.write(head + self._tail)

    def add(self, segment: Segment, summary: Facts) -> None:
        """Append a segment."""
        self._write(self._form.entry(self._video, segment, self._latest_start < 0), summary)
        self._in_order &= segment.start >= self._latest_start
        self._latest_start = segment.start

    def finish(self, summary: Facts) -> None:
        """Write the last summary. WebVTT wants cues by their starts, while overlapping segments come by their ends."""
        self._write("", summary)
        if isinstance(self._form, _VttForm) and not self._in_order:
            head, *cues = self._path.read_bytes().removesuffix(b"\n").split(b"\n\n")
            cues.sort(key=lambda cue: (cue.index(b" "), cue))  # from 100 hours on, a time is longer
            with atomic_write(self._path) as file:
                file.write(b"\n\n".join([head, *cues]) + b"\n")

    def _write(self, text: str, summary: Facts) -> None:
        body = _encoded(text)
        tail = _encoded(self._form.tail(summary))
        with _naming(self._path):
            try:
                self._replace_tail(body + tail)
            except OSError:
                # The old tail fits where it was, even on a full disk, and makes the file valid again.
                self._replace_tail(self._tail)
                raise
        self._end += len(body)
        self._tail = tail

    def _replace_tail(self, content: bytes) -> None:
        with self._path.open("r+b") as file:
            file.seek(self._end)
            file.write(content)
            file.truncate()


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """The system's error for a failed write names no file."""
    try:
        yield
    except OSError as error:
        raise ArnetError(f"{path} cannot be written ({error.strerror}).") from error
