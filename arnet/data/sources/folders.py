"""A folder for each class, with or without ``train``, ``val`` and ``test`` folders above them."""

import mimetypes
import os
from collections.abc import Iterator
from pathlib import Path

from arnet.core.errors import ArnetError, listed
from arnet.data.sources.listing import SPLIT_NAMES, VIDEO_SUFFIXES, Entry, Listing, listing_of

_SYSTEM_NAMES = {"__macosx", "@eadir", "thumbs.db", "desktop.ini"}


def read_folders(root: Path) -> Listing:
    """List the videos under `root`. Folders below a class folder belong to that class."""
    files = sorted(_files(root))
    videos = [file for file in files if file.suffix.lower() in VIDEO_SUFFIXES]
    splits = _split_folders(root, videos)
    class_depth = 1 if splits else 0

    entries, unplaced = [], []
    for video in videos:
        if len(video.parts) > class_depth + 1:
            label, split = video.parts[class_depth], splits.get(video.parts[0])
            entries.append(Entry(root / video, video.as_posix(), (label,), split))
        else:
            unplaced.append((video.as_posix(), "not in a class folder"))
    if not entries:
        raise ArnetError(f"{root} has no videos in class folders, such as {root / 'jumping' / 'clip.mp4'}.")
    for folder in splits.keys() - {entry.name.partition("/")[0] for entry in entries}:
        raise ArnetError(f"The {splits[folder]} split is empty: {root / folder} has no videos in class folders.")

    # Notes and thumbnails are plainly not videos; a file of an unknown kind may be one that the user wants.
    for file in files:
        of_unknown_kind = file.suffix.lower() not in VIDEO_SUFFIXES and not mimetypes.guess_type(file)[0]
        if of_unknown_kind and len(file.parts) > class_depth + 1:
            unplaced.append((file.as_posix(), "not a known video file extension"))
    return listing_of(entries, root, unplaced)


def _split_folders(root: Path, videos: list[Path]) -> dict[str, str]:
    """The split of each top folder; empty when the top folders are classes, even one named "training"."""
    named = {path.name for path in root.iterdir() if path.is_dir() and path.name.lower() in SPLIT_NAMES}
    if not any(video.parts[0] in named and len(video.parts) > 2 for video in videos):
        if named and all(video.parts[0] in named for video in videos):
            raise ArnetError(f"{root / min(named)} has no videos in class folders.")
        return {}
    if others := sorted({video.parts[0] for video in videos if len(video.parts) > 1} - named):
        raise ArnetError(
            f"{root} mixes split folders ({listed(sorted(named))}) with other folders of videos "
            f"({listed(others)}): move those into a split, or out of it."
        )
    return {folder: SPLIT_NAMES[folder.lower()] for folder in named}


def _files(root: Path) -> Iterator[Path]:
    """Paths within `root` of its visible files, through links to folders but not round their loops."""

    def refuse(error: OSError) -> None:
        raise error

    for name, subfolders, file_names in os.walk(root, followlinks=True, onerror=refuse):
        folder = Path(name).relative_to(root)
        if any((root / folder).samefile(root / parent) for parent in folder.parents):
            subfolders.clear()
            continue
        subfolders[:] = filter(_is_visible, subfolders)
        yield from (folder / file_name for file_name in filter(_is_visible, file_names))


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _SYSTEM_NAMES
