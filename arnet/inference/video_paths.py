"""From the files, folders and globs that a user types to videos, and to the names of their results."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from arnet.core.errors import ArnetError, option
from arnet.core.files import digest_of
from arnet.core.messages import printable
from arnet.core.recording import Modality
from arnet.core.urls import URL_START, stream_name
from arnet.data.sources.folders import Tree
from arnet.data.sources.lossless.finding import ENDINGS, FORMS, samples_in
from arnet.data.sources.lossless.pictures import look_of
from arnet.data.store.dataset import DESCRIPTION
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.footage import VIDEO_SUFFIXES, is_frame_name
from arnet.data.video.streams import is_stream

_WILDCARD = re.compile(r"[*?[]")
_MOST_STEM_BYTES = 200  # file systems allow 255, and a number and extensions follow


class Failures:
    """Collects what goes wrong with single videos, so that the others are done first."""

    def __init__(self) -> None:
        self._messages: list[str] = []

    def __bool__(self) -> bool:
        return bool(self._messages)

    def add(self, name: str, reason: object) -> None:
        """Note why a video failed."""
        self._messages.append(printable(f"{shown_name(name)}: {str(reason).removesuffix('.')}."))

    def raise_any(self) -> None:
        """Fail the command, with a line for each."""
        if self._messages:
            raise ArnetError("\narnet: ".join(self._messages))


def shown_name(name: str) -> str:
    """What results and messages call a source. A URL is named by its host and a digest."""
    return stream_name(name) if URL_START.match(name) else name


def source_id(name: str) -> str | None:
    """Tells a file's results from those of another with its name. A stream can show anything, so it has none."""
    return None if is_stream(name) else digest_of(os.path.realpath(name))


def is_dataset(name: str) -> bool:
    """Whether this is a folder that ``pack`` wrote."""
    return not is_stream(name) and os.path.exists(Path(name) / DESCRIPTION)  # noqa: PTH110 (Path's can raise)


def find_videos(arguments: Sequence[str], failures: Failures, modality: Modality | None = "video") -> list[str]:
    """Files, folders of frames, packed datasets and streams, in the order of the arguments and then by name.

    A checkpoint that states no `modality` is of a release that took any frames for video, and may have learned them so.
    """
    names = []
    for argument in arguments:
        try:
            for name in _expand(argument, modality or "video"):
                if modality and (fault := _other_modality(name, modality)):
                    failures.add(name, fault)
                else:
                    names.append(name)
        except UnusableVideoError as error:
            failures.add(argument, error)
        except OSError as error:
            failures.add(str(error.filename or argument), f"cannot be read ({error.strerror})")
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


def result_stems(names: Sequence[str]) -> list[Path]:
    """For each source, a path of its own without an extension: a file's below the folder that all the files share."""
    paths = {name: Path(os.path.abspath(name)) for name in names if not is_stream(name)}  # noqa: PTH100 (keeps links)
    shared = os.path.commonpath([path.parent for path in paths.values()]) if paths else ""
    stems, taken = [], set[str]()
    for name in names:
        if name in paths:
            stem = paths[name].relative_to(shared)
            stem = stem if paths[name].is_dir() else stem.with_suffix("")
            stem = stem.parent / os.fsdecode(_shortened(os.fsencode(stem.name)))
        else:
            host_and_digest = shown_name(name).partition("://")[2]
            stem = Path(re.sub(r"[^\w.]+", "-", host_and_digest)[-80:].strip(".-") or "stream")
        own, number = stem, 1
        while str(own).casefold() in taken:
            own = Path(f"{stem}-{(number := number + 1)}")
        taken.add(str(own).casefold())
        stems.append(own)
    return stems


def _shortened(name: bytes) -> bytes:
    return name if len(name) <= _MOST_STEM_BYTES else name[:_MOST_STEM_BYTES].decode(errors="ignore").encode()
