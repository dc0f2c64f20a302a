"""Samples of depth, silhouettes or skeletons, which ``KEY.npz`` holds without loss under the name of their modality."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from math import ceil
from threading import Event
from tokenize import TokenError
from typing import Any, cast

import numpy as np

from arnet.core.errors import ArnetError
from arnet.core.recording import Modality, Recording
from arnet.data.inputs.base import DatasetContent
from arnet.data.store.packing import Packing
from arnet.data.store.shards import Sample
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.encode import ROUNDING, Destination, Encoded, Outcome, VideoFacts
from arnet.data.video.footage import Footage, Span
from arnet.data.video.signature import LENGTH

SUFFIX = "npz"
MOST_BYTES = 2**30
"""Of one sample's values, and of a file that they are read from."""
UNSPECIFIED_COLOURSPACE = 2
"""FFmpeg's AVCOL_SPC_UNSPECIFIED. Grey is the same under every matrix."""

_FORMS = {"depth": (3, np.uint16), "silhouette": (3, np.uint8), "skeleton": (4, np.float32)}
_DAMAGE = (ValueError, TypeError, OSError, EOFError, RuntimeError, OverflowError, SyntaxError, TokenError, MemoryError)


class LosslessArray(DatasetContent):
    """What is read whole from its source, by an ``ArrayFootage``, and stored as it is."""

    def encode(
        self, footage: Any, spans: Sequence[Span | None], packing: Packing, destination: Destination, stop: Event
    ) -> Iterator[tuple[int, Outcome]]:
        whole = cache(lambda: footage.read_for(packing))
        for number, span in enumerate(spans):
            try:
                stored, encoded = encode_array(whole(), self.modality, footage.frame_rate, span)
            except UnusableVideoError as error:
                yield number, error
                continue
            with destination(number) as file:
                file.write(stored)
            yield number, encoded

    def suffix(self, footage: Footage, start: bytes) -> str:
        return SUFFIX


def load_arrays(content: bytes) -> dict[str, np.ndarray]:
    """The arrays of an ``.npz`` file by name, or that of an ``.npy`` file. Nothing is unpickled."""
    try:
        if not content.startswith(b"PK"):
            return {"": np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)}
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > MOST_BYTES + 2**10:
                raise UnusableVideoError(f"its content passes the limit of {MOST_BYTES // 2**20:,} MiB")
            if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
                raise ValueError("zipfile inflates the other kinds without a bound")
            return {
                member.filename.removesuffix(".npy"): np.lib.format.read_array(archive.open(member), allow_pickle=False)
                for member in members
            }
    except (*_DAMAGE, zipfile.BadZipFile, zlib.error) as error:
        raise UnusableVideoError("damaged, cut short, or not a NumPy file of plain numbers") from error


def read_array(sample: Sample) -> Recording:
    """All frames of such a sample."""
    facts = sample.facts
    try:
        stored = load_arrays(sample.video)
    except UnusableVideoError as error:
        raise ArnetError(f"The stored sample {sample.name} cannot be used: {error}.") from error
    for modality, frames in stored.items():
        if (frames.ndim, frames.dtype) == _FORMS.get(modality) and len(frames) == facts.frames:
            fits = frames.shape[3] == 3 if modality == "skeleton" else frames.shape[1:] == (facts.height, facts.width)
            if fits:
                return Recording(frames, cast(Modality, modality), facts.fps)
    raise ArnetError(f"The stored sample {sample.name} does not hold the frames that its JSON describes.")


def grey_to_yuv(grey: np.ndarray, out: np.ndarray) -> None:
    """Fill ``(frames, height * 3 / 2, width)`` YUV from ``(frames, height, width)`` uint8. An odd side loses a line."""
    height = out.shape[1] * 2 // 3
    width = out.shape[2]
    grey = grey[:, :height, :width]
    out[:, :height] = (16.5 + np.arange(256) * 219 / 255).astype(np.uint8)[grey]
    out[:, height:] = 128


def encode_array(whole: np.ndarray, modality: Modality, fps: float, span: Span | None = None) -> tuple[bytes, Encoded]:
    """The bytes to store for some frames or a span of them, and what is known of that sample."""
    first, end = _bounds(span, fps, len(whole)) if span else (0, len(whole))
    stored = io.BytesIO()
    np.savez_compressed(stored, **{modality: whole[first:end]})  # type: ignore[arg-type]
    height, width = (0, 0) if modality == "skeleton" else whole.shape[1:]
    seconds = [first / fps, (end - 1) / fps] if span else None
    facts = VideoFacts(end - first, fps, width, height, False, True, digest_of_frames(whole), span=seconds)
    # Two people's silhouettes look alike in a thumbnail. With no motion in its signature, only equal values are a copy.
    return stored.getvalue(), Encoded(facts, np.zeros(LENGTH, np.uint8))


def _bounds(span: Span, fps: float, frames: int) -> tuple[int, int]:
    start, end = (bound if span.in_frames else (bound - ROUNDING) * fps for bound in (span.start, span.end))
    if ceil(start) >= frames or (np.isfinite(end) and end - frames > frames - start):
        raise UnusableVideoError(f"its span lies wholly or mostly past the end, which comes after {frames} frames")
    first = max(0, ceil(start))
    return first, max(first + 1, ceil(min(end, frames)))


def digest_of_frames(frames: np.ndarray) -> str:
    """A digest of an array's shape and values."""
    digest = hashlib.sha256(repr(frames.shape).encode())
    digest.update(np.ascontiguousarray(frames).data)
    return digest.hexdigest()
