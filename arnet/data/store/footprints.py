"""88 bytes that identify a video's footage, renamed or re-encoded, without the video or its dataset."""

import hashlib
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np

from arnet.data.store.copies import LOOK_TOLERANCE, has_motion, motion_of, motion_tolerances
from arnet.data.video.signature import LENGTH, LUMA

_MOTION = 48
_LOOK = 12
FOOTPRINT = np.dtype(
    [
        ("source", "<u8"),  # the start of the source file's digest; 0 where that is unknown
        ("start", "<f4"),  # the seconds of its first and last frames in that file
        ("end", "<f4"),
        ("frames", "<u4"),
        ("fps", "<f4"),
        ("scale", "<f4"),  # multiplies `motion`; 0 for a video that can be told only by its source
        ("motion", "i1", _MOTION),  # random projections of its signature, which keep distances
        ("look", "i1", _LOOK),
    ]
)
"""Checkpoints hold these, so the layout and the projections are part of their format."""

_LOOK_STEP = 2  # 8-bit levels to one of `look`
# A projection gives a distance to within about a tenth for the motion, and a fifth for the look. Only the motion
# tells clips of one scene apart, so its tolerance narrows, while that of the look widens.
_MOTION_MARGIN = 0.85
_LOOK_MARGIN = 1.4
_ROUNDS = 24
_BITS = 32
_NEIGHBOURS = 4
_AT_ONCE = 4096


def footprints_in(index: Mapping[str, Any], count: int) -> np.ndarray:
    """Those of the first `count` videos of a split's index."""
    footprints = np.zeros(count, FOOTPRINT)
    footprints["source"] = [source_number(digest) for digest in index["digests"][:count].tolist()]
    footprints["frames"] = index["rows"]["frames"][:count]
    profiles = index["profiles"][:count]
    for key in ("start", "end", "fps"):
        footprints[key] = profiles[key]
    signatures = index["signatures"][:count]
    for start in range(0, count if signatures.size else 0, _AT_ONCE):  # features come without signatures
        _sketch(signatures[start : start + _AT_ONCE], footprints[start : start + _AT_ONCE])
    return footprints


def source_number(digest: str | bytes) -> int:
    """A footprint's ``source``, from a SHA-256 in hexadecimal."""
    return int(digest[:16] or "0", 16)


def _sketch(signatures: np.ndarray, footprints: np.ndarray) -> None:
    motion = motion_of(signatures)
    projected = motion @ _signs("motion", LUMA, _MOTION)
    scale = np.maximum(abs(projected).max(1), 1) / 127
    footprints["motion"] = (projected / scale[:, None]).round()
    footprints["scale"] = scale * has_motion(motion)
    # Each of these values differs between two videos by about the root mean square of their signatures' difference.
    look = (signatures.astype(np.float32) - 128) @ _signs("look", LENGTH, _LOOK) / np.sqrt(LENGTH)
    footprints["look"] = (look / _LOOK_STEP).round().clip(-127, 127)


@cache
def _signs(name: str, rows: int, columns: int) -> np.ndarray:
    """Random signs from a hash, since NumPy's generators may change between its releases."""
    stream = hashlib.shake_128(name.encode()).digest(rows * columns // 8)
    return np.unpackbits(np.frombuffer(stream, np.uint8)).reshape(rows, columns).astype(np.float32) * 2 - 1


def is_among(videos: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """For each of `videos`, whether it shares frames of a source file with one of `seen`, or is a copy of one."""
    return _overlaps(videos, seen) | _is_copy(videos, seen)


def _overlaps(videos: np.ndarray, seen: np.ndarray) -> np.ndarray:
    order = np.argsort(seen["source"])
    sources, starts, ends = (seen[key][order] for key in ("source", "start", "end"))
    firsts, lasts = (np.searchsorted(sources, videos["source"], side) for side in ("left", "right"))
    found = np.zeros(len(videos), bool)
    for place in np.flatnonzero((firsts < lasts) & (videos["source"] != 0)):
        spans = slice(firsts[place], lasts[place])
        found[place] = ((starts[spans] <= videos["end"][place]) & (videos["start"][place] <= ends[spans])).any()
    return found


def _is_copy(videos: np.ndarray, seen: np.ndarray) -> np.ndarray:
    found = np.zeros(len(videos), bool)
    moving = np.flatnonzero(videos["scale"])
    queries = videos[moving]
    seen = seen[seen["scale"] > 0]
    if len(queries) and len(seen):
        for partners in _neighbours(queries, seen):
            found[moving] |= _match(queries, seen[partners])
    return found


def _neighbours(videos: np.ndarray, seen: np.ndarray) -> Iterator[np.ndarray]:
    """Many times over, a place in `seen` for each video: its neighbours in the order of a hash of their motion."""
    ours, theirs = (each["motion"].astype(np.float32) for each in (videos, seen))
    for number in range(_ROUNDS):
        planes = _signs(f"round {number}", _MOTION, _BITS)
        wanted, hashes = (np.packbits(each @ planes > 0, axis=1).view(">u4")[:, 0] for each in (ours, theirs))
        order = np.argsort(hashes)
        places = np.searchsorted(hashes[order], wanted)
        for gap in range(-_NEIGHBOURS, _NEIGHBOURS):
            yield order[(places + gap).clip(0, len(order) - 1)]


def _match(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The rule of :mod:`arnet.data.store.copies`, for pairs of footprints."""
    frames, fps = (np.stack([first[key], second[key]], 1).astype(float) for key in ("frames", "fps"))
    motions = [each["motion"] * each["scale"][:, None] for each in (first, second)]
    apart = np.linalg.norm(motions[0] - motions[1], axis=1)
    size = np.linalg.norm(motions, axis=2).max(0)
    moves_alike = apart < _MOTION_MARGIN * motion_tolerances(frames, fps) * size
    levels = _LOOK_STEP * (first["look"].astype(np.float32) - second["look"])
    looks_alike = np.sqrt((levels**2).mean(1)) <= _LOOK_MARGIN * LOOK_TOLERANCE
    # Two spans of one file are told apart by their times.
    return moves_alike & looks_alike & (first["source"] != second["source"])
