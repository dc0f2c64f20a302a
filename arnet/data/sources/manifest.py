"""A CSV file with a path and one or many labels for each video."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from arnet.core.errors import ArnetError
from arnet.data.sources.listing import SPLIT_NAMES, Entry, Listing, listing_of, read_text

_HEADINGS = {
    "path": {"path", "video", "file", "filename", "filepath", "videopath", "videofile", "videoname", "clip"},
    "label": {"label", "labels", "class", "classes", "classname", "action", "actions", "category", "tags"},
    "split": {"split", "subset", "set", "partition"},
    "span": {"start", "end", "starttime", "endtime", "timestart", "timeend", "startframe", "endframe"},
}
_PLURAL_HEADINGS = {"labels", "classes", "actions", "tags"}
_NO_VALUE = re.compile(r"(?i)nan|-?inf|n/a|#n/a|#(div/0|value|ref|num|null)!|#name\?")
_DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class _Row:
    where: str
    name: str
    labels: tuple[str, ...]
    split: str | None


def read_manifest(manifest: Path, videos: Path, label_separator: str | None = None) -> Listing:
    """List the videos that `manifest` names. Rows that repeat a path add their labels to it.

    Args:
        manifest: The table.
        videos: The folder that its paths start from.
        label_separator: What separates the labels in a cell, instead of ``;`` and ``|``.
    """
    try:
        rows = list(_rows(manifest, label_separator))
    except csv.Error as error:
        raise ArnetError(f"{manifest} is not a valid CSV file: {error}.") from error
    if not rows:
        raise ArnetError(f"{manifest} lists no videos.")
    _refuse_ambiguous_labels(rows, separator_given=label_separator is not None)

    entries: dict[str, Entry] = {}
    for row in rows:
        earlier = entries.get(row.name)
        if earlier and earlier.split != row.split:
            raise ArnetError(f"{row.where}: {row.name} is in both the {earlier.split} and the {row.split} split.")
        labels = tuple(sorted({*row.labels, *(earlier.labels if earlier else ())}))
        entries[row.name] = Entry(videos / row.name, row.name, labels, row.split)
    listing = listing_of(list(entries.values()), manifest)
    for row in rows:
        # Among multi-label videos, one without labels is a negative for every class.
        if not listing.multi_label and not entries[row.name].labels:
            raise ArnetError(f"{row.where}: {row.name} has no label.")
    return listing


def _rows(manifest: Path, label_separator: str | None) -> Iterator[_Row]:
    lines = io.StringIO(read_text(manifest)).readlines()
    header_line, delimiter, headings = _find_header(manifest, lines)
    columns = _columns(manifest, headings)
    separators = "[;|,]" if headings[columns["label"]] in _PLURAL_HEADINGS else "[;|]"
    if label_separator is not None:
        separators = "(?!)" if label_separator == "none" else re.escape(label_separator)

    reader = csv.reader(lines[header_line + 1 :], delimiter=delimiter, skipinitialspace=True, strict=True)
    for cells in ([cell.strip() for cell in row] for row in reader):
        if not any(cells) or [_heading(cell) for cell in cells] == headings:
            continue
        where = f"{manifest}, line {header_line + 1 + reader.line_num}"
        cells += [""] * (len(headings) - len(cells))
        named = [place for place, heading in enumerate(headings) if heading]
        if any(cells[named[-1] + 1 :]):
            raise ArnetError(f"{where} has more cells than the header: quote a cell that holds '{delimiter}'.")
        if re.fullmatch(r"(?i)(grand )?(total|sum):?", cells[columns["path"]]):
            continue
        if not cells[columns["path"]]:
            raise ArnetError(f"{where} has no video path.")
        name = Path(cells[columns["path"]].replace("\\", "/")).as_posix()
        split = _split(where, cells[columns["split"]]) if "split" in columns else None
        yield _Row(where, name, _labels(where, cells[columns["label"]], separators), split)


def _find_header(manifest: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The first line that names a path and a label column, its delimiter, and its headings."""
    for number, line in enumerate(lines[:50]):
        for delimiter in _DELIMITERS:
            headings = [_heading(cell) for cell in next(csv.reader([line], delimiter=delimiter), [])]
            if _HEADINGS["path"] & set(headings) and _HEADINGS["label"] & set(headings):
                return number, delimiter, headings
    raise ArnetError(f"{manifest} needs a header row with a 'path' and a 'label' column.")


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell).lower()


def _columns(manifest: Path, headings: list[str]) -> dict[str, int]:
    columns = {}
    for role, names in _HEADINGS.items():
        places = [place for place, heading in enumerate(headings) if heading in names]
        exact = [place for place in places if headings[place].removesuffix("s") == role]
        if places and role == "span":
            raise ArnetError(f"{manifest} has a '{headings[places[0]]}' column, but arnet packs whole files only.")
        if len(exact or places) > 1:
            found = " and ".join(f"'{headings[place]}'" for place in places)
            raise ArnetError(f"{manifest} has the columns {found}: name only the one to use '{role}'.")
        if places:
            columns[role] = (exact or places)[0]
    return columns


def _labels(where: str, cell: str, separators: str) -> tuple[str, ...]:
    # pandas and JSON write a list as ['run', 'jump'].
    if re.fullmatch(r"""\[\s*((['"]).*\2|[\d, ]*)\s*\]""", cell):
        parts = ["".join(groups) for groups in re.findall(r""""([^"]*)"|'([^']*)'|(\d+)""", cell)]
    else:
        parts = re.split(separators, cell)
    return tuple(_label(where, part) for part in parts if part.strip())


def _label(where: str, text: str) -> str:
    label = " ".join(unicodedata.normalize("NFC", text).split())
    if _NO_VALUE.fullmatch(label) or any(unicodedata.category(letter) == "Cc" for letter in label):
        raise ArnetError(f"{where} has {label!r} where a label should be.")
    # A spreadsheet may save the class 12 as 12.0 or 1.2E+01.
    number = unicodedata.normalize("NFKC", label)
    if re.fullmatch(r"\d+\.0+|\d(\.\d+)?E\+\d\d", number) and float(number).is_integer():
        return str(int(float(number)))
    return number if number.isdecimal() else label


def _split(where: str, cell: str) -> str:
    if cell.lower() not in SPLIT_NAMES:
        raise ArnetError(f"{where} has the split '{cell}': write train, val or test.")
    return SPLIT_NAMES[cell.lower()]


def _refuse_ambiguous_labels(rows: list[_Row], separator_given: bool) -> None:
    """Stop where a label may be another one misspelt, or several run together."""
    first_seen = {label: row.where for row in reversed(rows) for label in row.labels}
    spellings: dict[str, str] = {}
    for label, where in reversed(first_seen.items()):
        if (other := spellings.setdefault(label.casefold(), label)) != label:
            raise ArnetError(f"{where}: the labels '{label}' and '{other}' differ only in case: spell them alike.")
        for separator, is_list in ((",", any), (" ", all)):
            parts = label.split(separator)
            if not separator_given and len(parts) > 1 and is_list(part.strip() in first_seen for part in parts):
                raise ArnetError(
                    f"{where}: '{label}' may be one label or several: "
                    f"pass --label_separator '{separator}', or --label_separator none."
                )
