"""The Kinect's skeletons, in the text files of MSRAction3D and NTU RGB+D. Both come out in metres from the camera."""

import codecs
import lzma
import tarfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePosixPath

import numpy as np

from arnet.core.errors import ArnetError
from arnet.data.inputs.arrays import MOST_BYTES
from arnet.data.sources.lossless.base import MOST_TEXT_BYTES, ArrayFootage, as_joints
from arnet.data.sources.lossless.bodies import Track, fill_bodies
from arnet.data.video.container import UnusableVideoError

MSR_FRAME_RATE = 15.0

_MSR_JOINTS = 20
_NTU_JOINTS = 25
_NTU_BODIES = 2
# The first Kinect's nominal camera at 320 x 240, and the depth files' unit.
_CENTRE = (160, 120)
_FOCAL_LENGTH = 285.63
_METRES_A_LEVEL = 0.004
_LARGEST = 2**16
"""In the screen files, the row of a joint above the picture has overflowed to 2**31. Such a joint counts as missing."""
_MOST_MEMBERS = 100_000


@dataclass(frozen=True, slots=True)
class MsrSkeleton(ArrayFootage):
    """Twenty rows a frame: ``x y z confidence`` in ``*_skeleton3D.txt``, and otherwise ``u v depth confidence``.

    Args:
        inside: The file's name in the archive `path`, if it is in one.
        text: Its bytes then.
    """

    inside: str = ""
    text: bytes = field(default=b"", compare=False, repr=False)

    def read(self) -> np.ndarray:
        lines = list(_rows(self.text if self.inside else self.content(MOST_TEXT_BYTES)))
        try:
            joints = np.array(lines, float).reshape(-1, 1, _MSR_JOINTS, 4)[..., :3]
        except ValueError as error:
            raise UnusableVideoError(f"cut short, or not {_MSR_JOINTS} rows of four numbers for each frame") from error
        if "skeleton3d" not in (self.inside or self.path.name).lower().rpartition("/")[2]:
            joints[(abs(joints) > _LARGEST).any(-1)] = 0
            u = joints[..., 0]
            v = joints[..., 1]
            z = joints[..., 2] * _METRES_A_LEVEL
            with np.errstate(invalid="ignore", over="ignore"):
                joints = np.stack([(u - _CENTRE[0]) * z / _FOCAL_LENGTH, (_CENTRE[1] - v) * z / _FOCAL_LENGTH, z], -1)
        return as_joints(joints + 0.0)  # which turns -0 into 0

    def skeleton(self, frames: np.ndarray) -> str:
        return "msr-action3d"


@dataclass(frozen=True, slots=True)
class NtuSkeleton(ArrayFootage):
    """A ``.skeleton`` file. The sensor also takes furniture for people, so the two bodies that move most are kept."""

    def read(self) -> np.ndarray:
        rows = _rows(self.content(MOST_TEXT_BYTES))
        tracks: dict[str, Track] = defaultdict(dict)
        try:
            frames = _count(rows)
            for frame in range(frames):
                for _ in range(_count(rows)):
                    body = next(rows)[0]
                    joints = np.array(list(islice(rows, _count(rows))), float).reshape(_NTU_JOINTS, 12)[:, :3]
                    joints[~np.isfinite(joints).all(-1)] = 0
                    if joints.any():
                        tracks[body + "'" * (frame in tracks[body])][frame] = joints  # two bodies may have one id
            if next(rows, None):
                raise ValueError("more frames than stated")
        except (ValueError, StopIteration) as error:
            raise UnusableVideoError("cut short, or not a skeleton file of NTU RGB+D") from error
        moving = sorted(filter(None, tracks.values()), key=_motion, reverse=True)
        return as_joints(fill_bodies(moving, frames, _NTU_BODIES, _NTU_JOINTS))

    def skeleton(self, frames: np.ndarray) -> str:
        return "ntu"


def _motion(track: Track) -> float:
    """How far the joints stray from their mean places, over all the frames that show the body."""
    joints = np.array(list(track.values()))
    seen = joints.any(-1, keepdims=True)
    with np.errstate(over="ignore", invalid="ignore"):
        return float(((joints - joints.sum(0) / seen.sum(0).clip(1)) ** 2 * seen).sum())


def _count(rows: Iterator[list[str]]) -> int:
    (word,) = next(rows)
    if not word.isdecimal():
        raise ValueError(word)
    return int(word[:12])


def _rows(content: bytes) -> Iterator[list[str]]:
    """The words of each line that has any."""
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if is_wide else "utf-8-sig", "replace")
    return filter(None, map(str.split, text.splitlines()))


def members_of(archive: Path, is_wanted: Callable[[str], object]) -> dict[str, bytes]:
    """The files in a tar, compressed or not, whose names are wanted. Nothing is written to disk."""
    found = {}
    try:
        with tarfile.open(archive) as tar:
            for count, member in enumerate(tar):
                if member.offset_data + member.size > MOST_BYTES or count > _MOST_MEMBERS:
                    raise ArnetError(
                        f"{archive} passes the limit of {MOST_BYTES // 2**20:,} MiB or {_MOST_MEMBERS:,} files."
                    )
                if member.isreg() and not member.issparse() and is_wanted(PurePosixPath(member.name).name):
                    found[member.name] = (file := tar.extractfile(member)) and file.read()
            # A tar that is damaged at a header ends without an error, and a compressor checks its sum only at the end.
            tar.fileobj.seek(tar.offset)
            if (rest := tar.fileobj.read(2**24)).strip(b"\0") or not rest:
                raise EOFError
    except (tarfile.TarError, EOFError, OSError, ValueError, lzma.LZMAError, zlib.error) as error:
        raise ArnetError(f"{archive} is damaged, cut short or not a tar: copy it again.") from error
    return {name: content or b"" for name, content in found.items()}
