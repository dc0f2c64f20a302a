"""What every source gives: videos with their labels and splits."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from arnet.core.errors import ArnetError, did_you_mean

VIDEO_SUFFIXES = frozenset(
    ".3g2 .3gp .asf .avi .divx .dv .f4v .flv .gif .h264 .h265 .hevc .m2ts .m2v .m4v .mkv .mov .mp4 .mpeg "
    ".mpg .mts .mxf .ogv .qt .rm .rmvb .ts .vob .webm .wmv .y4m".split()
)

SPLIT_NAMES = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["val", "valid", "validate", "validation", "dev"], "val"),
    **dict.fromkeys(["test", "testing"], "test"),
}
"""The split that each usual spelling, in lower case, stands for."""


@dataclass(frozen=True, slots=True)
class Entry:
    """One video.

    Args:
        path: Its file.
        name: What results call it: its path within the source.
        labels: Its class names.
        split: ``train``, ``val`` or ``test``; None if the source does not say.
    """

    path: Path
    name: str
    labels: tuple[str, ...]
    split: str | None = None

    def stamp(self) -> tuple[int, int]:
        """The file's size and modification time; zeros if it cannot be reached."""
        try:
            status = self.path.stat()
        except OSError:
            return 0, 0
        return status.st_size, status.st_mtime_ns


@dataclass(frozen=True)
class Listing:
    """A source's content.

    Args:
        entries: The videos.
        classes: The class names, in the order that networks will score them.
        multi_label: Whether a video can have several classes.
        benchmark: The name of the benchmark's preset, if it is one.
        unplaced: The name of each file that belongs to no class, and the reason.
    """

    entries: list[Entry]
    classes: list[str]
    multi_label: bool = False
    benchmark: str | None = None
    unplaced: list[tuple[str, str]] = field(default_factory=list)


def listing_of(entries: list[Entry], origin: Path, unplaced: list[tuple[str, str]] | None = None) -> Listing:
    """The listing of a user's own videos, whose labels define the classes."""
    trained = {label for entry in entries if entry.split == "train" for label in entry.labels}
    for entry in entries if trained else []:
        for label in entry.labels:
            if label not in trained:
                raise ArnetError(
                    f"{origin}: {entry.name} has the unknown class '{label}', which no training video has."
                    + did_you_mean(label, trained)
                )
    classes = sorted({label for entry in entries for label in entry.labels})
    for label in filter(lambda label: re.search(r"[\ud800-\udfff]", label), classes):
        raise ArnetError(f"{origin}: the class name {label!a} is not valid UTF-8: rename it.")
    multi_label = any(len(entry.labels) > 1 for entry in entries)
    return Listing(entries, classes, multi_label, unplaced=unplaced or [])


def read_text(path: Path) -> str:
    """A text file that a user saved, with or without a byte-order mark."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ArnetError(f"{path} is not UTF-8 text: save it as UTF-8.") from error
