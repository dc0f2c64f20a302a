"""Reading lines, CSV and JSON as they are published, and as an editor or a spreadsheet saves them again."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from arnet.core.errors import ArnetError, first_line
from arnet.core.text import read_text

_DELIMITERS = ",;\t|"
_KINDS = {str: "text", int: "a whole number", list: "a list", dict: "an object"}
_T = TypeVar("_T")


def fold(text: str) -> str:
    """The letters and digits of a name, in lower case."""
    return re.sub(r"[\W_]+", "", text).casefold()


def shown(value: object) -> str:
    """A value, quoted and short enough for a message."""
    text = repr(value)
    return text if len(text) <= 90 else f"{text[:87]}..."


def lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that holds anything, after the place to name in a message."""
    empty = True
    file = str(path)
    for number, line in enumerate(read_text(path).split("\n"), 1):
        text = line.lstrip("\ufeff").strip().rstrip(f"{_DELIMITERS} ")
        # Excel may open a file with a line that names its delimiter.
        if text and text != "sep=":
            empty = False
            yield f"{file}, line {number}", text
    if empty:
        raise ArnetError(f"{path} is empty.")


def matched_lines(path: Path, pattern: str, form: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """The groups of `pattern` in each line of a list without a header.

    Args:
        path: The list.
        pattern: Matches a line without its quotation marks. A space in it matches any delimiter.
        form: What a message says that a line should be.
    """
    compiled = re.compile(pattern.replace(" ", r"[\s,;|]+"), re.ASCII)
    for where, line in lines(path):
        match = compiled.fullmatch(line.replace('"', "").strip().rstrip(f"{_DELIMITERS} "))
        if not match:
            raise ArnetError(f"{where}: {shown(line)} is not {form}.")
        yield where, match.groups("")


class Table:
    """A CSV file with a header. Headings are compared without case and punctuation.

    Args:
        path: The file.
        required: The columns that it must have.
        optional: Other columns to read, if it has them.
    """

    def __init__(self, path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> None:
        self.path = path
        self._lines = io.StringIO(read_text(path).lstrip("\ufeff")).readlines()
        if not any(line.strip() for line in self._lines):
            raise ArnetError(f"{path} is empty.")
        headers = [
            (number, delimiter, [fold(cell) for cell in line.split(delimiter)])
            for number, line in enumerate(self._lines[:20])
            for delimiter in _DELIMITERS
        ]
        self._start, self._delimiter, self._headings = max(
            headers, key=lambda header: (sum(fold(name) in header[2] for name in required), -header[0], len(header[2]))
        )
        while self._headings and not self._headings[-1]:
            self._headings.pop()
        self._places: dict[str, int] = {}
        for name in (*required, *optional):
            count = self._headings.count(fold(name))
            if count > 1 or (not count and name in required):
                problem = "several columns named" if count else "no column"
                raise ArnetError(f"{path}, line {self._start + 1}: the header has {problem} '{name}'.")
            if count:
                self._places[name] = self._headings.index(fold(name))

    def has(self, column: str) -> bool:
        """Whether an optional column is there."""
        return column in self._places

    def __iter__(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Each row's cells by column, after the place to name in a message."""
        reader = csv.reader(self._lines[self._start + 1 :], delimiter=self._delimiter, skipinitialspace=True)
        width = len(self._headings)
        file = str(self.path)
        empty = True
        line = self._start + 2
        try:
            for raw in reader:
                where = f"{file}, line {line}"
                line = self._start + 2 + reader.line_num
                cells = [cell.strip() for cell in raw]
                if not any(cells) or self._is_header(cells):
                    continue
                if len(cells) < width or any(cells[width:]):
                    raise ArnetError(f"{where} has {len(cells)} cells, but the header has {width}.")
                empty = False
                yield where, {name: cells[place] for name, place in self._places.items()}
        except csv.Error as error:
            raise ArnetError(f"{file}, line {line} is not valid CSV: {first_line(error)}.") from error
        if empty:
            raise ArnetError(f"{file} has a header but no rows.")

    def _is_header(self, cells: list[str]) -> bool:
        return all(fold(cell) == heading for cell, heading in zip(cells, self._headings, strict=False))


def whole_number(where: str, what: str, text: str) -> int:
    """A number from 0 up, which a spreadsheet may have saved as 12.0 or 1.2E+01."""
    # Three zeros could be thousands instead.
    if match := re.fullmatch(r"(\d{1,9})(?:[.,]00?)?", text):
        return int(match[1])
    # With fewer decimals than the exponent, digits were lost.
    if (match := re.fullmatch(r"\d[.,](\d+)E\+0(\d)", text)) and len(match[1]) >= int(match[2]):
        number = float(text.replace(",", "."))
        if number.is_integer():
            return int(number)
    raise ArnetError(f"{where}: {what} is {shown(text)}, not a whole number.")


def identifier(where: str, what: str, text: str, pattern: str) -> str:
    """A name of a known form. Spreadsheets replace those that look like formulas or numbers."""
    if not re.fullmatch(pattern, text, re.ASCII):
        raise ArnetError(f"{where}: {shown(text)} is not {what}.")
    return text


def read_json(path: Path, kind: type[_T]) -> _T:
    """A JSON file that holds a list or an object, and not an empty one."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if found.setdefault(key, value) is not value and found[key] != value:
                raise ArnetError(f"{path} has the key {shown(key)} twice, with different values.")
        return found

    text = read_text(path).lstrip("\ufeff")
    if not text.strip():
        raise ArnetError(f"{path} is empty.")
    try:
        content = json.loads(text, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise ArnetError(f"{path}, line {error.lineno} is not valid JSON: {error.msg.removesuffix(' at')}.") from error
    except (ValueError, RecursionError) as error:
        raise ArnetError(f"{path} is not valid JSON: {first_line(error)}.") from error
    if not isinstance(content, kind):
        raise ArnetError(f"{path} should hold {_KINDS[kind]}, not {shown(content)}.")
    if not content:
        raise ArnetError(f"{path} is empty.")
    return content


def json_entries(path: Path) -> Iterator[tuple[str, Any]]:
    """The items of a JSON list, after the place to name in a message."""
    for number, item in enumerate(read_json(path, list), 1):
        yield f"{path}, entry {number}", item


def member(where: str, item: object, key: str, kind: type[_T]) -> _T:
    """A field of a JSON object. A whole number will do for its digits, and the reverse."""
    if not isinstance(item, dict) or key not in item:
        raise ArnetError(f"{where} has no '{key}'.")
    value: Any = item[key]
    if kind in (str, int) and type(value) in (str, int, float):
        value = whole_number(where, f"'{key}'", str(value)) if kind is int else str(value).strip()
    if type(value) is not kind:
        raise ArnetError(f"{where}: '{key}' is {shown(value)}, not {_KINDS[kind]}.")
    return value
