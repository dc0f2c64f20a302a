"""Diving48 (Li, Li and Vasconcelos, 2018), with its first or its corrected annotations."""

import re
from collections.abc import Iterator
from pathlib import Path

from arnet.core.errors import ArnetError
from arnet.data.sources.benchmarks.annotations import ListFile, OfficialFiles
from arnet.data.sources.benchmarks.benchmark import Benchmark, Source
from arnet.data.sources.benchmarks.classes import Classes
from arnet.data.sources.benchmarks.tables import identifier, json_entries, member, shown
from arnet.data.sources.benchmarks.videos import VideoFolder
from arnet.data.sources.listing import Entry, Listing


def _read(source: Source) -> Listing:
    table = source.need("Diving48_vocab.json")
    classes = Classes(table, _dives(table))
    videos = VideoFolder(source)
    version = max(map(_version, source.lists))
    source.note(f"The annotations are those of Diving48 {version}. Scores on V1 and V2 are not comparable.")
    for file in (file for file in source.lists if _version(file) == version):
        # The clips come cut, so start_frame and end_frame only repeat their lengths.
        for where, item in json_entries(file.path):
            name = identifier(where, "a clip's name", member(where, item, "vid_name", str), r"[\w-]+")
            label = classes.numbered(where, member(where, item, "label", int))
            footage = videos.find(f"{name}.mp4", file.split)
            broadcast = name.rpartition("_")[0] or name
            source.add(where, Entry(footage, name, (label,), file.split, group=broadcast))
    return Listing(source.entries, classes.names)


def _version(file: ListFile) -> str:
    return "V2" if re.search("(?i)v2", file.path.name) else "V1"


def _dives(path: Path) -> Iterator[tuple[str, int, str]]:
    for number, (where, dive) in enumerate(json_entries(path)):
        if not (isinstance(dive, list) and len(dive) == 4 and all(isinstance(part, str) for part in dive)):
            raise ArnetError(f"{where}: {shown(dive)} is not a takeoff, somersault, twist and position.")
        yield where, number, " ".join(dive)


DIVING48 = Benchmark(
    "Diving48",
    _read,
    OfficialFiles(
        "Diving48_V2_train.json and Diving48_V2_test.json",
        lists=r"Diving48_(V[12]_)?(?P<split>train|test)\.json",
        tables=r"Diving48_vocab\.json",
    ),
    classes=48,
    aliases=("diving48v1", "diving48v2"),
)
