"""Finding videos that are copies of each other, re-encoded or not, without comparing every pair."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from arnet.data.store.index import Profile
from arnet.data.video.signature import LENGTH, LUMA, MOMENTS

# In 8-bit levels of a signature's cells.
_LEAST_MOTION = 4
LOOK_TOLERANCE = 4
_CELL_TOLERANCE = 24
# Shares of the motion. Repetitions of one exercise before a fixed camera come as near as 0.34 at equal length,
# and nearer still among clips of slightly different lengths.
_SAME_LENGTH_TOLERANCE = 0.3
_NEAR_LENGTH_TOLERANCE = 0.1
_ROUNDS = 32
_BITS = 64
_NEIGHBOURS = 3
_MOST_DIFFERING_BITS = 16
_AT_ONCE = 2048


def copy_groups(profiles: Sequence[Profile]) -> list[list[int]]:
    """The places of each set of two or more videos that show the same footage."""
    first_with: dict[tuple[str, float, int], int] = {}
    pairs = []
    for place, each in enumerate(profiles):
        if (first := first_with.setdefault((each.source_sha256, each.start, each.frames), place)) != place:
            pairs.append((first, place))
    distinct = list(first_with.values())
    pairs += [(distinct[a], distinct[b]) for a, b in _alike_pairs([profiles[place] for place in distinct])]
    return [group for group in connected_groups(len(profiles), pairs) if len(group) > 1]


def connected_groups(count: int, pairs: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The numbers below `count`, in the groups that `pairs` join them into."""
    ends = np.fromiter(pairs, np.dtype((np.int64, 2))).T
    _, labels = connected_components(coo_array((np.ones(ends.shape[1]), tuple(ends)), (count, count)), directed=False)
    groups = defaultdict(list)
    for place, label in enumerate(labels.tolist()):
        groups[label].append(place)
    return list(groups.values())


def _alike_pairs(profiles: Sequence[Profile]) -> Iterator[tuple[int, int]]:
    signatures = np.frombuffer(b"".join(each.signature for each in profiles), np.uint8).reshape(-1, LENGTH)
    frames = np.array([each.frames for each in profiles])
    fps = np.array([each.fps for each in profiles])
    candidates = _candidates(signatures)
    for start in range(0, len(candidates), _AT_ONCE):
        pairs = candidates[start : start + _AT_ONCE]
        tolerances = motion_tolerances(frames[pairs], fps[pairs])
        pairs = pairs[tolerances > 0]
        tolerances = tolerances[tolerances > 0]
        for a, b in pairs[_match(signatures[pairs[:, 0]], signatures[pairs[:, 1]], tolerances)].tolist():
            if profiles[a].source_sha256 != profiles[b].source_sha256:
                yield a, b


def motion_of(signatures: np.ndarray) -> np.ndarray:
    """``(videos, LUMA)``: how each cell departs from its mean, squared so that movement outweighs codec noise."""
    luma = signatures[:, :LUMA].reshape(-1, MOMENTS, LUMA // MOMENTS).astype(np.float32)
    change = (luma - luma.mean(1, keepdims=True)).reshape(-1, LUMA)
    return change * abs(change)


def has_motion(motion: np.ndarray) -> np.ndarray:
    """Still scenes from one fixed camera look alike without being copies, so only videos that move are compared."""
    return abs(motion).max(1) >= _LEAST_MOTION**2


def _candidates(signatures: np.ndarray) -> np.ndarray:
    """``(pairs, 2)``: neighbours when sorted by random-hyperplane hashes of their motion (Charikar, 2002)."""
    planes = np.random.default_rng(0).standard_normal((LUMA, _ROUNDS * _BITS), np.float32)
    hashes = np.empty((len(signatures), _ROUNDS), np.uint64)
    moves = np.empty(len(signatures), bool)
    for start in range(0, len(signatures), _AT_ONCE):
        motion = motion_of(signatures[start : start + _AT_ONCE])
        hashes[start : start + _AT_ONCE] = np.packbits(motion @ planes > 0, axis=1).view(np.uint64)
        moves[start : start + _AT_ONCE] = has_motion(motion)

    moving = np.flatnonzero(moves)
    found = []
    for column in hashes.T:
        order = moving[np.argsort(column[moving], kind="stable")]
        for gap in range(1, _NEIGHBOURS + 1):
            pairs = np.stack([order[:-gap], order[gap:]], 1)
            # Neighbours share their leading bits anyway, so a second opinion comes from all the hashes.
            differing = np.bitwise_count(hashes[pairs[:, 0]] ^ hashes[pairs[:, 1]]).mean(1)
            found.append(np.sort(pairs[differing <= _MOST_DIFFERING_BITS], axis=1))
    return np.unique(np.concatenate(found), axis=0)


def motion_tolerances(frames: np.ndarray, fps: np.ndarray) -> np.ndarray:
    """How far each pair's motions may differ, given its ``(pairs, 2)`` lengths; 0 where those rule a copy out."""
    frames_apart = np.ptp(frames / fps, axis=1) * fps.min(1)
    resampled = (np.ptp(fps, axis=1) > 0.02 * fps.min(1)) & (frames_apart <= 1.5)
    same_length = (frames[:, 0] == frames[:, 1]) | resampled
    return np.select([same_length, frames_apart <= 3.5], [_SAME_LENGTH_TOLERANCE, _NEAR_LENGTH_TOLERANCE])


def _match(first: np.ndarray, second: np.ndarray, tolerances: np.ndarray) -> np.ndarray:
    difference = first.astype(np.float32) - second
    looks_alike = (np.sqrt((difference**2).mean(1)) <= LOOK_TOLERANCE) & (abs(difference).max(1) <= _CELL_TOLERANCE)
    a = motion_of(first)
    b = motion_of(second)
    apart = np.linalg.norm(a - b, axis=1)
    size = np.linalg.norm([a, b], axis=2).max(0)
    return looks_alike & (apart <= tolerances * size)
