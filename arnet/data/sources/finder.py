"""Finding the file that a typed path means."""

import os
import unicodedata
from collections import defaultdict
from functools import cache, cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arnet.data.sources.file_kinds import walk
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.footage import VIDEO_SUFFIXES, Footage, is_frame_name


class NameIndex(NamedTuple):
    """The files under a folder by their folded names, videos also without their extension, and the folders' names."""

    paths: dict[str, list[str]]
    folders: set[str]


class Finder:
    """Looks paths up under `root`, as Windows and macOS do, and with or without a video's extension."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._folder = cache(self._read_folder)
        self.has_folder = cache(lambda typed: self.find(typed.removesuffix("/")) is not None)

    def find(self, typed: str) -> str | None:
        """The path within the root as it is spelt on disk; None unless exactly one file or folder fits."""
        found = ""
        for part in typed.split("/"):
            names, near = self._folder(found)
            if part not in names and part not in ("", ".."):
                # `a` is the video a.mp4 only if no folder has that name.
                matches = near.get(folded(part)) or near.get(f"{folded(part)}.*", [])
                if len(matches) != 1:
                    # A folder may forbid listing.
                    return typed if not names and os.path.lexists(os.path.join(self.root, typed)) else None  # noqa: PTH118
                part = matches[0]
            found += f"{part}/"
        return found[:-1]

    def names_a_video(self, cell: str) -> bool:
        """Whether a cell has a video's extension, or is a video or a folder of frames here."""
        if PurePosixPath(cell).suffix.lower() in VIDEO_SUFFIXES:
            return True
        if not cell or not (found := self.find(tidy_path(cell))):
            return False
        return PurePosixPath(found).suffix.lower() in VIDEO_SUFFIXES or self.frames_in(found) > 0

    def has_name(self, cell: str) -> bool:
        """Whether a file at any depth is called as the end of a cell is."""
        return folded(PurePosixPath(tidy_path(cell)).name.removesuffix(".eaf")) in self.index.paths

    @cached_property
    def index(self) -> NameIndex:
        """Made only once a path is not found, since it walks the whole root."""
        paths = defaultdict(list)
        folders: set[str] = set()
        for folder, names in sorted(walk(self.root, strict=False)):
            prefix = "".join(f"{part}/" for part in folder.parts)
            files = sorted(name for name in names if not is_frame_name(name))
            videos = [name for name in files if name[name.rfind(".") :].lower() in VIDEO_SUFFIXES]
            for name in files:
                paths[folded(name)].append(prefix + name)
            for name in videos:
                paths[folded(name.rpartition(".")[0])].append(prefix + name)
            holds_frames = prefix and not videos and len(files) < len(names)
            if holds_frames:
                paths[folded(folder.name)].append(folder.as_posix())
            if videos or holds_frames:
                folders.update(map(folded, folder.parts))
        return NameIndex(dict(paths), folders)

    @cached_property
    def top_folders(self) -> list[str]:
        """The names in the root that may be folders'."""
        return sorted(name for name in self._folder("")[0] if "." not in name)

    def frames_in(self, found: str) -> int:
        """How many frames a folder holds; 0 for anything else."""
        try:
            return len(Footage(self.root / found).images())
        except UnusableVideoError:
            return 0

    def _read_folder(self, folder: str) -> tuple[set[str], dict[str, list[str]]]:
        try:
            names = set(os.listdir(self.root / folder))  # noqa: PTH208 (far faster)
        except (OSError, ValueError):
            names = set()
        near = defaultdict(list)
        for name in names:
            near[folded(name)].append(name)
            stem, _, extension = name.rpartition(".")
            if f".{extension.lower()}" in VIDEO_SUFFIXES:
                near[f"{folded(stem)}.*"].append(name)
        return names, near


def tidy_path(typed: str) -> str:
    """A path with forward slashes, and no `./` or doubled slash."""
    return PurePosixPath(typed.replace("\\", "/")).as_posix()


def folded(name: str) -> str:
    """A name as Windows and macOS compare it."""
    return unicodedata.normalize("NFC", name).casefold()
