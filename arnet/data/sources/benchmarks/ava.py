"""AVA (Gu and colleagues, 2018): what each person does in one key frame a second."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from arnet.core.errors import ArnetError
from arnet.core.text import read_text
from arnet.data.inputs.boxes import MOST_ACTORS, dump_boxes
from arnet.data.inputs.detector import SURE_PERSON
from arnet.data.sources.benchmarks.annotations import ListFile, OfficialFiles
from arnet.data.sources.benchmarks.benchmark import Benchmark, Source
from arnet.data.sources.benchmarks.classes import Classes
from arnet.data.sources.benchmarks.cutting import duration_of
from arnet.data.sources.benchmarks.tables import fold, identifier, lines, shown, whole_number
from arnet.data.sources.benchmarks.videos import VideoFolder, youtube_key
from arnet.data.sources.listing import Entry, Listing
from arnet.data.video.footage import Span

_VERSION = r"_v(?P<version>\d\.\d)"
_PROPOSALS = ("ava_{}_predicted_boxes.csv", "ava_detection_{}_boxes_and_labels.csv")
_HALF_SEGMENT = 1.5
"""The annotators watched three seconds around each key frame."""
_CUT_START, _LONGEST_CUT = 900, 930
"""Seconds. The usual scripts keep minutes 15 to 30 of each film."""

_Box = tuple[float, ...]
_KeyFrames = dict[str, dict[int, dict[_Box, set[str]]]]
"""By video and second, each actor's classes."""


def _read(source: Source) -> Listing:
    version = max(file.parts.get("version", "") for file in source.lists)
    suffix = f"_v{version}" if version else ""
    classes, scored = _classes(source, suffix)
    source.note(f"The annotations are those of AVA {f'v{version}' if version else 'in an unstated version'}.")
    videos = VideoFolder(source, key=youtube_key)
    cut = 0
    for file in (file for file in source.lists if file.parts.get("version", "") == version):
        key_frames = _key_frames(file.path, classes)
        if file.split == "test" and not any(actors for each in key_frames.values() for actors in each.values()):
            source.note_withheld(file)
            continue
        proposals_file, proposals = _proposals(source, file)
        excluded = _excluded(source, file, suffix)
        for video, by_second in key_frames.items():
            footage = videos.find(f"{video}.mp4", file.split)
            duration = duration_of(footage) or float("inf")
            offset = _CUT_START if duration <= _LONGEST_CUT and min(by_second) >= _CUT_START else 0
            cut += bool(offset)
            seconds = {second for second, actors in by_second.items() if actors}
            if file.split != "train":  # a detection where nobody acts counts against its class
                seconds |= {*_included(source, suffix, by_second), *proposals[video]}
            for second in sorted(seconds - excluded[video]):
                actors = by_second.get(second, {})
                content: dict[str, Any] = {"actors": [{"box": box, "labels": sorted(actors[box])} for box in actors]}
                if file.split != "train":
                    content["scored"] = scored
                if proposals_file:
                    surest = [box for _, box in sorted(proposals[video].get(second, []), reverse=True)]
                    content |= {"proposals": surest, "proposed_by": proposals_file.name}
                labels = tuple(sorted(set().union(*actors.values())))
                span = _around(second - offset, duration)
                name = f"{video}_{second:04d}"
                boxes = dump_boxes(content)
                source.add(str(file.path), Entry(footage, name, labels, file.split, span, video, boxes=boxes))
    if cut:
        source.note(f"By their durations, {cut} of the videos are already cut to start at minute 15.")
    return Listing(source.entries, classes.names, multi_label=True)


def _around(second: int, duration: float) -> Span:
    """Centred on the key frame, and so shorter at both ends where the video ends on one side."""
    half = min(_HALF_SEGMENT, second, duration - second) if 0 <= second < duration else _HALF_SEGMENT
    return Span(round(second - half, 3), round(second + max(half, 0.002), 3))


def _classes(source: Source, suffix: str) -> tuple[Classes, dict[str, int]]:
    """Those to train on, and the numbers of those that are scored."""
    maps = sorted((path for path in source.neighbours if ".pbtxt" in path.name.lower()), reverse=True)
    maps = [path for path in maps if suffix in path.name.lower()] or maps
    challenge = next((path for path in maps if "activitynet" in path.name.lower()), None)
    whole = next((path for path in maps if "activitynet" not in path.name.lower()), challenge)
    whole = whole or source.need(f"ava_action_list{suffix}.pbtxt")
    classes = Classes(whole, _label_map(whole))
    scored = {classes.numbered(where, number): number for where, number, _ in _label_map(challenge or whole)}
    if challenge:
        source.note(f"The {len(scored)} classes of {challenge.name} are scored.")
    else:
        source.note(f"All {len(scored)} classes are scored, where published figures cover the challenge's 60.")
    return (_ChallengeClasses(whole, _label_map(whole)) if whole == challenge else classes), scored


class _ChallengeClasses(Classes):
    def numbered(self, where: str, number: int) -> str:
        """Empty for the rows of those among AVA's 80 classes that the challenge leaves out."""
        return self._numbered.get(number, "") if 1 <= number <= 80 else super().numbered(where, number)


