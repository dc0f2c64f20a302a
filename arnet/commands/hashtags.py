"""``arnet hashtags``."""

import csv
import json
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path
from random import Random

from arnet.core.errors import ArnetError, listed, option
from arnet.core.files import as_text, write_csv
from arnet.core.messages import printable, say
from arnet.core.outputs import check_replaceable, starts_like
from arnet.core.parser import Parser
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


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    parser = Parser(prog="arnet hashtags", description="Give each video one label that its hashtags name.")
    add = parser.add_argument
    add("table", help="A CSV, TSV, JSON Lines or xlsx file with a path and hashtags in each row.")
    add("names", help="The actions to look for: a file with a name on each line, or a packed dataset.")
    add("out", help="The manifest to write, for `arnet pack`.")
    add("--videos", default="", help="The folder that the paths start from; the table's by default.")
    add("--path_column", default="", help="Its heading, or its number from 1.")
    add("--hashtag_column", default="", help="Likewise.")
    add("--sheet", default="", help="The sheet of a workbook.")
    add("--seed", type=int, default=0, help="Picks the label of a video that matches several.")
    add("--json", action="store_true", help="Print only JSON.")
    chosen = parser.parse_args(arguments)
    source, out = Path(chosen.table), Path(chosen.out)
    if not source.is_file():
        raise ArnetError(f"The table {source} does not exist.")
    check_replaceable(out, starts_like(rb"path,label[,\r]"), _EARLIER, "name for OUT")
    names, finder = _seed_names(Path(chosen.names)), Finder(Path(chosen.videos or source.parent))
    columns = {"label": chosen.hashtag_column or "hashtags"} | (
        {"path": chosen.path_column} if chosen.path_column else {}
    )
    options = ManifestOptions(columns, sheet=chosen.sheet or None)

    seeds, found = Seeds(names), dict[tuple[str, ...], tuple[set[str], dict[str, str]]]()
    for table in read_tables(source, options, finder):
        for path, hashtags, others in _rows(table, options, chosen.hashtag_column, finder):
            span = (cell for title, cell in others.items() if _roles(title) & {"start", "end"})
            matches, earlier = found.setdefault((path, *span), (set(), others))
            matches.update(*map(seeds.matching, tags_in(hashtags)))
            if any(_roles(title) == {"split"} and earlier.get(title) != others[title] for title in others):
                raise ArnetError(f"{table.origin} puts {path} in two splits.")
    # The draw follows from the video, so more rows, or another order, change no label.
    labels = {key: Random(f"{chosen.seed} {key}").choice(sorted(each)) for key, (each, _) in found.items() if each}
    if not labels:
        raise ArnetError(f"No hashtag of the {len(found)} videos in {source} matches a name in {chosen.names}.")
    titles = list(dict.fromkeys(title for key in labels for title in found[key][1]))
    header = ["path", "label", *titles]
    rows = [
        [_as_path(key[0]), label, *(found[key][1].get(title, "") for title in titles)] for key, label in labels.items()
    ]
    # A manifest of true labels has the same header, so only the same rows show that the file is an earlier output.
    check_replaceable(out, lambda path: _holds(path, [header, *rows]), _EARLIER, "name for OUT")
    write_csv(out, header, rows)

    counts = Counter(labels.values())
    several = sum(len(matches) > 1 for matches, _ in found.values())
    if chosen.json:
        figures = {"videos": len(found), "matched": len(labels), "several_matches": several}
        print(json.dumps(figures | {"labels": {name: counts[name] for name in names}}, indent=2))
        return
    if unmatched := [name for name in names if not counts[name]]:
        say(printable(f"No video got the label {listed(unmatched)}."))
    print(f"{len(labels)} of {len(found)} videos have one of {len(counts)} labels; {several} matched several.")
    pack = ["arnet", "pack", str(finder.root), "DATA", "--annotations", str(out), "--label_separator", "none"]
    print(f"Pack them with `{shlex.join(pack)}`.")


def _holds(manifest: Path, rows: list[list[str]]) -> bool:
    with manifest.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file)) == [list(map(as_text, row)) for row in rows]


def _seed_names(path: Path) -> list[str]:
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


def _rows(table: Table, options: ManifestOptions, flagged: str, finder: Finder) -> Iterator[_Row]:
    headings = [heading(cell) for cell in table.header if cell]
    rows = ((number, cells) for number, cells in table.rows if not is_decoration(cells, headings, finder))
    if not (top := list(islice(rows, _SAMPLE_ROWS))):
        return
    sample = [cells for _, cells in top]
    roles = _LEFT_TO_PACK | options.columns | {"label": flagged or _hashtag_column(table, sample)}
    try:
        columns = find_columns(table.origin, table.header, sample, ManifestOptions(roles), finder)
    except ArnetError as error:
        raise ArnetError(str(error).replace("--label_column", "--hashtag_column")) from None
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
        where, cells = f"{table.origin}, {table.row_word} {number}", [*cells, *[""] * (width - len(cells))]
        if any(cells[width:]) and table.row_word != "row":  # beside a sheet's table, cells are remarks
            raise ArnetError(f"{where} has more cells than the first row: quote a cell that holds the delimiter.")
        if not cells[columns["path"]]:
            raise ArnetError(f"{where} has no video path.")
        path, others = tidy_path(cells[columns["path"]]), {title: cells[place] for place, title in kept.items()}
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
