"""A sample's ``boxes.json``, and the boxes of a clip.

A box is x1, y1, x2, y2 as shares of the upright frame. The member is an object with any of these:

* ``annotated`` and ``detected``: for some frame numbers, their boxes, the surest first.
* ``people``: for the frames of ``detected``, those of their boxes that are people.
* ``actors``: the people in the key frame, which is the middle one, each with a ``box`` and ``labels``.
* ``proposals``: the people that a detector found in the key frame, the surest first, and ``proposed_by``, its name.
* ``scored``: in a held-out sample with actors, the classes that count, each with its official number.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from arnet.augment.geometry import Geometry
from arnet.core.errors import ArnetError, option
from arnet.core.labels import LabelSpace
from arnet.data.inputs.base import ONLY_FRAMES, Input, PackedVideo, Reader, Reading
from arnet.data.inputs.detector import check_detector, detect_boxes
from arnet.data.store.dataset import Description
from arnet.data.store.packing import Packing
from arnet.data.store.remote import Root
from arnet.data.store.shards import BOXES, Sample
from arnet.data.video.encode import VideoFacts

MOST_ACTORS = 100
REACH = 0.5
"""Seconds for which a frame's boxes also stand for the frames around it."""


@dataclass(frozen=True)
class Boxes(Input):
    """The boxes of each frame, as :func:`read_boxes` gives them.

    Args:
        most: Boxes in a frame.
        key_frame: Give every frame the people of the key frame.
        detector: Finds the boxes of a video whose packing names no detector.
    """

    most: int = 0
    key_frame: bool = False
    detector: str = "detr"

    name = "boxes"
    setting = "boxes"
    member = BOXES
    spatial = ("boxes",)

    def pack(self, video: PackedVideo) -> bytes | None:
        annotated = None if video.boxes is None else finish_boxes(video.boxes, video.facts)
        detector = video.packing.detector or self.detector
        if not detector:
            return annotated
        return dump_boxes(detect_boxes(video.read(), video.facts, detector, json.loads(annotated or "{}")))

    def check_tools(self, packing: Packing) -> None:
        if packing.detector:
            check_detector(packing.detector)

    def check_dataset(self, root: Root, description: Description, training: bool = False) -> None:
        check_has_boxes(root, description)

    def refusals(self) -> Mapping[str, str]:
        return {"export": f"it reads boxes, {ONLY_FRAMES}"}

    def reader(self, reading: Reading) -> Reader:
        return partial(
            read_boxes, most=self.most, key_frame=self.key_frame, labels=reading.labels, training=reading.training
        )

    def follow_crop(self, values: Tensor, geometry: Geometry, height: int, width: int) -> Tensor:
        return geometry.of_boxes(values, height, width)

    def follow_probe(self, clips: Tensor, extras: Mapping[str, Tensor], order: np.ndarray, packing: Packing) -> None:
        extras["boxes"].copy_(extras["boxes"][:, order])

    def example(self, batch: int, time: int) -> dict[str, Tensor]:
        return {"boxes": torch.rand(batch, time, self.most, 4) / 2 + torch.tensor([0, 0, 0.5, 0.5])}

    def not_counted(self, description: Description) -> Iterator[str]:
        if description.packing.detector:
            yield "the box detector"

    def draw_on(self, clips: Tensor, extras: Mapping[str, Tensor]) -> None:
        for clip, boxes in zip(clips, extras["boxes"], strict=True):
            for time, place in boxes.any(-1).nonzero().tolist():
                left, top, right, bottom = (boxes[time, place] * (clip.shape[-1] - 1)).round().int().tolist()
                clip[:, time, [top, bottom], left : right + 1] = 1
                clip[:, time, top : bottom + 1, [left, right]] = 1


def check_has_boxes(root: Root, description: Description) -> None:
    """Refuse a dataset with neither annotated nor detected boxes."""
    if not (description.packing.boxes or description.packing.detector):
        raise ArnetError(f"{root} has no boxes: run {description.pack_again(detector='detr')}.")


def dump_boxes(content: dict[str, Any]) -> bytes:
    """The member's bytes."""
    return json.dumps(content, separators=(",", ":")).encode()


