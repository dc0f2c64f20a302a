"""Which files hold depth, silhouettes or skeletons, and the reader of each."""

import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from arnet.core.recording import Modality
from arnet.data.sources.folders import Tree
from arnet.data.sources.lossless.base import ArrayFootage
from arnet.data.sources.lossless.keypoints import OPENPOSE_FILE, CocoKeypoints, OpenPoseFolder, openpose_videos
from arnet.data.sources.lossless.kinect import MSR_FRAME_RATE, MsrSkeleton, NtuSkeleton
from arnet.data.sources.lossless.pictures import PictureFolder
from arnet.data.sources.lossless.volumes import DepthBin, MatlabVolume, NumpyVolume
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.footage import Footage

_VOLUMES = (".mat", ".npy", ".npz")
ENDINGS: dict[str, tuple[str, ...]] = {
    "depth": (*_VOLUMES, "sdepth.bin"),
    "silhouette": _VOLUMES,
    "skeleton": (".skeleton", "skeleton.txt", "skeleton3d.txt", ".json"),
}
FORMS = {
    "depth": "folders of 16-bit images, and .mat, .npy, .npz or *_sdepth.bin files",
    "silhouette": "folders of binary masks, and .mat, .npy or .npz files",
    "skeleton": "folders of OpenPose's JSON, and COCO's .json, .skeleton or *_skeleton.txt files",
}
"""What each modality is read from, for messages."""


@dataclass(frozen=True, slots=True)
class _Foreign(ArrayFootage):
    modality: Modality = "depth"

    def read(self) -> np.ndarray:
        with self.open():
            raise UnusableVideoError(f"not {self.modality} data, which is read from {FORMS[self.modality]}")


def array_footage(path: Path, modality: Modality, frame_rate: float = 30.0) -> ArrayFootage:
    """The reader of a file or folder. One of several videos in an OpenPose folder is named as a file in it."""
    name = path.name.lower()
    if os.path.isdir(path):  # noqa: PTH112 (Path's can raise)
        is_pose = modality == "skeleton"
        return OpenPoseFolder(path, frame_rate) if is_pose else PictureFolder(path, frame_rate, modality=modality)
    if not name.endswith(ENDINGS[modality]):
        among_others = OpenPoseFolder(path.parent, frame_rate, video=path.name)
        if modality == "skeleton" and not os.path.lexists(path) and any(among_others.stamp()):
            return among_others
        return _Foreign(path, modality=modality)
    if name.endswith((".txt", ".bin")):
        return (MsrSkeleton if modality == "skeleton" else DepthBin)(path, MSR_FRAME_RATE)
    if name.endswith(".mat"):
        return MatlabVolume(path, MSR_FRAME_RATE if name.endswith("sdepth.mat") else frame_rate, modality=modality)
    if name.endswith(_VOLUMES):
        return NumpyVolume(path, frame_rate, modality=modality)
    return NtuSkeleton(path) if name.endswith(".skeleton") else CocoKeypoints(path, frame_rate)


def samples_in(tree: Tree, modality: Modality) -> list[Path]:
    """The paths within a tree that :func:`array_footage` reads."""
    files = [path for path in tree.others if path.name.lower().endswith(ENDINGS[modality])]
    if modality != "skeleton":
        return sorted(files + tree.frame_folders)
    names = defaultdict(list)
    for path in files:
        names[path.parent].append(path.name)
    videos = {folder: found for folder in names if (found := openpose_videos(names[folder]))}
    # Where one folder holds several videos, the folders are classes, and each video goes by its own name.
    is_shared = any(len(found) > 1 for found in videos.values())
    folders = [folder / (video if is_shared else "") for folder, found in videos.items() for video in found]
    single = [path for path in files if not OPENPOSE_FILE.fullmatch(path.name)]
    return sorted(folders + [path for path in single if not _is_note(tree.root, path, videos)])


def _is_note(root: Path, path: Path, openpose_folders: dict[Path, dict[str, list[str]]]) -> bool:
    """JSON in a class folder is meant as a sample. At the top, or among OpenPose's frames, it must look so."""
    if path.suffix.lower() != ".json" or (path.parent.parts and path.parent not in openpose_folders):
        return False
    return not mentions_keypoints(root / path)


def mentions_keypoints(path: Path) -> bool:
    """Whether a JSON file does, near its start or its end. COCO's ``images`` can fill its first megabytes."""
    with suppress(UnusableVideoError), Footage(path).open() as file:
        start = file.read(2**16)
        file.seek(max(0, path.stat().st_size - 2**16))
        return b'keypoints"' in (start + file.read()).replace(b"\0", b"")
    return False
