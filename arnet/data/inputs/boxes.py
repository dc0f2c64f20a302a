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
from typing import Any

import numpy as np

from arnet.core.errors import ArnetError, option
from arnet.core.labels import LabelSpace
from arnet.data.store.shards import BOXES, Sample
from arnet.data.video.encode import VideoFacts

MOST_ACTORS = 100
SURE_PERSON = 0.8
"""The score from which a detected person is a proposal, as in SlowFast's AVA models."""
REACH = 0.5
"""Seconds for which a frame's boxes also stand for the frames around it."""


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
    content, times, by_frame = json.loads(given), facts.seconds, defaultdict(list)
    rows = content.pop("at_frames", [])
    changes, margin = (times[:-1] + times[1:]) / 2, 0.5 / facts.fps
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
    content, times = stored_boxes(sample), sample.facts.seconds
    if not key_frame:
        rows = [_padded(boxes, most) for boxes in _regions(content, times, numbers.ravel())]
        return {"boxes": np.stack(rows).reshape(*numbers.shape, most, 4)}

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


def read_people(sample: Sample, numbers: np.ndarray, most: int) -> dict[str, np.ndarray]:
    """``people``, ``(clips, time, most, 4)``: each frame's annotated boxes, and then its detected people."""
    content = stored_boxes(sample)
    if "detected" in content and "people" not in content:
        raise ArnetError(f"{sample.name} was packed before the detector kept people apart: pack it again.")
    chosen = {"annotated": content.get("annotated"), "detected": content.get("people")}
    rows = [_padded(boxes, most) for boxes in _regions(chosen, sample.facts.seconds, numbers.ravel())]
    return {"people": np.stack(rows).reshape(*numbers.shape, most, 4)}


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
