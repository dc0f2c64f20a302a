"""Turning a table of videos and hashtags into a manifest of weak labels."""

import csv
import re
import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from arnet.core.errors import ArnetError, is_on_command_line, listed, option
from arnet.core.extras import require_extra
from arnet.core.files import as_text, write_csv
from arnet.core.messages import printable, say
from arnet.core.outputs import check_replaceable, starts_like
from arnet.data.sources.class_names import read_names
from arnet.data.sources.columns import ManifestOptions, find_columns, heading
from arnet.data.sources.finder import Finder, tidy_path
from arnet.data.sources.hashtags import Seeds, tags_in, words_of
from arnet.data.sources.manifest import is_decoration
from arnet.data.sources.tables import Table, read_tables
from arnet.data.store.dataset import Description

_SAMPLE_ROWS = 1000
_EARLIER = "the manifest that this command makes"
_LEFT_TO_PACK = dict.fromkeys(("split", "start", "end", "group"), "none")

_Row = tuple[str, str, dict[str, str]]
"""A video's path, its hashtags, and its other cells by their headings."""


@dataclass(frozen=True)
class HashtagManifest:
    """A manifest of weak labels. Printing it gives a summary.

    Args:
        path: The file.
        root: The folder that its paths start from.
        videos: How many videos the table lists.
        several_matches: How many of them have the hashtags of more than one action.
        labels: How many videos got each action's label.
    """

    path: Path
    root: Path
    videos: int
    several_matches: int
    labels: dict[str, int]

    @property
    def matched(self) -> int:
        """How many videos got a label."""
        return sum(self.labels.values())

    def to_json(self) -> dict[str, Any]:
        counts = {"videos": self.videos, "matched": self.matched, "several_matches": self.several_matches}
        return counts | {"labels": self.labels}

    def __str__(self) -> str:
        used = sum(count > 0 for count in self.labels.values())
        if is_on_command_line():
            flags = ["--annotations", str(self.path), "--label_separator", "none"]
            pack = shlex.join(["arnet", "pack", str(self.root), "DATA", *flags])
        else:
            pack = f"arnet.pack({str(self.root)!r}, DATA, annotations={str(self.path)!r}, label_separator='none')"
        return (
            f"{self.matched} of {self.videos} videos have one of {used} labels; "
            f"{self.several_matches} matched several.\nPack them with `{pack}`."
        )


class _Video(NamedTuple):
    """The actions that a video's hashtags name, and its other cells by their headings."""

    matches: set[str]
    cells: dict[str, str]


def hashtags(
    table: str | Path,
    names: str | Path,
    out: str | Path,
    *,
    videos: str | Path | None = None,
    path_column: str | None = None,
    hashtag_column: str | None = None,
    sheet: str | None = None,
    seed: int = 0,
) -> HashtagManifest:
    """Give each video one label that its hashtags name.

    Args:
        table: A CSV, TSV, JSON Lines or xlsx file with a path and hashtags in each row.
        names: The actions to look for: a file with a name on each line, or a packed dataset.
        out: The manifest to write, which is then packed.
        videos: The folder that the paths start from; the table's by default.
        path_column: The heading of the paths, or their column's number from 1.
        hashtag_column: The heading of the hashtags, or their column's number from 1.
        sheet: The sheet of a workbook.
        seed: The random seed that picks one label for a video that matches several.

    Returns:
        The manifest's path, and how many videos got each label.
    """
    require_extra("hashtags", "Matching hashtags")
    source = Path(table)
    out = Path(out)
    if not source.is_file():
        raise ArnetError(f"The table {source} does not exist.")
    check_replaceable(out, starts_like(rb"path,label[,\r]"), _EARLIER, "name for OUT")
    actions = _action_names(Path(names))
    finder = Finder(Path(videos or source.parent))
    columns = {"label": hashtag_column or "hashtags"}
    if path_column:
        columns["path"] = path_column
    options = ManifestOptions(columns, sheet=sheet or None)
    found = _match(source, Seeds(actions), options, hashtag_column, finder)

    # The draw follows from the video, so more rows, or another order, change no label.
    labels = {key: Random(f"{seed} {key}").choice(sorted(each.matches)) for key, each in found.items() if each.matches}
    if not labels:
        raise ArnetError(f"No hashtag of the {len(found)} videos in {source} matches a name in {names}.")
    _write(out, labels, found)

    counts = Counter(labels.values())
    unused = [name for name in actions if not counts[name]]
    if unused:
        say(printable(f"No video got the label {listed(unused)}."))
    several = sum(len(each.matches) > 1 for each in found.values())
    return HashtagManifest(out, finder.root, len(found), several, {name: counts[name] for name in actions})


