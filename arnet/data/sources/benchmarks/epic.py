"""EPIC-KITCHENS-55 and -100 (Damen and colleagues, 2018 and 2022): a verb and a noun for each segment."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from arnet.core.errors import ArnetError
from arnet.data.sources.benchmarks.annotations import ListFile, OfficialFiles
from arnet.data.sources.benchmarks.benchmark import Benchmark, Source
from arnet.data.sources.benchmarks.classes import Classes
from arnet.data.sources.benchmarks.tables import Table, identifier, shown, whole_number
from arnet.data.sources.benchmarks.videos import VideoFolder
from arnet.data.sources.listing import Entry, Listing
from arnet.data.video.footage import Span

_PARTS = ("verb", "noun")
_TIMES = ("start_timestamp", "stop_timestamp")
_UNSEEN_SHARE, _SEEN_SHARE = 1 / 14, 1 / 10
"""Of EPIC-55's participants (2 of 28) and of the others' videos, to validate on."""


def _read_100(source: Source) -> Listing:
    names = {part: (f"EPIC_100_{part}_classes.csv", f"EPIC_100_{part}_classes_v2.csv") for part in _PARTS}
    classes = {part: _classes(source.need(*names[part]), part, "id", "key") for part in _PARTS}
    tails = {part: _tail(source, part, classes[part]) for part in _PARTS}
    videos = VideoFolder(source)
    for file in source.lists:
        rows = list(_segments(source, file, "narration_id", classes, videos))
        held_out = file.split != "train" and bool(rows) and not source.for_submission
        unseen = _unseen(source, file.split, {_participant(entry) for _, entry in rows}) if held_out else None
        for where, entry in rows:
            subsets = [] if unseen is None else ["unseen" if _participant(entry) in unseen else "seen"]
            if held_out:
                rare = [f"tail_{part}s" for part in _PARTS if not tails[part].isdisjoint(entry.labels)]
                subsets += rare + (["tail_actions"] if rare and all(tails.values()) else [])
            source.add(where, replace(entry, subsets=tuple(subsets)))
    return _listing(source.entries, classes)


def _read_55(source: Source) -> Listing:
    classes = {
        part: _classes(source.need(f"EPIC_{part}_classes.csv"), part, f"{part}_id", "class_key") for part in _PARTS
    }
    videos = VideoFolder(source)
    for file in source.lists:
        kitchens = re.search(r"(?i)(?<![a-z])s([12])(?!\d)", file.path.name)
        subsets = ({"1": "seen", "2": "unseen"}[kitchens[1]],) if kitchens and file.split == "test" else ()
        for where, entry in _segments(source, file, "uid", classes, videos):
            source.add(where, replace(entry, subsets=subsets))
    only_training = {entry.split for entry in source.entries} == {"train"}
    return _listing(_hold_out(source) if only_training else source.entries, classes)


def _listing(entries: list[Entry], classes: dict[str, Classes]) -> Listing:
    names = [name for part in _PARTS for name in classes[part].names]
    return Listing(entries, names, multi_label=True, parts=list(_PARTS))


def _classes(path: Path, part: str, number: str, name: str) -> Classes:
    rows = Table(path, [number, name])
    return Classes(path, ((at, whole_number(at, number, row[number]), f"{part}/{row[name]}") for at, row in rows))


def _segments(
    source: Source, file: ListFile, id_column: str, classes: dict[str, Classes], videos: VideoFolder
) -> Iterator[tuple[str, Entry]]:
    columns = [id_column, "video_id", *_TIMES]
    label_columns = [f"{part}_class" for part in _PARTS]
    if source.for_submission:
        label_columns = []
    elif file.split == "test" and not any(map(Table(file.path, columns, label_columns).has, label_columns)):
        source.note_withheld(file)
        return
    for where, row in Table(file.path, columns + label_columns):
        name = identifier(where, f"a {id_column}", row[id_column], r"\w+")
        video = identifier(where, "a video id such as P01_01", row["video_id"], r"P\d\d_\d{2,3}")
        start, stop = (_seconds(where, row[column]) for column in _TIMES)
        if stop <= start:
            raise ArnetError(f"{where}: the segment stops at {row[_TIMES[1]]}, which is not after its start.")
        labels = tuple(
            classes[part].numbered(where, whole_number(where, column, row[column]))
            for part, column in zip(_PARTS, label_columns, strict=False)
        )
        # The official frames were extracted at 60 a second, and at 50 from the later videos, numbered from 101.
        footage = replace(videos.find(f"{video[:3]}/videos/{video}.MP4"), frame_rate=50.0 if video[6:] else 60.0)
        yield where, Entry(footage, name, labels, file.split, Span(start, stop), group=video)


def _seconds(where: str, text: str) -> float:
    # A spreadsheet rounds these times to forms such as 00:01.9 or 0:00:02, which must not pass.
    if not (match := re.fullmatch(r"(\d\d?):([0-5]\d):([0-5]\d)[.,](\d{2,9})", text)):
        raise ArnetError(f"{where}: {shown(text)} is not a time such as 00:01:02.50.")
    return float(f"{int(match[1]) * 3600 + int(match[2]) * 60 + int(match[3])}.{match[4]}")


def _participant(entry: Entry) -> str:
    return str(entry.group)[:3]


def _tail(source: Source, part: str, classes: Classes) -> set[str]:
    path = source.beside(f"EPIC_100_tail_{part}s.csv")
    rows = Table(path, [part]) if path else ()
    return {classes.numbered(where, whole_number(where, part, row[part])) for where, row in rows}


def _unseen(source: Source, split: str, participants: set[str]) -> set[str] | None:
    """Those of a held-out split's participants whose kitchens are not trained on, if that can be known."""
    official = f"EPIC_100_unseen_participant_ids_{'validation' if split == 'val' else split}.csv"
    if path := source.beside(official):
        rows = Table(path, ["participant_id"])
        return {identifier(where, "a participant such as P01", row["participant_id"], r"P\d\d") for where, row in rows}
    if path := source.beside("EPIC_100_train.csv"):
        source.note(f"Without {official}, the unseen participants are those who are not in {path.name}.")
        return participants - {row["video_id"][:3] for _, row in Table(path, ["video_id"])}
    source.note(f"Without {official} or EPIC_100_train.csv, seen and unseen kitchens are not told apart.")
    return None


