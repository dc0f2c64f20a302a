"""Moments in Time, v1 and v2 (Monfort and colleagues, 2019)."""

from pathlib import Path

from arnet.core.errors import ArnetError
from arnet.data.sources.benchmarks.annotations import OfficialFiles
from arnet.data.sources.benchmarks.benchmark import Benchmark, Source
from arnet.data.sources.benchmarks.classes import Classes
from arnet.data.sources.benchmarks.tables import fold, matched_lines
from arnet.data.sources.benchmarks.videos import VideoFolder
from arnet.data.sources.listing import Entry, Listing

_VERSIONS = {339: "v1", 305: "v2"}
_FOLDERS = {"train": "training", "val": "validation", "test": "testing"}
# The two numbers count the workers who agreed and disagreed with the label.
_ROW = r"(.+?\.\w{3,4}) ([^\s,;|]+)(?: \d+ \d+)?"


def _read(source: Source) -> Listing:
    form = "a file name, a label and two counts"
    rows = [
        (file, where, path, text)
        for file in source.lists
        for where, (path, text) in matched_lines(file.path, _ROW, form)
    ]
    used = {text for _, _, _, text in rows}
    classes = _classes(source, used)
    videos = VideoFolder(source)
    rivals = {fold(name) for name in (*classes.names, *used)}
    for file, where, path, text in rows:
        name = path.replace("\\", "/")
        label = classes.named(where, text)
        footage = videos.named(f"{_FOLDERS.get(file.split, file.split)}/{name}", file.split, label, rivals)
        source.add(where, Entry(footage, name, (label,), file.split))
    source.note_order(classes)
    count = len(classes.names)
    source.note(
        f"The annotations are those of Moments in Time {_VERSIONS[count]}, with {count} classes."
        if count in _VERSIONS
        else f"The annotations have {count} classes, unlike Moments in Time v1 (339) and v2 (305)."
    )
    return Listing(source.entries, classes.names)


def _classes(source: Source, used: set[str]) -> Classes:
    """From the dataset's own table, or else from the one published with its authors' models."""
    if own := source.beside("moments_categories.txt"):
        return _table(own)
    paths = [path for version in _VERSIONS.values() if (path := source.beside(f"category_moments{version}.txt"))]
    tables = [_table(path) for path in paths]
    fitting = [table for table in tables if all(label in table for label in used)]
    fitting = [table for table in fitting if len(table.names) == len(used)] or fitting
    if len(fitting) > 1:
        raise ArnetError(f"The lists fit both {paths[0]} and {paths[1].name}: keep only their version's table there.")
    return (fitting or tables or [Classes()])[0]


def _table(path: Path) -> Classes:
    rows = enumerate(matched_lines(path, r"([^\s,;|]+)(?: (\d{1,9}))?", "a class and its number"))
    return Classes(path, ((where, int(number or place), name) for place, (where, (name, number)) in rows))


MOMENTS = Benchmark(
    "Moments in Time",
    _read,
    OfficialFiles(
        "trainingSet.csv and validationSet.csv",
        lists=r"(?P<split>training|validation)Set\.csv",
        tables=r"moments_categories\.txt|category_momentsv[12]\.txt",
        generic=r"\w+Set\.csv",
        signature=r"(?<![\w+/])([a-z+]+)/[^\n]+\.mp4\W+\1\W+\d+\W+\d",
    ),
    aliases=("mit", "momentsintimev1", "momentsintimev2"),
)