def _match(
    source: Path, seeds: Seeds, options: ManifestOptions, hashtag_column: str | None, finder: Finder
) -> dict[tuple[str, ...], _Video]:
    """Each video by its path and any start and end. It may have several rows."""
    found: dict[tuple[str, ...], _Video] = {}
    for table in read_tables(source, options, finder):
        for path, tags, cells in _rows(table, options, hashtag_column, finder):
            span = (cell for title, cell in cells.items() if _roles(title) & {"start", "end"})
            video = found.setdefault((path, *span), _Video(set(), cells))
            video.matches.update(*map(seeds.matching, tags_in(tags)))
            if any(_roles(title) == {"split"} and video.cells.get(title) != cells[title] for title in cells):
                raise ArnetError(f"{table.origin} puts {path} in two splits.")
    return found


def _write(out: Path, labels: dict[tuple[str, ...], str], found: dict[tuple[str, ...], _Video]) -> None:
    titles = list(dict.fromkeys(title for key in labels for title in found[key].cells))
    header = ["path", "label", *titles]
    rows = [
        [_as_path(key[0]), label, *(found[key].cells.get(title, "") for title in titles)]
        for key, label in labels.items()
    ]
    # A manifest of true labels has the same header, so only the same rows show that the file is an earlier output.
    check_replaceable(out, lambda path: _holds(path, [header, *rows]), _EARLIER, "name for OUT")
    write_csv(out, header, rows)


def _holds(manifest: Path, rows: list[list[str]]) -> bool:
    with manifest.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file)) == [list(map(as_text, row)) for row in rows]


def _action_names(path: Path) -> list[str]:
    if not path.exists():
        raise ArnetError(f"The names of actions, {path}, do not exist.")
    read = Description.read(path).classes if path.is_dir() else read_names(path)
    names = list(dict.fromkeys(read.values() if isinstance(read, dict) else read))
    for name in names:
        if not words_of(name) or as_text(name) != name:
            raise ArnetError(f"{path} has {name[:60]!r} where the name of an action should be.")
    if not names:
        raise ArnetError(f"{path} names no actions.")
    return names


def _rows(table: Table, options: ManifestOptions, named_column: str | None, finder: Finder) -> Iterator[_Row]:
    headings = [heading(cell) for cell in table.header if cell]
    rows = ((number, cells) for number, cells in table.rows if not is_decoration(cells, headings, finder))
    if not (top := list(islice(rows, _SAMPLE_ROWS))):
        return
    sample = [cells for _, cells in top]
    roles = _LEFT_TO_PACK | options.columns | {"label": named_column or _hashtag_column(table, sample)}
    try:
        columns = find_columns(table.origin, table.header, sample, ManifestOptions(roles), finder)
    except ArnetError as error:
        raise ArnetError(str(error).replace(option("label_column"), option("hashtag_column"))) from None
    width = max(place + 1 for place, cell in enumerate(table.header or sample[0]) if cell)
    width = max(width, *(place + 1 for place in columns.values()))
    if not table.header and width > len(columns):
        raise ArnetError(f"{table.origin} has more columns than paths and hashtags: give it a header row.")
    # A column of true labels must not reach pre-training.
    kept = {
        place: title
        for place, title in enumerate(table.header)
        if title and place not in columns.values() and not _roles(title) & {"path", "label"}
    }
    for number, cells in chain(top, rows):
        where = f"{table.origin}, {table.row_word} {number}"
        cells = [*cells, *[""] * (width - len(cells))]
        if any(cells[width:]) and table.row_word != "row":  # beside a sheet's table, cells are remarks
            raise ArnetError(f"{where} has more cells than the first row: quote a cell that holds the delimiter.")
        if not cells[columns["path"]]:
            raise ArnetError(f"{where} has no video path.")
        path = tidy_path(cells[columns["path"]])
        others = {title: cells[place] for place, title in kept.items()}
        yield (
            finder.find(path) or path,
            cells[columns["label"]],
            others | ({"split": table.split} if table.split else {}),
        )


def _hashtag_column(table: Table, sample: list[list[str]]) -> str:
    """The number of the one column that is headed so, or else of the one that has a ``#`` before a letter."""
    headed = [place for place, title in enumerate(table.header) if re.fullmatch("(hash)?tags?", heading(title))]
    marked = {place for cells in sample for place, cell in enumerate(cells) if re.search(r"(^|\W)#[^\W\d]", cell)}
    if len(places := headed or sorted(marked)) != 1:
        raise ArnetError(
            f"{table.origin} has no single column of hashtags: pass {option('hashtag_column')} with its heading."
        )
    return str(places[0] + 1)


@cache
def _roles(title: str) -> set[str]:
    return ManifestOptions().headed([title])


def _as_path(path: str) -> str:
    """A name such as ``-x1.mp4`` would otherwise get the mark that keeps spreadsheets from running it."""
    return path if as_text(path) == path else f"./{path}"