def stored_boxes(sample: Sample) -> dict[str, Any]:
    """The member's content."""
    if BOXES not in sample.attachments:
        raise ArnetError(
            f"{sample.name} has no boxes: pack it with {option('detector', 'detr')} or {option('boxes')} FILE."
        )
    return json.loads(sample.attachments[BOXES])


def finish_boxes(given: bytes, facts: VideoFacts) -> bytes:
    """Put a table's rows, which are ``at_frames`` of the sample or ``at_seconds`` of its source, on stored frames."""
    content = json.loads(given)
    times = facts.seconds
    by_frame = defaultdict(list)
    rows = content.pop("at_frames", [])
    changes = (times[:-1] + times[1:]) / 2
    margin = 0.5 / facts.fps
    for seconds, *box in content.pop("at_seconds", []):
        if -margin <= (within := seconds - (facts.span or [0])[0]) <= times[-1] + 2 * margin:
            rows.append([np.searchsorted(changes, within), *box])
    for number, *box in rows:
        if number < facts.frames:
            by_frame[int(number)].append(box)
    return dump_boxes(content | ({"annotated": dict(sorted(by_frame.items()))} if by_frame else {}))


def read_boxes(
    sample: Sample, numbers: np.ndarray, most: int, key_frame: bool, labels: LabelSpace, training: bool
) -> dict[str, np.ndarray]:
    """The boxes of the clips whose frames have these ``(clips, time)`` numbers.

    Args:
        sample: The video.
        numbers: Frame numbers.
        most: Boxes in a frame. Annotated ones come before detected ones, and zeros fill the rest.
        key_frame: Give every frame the key frame's people instead: the true ones in training, and in evaluation
            the proposals, if the sample has been given any.
        labels: The network's classes.
        training: Whether these are training clips.

    Returns:
        ``boxes``, ``(clips, time, most, 4)``. For a key frame also ``actors``, ``(clips, MOST_ACTORS, 4)``, their
        ``actions``, ``(clips, MOST_ACTORS, classes)``, and the ``(clips, classes)`` marks of the ``scored`` classes.
    """
    content = stored_boxes(sample)
    times = sample.facts.seconds
    if not key_frame:
        return {"boxes": boxes_of_frames(content, times, numbers, most)}

    actors = content.get("actors", [])
    people = true_boxes = [actor["box"] for actor in actors]
    if "proposals" in content and not training:
        people = content["proposals"]
    if "annotated" in content:
        (people,) = _regions({"annotated": content["annotated"]}, times, np.array([len(times) // 2]))
    actions = np.zeros((MOST_ACTORS, len(labels)), bool)
    for row, actor in zip(actions, actors, strict=False):
        row[[labels.numbers[label] for label in actor["labels"]]] = True
    each_clip = {
        "boxes": np.stack([_padded(people, most)] * numbers.shape[1]),
        "actors": _padded(true_boxes, MOST_ACTORS),
        "actions": actions,
        "scored": np.array([name in content.get("scored", ()) for name in labels.classes]),
    }
    return {name: np.stack([array] * len(numbers)) for name, array in each_clip.items()}


def boxes_of_frames(content: dict[str, Any], times: np.ndarray, numbers: np.ndarray, most: int) -> np.ndarray:
    """``(clips, time, most, 4)``: each frame's ``annotated`` boxes, then its ``detected`` ones, then zeros."""
    rows = [_padded(boxes, most) for boxes in _regions(content, times, numbers.ravel())]
    return np.stack(rows).reshape(*numbers.shape, most, 4)


def _regions(content: dict[str, Any], times: np.ndarray, numbers: np.ndarray) -> list[list[list[float]]]:
    """For each frame, the boxes of the nearest annotated frame and of the nearest detected one."""
    found: list[list[list[float]]] = [[] for _ in numbers]
    for by_frame in filter(None, map(content.get, ("annotated", "detected"))):
        keys = list(by_frame)
        distances = abs(times[numbers, None] - times[list(map(int, keys))])
        for boxes, row in zip(found, distances, strict=True):
            boxes += by_frame[keys[row.argmin()]] if row.min() <= REACH else []
    return found


def _padded(boxes: list[list[float]], most: int) -> np.ndarray:
    return np.array([*boxes[:most], *[[0] * 4] * (most - len(boxes))], np.float32)
