"""The joints of skeletons, and stick figures of them for people to look at."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
import torch
from PIL import Image, ImageDraw
from torch import Tensor

from arnet.core.errors import ArnetError, unknown
from arnet.core.skeletons import SKELETONS
from arnet.data.inputs.arrays import UNSPECIFIED_COLOURSPACE, LosslessArray, grey_to_yuv, read_array
from arnet.data.inputs.base import ONLY_FRAMES, RunSettings
from arnet.data.store.packing import Packing
from arnet.data.store.shards import Sample
from arnet.data.video.encode import VideoFacts
from arnet.models import Network

_MARGIN = 0.06
_DRAWN_SIDE = 384
_PREVIEW_SIDE = 128
_MOST_PREVIEWED = 32


@dataclass(frozen=True)
class Joints(LosslessArray):
    """``(clips, 3, time, joints, bodies)`` floats.

    Args:
        kind: A name in :mod:`arnet.core.skeletons`.
    """

    kind: str

    name = "joints"
    modality = "skeleton"
    unit = "poses"
    usual_method = "st-gcn"
    has_pictures = True
    has_time_stride = False  # its networks replay a short sequence themselves

    def __post_init__(self) -> None:
        if self.kind not in SKELETONS:
            raise unknown("skeleton", self.kind, SKELETONS)

    @property
    def content(self) -> str:
        return Packing(modality=self.modality, skeleton=self.kind).content

    @classmethod
    def fit_settings(cls, run: RunSettings) -> dict[str, Any]:
        """Give a network of skeletons, and its loader, the dataset's kind. Without a dataset, the network's holds."""
        if not any(cls.modality in getattr(each, "reads", ()) for each in run.components if issubclass(each, Network)):
            return {}
        dataset = run.dataset
        if dataset and not dataset.packing.skeleton:
            held = dataset.packing.modality
            raise ArnetError(f"{run.values['data.root']} holds {held} data, but this method reads skeletons.")
        kind = dataset.packing.skeleton if dataset else run.model.get("model.network.skeleton", "ntu")
        changes = {"data.skeleton": kind} | {key: kind for key in run.model if key == "model.network.skeleton"}
        if run.values.get("data.stride") is None:  # segments stretch a short sequence, so there is nothing to loop
            changes |= {key: False for key in run.model if key.endswith("front_end.replay")}
        return changes

    def refusals(self) -> Mapping[str, str]:
        return {
            "export": f"it reads skeleton data, {ONLY_FRAMES} in colour",
            "explain": "it reads skeleton data, and a map can be drawn only on a video",
            "probe": "it reads skeletons, and the probes alter pictures",
            "extract": "it reads skeletons, and features are extracted only from pictures",
        }

    def read(self, sample: Sample, numbers: np.ndarray) -> dict[str, np.ndarray]:
        joints = read_array(sample).frames[numbers]  # (clips, time, bodies, joints, 3)
        return {self.name: np.ascontiguousarray(joints.transpose(0, 4, 1, 3, 2), np.float32)}

    def example(self, batch: int, time: int) -> dict[str, Tensor]:
        skeleton = SKELETONS[self.kind]
        return {self.name: torch.rand(batch, 3, time, skeleton.joints, skeleton.bodies)}

    def pictures(self, clips: Tensor) -> Tensor:
        step = ceil(clips.shape[2] / _MOST_PREVIEWED)
        joints = clips[:, :, ::step].permute(0, 2, 4, 3, 1).numpy()
        figures = torch.from_numpy(np.stack([draw_skeletons(clip, self.kind, _PREVIEW_SIDE) for clip in joints]))
        return (figures / 255)[:, None].repeat(1, 3, 1, 1, 1)

    def drawn_size(self, facts: VideoFacts) -> tuple[int, int]:
        return _DRAWN_SIDE, _DRAWN_SIDE

    def draw(self, sample: Sample, numbers: np.ndarray) -> tuple[np.ndarray, int]:
        planes = np.empty((len(numbers), _DRAWN_SIDE * 3 // 2, _DRAWN_SIDE), np.uint8)
        grey_to_yuv(draw_skeletons(read_array(sample).frames[numbers], self.kind, _DRAWN_SIDE), planes)
        return planes, UNSPECIFIED_COLOURSPACE


def draw_skeletons(joints: np.ndarray, kind: str, size: int) -> np.ndarray:
    """From ``(time, bodies, joints, 3)`` to ``(time, size, size)`` uint8, as the camera saw them. All frames fit."""
    skeleton = SKELETONS[kind]
    present = joints.any(-1) & np.isfinite(joints).all(-1)
    pictures = np.zeros((len(joints), size, size), np.uint8)
    if not present.any():
        return pictures
    places = joints[..., :2].astype(float) * (1, -1 if skeleton.has_depth else 1)  # metres count upwards
    low = places[present].min(0)
    high = places[present].max(0)
    places = size * (0.5 + (places - (low + high) / 2) * (1 - 2 * _MARGIN) / max((high - low).max(), 1e-9))
    for time, picture in enumerate(pictures):
        pen = ImageDraw.Draw(image := Image.new("L", (size, size)))
        for body, joint in np.argwhere(present[time] & present[time][:, skeleton.parents]).tolist():
            ends = places[time, body, [joint, skeleton.parents[joint]]]
            pen.line(ends.ravel().tolist(), 150 if body else 255, max(1, size // 100))
        picture[:] = np.asarray(image)
    return pictures
