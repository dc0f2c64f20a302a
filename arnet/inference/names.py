"""What results, their files and messages call a source."""

import os
import re
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path

from arnet.core.urls import URL_START, stream_name
from arnet.data.video.streams import is_stream

_MOST_STEM_BYTES = 200  # file systems allow 255, and a number and extensions follow


def shown_name(name: str) -> str:
    """What results and messages call a source. A URL is named by its host and a digest."""
    return stream_name(name) if URL_START.match(name) else name


def result_stems(names: Sequence[str]) -> list[Path]:
    """For each source, a path of its own without an extension: a file's below the folder that all the files share."""
    paths = {name: Path(os.path.abspath(name)) for name in names if not is_stream(name)}  # noqa: PTH100 (keeps links)
    shared = os.path.commonpath([path.parent for path in paths.values()]) if paths else ""
    stems = []
    taken = set[str]()
    for name in names:
        if name in paths:
            stem = paths[name].relative_to(shared)
            stem = stem if paths[name].is_dir() else stem.with_suffix("")
            stem = stem.parent / os.fsdecode(_shortened(os.fsencode(stem.name)))
        else:
            host_and_digest = shown_name(name).partition("://")[2]
            stem = Path(re.sub(r"[^\w.]+", "-", host_and_digest)[-80:].strip(".-") or "stream")
        numbered = (Path(f"{stem}-{number}") for number in count(2))
        own = next(each for each in chain([stem], numbered) if str(each).casefold() not in taken)
        taken.add(str(own).casefold())
        stems.append(own)
    return stems


def _shortened(name: bytes) -> bytes:
    return name if len(name) <= _MOST_STEM_BYTES else name[:_MOST_STEM_BYTES].decode(errors="ignore").encode()
