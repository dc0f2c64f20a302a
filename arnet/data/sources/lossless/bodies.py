"""Keeping each person in one place of a sample's bodies from frame to frame."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from arnet.data.sources.lossless.base import check_bytes

Track = dict[int, np.ndarray]
"""One person's ``(joints, 3)`` by frame."""

_MOST_PEOPLE = 32
_REMEMBERED_FRAMES = 30


def fill_bodies(tracks: Sequence[Track], frames: int, bodies: int, joints: int) -> np.ndarray:
    """Assign tracks to a fixed number of body slots, as ``(frames, bodies, joints, 3)``.

    Each track in turn takes the first slot that is free for its whole duration. A person who was lost, and found
    again as a new track, therefore continues in the same slot.
    """
    check_bytes(frames * bodies * joints * 3 * 8)
    filled = np.zeros((frames, bodies, joints, 3))
    taken = np.zeros((frames, bodies), bool)
    for track in filter(None, tracks):
        during = taken[min(track) : max(track) + 1]
        for body in np.flatnonzero(~during.any(0))[:1]:
            filled[list(track), body] = list(track.values())
            during[:, body] = True
    return filled


def follow(poses: dict[int, list[np.ndarray]]) -> list[Track]:
    """Link each frame's ``(joints, 3)`` poses of x, y and confidence to the nearest ones of the frames before."""
    tracks: list[Track] = []
    recent: dict[int, int] = {}  # a track's place -> its last frame
    for frame in sorted(poses):
        seen = sorted(poses[frame], key=lambda pose: -pose[:, 2].sum())[:_MOST_PEOPLE]
        recent = {place: last for place, last in recent.items() if frame - last <= _REMEMBERED_FRAMES}
        places = list(recent)
        owners = {}
        if places:
            apart = _distances(np.array(seen), np.array([tracks[place][last] for place, last in recent.items()]))
            rows, columns = linear_sum_assignment(apart.clip(max=1))
            owners = {row: places[column] for row, column in zip(rows, columns, strict=True) if apart[row, column] < 1}
        for row, pose in enumerate(seen):
            if row not in owners:
                owners[row] = len(tracks)
                tracks.append({})
            tracks[owners[row]][frame] = pose
            recent[owners[row]] = frame
    return tracks


def _distances(new: np.ndarray, old: np.ndarray) -> np.ndarray:
    """``(new, old)``: the mean distance of the joints that both have, over the larger one's size."""
    shared = (new[:, None, :, 2] > 0) & (old[None, :, :, 2] > 0)
    apart = (np.linalg.norm(new[:, None, :, :2] - old[None, :, :, :2], axis=-1) * shared).sum(-1)
    scale = shared.sum(-1) * np.maximum.outer(_sizes(new), _sizes(old))
    return np.divide(apart, scale, out=np.ones_like(apart), where=scale > 0)


def _sizes(poses: np.ndarray) -> np.ndarray:
    places = np.where(poses[..., 2:] > 0, poses[..., :2], np.nan)
    return (np.nanmax(places, 1) - np.nanmin(places, 1)).max(-1)
