"""Footage that is one array, and its stored form."""

from dataclasses import dataclass
from math import prod

import numpy as np

from arnet.data.inputs.arrays import MOST_BYTES, digest_of_frames
from arnet.data.store.packing import Packing
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.footage import Footage

MOST_TEXT_BYTES = 2**28


@dataclass(frozen=True, slots=True)
class ArrayFootage(Footage):
    """A file or folder that is read whole."""

    def read(self) -> np.ndarray:
        """Its frames, as :attr:`arnet.core.recording.Recording.frames` has them."""
        raise NotImplementedError

    def skeleton(self, frames: np.ndarray) -> str:
        """The kind of the skeletons that it gave, if any."""
        return ""

    def read_for(self, packing: Packing) -> np.ndarray:
        """Its frames, if they are of a dataset's kind."""
        if (kind := self.skeleton(frames := self.read())) != packing.skeleton:
            raise UnusableVideoError(f"holds {kind} skeletons, not {packing.content}")
        return frames

    def content(self, limit: int = MOST_BYTES) -> bytes:
        """The file's bytes."""
        with self.open() as file:
            check_bytes(self.path.stat().st_size, limit)
            if content := file.read():
                return content
        raise UnusableVideoError("empty file")

    def sha256(self) -> str:
        """A digest of the values, which is the same whatever file holds them."""
        return digest_of_frames(self.read())


def check_bytes(count: int, limit: int = MOST_BYTES) -> None:
    """Refuse what would not fit in memory, before it is there."""
    if count > limit:
        raise UnusableVideoError(f"its content passes the limit of {limit // 2**20:,} MiB")


def as_depth(values: np.ndarray) -> np.ndarray:
    """``(time, height, width)`` uint16, if that loses nothing."""
    _check_pictures(values)
    with np.errstate(invalid="ignore"):
        depth = np.ascontiguousarray(values, np.uint16)
    if values.dtype != depth.dtype and not np.array_equal(depth, values):
        raise UnusableVideoError("its depths are not all whole numbers from 0 to 65535")
    return depth


def as_silhouettes(values: np.ndarray) -> np.ndarray:
    """``(time, height, width)`` uint8 zeros and ones, from zeros and any one other value."""
    _check_pictures(values)
    inside = values != 0
    if (inside & (values != values.max())).any():
        raise UnusableVideoError("not a binary mask: it has more values than 0 and one other")
    return np.ascontiguousarray(inside).view(np.uint8)


def as_joints(values: np.ndarray) -> np.ndarray:
    """``(time, bodies, joints, 3)`` float32, with zeros for a joint that is not a number."""
    with np.errstate(over="ignore"):
        joints = values.astype(np.float32)
    joints[~np.isfinite(joints).all(-1)] = 0
    if not joints.any():
        raise UnusableVideoError("has no skeleton in any frame")
    return joints


def _check_pictures(values: np.ndarray) -> None:
    if values.ndim != 3 or values.dtype.kind not in "buif" or not values.size or min(values.shape[1:]) < 2:
        raise UnusableVideoError("does not hold a sequence of pictures")
    check_bytes(2 * prod(values.shape))
