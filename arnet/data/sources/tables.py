"""Reading CSV, TSV, JSON Lines and xlsx files as tables of text."""

import csv
import json
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import time, timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from arnet.core.errors import ArnetError, first_line, listed, option, unknown
from arnet.core.extras import require_extra
from arnet.core.text import MAX_TEXT_BYTES, read_text
from arnet.data.sources.columns import ManifestOptions, heading
from arnet.data.sources.finder import Finder
from arnet.data.sources.listing import tidy
from arnet.data.sources.split_names import split_in
from arnet.data.sources.text_lists import read_list

MAX_ROWS = 20_000_000
_TOP = 50
"""How far down the header may stand."""
_DELIMITERS = ",;\t|"
_LONE_HEADING = re.compile("(video|clip|file)?(id|name|path)|video|clip|file")

Rows = Iterable[tuple[int, list[str]]]
"""Each row's number, and its cells."""


@dataclass(frozen=True)
class Table:
    """Cells under a header, which is empty if the file has none.

    Args:
        origin: What messages call the file or sheet.
        header: The headings.
        rows: Can be read once.
        row_word: What messages call a row.
        split: The split of all its rows, where a sheet's name gives one.
    """

    origin: str
    header: list[str]
    rows: Rows
    row_word: str = "line"
    split: str | None = None


def read_tables(path: Path, options: ManifestOptions, finder: Finder) -> list[Table]:
    """The file's table, by its content rather than its extension. A workbook may have one for each split."""
    with path.open("rb") as file:
        start = file.read(4)
        if start == b"PK\3\4":
            return _workbook(path, options, finder)
        if start == b"\xd0\xcf\x11\xe0":
            raise ArnetError(f"{path} is an old or encrypted Excel file: save it as .xlsx or CSV.")
        if path.stat().st_size <= MAX_TEXT_BYTES:  # past that, `read_text` refuses it unread
            line_ends = sum(block.count(b"\n") for block in iter(partial(file.read, 2**22), b""))
            if line_ends > MAX_ROWS:
                raise ArnetError(f"{path} has {line_ends:,} rows, and the limit is {MAX_ROWS:,}.")
    text = read_text(path)
    if re.match(r'\s*(\[\s*)?\{\s*"', text) or path.suffix.lower() in (".json", ".jsonl", ".ndjson"):
        return [_json(path, text)]
    return [_delimited(path, text.split("\n"), options, finder)]


def _first_row(top: Sequence[list[str]], options: ManifestOptions, finder: Finder) -> tuple[int, int, bool] | None:
    """How surely these rows start a table, the place of its first row, and whether that is a header."""
    roles = [options.headed(cells) for cells in top]
    for place, found in enumerate(roles):
        if {"path", "label"} <= found:
            return 3, place, True
    filled = [sum(map(bool, cells)) for cells in top]
    for place, cells in enumerate(top):
        if any(map(finder.names_a_video, cells)):
            above = next((above for above in reversed(range(place)) if filled[above]), None)
            # A title fills fewer cells than the rows below it.
            if above is not None and (filled[above] >= min(2, filled[place]) or "path" in roles[above]):
                return 1 + (filled[above] > 1), above, True
            return 1 + (filled[place] > 1), place, False
    headers = [place for place, count in enumerate(filled) if count > 1]
    headers += [place for place, cells in enumerate(top) if any(map(_LONE_HEADING.fullmatch, map(heading, cells)))]
    return (0, headers[0], True) if headers else None


def _table(origin: str, rows: Rows, first: tuple[int, int, bool], row_word: str) -> Table:
    rest = islice(rows, first[1], None)
    return Table(origin, next(rest)[1] if first[2] else [], rest, row_word)


def _delimited(path: Path, lines: list[str], options: ManifestOptions, finder: Finder) -> Table:
    top = [line[:10_000] for line in lines[:_TOP]]
    starts = {}
    for delimiter in _DELIMITERS:
        rows = [[tidy(cell) for cell in next(_reader([line], delimiter, strict=False), [])] for line in top]
        if first := _first_row(rows, options, finder):
            starts[delimiter] = first
    delimiter = max(starts, key=lambda delimiter: starts[delimiter][0], default=",")
    sureness, place, has_header = starts.get(delimiter, (0, 0, False))
    # A file's name may hold a delimiter, so that a line which is one path looks like two cells.
    is_one_path = not has_header and finder.find(tidy(top[place])) is not None
    if (sureness < 2 or is_one_path) and (found := read_list(path, lines, options, finder)):
        return Table(str(path), *found)

    def rows_below() -> Iterator[tuple[int, list[str]]]:
        reader = _reader((f"{line}\n" for line in islice(lines, place, None)), delimiter, strict=True)
        try:
            yield from ((place + reader.line_num, [tidy(cell) for cell in cells]) for cells in reader)
        except csv.Error as error:
            raise ArnetError(f"{path} is not a valid CSV file: {error}, by line {place + reader.line_num}.") from error

    return _table(str(path), rows_below(), (sureness, 0, has_header), "line")


