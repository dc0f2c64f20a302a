"""What packing stores beside a video, for a dataset and for a file that is only predicted."""

import io
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from math import inf
from pathlib import Path
from threading import Event

import numpy as np

from arnet.core.errors import ArnetError
from arnet.core.user_code import raise_with_line
from arnet.data.inputs import arrays
from arnet.data.inputs.base import Input, PackedVideo
from arnet.data.inputs.settings import content_of
from arnet.data.store.packing import Packing
from arnet.data.store.shards import Sample
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.footage import Footage, Span
from arnet.data.video.playback import HeldFootage, Playback


def attachments_of(video: PackedVideo, inputs: Iterable[Input]) -> dict[str, bytes]:
    """The members that these inputs store for a video, by name."""
    attached = {}
    for each in inputs:
        for file in each.files(video.source) if video.source else ():
            if not file.exists():
                raise UnusableVideoError(f"its {each.name} file {file} is missing")
        content = _pack(each, video)
        if content is not None:
            attached[each.member] = content
    return attached


def _pack(packed: Input, video: PackedVideo) -> bytes | None:
    try:
        return packed.pack(video)
    except (ArnetError, UnusableVideoError):
        raise
    except Exception as error:
        raise_with_line(f"Packing the {packed.name} of {video.source or 'the frames'}", error)
        raise


def pack_in_memory(name: str, packing: Packing, inputs: Iterable[Input] = (), footage: Footage | None = None) -> Sample:
    """A file as ``pack`` would store it, so that a network gets the very pixels that a test would give it.

    Args:
        name: What results call it.
        packing: The training videos'.
        inputs: The network's. Nothing is stored that it does not read.
        footage: How to read the file. By default it is the video at the path `name`.

    Raises:
        UnusableVideoError: With the reason why it cannot be used.
    """
    footage = footage or Footage(Path(name))
    return _with_attachments(_encode(name, footage, None, packing), packing, inputs, footage.path)


def pack_played(name: str, playback: Playback, packing: Packing, inputs: Iterable[Input] = ()) -> Sample:
    """Likewise for frames in memory, as ``pack`` would store that span of their source."""
    sample = _encode(name, HeldFootage(Path(), playback=playback), Span(0, inf), packing)
    return _with_attachments(sample, packing, inputs)


def pack_array(name: str, frames: np.ndarray, fps: float, packing: Packing, inputs: Iterable[Input] = ()) -> Sample:
    """Likewise for depth, silhouettes or skeletons that have been read."""
    stored, encoded = arrays.encode_array(frames, packing.modality, fps)
    return _with_attachments(Sample(stored, name, (), encoded.facts, suffix=arrays.SUFFIX), packing, inputs)


def _encode(name: str, footage: Footage, span: Span | None, packing: Packing) -> Sample:
    content = content_of(packing)
    file = io.BytesIO()
    ((_, outcome),) = content.encode(footage, [span], packing, lambda _: nullcontext(file), Event())
    if isinstance(outcome, UnusableVideoError):
        raise outcome
    stored = file.getvalue()
    return Sample(stored, name, (), outcome.facts, suffix=content.suffix(footage, stored))


def _with_attachments(sample: Sample, packing: Packing, inputs: Iterable[Input], source: Path | None = None) -> Sample:
    video = PackedVideo(sample.facts, packing, lambda: sample.video, source)
    return replace(sample, attachments=attachments_of(video, (each for each in inputs if not each.aids)))
