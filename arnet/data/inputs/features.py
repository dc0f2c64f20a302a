"""Samples that hold features instead of a video: an array of ``(steps, width, grid, grid)`` in ``KEY.npy``."""

import io

import numpy as np
from numpy.lib import format as npy

from arnet.core.errors import ArnetError
from arnet.data.store.shards import Sample
from arnet.data.video.encode import VideoFacts

# Bytes are YouTube-8M's quantised values, which its starter code spreads over [-2, 2] in this way.
_QUANTUM, _LOWEST = np.float32(4 / 255), np.float32(4 / 512 - 2)


def npy_header(steps: int, rows: np.ndarray) -> bytes:
    """What precedes the values of an array that has `steps` rows like these."""
    header = io.BytesIO()
    npy.write_array_header_1_0(
        header, {"descr": rows.dtype.str, "fortran_order": False, "shape": (steps, *rows.shape[1:])}
    )
    return header.getvalue()


def read_features(sample: Sample, numbers: np.ndarray) -> np.ndarray:
    """From ``(clips, frames)`` step numbers to ``(clips, width, frames, grid, grid)`` floats."""
    try:
        file = io.BytesIO(sample.video)
        npy.read_magic(file)
        shape, is_fortran, dtype = npy.read_array_header_1_0(file)
        if is_fortran or len(shape) != 4 or not (dtype == np.uint8 or dtype.kind == "f"):
            raise ValueError(dtype)
        steps = np.frombuffer(sample.video, dtype, offset=file.tell()).reshape(shape)[numbers]
    except (ValueError, IndexError) as error:
        raise ArnetError(f"The stored sample {sample.name} is not an array of features.") from error
    values = steps * _QUANTUM + _LOWEST if dtype == np.uint8 else steps
    return np.ascontiguousarray(values.swapaxes(1, 2), np.float32)


def start_in_source(facts: VideoFacts) -> float:
    """The second of its source recording at which a sample starts."""
    return facts.span[0] if facts.span else 0.0