def _hold_out(source: Source) -> list[Entry]:
    """Move whole participants, and whole videos of the others, from training to validation."""
    videos = {str(entry.group) for entry in source.entries}
    left = Counter(video[:3] for video in videos)
    unseen = _shuffled(left)[: min(max(1, round(len(left) * _UNSEEN_SHARE)), len(left) - 1)]
    subsets = {video: "unseen" for video in videos if video[:3] in unseen}
    others = _shuffled(videos - subsets.keys())
    wanted = len(subsets) + max(1, round(len(others) * _SEEN_SHARE))
    for video in others:
        # A kitchen is only seen while one of its videos is trained on.
        if len(subsets) < wanted and left[video[:3]] > 1:
            subsets[video] = "seen"
            left[video[:3]] -= 1
    if subsets:
        source.note(
            "EPIC-KITCHENS-55 has no validation list, so this one is arnet's and not official: "
            f"whole videos from seen kitchens, and the unseen kitchens of {' and '.join(sorted(unseen)) or 'nobody'}."
        )
    return [
        replace(entry, split="val", subsets=(subsets[entry.group],)) if entry.group in subsets else entry
        for entry in source.entries
    ]


def _shuffled(names: Iterable[str]) -> list[str]:
    """In an order that depends on nothing but the names."""
    return sorted(names, key=lambda name: hashlib.sha256(name.encode()).digest())


EPIC55 = Benchmark(
    "EPIC-KITCHENS-55",
    _read_55,
    OfficialFiles(
        "EPIC_train_action_labels.csv",
        lists=r"EPIC_(?P<split>train|test)(_action_labels|_s[12](_timestamps|_labels|_action_labels)?)\.csv",
        tables=r"EPIC_((verb|noun)_classes\.csv|video_info\.csv|(train|test)_\w+\.pkl)",
        folders=("epic-kitchens-55-annotations",),
    ),
    aliases=("ek55",),
    takes_submissions=True,
)
EPIC100 = Benchmark(
    "EPIC-KITCHENS-100",
    _read_100,
    OfficialFiles(
        "EPIC_100_train.csv and EPIC_100_validation.csv",
        lists=r"EPIC_100_(?P<split>train|validation|test)(_timestamps)?\.csv",
        tables=r"EPIC_100_(((verb|noun)_classes|tail_|unseen_|video_info)\w*\.csv|\w+\.pkl)",
        folders=("epic-kitchens-100-annotations",),
    ),
    aliases=("ek100",),
    takes_submissions=True,
)
