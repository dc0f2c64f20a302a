"""Depth or silhouettes whose frames are all in one file."""

import struct
from dataclasses import dataclass, field

import numpy as np

from arnet.core.recording import Modality
from arnet.data.inputs.arrays import load_arrays
from arnet.data.sources.lossless.base import ArrayFootage, as_depth, as_silhouettes
from arnet.data.sources.lossless.matlab import read_matlab
from arnet.data.video.container import UnusableVideoError

_CONVERSIONS = {"depth": as_depth, "silhouette": as_silhouettes}


@dataclass(frozen=True, slots=True)
class MatlabVolume(ArrayFootage):
    """An array of height by width by frames in a ``.mat`` file.

    Args:
        modality: What its values are.
        variable: Its name, if the file has several.
        values: The array, if the file has been read.
    """

    modality: Modality = "depth"
    variable: str = ""
    values: np.ndarray | None = field(default=None, compare=False)

    def read(self) -> np.ndarray:
        values = self.values
        if values is None:
            values = _only_volume(read_matlab(self.content()))
        return _CONVERSIONS[self.modality](np.moveaxis(values, -1, 0))


@dataclass(frozen=True, slots=True)
class NumpyVolume(ArrayFootage):
    """An array of frames by height by width in an ``.npy`` or ``.npz`` file."""

    modality: Modality = "depth"

    def read(self) -> np.ndarray:
        arrays = load_arrays(self.content())
        others = arrays.keys() & _CONVERSIONS.keys() - {self.modality}
        if len(arrays) == 1 and others:
            raise UnusableVideoError(f"holds {others.pop()} data, not {self.modality}")
        return _CONVERSIONS[self.modality](_only_volume(arrays))


def _only_volume(arrays: dict[str, np.ndarray]) -> np.ndarray:
    if len(volumes := [each for each in arrays.values() if each.ndim == 3]) != 1:
        raise UnusableVideoError(f"holds {len(volumes)} arrays of three dimensions, not one")
    return volumes[0]


@dataclass(frozen=True, slots=True)
class DepthBin(ArrayFootage):
    """MSRAction3D's own format: the frames, the width, the height and then every depth, all as 32-bit integers."""

    def read(self) -> np.ndarray:
        content = self.content()
        frames, width, height = struct.unpack_from("<3I", content.ljust(12, b"\0"))
        if len(content) != 12 + 4 * frames * width * height or len(content) == 12:
            raise UnusableVideoError("cut short, or not a depth file of MSRAction3D")
        return as_depth(np.frombuffer(content, "<i4", offset=12).reshape(frames, height, width))
