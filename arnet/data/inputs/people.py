"""The boxes of people alone, for an objective that masks them."""

from dataclasses import dataclass

import numpy as np
from torch import Tensor

from arnet.augment.geometry import Geometry
from arnet.core.errors import ArnetError
from arnet.data.inputs.base import Input, Reader, Reading
from arnet.data.inputs.boxes import boxes_of_frames, check_has_boxes, stored_boxes
from arnet.data.store.dataset import Description
from arnet.data.store.remote import Root
from arnet.data.store.shards import Sample


@dataclass(frozen=True)
class People(Input):
    """``(clips, time, most, 4)`` in training: each frame's annotated boxes, and then its detected people."""

    most: int

    name = "people"
    setting = "people"
    aids = ("people",)
    spatial = ("people",)

    def check_dataset(self, root: Root, description: Description, training: bool = False) -> None:
        if training:
            check_has_boxes(root, description)

    def reader(self, reading: Reading) -> Reader | None:
        return self.read if reading.training else None

    def read(self, sample: Sample, numbers: np.ndarray) -> dict[str, np.ndarray]:
        content = stored_boxes(sample)
        if "detected" in content and "people" not in content:
            raise ArnetError(f"{sample.name} was packed before the detector kept people apart: pack it again.")
        chosen = {"annotated": content.get("annotated"), "detected": content.get("people")}
        return {"people": boxes_of_frames(chosen, sample.facts.seconds, numbers, self.most)}

    def follow_crop(self, values: Tensor, geometry: Geometry, height: int, width: int) -> Tensor:
        return geometry.of_boxes(values, height, width)
