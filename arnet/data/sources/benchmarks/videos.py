"""Finding listed videos in a folder, however it is arranged."""

import filecmp
import os
import re
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from pathlib import Path

from arnet.core.errors import ArnetError
from arnet.data.sources.benchmarks.benchmark import Source
from arnet.data.sources.benchmarks.tables import fold
from arnet.data.sources.file_kinds import is_visible
from arnet.data.sources.listing import split_named_in
from arnet.data.video.footage import VIDEO_SUFFIXES, Footage, is_frame_name

YOUTUBE_ID = r"[A-Za-z0-9_-]{11}"
_DOWNLOADED = re.compile(rf"v_({YOUTUBE_ID})|.*\[({YOUTUBE_ID})\]")


def youtube_key(stem: str) -> str:
    """The id in ActivityNet's ``v_ID`` and in yt-dlp's ``Title [ID]``."""
    match = _DOWNLOADED.fullmatch(stem)
    return match[1] or match[2] if match else stem


def stem_of(name: str) -> str:
    """The last part of a path, without a video extension. Other dots belong to the name."""
    last = name.rpartition("/")[2]
    stem, _, extension = last.rpartition(".")
    return stem if f".{extension.lower()}" in VIDEO_SUFFIXES else last


class VideoFolder:
    """The video files and folders of frames at any depth, indexed once by name.

    Args:
        source: The import, which names the folder and takes the notes.
        key: Brings the spellings of one video's name, without extension, to one form.
        frame_rate: Of folders of frames.
        repairs: How the folders' names begin whose videos take the place of their namesakes.
    """

    def __init__(
        self, source: Source, key: Callable[[str], str] = str, frame_rate: float = 30.0, repairs: str = ""
    ) -> None:
        self._source = source
        self._root = source.videos
        self._key = key
        self._frame_rate = frame_rate
        self._repairs = repairs
        self._listed: set[str] = set()
        if source.lists:
            source.unlisted = self._unlisted

    def __contains__(self, stem: str) -> bool:
        return self._key(stem) in self._index

    def __iter__(self) -> Iterator[str]:
        """Every path within the folder, in order."""
        return iter(sorted(path.rstrip("/") for paths in self._index.values() for path in paths))

    def find(self, expected: str, split: str | None = None, label: str = "", rivals: Collection[str] = ()) -> Footage:
        """The footage with the name of `expected`, or that path itself if there is none.

        Args:
            expected: Where the official download has it, within the folder.
            split: Among several with that name, prefer those in a folder of this split.
            label: Likewise, for a folder of this class.
            rivals: The folded names of all classes, where another class's folder can hold a namesake.
        """
        self.pass_over(expected)
        paths = self._index.get(self._key(stem_of(expected)), [])
        if rivals:
            paths = [path for path in paths if _parent(path) == fold(label) or _parent(path) not in rivals]
        if len(paths) > 1:
            paths = self._narrow(sorted(paths), expected, split, label)
        return Footage(self._root / (paths[0] if paths else expected), self._frame_rate)

    def named(self, path: str, split: str, label: str, rivals: Collection[str] = ()) -> Footage:
        """Like :meth:`find`, for a list that gives whole file names: a file at that very path is the one meant."""
        if os.path.isfile(self._root / path):  # noqa: PTH113 (Path.is_file raises on an overlong name)
            self.pass_over(path)
            return Footage(self._root / path)
        return self.find(path, split, label, rivals)

    def pass_over(self, name: str) -> None:
        """Know that a list names this video, whether or not it is packed."""
        self._listed.add(self._key(stem_of(name)))

    def _unlisted(self) -> list[str]:
        return sorted(min(paths).rstrip("/") for key, paths in self._index.items() if key not in self._listed)

    def _is_repair(self, path: str) -> bool:
        return bool(self._repairs) and any(folder.lower().startswith(self._repairs) for folder in _folders(path))

    def _narrow(self, paths: list[str], expected: str, split: str | None, label: str) -> list[str]:
        repairs = list(filter(self._is_repair, paths))
        if 0 < len(repairs) < len(paths):
            self._source.note(f"Where a video is also in a {self._repairs} folder, that copy is used.")
            paths = repairs
        paths = [path for path in paths if label and _parent(path) == fold(label)] or paths
        paths = [path for path in paths if split and split in map(split_named_in, _folders(path))] or paths
        files = [path for path in paths if not path.endswith("/")]
        if 0 < len(files) < len(paths):
            self._source.note("Where a video is there both as a file and as a folder of frames, the file is used.")
        first, *others = (self._root / path for path in files or paths)
        for other in others:
            if not (first.samefile(other) or (files and filecmp.cmp(first, other, shallow=False))):
                raise ArnetError(
                    f"{first} and {other} differ, and either could be {stem_of(expected)}: "
                    "remove one, or pack a folder that holds only one."
                )
        return files or paths

    @cached_property
    def _index(self) -> dict[str, list[str]]:
        """Relative paths by key, as strings to keep a million of them small. A folder's ends in a slash."""
        index: dict[str, list[str]] = {}
        visited = set()
        pending = [""]
        while pending:
            prefix = pending.pop()
            folder = self._root / prefix
            status = folder.stat()
            # Links can lead in a circle.
            if (status.st_dev, status.st_ino) in visited or not os.access(folder, os.R_OK | os.X_OK):
                continue
            visited.add((status.st_dev, status.st_ino))
            videos, subfolders, has_frames = _look_into(folder)
            for name in videos:
                index.setdefault(self._key(name.rpartition(".")[0]), []).append(prefix + name)
            # Beside videos, images are thumbnails.
            if has_frames and prefix and not videos:
                index.setdefault(self._key(stem_of(folder.name)), []).append(prefix)
            pending += [f"{prefix}{name}/" for name in sorted(subfolders, reverse=True)]
        return index


def _look_into(folder: Path) -> tuple[list[str], list[str], bool]:
    """The names of a folder's videos and subfolders, and whether it holds frames."""
    videos = []
    subfolders = []
    has_frames = False
    with os.scandir(folder) as items:
        for item in items:
            name = item.name
            if not is_visible(name):
                continue
            if item.is_dir():
                subfolders.append(name)
            elif name[name.rfind(".") :].lower() in VIDEO_SUFFIXES:
                videos.append(name)
            else:
                has_frames = has_frames or is_frame_name(name)
    return videos, subfolders, has_frames


def _folders(path: str) -> list[str]:
    return path.rstrip("/").split("/")[:-1]


def _parent(path: str) -> str:
    return fold("".join(_folders(path)[-1:]))
