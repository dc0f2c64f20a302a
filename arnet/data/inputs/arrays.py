"""Samples of depth, silhouettes or skeletons, which ``KEY.npz`` holds without loss under the name of their modality."""

import io
import zipfile
import zlib
from tokenize import TokenError
from typing import cast

import numpy as np

from arnet.core.errors import ArnetError
from arnet.core.recording import Modality, Recording
from arnet.data.store.shards import Sample
from arnet.data.video.container import UnusableVideoError

SUFFIX = "npz"
MOST_BYTES = 2**30
"""Of one sample's values, and of a file that they are read from."""

_FORMS = {"depth": (3, np.uint16), "silhouette": (3, np.uint8), "skeleton": (4, np.float32)}
_DAMAGE = (ValueError, TypeError, OSError, EOFError, RuntimeError, OverflowError, SyntaxError, TokenError, MemoryError)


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


def read_joints(sample: Sample, numbers: np.ndarray) -> np.ndarray:
    """From ``(clips, time)`` frame numbers to ``(clips, 3, time, joints, bodies)`` floats."""
    return np.ascontiguousarray(read_array(sample).frames[numbers].transpose(0, 4, 1, 3, 2), np.float32)


def write_grey(sample: Sample, numbers: np.ndarray, out: np.ndarray) -> None:
    """Fill ``(frames, height * 3 / 2, width)`` with YUV pictures of depth or silhouettes. An odd side loses a line."""
    grey_to_yuv(read_array(sample).grey()[numbers.ravel()], out)


def grey_to_yuv(grey: np.ndarray, out: np.ndarray) -> None:
    """Likewise from ``(frames, height, width)`` uint8."""
    height, width = out.shape[1] * 2 // 3, out.shape[2]
    grey = grey[:, :height, :width]
    out[:, :height], out[:, height:] = (16.5 + np.arange(256) * 219 / 255).astype(np.uint8)[grey], 128
