"""Charades (Sigurdsson and colleagues, 2016), for video-level classification."""

import re

from arnet.core.errors import ArnetError
from arnet.data.sources.benchmarks.annotations import OfficialFiles
from arnet.data.sources.benchmarks.benchmark import Benchmark, Source
from arnet.data.sources.benchmarks.classes import Classes
from arnet.data.sources.benchmarks.tables import Table, identifier, matched_lines, shown
from arnet.data.sources.benchmarks.videos import VideoFolder
from arnet.data.sources.listing import Entry, Listing

_ACTION = re.compile(r"c(\d{3})\s+-?[\d.,]+\s+-?[\d.,]+")
# The official frames were extracted at this rate.
_FRAME_RATE = 24.0


def _read(source: Source) -> Listing:
    table = source.need("Charades_v1_classes.txt")
    rows = matched_lines(table, r"c(\d{3}) (.+)", "a class such as 'c000 Holding some clothes'")
    classes = Classes(table, ((where, int(number), name) for where, (number, name) in rows))
    videos = VideoFolder(source, frame_rate=_FRAME_RATE)
    for file in source.lists:
        for where, row in Table(file.path, ["id"] if source.for_submission else ["id", "actions"]):
            video = identifier(where, "a video id of five letters and digits", row["id"], "[A-Z0-9]{5}")
            numbers = [] if source.for_submission else _class_numbers(where, row["actions"])
            labels = tuple(classes.numbered(where, number) for number in numbers)
            source.add(where, Entry(videos.find(f"{video}.mp4", file.split), video, labels, file.split))
    return Listing(source.entries, classes.names, multi_label=True)


def _class_numbers(where: str, actions: str) -> list[int]:
    numbers = set()
    for action in filter(None, map(str.strip, actions.split(";"))):
        if not (match := _ACTION.fullmatch(action)):
            raise ArnetError(f"{where}: {shown(action)} is not an action such as 'c001 2.50 7.00'.")
        numbers.add(int(match[1]))
    return sorted(numbers)


CHARADES = Benchmark(
    "Charades",
    _read,
    OfficialFiles(
        "Charades_v1_train.csv and Charades_v1_test.csv",
        lists=r"Charades_v1_(?P<split>train|test)\.csv",
        tables=r"Charades_v1_classes\.txt",
        folders=("Charades",),
    ),
    classes=157,
    aliases=("charadesv1",),
    takes_submissions=True,
)
