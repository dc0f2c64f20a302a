"""Finding a benchmark's official files, given their folder or one of them."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from arnet.core.errors import ArnetError, option
from arnet.data.sources.listing import split_named_in
from arnet.data.store.splits import SPLIT_NAMES

_SUFFIXES = (".txt", ".csv", ".json", ".pkl", ".pbtxt")
_USUAL_FOLDERS = ("annotations", "annotation", "labels")


@dataclass(frozen=True)
class OfficialFiles:
    """How a benchmark's files are named. Patterns match the end of a path, from a slash on, in any letter case.

    Args:
        expected: What a message calls the lists; ``{}`` stands for the number of the split.
        lists: The lists of videos. The groups ``split``, ``number`` and ``label`` capture what the name says.
        tables: Its other files, such as class tables.
        generic: Those names that anybody's files could have.
        signature: What the beginning of such a file holds if it is the benchmark's.
        plain: Those generic names whose content tells nothing, so that the files beside them must.
        folders: The subfolders in which the official download has them.
        inner: The subfolders of that folder over which the lists are spread.
    """

    expected: str
    lists: str
    tables: str = "(?!)"
    generic: str = "(?!)"
    signature: str = ""
    plain: str = "(?!)"
    folders: tuple[str, ...] = ()
    inner: tuple[str, ...] = ()


@dataclass(frozen=True)
class ListFile:
    """A list of videos, and the parts of its name that :attr:`OfficialFiles.lists` captured."""

    path: Path
    parts: dict[str, str]

    @property
    def number(self) -> int | None:
        """Of the official split."""
        return int(self.parts["number"]) if self.parts.get("number") else None

    @property
    def split(self) -> str:
        """``train``, ``val`` or ``test``."""
        if split := SPLIT_NAMES.get(self.parts.get("split", "").lower()) or split_named_in(self.path.name):
            return split
        raise ArnetError(f"{self.path} does not say which split it lists: put train, val or test in its name.")


@dataclass(frozen=True)
class FolderContent:
    """The files of a folder that could be annotations, and its subfolders by their names in lower case."""

    files: list[Path]
    folders: dict[str, str]


def folder_content(folder: Path) -> FolderContent:
    """Look into one folder, which may hold a million videos too."""
    files = []
    folders = {}
    try:
        with os.scandir(folder) as items:
            for item in items:
                if item.is_dir():
                    folders[item.name.lower()] = item.name
                elif item.name.lower().endswith(_SUFFIXES) and not item.name.startswith(".") and item.is_file():
                    files.append(folder / item.name)
    except OSError:
        return FolderContent([], {})
    return FolderContent(sorted(files), folders)


class Annotations:
    """One benchmark's files at the path that the user gave.

    Args:
        given: A folder or a file.
        official: What to look for.
        content: Lists a folder. Several benchmarks can share a cached one.
    """

    def __init__(
        self, given: Path, official: OfficialFiles, content: Callable[[Path], FolderContent] = folder_content
    ) -> None:
        self._given = given
        self._official = official
        self._content = content
        self.folder = given.parent if given.is_file() else self._likeliest_folder()
        self._files = [given] if given.is_file() else self._files_in(self.folder)

    def claimed(self) -> list[Path]:
        """The files that are certainly the benchmark's."""
        if self._given.is_file() and _match(self._official.plain, self._given):
            return self._files if any(map(self._is_official, self.tables())) else []
        return list(filter(self._is_official, self._files))

    def tables(self) -> list[Path]:
        """The official files beside the lists, or one folder up if the lists have a folder of their own."""
        above = [self.folder.resolve().parent] if self.folder.resolve().name.lower() in self._official.inner else []
        return [path for folder in (self.folder, *above) for path in self._files_in(folder)]

    def lists(self, number: int) -> list[ListFile]:
        """The lists of that official split, with the training ones first. A single file brings its own number."""
        given = self._given
        official = self._official
        matches = [(path, _match(official.lists, path)) for path in self._files]
        lists = [ListFile(path, match.groupdict("")) for path, match in matches if match]
        expected = official.expected.format(number)
        if given.is_file():
            if given.suffix.lower() == ".pkl":
                raise ArnetError(f"{given} is a pickle, which could run code when read: pass {expected}.")
            # A renamed list will do, unless its name had to give the class.
            if not lists and (_match(official.tables, given) or "<label>" in official.lists):
                raise ArnetError(f"{given} is not a list of videos: pass the folder with {expected}.")
            if lists and number != 1 and lists[0].number not in (None, number):
                raise ArnetError(f"{given} belongs to split {lists[0].number}, not to {option('split', number)}.")
            return lists or [ListFile(given, {})]
        lists = [file for file in lists if file.number in (None, number)]
        if any(not _match(official.generic, file.path) for file in lists):
            # Other tools write lists of their own, such as train.csv, beside the official ones.
            lists = [file for file in lists if self._is_official(file.path)]
        if not lists:
            raise ArnetError(
                f"{self.folder} has no list of videos: pass the folder with {expected} as {option('annotations')}."
            )
        order = ["train", "val", "test", None]
        return sorted(lists, key=lambda file: order.index(SPLIT_NAMES.get(file.parts.get("split", "").lower())))

    def _likeliest_folder(self) -> Path:
        usual = self._subfolders(self._given, _USUAL_FOLDERS)
        tops = [self._given, *usual]
        folders = tops + [folder for top in tops for folder in self._subfolders(top, self._official.folders)]

        def evidence(folder: Path) -> tuple[bool, bool, bool]:
            files = self._files_in(folder)
            lists = [path for path in files if _match(self._official.lists, path)]
            return any(map(self._is_official, lists)), bool(lists), bool(files)

        return max(folders, key=evidence)

    def _subfolders(self, folder: Path, names: tuple[str, ...]) -> list[Path]:
        found = self._content(folder).folders
        return [folder / found[name.lower()] for name in names if name.lower() in found]

    def _files_in(self, folder: Path) -> list[Path]:
        folders = [folder, *self._subfolders(folder, self._official.inner)]
        return [path for each in folders for path in self._content(each).files if self._is_named_officially(path)]

    def _is_named_officially(self, path: Path) -> bool:
        return bool(_match(self._official.lists, path) or _match(self._official.tables, path))

    def _is_official(self, path: Path) -> bool:
        if not self._is_named_officially(path):
            return False
        if not _match(self._official.generic, path):
            return True
        try:
            with path.open("rb") as file:
                # Signatures are ASCII, which dropping the zero bytes also recovers from UTF-16.
                beginning = file.read(8192).replace(b"\0", b"").decode("latin-1")
        except OSError:
            return False
        return bool(re.search(self._official.signature, beginning, re.IGNORECASE))


def _match(pattern: str, path: Path) -> re.Match[str] | None:
    return re.search(f"/(?:{pattern})$", f"/{path.absolute().parent.name}/{path.name}", re.IGNORECASE)
