"""What packing stores beside a video: its optical flow, its boxes and its sound."""

import io
from collections.abc import Callable
from contextlib import nullcontext
from math import inf
from pathlib import Path

import numpy as np

from arnet.data.inputs import arrays
from arnet.data.inputs.boxes import finish_boxes
from arnet.data.inputs.flow import check_flow_method, encode_flow
from arnet.data.pack.detector import check_detector, detect_boxes
from arnet.data.sources.lossless.base import ArrayFootage, encode_array
from arnet.data.store.packing import Packing
from arnet.data.store.shards import BOXES, FLOW, SOUND, Sample
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.encode import VideoFacts, encode_spans, encode_video
from arnet.data.video.footage import Footage, Span
from arnet.data.video.playback import HeldFootage, Playback
from arnet.data.video.sound_track import SoundTrack


def check_tools(packing: Packing) -> None:
    """Stop before any work if a library that `packing` needs is missing."""
    if packing.flow:
        check_flow_method(packing.flow)
    if packing.detector:
        check_detector(packing.detector)


def attachments_of(
    read_video: Callable[[], bytes],
    facts: VideoFacts,
    packing: Packing,
    boxes: bytes | None = None,
    track: SoundTrack | None = None,
) -> dict[str, bytes]:
    """The members for a stored video, by name. `boxes` and the sound `track` are its source's."""
    attached = {} if boxes is None else {BOXES: finish_boxes(boxes, facts)}
    if packing.detector:
        attached[BOXES] = detect_boxes(read_video(), facts, packing.detector, attached.get(BOXES))
    if packing.flow:
        attached[FLOW] = encode_flow(read_video(), facts, packing.flow)
    if packing.sound and track and (sound := track.of(facts)):
        attached[SOUND] = sound
    return attached


def pack_in_memory(name: str, packing: Packing, footage: Footage | None = None) -> Sample:
    """A file as ``pack`` would store it, so that a network gets the very pixels that a test would give it.

    Args:
        name: What results call it.
        packing: The training videos'.
        footage: How to read it. By default it is the video at the path `name`.

    Raises:
        UnusableVideoError: With the reason why it cannot be used.
    """
    footage = footage or Footage(Path(name))
    if isinstance(footage, ArrayFootage):
        return pack_array(name, footage.read_for(packing), footage.frame_rate, packing)
    video, facts = encode_video(footage, packing)
    with SoundTrack(footage) as track:
        return Sample(video, name, (), facts, attachments_of(lambda: video, facts, packing, track=track))


def pack_array(name: str, frames: np.ndarray, fps: float, packing: Packing) -> Sample:
    """Likewise for depth, silhouettes or skeletons that have been read."""
    stored, encoded = encode_array(frames, packing.modality, fps)
    return Sample(stored, name, (), encoded.facts, suffix=arrays.SUFFIX)


def pack_played(name: str, playback: Playback, packing: Packing) -> Sample:
    """Likewise for frames in memory, as ``pack`` would store that span of their source."""
    stored, footage = io.BytesIO(), HeldFootage(Path(), playback=playback)
    ((_, outcome),) = encode_spans(footage, [Span(0, inf)], packing, lambda _: nullcontext(stored))
    if isinstance(outcome, UnusableVideoError):
        raise outcome
    return Sample(stored.getvalue(), name, (), outcome.facts, attachments_of(stored.getvalue, outcome.facts, packing))
