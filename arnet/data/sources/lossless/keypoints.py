"""Poses that a detector found in pictures, as OpenPose's or COCO's JSON: x and y as they are, and the confidence."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import gcd
from pathlib import Path
from typing import Any

import numpy as np

from arnet.core.skeletons import SKELETONS
from arnet.data.sources.lossless.base import MOST_TEXT_BYTES, ArrayFootage, as_joints
from arnet.data.sources.lossless.bodies import Track, fill_bodies, follow
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.footage import numbers_in

OPENPOSE_FILE = re.compile(r"(?!\.)(?P<video>.*?)[-_ ]?(?P<frame>\d+)_keypoints\.json", re.IGNORECASE)

_KINDS = {17: "coco", 18: "openpose18", 25: "openpose25"}
_ID_KEYS = ("track_id", "person_id", "idx")
_MOST_FRAMES = 1_000_000
_FARTHEST = 1e9

_Person = tuple[int, dict[str, Any], Any]
"""A frame, all that is said of one person in it, and their keypoints."""


@dataclass(frozen=True, slots=True)
class _Keypoints(ArrayFootage):
    def skeleton(self, frames: np.ndarray) -> str:
        return _KINDS[frames.shape[2]]


@dataclass(frozen=True, slots=True)
class OpenPoseFolder(_Keypoints):
    """A ``VIDEO_000000000012_keypoints.json`` for each frame.

    Args:
        video: The start of their names, if the folder holds several videos'.
    """

    video: str | None = None

    def images(self) -> list[Path]:
        try:
            videos = openpose_videos(os.listdir(self.path))  # noqa: PTH208 (far faster)
        except OSError as error:
            raise UnusableVideoError(f"cannot be read ({error.strerror})") from error
        if self.video is None and len(videos) > 1:
            raise UnusableVideoError(f"holds the keypoints of several videos ({' and '.join(sorted(videos)[:2])})")
        if not (names := videos.get(next(iter(videos), "") if self.video is None else self.video)):
            raise UnusableVideoError("a folder without files like 000000000012_keypoints.json")
        return [self.path / name for name in sorted(names, key=numbers_in)]

    def read(self) -> np.ndarray:
        paths = self.images()
        people = list[_Person]()
        frames = _frame_numbers([numbers_in(path.name)[-1] for path in paths])
        if len(set(frames)) < len(frames):
            raise UnusableVideoError("has two files for one frame")
        for frame, path in zip(frames, paths, strict=True):
            with _reading(f"its frame {path.name} is cut short, or not OpenPose's JSON"):
                for person in json.loads(ArrayFootage(path).content(MOST_TEXT_BYTES))["people"]:
                    people.append((frame, person, person.get("pose_keypoints_2d") or person["pose_keypoints"]))
        return _bodies(people, max(frames) + 1)


@dataclass(frozen=True, slots=True)
class CocoKeypoints(_Keypoints):
    """One video's ``images`` and ``annotations``, or a list of results whose ``image_id`` numbers the frame."""

    def read(self) -> np.ndarray:
        text = self.content(MOST_TEXT_BYTES)
        with _reading("cut short, or not COCO's keypoint JSON"):
            content = json.loads(text)
            if isinstance(content, dict) and "people" in content:
                raise UnusableVideoError("one frame of OpenPose's: pass its folder")
            rows, images = (
                (content, None) if isinstance(content, list) else (content["annotations"], content.get("images"))
            )
            if len({image.get("video_id") for image in images or ()}) > 1:
                raise UnusableVideoError("holds several videos: save a file for each")
            named = {image["id"]: image.get("frame_id", image.get("file_name", image["id"])) for image in images or ()}
            named = named or {row["image_id"]: row["image_id"] for row in rows}
            numbers = _frame_numbers([_last_number(name) for name in named.values()])
            if len(set(numbers)) < len(numbers):
                raise UnusableVideoError("two of its images have the same frame number: save a file for each video")
            frames = dict(zip(named, numbers, strict=True))
            people = [
                (frames[row["image_id"]], row, row["keypoints"]) for row in rows if row.get("iscrowd") not in (1, "1")
            ]
        return _bodies(people, max(numbers, default=0) + 1)


def openpose_videos(names: Iterable[str]) -> dict[str, list[str]]:
    """OpenPose's files among these, by the video that they name."""
    videos = defaultdict(list)
    for match in filter(None, map(OPENPOSE_FILE.fullmatch, names)):
        videos[match["video"]].append(match[0])
    return videos


@contextmanager
def _reading(fault: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise UnusableVideoError(fault) from error


def _last_number(name: object) -> int:
    return int(name) if isinstance(name, int | float) else int(re.findall(r"\d+", Path(str(name)).stem)[-1])


def _frame_numbers(numbers: list[Any]) -> list[int]:
    """From 0, in the steps that the detector took. A frame that is left out stays a gap."""
    first = min(numbers, default=0)
    step = gcd(*(number - first for number in numbers)) or 1
    if (max(numbers, default=0) - first) // step >= _MOST_FRAMES:
        raise UnusableVideoError(f"its frame numbers span over the limit of {_MOST_FRAMES:,}")
    return [(number - first) // step for number in numbers]


def _bodies(people: list[_Person], frames: int) -> np.ndarray:
    """The people who are seen most surely for longest."""
    if not people:
        raise UnusableVideoError("has no skeleton in any frame")
    with _reading("its keypoints are not equally many numbers for each person"):
        poses = np.array([keypoints for _, _, keypoints in people], float).reshape(len(people), -1, 3)
    if poses.shape[1] not in _KINDS:
        raise UnusableVideoError(f"has {poses.shape[1]} keypoints, not COCO's 17, or OpenPose's 18 or 25")
    poses[~((abs(poses) < _FARTHEST).all(-1) & (poses[..., 2] > 0))] = 0
    poses[..., 2] = poses[..., 2].clip(max=1)  # COCO marks a joint 1 if it is hidden and 2 if not
    found = [(frame, said, pose) for (frame, said, _), pose in zip(people, poses, strict=True) if pose.any()]
    by_frame = defaultdict(list)
    for frame, _, pose in found:
        by_frame[frame].append(pose)
    tracks = _stated_tracks(found) or follow(by_frame)
    tracks.sort(key=lambda track: -sum(pose[:, 2].sum() for pose in track.values()))
    return as_joints(fill_bodies(tracks, frames, SKELETONS[_KINDS[poses.shape[1]]].bodies, poses.shape[1]))


def _stated_tracks(people: list[_Person]) -> list[Track]:
    """Empty unless a tracker gave everybody an id. Detectors that do not track write -1, or 0 for all."""
    tracks: dict[str, Track] = defaultdict(dict)
    for frame, said, pose in people:
        name = next((str(said[key]) for key in _ID_KEYS if said.get(key) is not None), "-1")
        if "-1" in name or frame in tracks[name]:
            return []
        tracks[name][frame] = pose
    return list(tracks.values())
