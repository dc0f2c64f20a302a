"""From the files, folders and globs that a checkpoint is given to the footage of its modality."""

import glob
import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from arnet.core.errors import option
from arnet.core.recording import Modality
from arnet.data.sources.folders import Tree
from arnet.data.sources.lossless.finding import ENDINGS, FORMS, array_footage, samples_in
from arnet.data.sources.lossless.pictures import look_of
from arnet.data.store.dataset import DESCRIPTION
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.footage import VIDEO_SUFFIXES, Footage, is_frame_name
from arnet.data.video.streams import is_stream

_WILDCARD = re.compile(r"[*?[]")


def is_dataset(name: str) -> bool:
    """Whether this is a folder that ``pack`` wrote."""
    return not is_stream(name) and os.path.exists(Path(name) / DESCRIPTION)  # noqa: PTH110 (Path's can raise)


def footage_at(path: Path, modality: Modality, frame_rate: float, raw_rate: float | None = None) -> Footage:
    """The reader of a file or folder as this modality. The rates are :class:`Footage`'s."""
    if modality == "video":
        return Footage(path, frame_rate, raw_rate=raw_rate)
    return array_footage(path, modality, frame_rate)


def find_videos(
    arguments: Sequence[str], fail: Callable[[str, object], None], modality: Modality | None = "video"
) -> list[str]:
    """Files, folders of frames, packed datasets and streams, in the order of the arguments and then by name.

    Args:
        arguments: Paths, globs and URLs.
        fail: Is told the name of each that cannot be used, and why.
        modality: None for a checkpoint of a release that took any frames for video, and may have learned them so.
    """
    names = []
    for argument in arguments:
        try:
            for name in _expand(argument, modality or "video"):
                if modality and (fault := _other_modality(name, modality)):
                    fail(name, fault)
                else:
                    names.append(name)
        except UnusableVideoError as error:
            fail(argument, error)
        except OSError as error:
            fail(str(error.filename or argument), f"cannot be read ({error.strerror})")
    return names


def _other_modality(name: str, modality: Modality) -> str:
    """Why a model of this modality cannot read a source, where its reader would not say so."""
    if is_stream(name):
        return "" if modality == "video" else f"a stream is video, but the model reads {modality} data"
    if modality != "video":
        return ""
    if name.lower().endswith(tuple(chain(*ENDINGS.values()))) and os.path.lexists(name):
        return "not a video, which is what the model reads"
    if os.path.isdir(name) and look_of(Path(name)).modality == "depth":  # noqa: PTH112 (Path's can raise)
        return (
            "16-bit frames are depth, but the model reads video: if they are not, pack them with "
            f"{option('modality')} video"
        )
    return ""


def _expand(argument: str, modality: Modality) -> list[str]:
    if not argument:
        raise UnusableVideoError("an empty name")
    if is_stream(argument):
        return [argument]
    if Path(argument).is_dir():
        if not (found := _in_folder(argument, modality)):
            if modality != "video":
                raise UnusableVideoError(f"has no {modality} data, which is read from {FORMS[modality]}")
            raise UnusableVideoError("has no videos, and no numbered images")
        return found
    if os.path.lexists(argument) or not _WILDCARD.search(argument):
        return [argument]
    # Names hold brackets more often than patterns do.
    for pattern in (argument.replace("[", "[[]"), argument):
        if found := list(dict.fromkeys(_matching(pattern, modality))):
            return found
    raise UnusableVideoError("matches no video" if re.search("[*?]", argument) else "file not found")


def _in_folder(name: str, modality: Modality) -> list[str]:
    if is_dataset(name):
        return [name]
    tree = Tree.read(folder := Path(name))
    if modality != "skeleton" and not tree.videos and any(is_frame_name(path.name) for path in folder.iterdir()):
        return [name]
    clips = tree.clips(with_frames=False) if modality == "video" else samples_in(tree, modality)
    return [str(folder / clip) for clip in clips]


def _matching(pattern: str, modality: Modality) -> Iterator[str]:
    """Other files than videos count only where the pattern spells their extension out."""
    wanted = (*ENDINGS.get(modality, VIDEO_SUFFIXES), *filter(None, [Path(pattern).suffix.lower()]))
    for name in sorted(glob.glob(os.path.expanduser(pattern), recursive=True)):  # noqa: PTH111, PTH207 (no hidden files)
        if Path(name).is_dir():
            yield from _in_folder(name, modality)
        elif name.lower().endswith(wanted):
            yield str(Path(name))
