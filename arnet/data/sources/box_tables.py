"""Tables of boxes: a row for each, with its video, its time or frame, and x1, y1, x2, y2."""

import math
import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arnet.core.errors import ArnetError, listed, option
from arnet.data.inputs.boxes import REACH, dump_boxes
from arnet.data.sources.benchmarks.cutting import duration_of
from arnet.data.sources.benchmarks.videos import stem_of
from arnet.data.sources.cells import read_time, shows_decimal_commas
from arnet.data.sources.columns import ManifestOptions, heading
from arnet.data.sources.finder import Finder, folded, tidy_path
from arnet.data.sources.listing import Entry, Listing
from arnet.data.sources.manifest import is_decoration
from arnet.data.sources.tables import Table, read_tables
from arnet.data.sources.time_units import time_unit
from arnet.data.video.container import UnusableVideoError, Upright
from arnet.data.video.footage import Span, without_span
from arnet.data.video.playback import play

_HEADINGS = {
    "video": "path|(video|file|clip)(id|name|path|file)?",
    "time": "(t|time|timestamp)(in)?(s|secs?|seconds?|ms|msec|milliseconds?)?|seconds?",
    "frame": "frame(id|idx|index|no|number)?",
    "x1": "(x1|xmin|left|xtl)(px)?",
    "y1": "(y1|ymin|top|ytl)(px)?",
    "x2": "(x2|xmax|right|xbr)(px)?",
    "y2": "(y2|ymax|bottom|ybr)(px)?",
}
_CORNERS = ("x1", "y1", "x2", "y2")
_LARGEST_SHARE = 2
"""A box may reach past its frame, but no table of pixels stays below this."""


class _Row(NamedTuple):
    when: float
    in_frames: bool
    box: list[float]
    where: str


class _BoxHeadings(ManifestOptions):
    def headed(self, cells: Sequence[str]) -> set[str]:
        """The reader of tables takes the row that has a path and a label for the header."""
        return {"path", "label"} if sum(map(bool, _places(cells).values())) > 2 else set()


def with_boxes(listing: Listing, path: Path) -> Listing:
    """Give each entry its rows of the table. Times and frame numbers count from 0 at the start of the source."""
    if not path.is_file():
        raise ArnetError(f"The table of boxes {path} does not exist.")
    if any(entry.boxes for entry in listing.entries):
        raise ArnetError(f"These annotations have their own boxes: leave out {option('boxes')}.")
    finder = Finder(path.parent)
    typed = defaultdict(list)
    for table in read_tables(path, _BoxHeadings(), finder):
        for video, row in _rows(table, finder):
            typed[video].append(row)
    in_pixels = any(max(row.box) > _LARGEST_SHARE for rows in typed.values() for row in rows)

    sources = defaultdict(list)
    for entry in listing.entries:
        sources[without_span(entry.name)].append(entry)
    spellings = _spellings(sources)
    strangers = []
    by_source: dict[str, list[_Row]] = defaultdict(list)
    for video, rows in typed.items():
        names = [video] if video in sources else sorted(spellings.get(folded(video), ()))
        if len(names) > 1:
            raise ArnetError(f"{rows[0].where}: '{video}' could be {listed(names)}: write its whole path.")
        if names:
            by_source[names[0]] += rows
        else:
            strangers.append(video)
    if not by_source:
        raise ArnetError(f"{path} has no box for any of these videos, such as {next(iter(sources))}.")

    boxes: dict[str, bytes] = {}
    for name, rows in by_source.items():
        boxes |= dict(_shared_out(rows, sources[name], in_pixels))
    notes = [f"{path.name} has boxes for videos that are not here: {listed(strangers, 3)}."] if strangers else []
    if lacking := [name for name in sources if name not in by_source]:
        notes.append(f"{path.name} has no boxes for {listed(lacking, 3)}.")
    entries = [replace(entry, boxes=boxes.get(entry.name, b"{}")) for entry in listing.entries]
    return replace(listing, entries=entries, notes=[*listing.notes, *notes])


def _places(header: Sequence[str]) -> dict[str, list[int]]:
    return {
        role: [place for place, cell in enumerate(header) if re.fullmatch(pattern, heading(cell))]
        for role, pattern in _HEADINGS.items()
    }


