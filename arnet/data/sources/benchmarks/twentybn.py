"""TwentyBN's Something-Something v1 and v2 (Goyal and colleagues, 2017) and Jester (Materzynska and others, 2019)."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from arnet.core.errors import ArnetError
from arnet.data.sources.benchmarks.annotations import ListFile, OfficialFiles
from arnet.data.sources.benchmarks.benchmark import Benchmark, Source
from arnet.data.sources.benchmarks.classes import Classes
from arnet.data.sources.benchmarks.tables import (
    identifier,
    json_entries,
    matched_lines,
    member,
    read_json,
    whole_number,
)
from arnet.data.sources.benchmarks.videos import VideoFolder
from arnet.data.sources.listing import Entry, Listing

_FRAME_RATE = 12.0
_V2 = "something-something-v2-"
_Row = tuple[str, str, str]
"""The place in the file, the video's id, and its label or an empty string."""


def _read_v1(prefix: str, source: Source) -> Listing:
    classes = Classes.one_a_line(source.beside(f"{prefix}labels.csv"))
    return _listing(source, classes, [(file, list(_csv_rows(file.path))) for file in source.lists], "")


def _read_v2(source: Source) -> Listing:
    classes, find = Classes(), source.need if source.for_submission else source.beside  # which numbers the classes
    if table := find("labels.json", f"{_V2}labels.json"):
        numbers = read_json(table, dict)
        classes = Classes(table, ((str(table), member(str(table), numbers, name, int), name) for name in numbers))
    answers = source.beside("test-answers.csv", f"{_V2}test-answers.csv")
    has_test_list = any(file.split == "test" and file.path.suffix.lower() == ".json" for file in source.lists)
    lists = []
    for file in source.lists:
        if file.path.suffix.lower() == ".json":
            rows = list(_json_rows(file.path))
            lists.append((file, _answered(rows, answers) if answers and file.split == "test" else rows))
        elif not has_test_list:
            lists.append((file, list(_csv_rows(file.path))))
    return _listing(source, classes, lists, ".webm")


def _listing(source: Source, classes: Classes, lists: list[tuple[ListFile, list[_Row]]], suffix: str) -> Listing:
    videos = VideoFolder(source, frame_rate=_FRAME_RATE)
    source.note_order(classes)
    for file, rows in lists:
        is_withheld = file.split == "test" and not any(label for _, _, label in rows)
        if is_withheld and not source.for_submission:
            source.note_withheld(file)
            for _, video, _ in rows:
                videos.pass_over(video)
            continue
        for where, video, label in rows:
            if not label and not is_withheld:
                raise ArnetError(f"{where}: the video {video} has no label.")
            labels = (classes.named(where, label),) if label else ()
            source.add(where, Entry(videos.find(video + suffix, file.split), video, labels, file.split))
    return Listing(source.entries, classes.names)


def _csv_rows(path: Path) -> Iterator[_Row]:
    row = r"(\d+(?:\.\d+(?:E\+\d+)?)?)(?: ([^\d\s,;|].*))?"
    for where, (video, label) in matched_lines(path, row, "a video's number and its label"):
        yield where, video if video.isdecimal() else str(whole_number(where, "the video's number", video)), label


def _json_rows(path: Path) -> Iterator[_Row]:
    for where, item in json_entries(path):
        video = identifier(where, "a video's number", member(where, item, "id", str), r"\d+")
        # The class is the template. The field "label" has the objects filled in.
        template = member(where, item, "template", str) if item.keys() & {"template", "label"} else ""
        yield where, video, re.sub(r"[\[\]]", "", template)


def _answered(rows: list[_Row], path: Path) -> list[_Row]:
    answers: dict[str, list[_Row]] = {}
    for where, video, label in _csv_rows(path):
        if label:
            answers.setdefault(video, []).append((where, video, label))
    for where, video, _ in rows:
        if video not in answers:
            raise ArnetError(f"{where}: the video {video} has no answer in {path.name}.")
    return [answer for _, video, _ in rows for answer in answers[video]]


def _v1(title: str, prefix: str, classes: int, aliases: tuple[str, ...]) -> Benchmark:
    files = OfficialFiles(
        f"{prefix}train.csv and {prefix}validation.csv",
        lists=rf"{prefix}(?P<split>train|validation|test)\.csv",
        tables=rf"{prefix}labels\.csv",
    )
    return Benchmark(title, partial(_read_v1, prefix), files, classes, aliases=aliases, takes_submissions=True)


SSV1 = _v1("Something-Something v1", "something-something-v1-", 174, ("sthv1", "sthsthv1", "somethingv1"))
JESTER = _v1("Jester", "jester-v1-", 27, ("jesterv1", "20bnjester", "20bnjesterv1"))
SSV2 = Benchmark(
    "Something-Something v2",
    _read_v2,
    OfficialFiles(
        "train.json and validation.json",
        lists=rf"({_V2})?(?P<split>train|validation|test)(\.json|(?<=test)-answers\.csv)",
        tables=rf"({_V2})?labels\.json",
        generic=r"\w+\.json|test-answers\.csv",
        signature=r'"template"\s*:\s*"[^"]*\[some|Approaching something with your camera|\d;\w+ing [^\n]*something',
        plain=r"test\.json",
    ),
    classes=174,
    aliases=("sthv2", "sthsthv2", "somethingv2"),
    takes_submissions=True,
)
