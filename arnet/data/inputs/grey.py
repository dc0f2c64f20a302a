"""Depth and silhouettes, which a network sees as grey pictures."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from arnet.core.recording import Modality
from arnet.data.inputs.arrays import UNSPECIFIED_COLOURSPACE, LosslessArray, grey_to_yuv, read_array
from arnet.data.inputs.base import ONLY_FRAMES
from arnet.data.inputs.frames import Pictures
from arnet.data.store.packing import Packing
from arnet.data.store.shards import Sample


@dataclass(frozen=True)
class GreyFrames(LosslessArray, Pictures):
    """A sequence of depth maps or of silhouettes, as `modality` says."""

    modality: Modality = "depth"

    @property
    def content(self) -> str:
        return Packing(modality=self.modality).content

    def refusals(self) -> Mapping[str, str]:
        return {
            "export": f"it reads {self.modality} data, {ONLY_FRAMES} in colour",
            "explain": f"it reads {self.modality} data, and a map can be drawn only on a video",
        }

    def write_frames(self, sample: Sample, numbers: np.ndarray, out: np.ndarray) -> int:
        grey_to_yuv(read_array(sample).grey()[numbers], out)
        return 0

    def draw(self, sample: Sample, numbers: np.ndarray) -> tuple[np.ndarray, int]:
        planes, _ = super().draw(sample, numbers)
        return planes, UNSPECIFIED_COLOURSPACE
