"""The space-separated lists of mmaction2 and PySlowFast, whose paths may hold spaces themselves."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from arnet.core.errors import ArnetError, option
from arnet.data.sources.columns import ManifestOptions
from arnet.data.sources.finder import Finder, tidy_path
from arnet.data.sources.listing import tidy
from arnet.data.sources.split_names import split_called
from arnet.data.video.footage import VIDEO_SUFFIXES

_VIDEO_LINE = re.compile(rf'(?i)"?(.*(?:{"|".join(map(re.escape, VIDEO_SUFFIXES))}))"?(?:\s+(.*))?')
_NUMBERS = re.compile(r"-?\d+([\s,]+\d+)*")
_FRAME_LIST_HEADER = re.compile(r"original_vide?o_id\s+video_id\s+frame_id\s+path\s+labels")

_Rows = Iterator[tuple[int, list[str]]]


def read_list(path: Path, lines: list[str], options: ManifestOptions, finder: Finder) -> tuple[list[str], _Rows] | None:
    """The header and rows that a list amounts to; None if these lines are no such list."""
    numbered = [(number, line) for number, raw in enumerate(lines, 1) if (line := tidy(raw))]
    if numbered and _FRAME_LIST_HEADER.fullmatch(numbered[0][1]):
        return ["path", "labels"], _frame_list(path, numbered[1:])
    starts = (place for place, (_, line) in enumerate(numbered[:50]) if _is_entry(line, finder))
    if (start := next(starts, None)) is None:
        return None
    while start and _number_count(numbered[start - 1][1]) == _number_count(numbered[start][1]) > 0:
        start -= 1  # a row whose video is missing, and no title
    above = numbered[start - 1][1].split() if start else []
    if len(above) > 2 and {"path", "label"} <= options.headed(above) and len(options.headed(above)) > 2:
        return above, ((number, line.rsplit(None, len(above) - 1)) for number, line in numbered[start:])
    entries = [(number, line) for number, line in numbered[start:] if _is_entry(line, finder) or line[0] != "#"]
    if any(_VIDEO_LINE.fullmatch(line) for _, line in entries[:50]):
        return _video_list(path, entries, options)
    return ["path", "label", "start_frame", "end_frame"], _folder_rows(entries, finder)


def _is_entry(line: str, finder: Finder) -> bool:
    return bool(_VIDEO_LINE.fullmatch(line)) or finder.names_a_video(_path_and_numbers(line, finder)[0])


def _number_count(line: str) -> int:
    match = re.fullmatch(r"\S+((?:\s+-?\d+)+)", line)
    return len(match[1].split()) if match else 0


def _video_list(path: Path, entries: list[tuple[int, str]], options: ManifestOptions) -> tuple[list[str], _Rows]:
    if options.columns.get("label", "").isdecimal():
        matches = ((number, _VIDEO_LINE.fullmatch(line), line) for number, line in entries)
        return [], (
            (number, [match[1], *(match[2] or "").split()] if match else [line]) for number, match, line in matches
        )
    rests = [match[2] or "" for _, line in entries if (match := _VIDEO_LINE.fullmatch(line))]
    counts = {len(rest.split()) if _NUMBERS.fullmatch(rest) else 0 for rest in rests}
    # Where videos have several labels, some have more than others.
    if len(counts) == 1 and (count := counts.pop()) > 1 and len(rests) > 2 and options.label_separator is None:
        raise ArnetError(
            f"Every line of {path} has {count} numbers, of which some may be lengths or times: pass "
            f"{option('label_column', count + 1)} if the last is the label, "
            f"or {option('label_separator', ' ')} if all are."
        )
    return ["path", "label"], (_video_row(path, number, line) for number, line in entries)


def _video_row(path: Path, number: int, line: str) -> tuple[int, list[str]]:
    """``PATH``, ``PATH NUMBER...`` or ``PATH NAME``."""
    if not (match := _VIDEO_LINE.fullmatch(line)):
        raise ArnetError(f"{path}, line {number} names no video file.")
    name = match[1]
    rest = match[2] or ""
    if _NUMBERS.fullmatch(rest):
        return number, [name, _labels(re.findall(r"-?\d+", rest))]
    words = rest.split()
    if len(words) > 1 and (split_called(words[-1]) or any(re.fullmatch(r"[\d.:]+", word) for word in words)):
        raise ArnetError(
            f"{path}, line {number} may hold more than a path and a label: pass {option('label_column')} with its "
            "number, "
            f"and {option('start_column')} and {option('end_column')} with those of any times."
        )
    return number, [name, rest]


def _labels(numbers: list[str]) -> str:
    return f"[{','.join(str(int(number)) for number in numbers if number != '-1')}]"  # -1 marks a video without a label


def _path_and_numbers(line: str, finder: Finder) -> tuple[str, list[str]]:
    """Cut a line where its path exists, since a folder's name may end in a number."""
    name = line
    numbers = list[str]()
    while not finder.find(tidy_path(name)) and (match := re.fullmatch(r"(.*\S)\s+(-?\d+)", name)):
        name = match[1]
        numbers = [match[2], *numbers]
    return name, numbers


def _folder_rows(entries: list[tuple[int, str]], finder: Finder) -> _Rows:
    """``FOLDER FRAMES LABEL...`` or ``FOLDER OFFSET FRAMES LABEL``; or ``VIDEO LABEL...`` without the extension."""
    rows = [(number, *_path_and_numbers(line, finder)) for number, line in entries]
    found = [(name, numbers) for _, typed, numbers in rows[:50] if (name := finder.find(tidy_path(typed)))]
    folders = [(count, numbers) for name, numbers in found if (count := finder.frames_in(name))]
    # Where the first number is the folder's count of frames, give or take a last one, it is no offset or label.
    counts = sum(bool(numbers) and abs(count - int(numbers[0])) <= 1 for count, numbers in folders)
    has_offsets = all(len(numbers) == 3 for _, _, numbers in rows) and 2 * counts < len(folders)
    for number, name, numbers in rows:
        if has_offsets:
            offset, frames = map(int, numbers[:2])
            yield number, [name, _labels(numbers[2:]), str(offset), str(offset + frames)]
        else:
            starts_with_count = folders and (len(numbers) > 1 or counts == len(folders))
            yield number, [name, _labels(numbers[1:] if starts_with_count else numbers)]


def _frame_list(path: Path, lines: list[tuple[int, str]]) -> _Rows:
    """PySlowFast's list of every frame and its labels, which together are its folder's."""
    for number, line in lines:
        if not (match := re.fullmatch(r'\S+\s+\d+\s+\d+\s+(.+)\s+"?([\d,]*)"?', line)):
            raise ArnetError(f"{path}, line {number} does not have the five fields of its header.")
        yield number, [str(PurePosixPath(tidy_path(match[1])).parent), match[2]]