def _label_map(path: Path) -> Iterator[tuple[str, int, str]]:
    """Blocks of ``label { name: label_id: }``, or of ``item { name: id: }``."""
    if not (blocks := re.findall(r"\{([^{}]*)\}", read_text(path))):
        raise ArnetError(f'{path} is not a label map: it has no block such as item {{ name: "sit" id: 11 }}.')
    for place, block in enumerate(blocks, 1):
        name = re.search(r'\bname\s*:\s*"(.*?)"', block)
        number = re.search(r"\b(?:label_)?id\s*:\s*(\d{1,9})", block)
        if not (name and number):
            raise ArnetError(f"{path}, block {place} lacks a name or an id.")
        yield f"{path}, block {place}", int(number[1]), name[1]


def _rows(path: Path) -> Iterator[tuple[str, str, int, list[str]]]:
    """The place, the video, the second and the other cells of each row."""
    for where, line in lines(path) if read_text(path).strip() else ():
        delimiter = next((each for each in "\t;|" if each in line), ",")
        video, *cells = (cell.strip() for cell in next(csv.reader([line[:1000]], delimiter=delimiter)))
        if fold(video) not in ("videoid", "video"):
            second = whole_number(where, "the timestamp", cells[0]) if cells else -1
            yield where, identifier(where, "a video id", video, r"[^#\x00-\x1f][^\x00-\x1f]*"), second, cells[1:]


def _shares(where: str, cells: list[str]) -> _Box:
    if not all(re.fullmatch(r"-?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?", cell, re.ASCII) for cell in cells):
        raise ArnetError(f"{where}: {shown(', '.join(cells))} should be numbers from 0 to 1.")
    shares = tuple(float(cell.replace(",", ".")) for cell in cells)
    if not all(-0.1 <= share <= 1.1 for share in shares):  # detectors overshoot a little
        raise ArnetError(f"{where}: {shown(', '.join(cells))} should be from 0 to 1, and not in pixels.")
    return shares


def _key_frames(path: Path, classes: Classes) -> _KeyFrames:
    found: _KeyFrames = defaultdict(dict)
    for where, video, second, cells in _rows(path):
        if second < 0 or len(cells) not in (0, 5, 6):
            raise ArnetError(f"{where} is not a row of video, timestamp, x1, y1, x2, y2, action and person.")
        actors = found[video].setdefault(second, {})
        if cells:
            box = _shares(where, cells[:4])
            if box[2] < box[0] or box[3] < box[1]:
                raise ArnetError(f"{where}: x2 and y2 must not be below x1 and y1.")
            label = classes.numbered(where, whole_number(where, "the action", cells[4]))
            actors.setdefault(box, set()).update([label] if label else [])
            if len(actors) > MOST_ACTORS:
                raise ArnetError(f"{where}: its key frame has more than the limit of {MOST_ACTORS} people.")
    return found


def _proposals(source: Source, file: ListFile) -> tuple[Path | None, dict[str, dict[int, set[tuple[float, _Box]]]]]:
    """A held-out split's published person boxes, as rows of video, timestamp, x1, y1, x2, y2, action and score."""
    path = None if file.split == "train" else source.beside(*(name.format(file.split) for name in _PROPOSALS))
    found: dict[str, dict[int, set[tuple[float, _Box]]]] = defaultdict(dict)
    for where, video, second, cells in _rows(path) if path else ():
        if len(cells) != 6:
            raise ArnetError(f"{where} is not a row of video, timestamp, x1, y1, x2, y2, action and score.")
        *box, score = _shares(where, [*cells[:4], cells[5]])
        if score >= SURE_PERSON:
            found[video].setdefault(second, set()).add((score, tuple(box)))
    return path, found


def _excluded(source: Source, file: ListFile, suffix: str) -> dict[str, set[int]]:
    name = f"ava_{file.split}_excluded_timestamps{suffix}.csv"
    found = defaultdict(set)
    if path := source.beside(name):
        for _, video, second, _ in _rows(path):
            found[video].add(second)
    elif file.split != "train":
        source.note(f"There is no {name} beside the lists, so no timestamp is excluded.")
    return found


def _included(source: Source, suffix: str, listed: dict[int, Any]) -> list[int]:
    """The seconds that were annotated. Without the official list, those from a video's first row to its last."""
    if path := source.beside(f"ava_included_timestamps{suffix}.txt"):
        return [whole_number(where, "the timestamp", line) for where, line in lines(path)]
    return list(range(min(listed), max(listed) + 1))


AVA = Benchmark(
    "AVA",
    _read,
    OfficialFiles(
        "ava_train_v2.2.csv and ava_val_v2.2.csv",
        lists=rf"ava_(?P<split>train|val|test)({_VERSION})?\.csv",
        tables=r"ava_action_list[^/]*\.pbtxt(\.txt)?|ava_(\w+_ex|in)cluded_timestamps[^/]*|"
        + "|".join(name.format("(val|test)") for name in _PROPOSALS),
        folders=("ava_v2.2", "ava_v2.1"),
    ),
    aliases=("avav21", "avav22", "ava21", "ava22", "avaactions"),
)