def _rows(table: Table, finder: Finder) -> Iterator[tuple[str, _Row]]:
    places = _places(table.header)
    places["time"] = places["frame"] or places["time"]  # of the two, a frame number is exact
    for role in ("video", "time", *_CORNERS):
        if len(places[role]) != 1:
            problem = "several columns for" if places[role] else "no column"
            raise ArnetError(f"{table.origin} has {problem} '{role}': head it video, time or frame, x1, y1, x2, y2.")
    columns = [places[role][0] for role in ("video", "time", *_CORNERS)]
    headings = [heading(cell) for cell in table.header if cell]
    unit = time_unit(table.header[columns[1]])
    rows = [(number, cells) for number, cells in table.rows if not is_decoration(cells, headings, finder)]
    commas = shows_decimal_commas(cell for _, cells in rows for place in columns[1:] for cell in cells[place:][:1])
    for number, cells in rows:
        where = f"{table.origin}, {table.row_word} {number}"
        if any(cells[len(table.header) :]) and table.row_word != "row":
            raise ArnetError(f"{where} has more cells than the header: quote a cell that holds the delimiter.")
        video, when, *corners = (cells[place] if place < len(cells) else "" for place in columns)
        if not video:
            raise ArnetError(f"{where} has no video.")
        box = [_number(where, cell, commas) for cell in corners]
        if box[2] <= box[0] or box[3] <= box[1]:
            raise ArnetError(f"{where}: x2 and y2 must be above x1 and y1, as a corner is, and not a width and height.")
        yield tidy_path(video), _Row(read_time(where, when, unit, commas), unit is None, box, where)


def _number(where: str, cell: str, decimal_commas: bool) -> float:
    text = unicodedata.normalize("NFKC", cell).replace("\u2212", "-")
    try:
        if re.search("[:sn]", text.lower()):  # forms that only a time has
            raise ArnetError
        return read_time(where, text.removeprefix("-"), 1.0, decimal_commas) * (-1 if text[0] == "-" else 1)
    except ArnetError as error:
        raise ArnetError(f"{where} has '{cell}' for a corner: write a plain number, such as 0.25 or 1234.5.") from error


def _spellings(sources: dict[str, list[Entry]]) -> dict[str, set[str]]:
    """The sources that each ending of a path, with or without its extension, can mean."""
    spellings = defaultdict(set)
    for name, (entry, *_) in sources.items():
        for whole in (name, entry.footage.path.absolute().as_posix()):
            *folders, last = folded(whole).split("/")
            for start in range(len(folders) + 1):
                for ending in (last, stem_of(last)):
                    spellings["/".join([*folders[start:], ending])].add(name)
    return spellings


def _shared_out(rows: list[_Row], entries: list[Entry], in_pixels: bool) -> Iterator[tuple[str, bytes]]:
    """The name and the boxes of each entry of one source."""
    try:
        with play(entries[0].footage) as playback:
            upright = Upright(next(iter(playback))[0], playback.pixel_aspect)
            rate = float(playback.rate)
    except (UnusableVideoError, StopIteration):
        return  # packing will report it
    sides = (upright.width, upright.height) * 2
    length = duration_of(entries[0].footage) or math.inf
    timed = []
    for row in rows:
        if in_pixels and max(row.box) <= 1:
            raise ArnetError(f"{row.where} gives shares of the frame, but other rows give pixels: use one unit.")
        shares = (corner / side if in_pixels else corner for corner, side in zip(row.box, sides, strict=True))
        box = [round(min(max(share, 0.0), 1.0), 4) for share in shares]
        if box[2] <= box[0] or box[3] <= box[1]:
            raise ArnetError(f"{row.where}: the box lies outside the frame, which is {sides[0]}x{sides[1]} upright.")
        if (seconds := row.when / rate if row.in_frames else row.when) > length + REACH:
            raise ArnetError(f"{row.where}: the box comes after the video's end, at {length:.2f} seconds.")
        timed.append((seconds, row._replace(box=box)))
    timed.sort(key=lambda each: each[0])
    times = [seconds for seconds, _ in timed]
    for entry in entries:
        span = entry.span or Span(0, math.inf, in_frames=True)
        content = defaultdict(list)
        start, end = (bound / rate if span.in_frames else bound for bound in (span.start, span.end))
        for seconds, row in timed[bisect_left(times, start - 0.5 / rate) : bisect_left(times, end)]:
            if row.in_frames and span.in_frames:
                content["at_frames"].append([row.when - span.start, *row.box])
            else:
                content["at_seconds"].append([seconds, *row.box])
        yield entry.name, dump_boxes(content)