def _reader(lines: Iterable[str], delimiter: str, strict: bool) -> Any:
    # Typed files have spaces after a closing quote, which a strict reader takes for an error.
    padding = re.compile(f'" +(?={re.escape(delimiter)}|$)')
    lines = (padding.sub('"', line) if '" ' in line else line for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _json(path: Path, text: str) -> Table:
    """JSON Lines, or one array of objects."""
    decoder = json.JSONDecoder()
    space = re.compile(r"[\s,\ufeff]*")
    position = 0
    line = 1
    objects: list[tuple[int, dict[str, str]]] = []
    while (start := space.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise ArnetError(f"{path} is not valid JSON: {first_line(error)}.") from error
        numbered = list(enumerate(value, 1)) if isinstance(value, list) else [(line, value)]
        if not all(isinstance(each, dict) for _, each in numbered):
            raise ArnetError(f'{path}, line {line}: each video must be an object, such as {{"path": "a.mp4"}}.')
        objects += [(number, dict(_json_cells(each))) for number, each in numbered]
        line += text.count("\n", start, position)
    header = list(dict.fromkeys(key for _, each in objects for key in each))
    rows = ((number, [each.get(key, "") for key in header]) for number, each in objects)
    return Table(str(path), header, rows, "item" if text.lstrip().startswith("[") else "line")


def _json_cells(fields: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in fields.items():
        if (
            heading(key) in ("segment", "interval", "span", "timestamps")
            and isinstance(value, list)
            and len(value) == 2
        ):
            yield from zip(("start", "end"), map(_text, value), strict=True)
        else:
            yield key.strip().lower(), _text(value)


def _text(value: Any) -> str:
    return "" if value is None else tidy(str(int(value) if isinstance(value, float) and value.is_integer() else value))


def _workbook(path: Path, options: ManifestOptions, finder: Finder) -> list[Table]:
    require_extra("xlsx", f"Reading the workbook {path}")
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_TEXT_BYTES:
                raise ArnetError(f"{path} unpacks to more than the limit of {MAX_TEXT_BYTES // 2**30} GiB.")
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = openpyxl.load_workbook(file, data_only=True, keep_links=False)
    except ArnetError:
        raise
    except Exception as error:  # openpyxl passes on whatever its XML and zip readers raise
        raise ArnetError(f"{path} is not a valid xlsx file: {first_line(error)}.") from error
    if options.sheet and options.sheet not in book.sheetnames:
        raise unknown(f"sheet in {path} called", options.sheet, book.sheetnames)

    tables = {}
    for sheet in book.worksheets:
        if sheet.title == options.sheet or (not options.sheet and sheet.sheet_state == "visible"):
            rows = _sheet_rows(sheet)
            if first := _first_row([cells for _, cells in rows[:_TOP]], options, finder):
                tables[sheet.title] = first[0], _table(f"{path}, sheet '{sheet.title}'", rows, first, "row")
    surest = max((sureness for sureness, _ in tables.values()), default=0)
    found = {name: table for name, (sureness, table) in tables.items() if sureness >= min(surest, 1 + (surest > 1))}
    if len(found) > 1 and not all(map(split_in, found)):
        raise ArnetError(
            f"{path} has tables on the sheets {listed(list(found))}: pass {option('sheet')} with the one to use."
        )
    return [
        Table(table.origin, table.header, table.rows, "row", split_in(name) if len(found) > 1 else None)
        for name, table in found.items()
    ]


def _sheet_rows(sheet: Any) -> list[tuple[int, list[str]]]:
    # Only the cells that exist: one formatted cell far away would otherwise make a sheet of billions.
    rows: dict[int, dict[int, str]] = {}
    for (row, column), cell in sheet._cells.items():
        if cell.value is not None:
            rows.setdefault(row, {})[column] = _shown(cell)
    for merged in sheet.merged_cells.ranges:  # a label that is merged down its videos belongs to each
        for row in filter(rows.__contains__, range(merged.min_row + 1, merged.max_row + 1)):
            rows[row][merged.min_col] = rows.get(merged.min_row, {}).get(merged.min_col, "")
    return [(row, [cells.get(place + 1, "") for place in range(max(cells))]) for row, cells in sorted(rows.items())]


def _shown(cell: Any) -> str:
    """A cell as its user sees it. Excel stores a typed 1:15 as an hour and a quarter."""
    value = cell.value
    if isinstance(value, time):
        value = timedelta(hours=value.hour, minutes=value.minute, seconds=value.second, microseconds=value.microsecond)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}"
        return f"{clock}:{seconds:06.3f}" if "s" in cell.number_format.lower() else clock
    if isinstance(value, int) and re.fullmatch("00+", cell.number_format):
        return f"{value:0{len(cell.number_format)}d}"
    return _text(value)
