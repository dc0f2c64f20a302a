"""Videos' features as plain arrays, with each window's times."""

import json
import shutil
import zipfile
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from arnet.core.files import atomic_write
from arnet.core.messages import printable, say
from arnet.core.outputs import check_replaceable
from arnet.data.inputs.features import npy_header
from arnet.data.video.container import UnusableVideoError
from arnet.inference.failures import Failures
from arnet.inference.features import FeatureExtractor
from arnet.inference.names import result_stems
from arnet.inference.sources import Source


@dataclass(frozen=True)
class FeatureFile:
    """The .npz file of one video.

    Args:
        video: Its name.
        out: The file.
        shape: Of the array ``features`` in it.
        complete: Whether all of the video could be read.
    """

    video: str
    out: Path
    shape: tuple[int, ...]
    complete: bool

    def __str__(self) -> str:
        return printable(f"{self.out} holds {'x'.join(map(str, self.shape))} features of {self.video}.")


def write_feature_files(
    extractor: FeatureExtractor, sources: Sequence[Source], folder: Path, failures: Failures
) -> Iterator[FeatureFile]:
    """Write ``NAME.npz`` for each source. One that is damaged keeps what could be read, and goes to `failures`."""
    paths = [folder / f"{stem}.npz" for stem in result_stems([source.name for source in sources])]
    made = json.dumps(extractor.record().extractor)
    of_others = 0
    for source, path in zip(sources, paths, strict=True):
        if check_replaceable(path, partial(_is_of, source), f"a file of arnet's features of {source.name}"):
            of_others += _text_in(path, "extractor") != made
    if of_others:
        say(f"This replaces another checkpoint's or setting's features of {of_others} videos in {folder}.")
    for source, path in zip(sources, paths, strict=True):
        shape, fault = _write(extractor, source, path, made)
        if fault:
            failures.add(source.name, f"{fault}. {path} keeps what could be read" if shape else fault)
        if shape:
            yield FeatureFile(source.name, path, shape, not fault)


def _is_of(source: Source, path: Path) -> bool:
    return _text_in(path, "source_id") == source.id


def _text_in(path: Path, key: str) -> str:
    with zipfile.ZipFile(path) as archive, archive.open(f"{key}.npy") as member:
        return npy.read_array(member, allow_pickle=False).item()


def _write(extractor: FeatureExtractor, source: Source, path: Path, made: str) -> tuple[tuple[int, ...], str]:
    """The shape of what was written, if anything, and why some or all of the video is missing, if it is."""
    starts = array("d")
    ends = array("d")
    fault = ""
    with TemporaryFile() as rows:
        try:
            for row, start, end in extractor.of_windows(source):
                rows.write(row.tobytes())
                starts.append(start)
                ends.append(end)
        except UnusableVideoError as error:
            fault = str(error)
        if not starts:
            return (), fault
        others: dict[str, Any] = {"start": starts, "end": ends, "video": source.name, "source_id": source.id}
        others |= {"complete": not fault, "extractor": made}
        _write_npz(path, npy_header(len(starts), row[None]), rows, others)
    return (len(starts), *row.shape), fault


def _write_npz(path: Path, header: bytes, rows: IO[bytes], others: dict[str, Any]) -> None:
    """``np.savez`` would need all the features in memory. Members bear no date, so the same features give one file."""
    rows.seek(0)
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        with archive.open(zipfile.ZipInfo("features.npy"), "w", force_zip64=True) as member:
            member.write(header)
            shutil.copyfileobj(rows, member)
        for key, value in others.items():
            with archive.open(zipfile.ZipInfo(f"{key}.npy"), "w") as member:
                npy.write_array(member, np.asarray(value), allow_pickle=False)
