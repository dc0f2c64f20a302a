"""Weizmann (Gorelick, Blank, Shechtman, Irani and Basri, 2007): videos or their masks, whose names are the labels."""

import re
from pathlib import Path

from arnet.core.errors import ArnetError, option
from arnet.data.sources.benchmarks.benchmark import Benchmark, Source
from arnet.data.sources.benchmarks.videos import VideoFolder, stem_of
from arnet.data.sources.listing import Entry, Listing
from arnet.data.sources.lossless.base import ArrayFootage
from arnet.data.sources.lossless.matlab import read_matlab
from arnet.data.sources.lossless.volumes import MatlabVolume
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.footage import Footage

_ACTORS = "daria denis eli ido ira lena lyova moshe shahar".split()
# The digit of wave1 and wave2 counts the hands. After the others, it numbers a repeat.
_CLIP = re.compile(rf"({'|'.join(_ACTORS)})_(bend|jack|jump|pjump|run|side|skip|walk|wave1|wave2)[12]?")
_MASK_FILES = ("original_masks.mat", "classification_masks.mat")
_MASKS = "original_masks."
_FRAME_RATE = 25.0


def _read(source: Source) -> Listing:
    """Fold N tests on the Nth actor in alphabetical order."""
    videos = VideoFolder(source, key=str.lower)
    tested = _ACTORS[source.split - 1]
    unplaced = []
    masks = source.archive or next(filter(Path.is_file, map(source.videos.joinpath, _MASK_FILES)), None)
    if source.modality == "silhouette" and not masks:
        raise ArnetError(f"{source.videos} has no {' or '.join(_MASK_FILES)}.")
    if source.modality == "video" and source.archive:
        raise ArnetError(f"{source.archive} holds masks: pass the folder of videos, or leave out {option('modality')}.")
    if source.modality == "video" or not (source.modality or source.archive or not any(map(_clip, videos))):
        masks = None
    held = _read_masks(masks) if masks else {}
    for path in held if masks else videos:
        if match := _clip(path):
            name = match[0]
            actor = match[1]
            label = match[2]
            split = "test" if actor == tested else "train"
            source.add(path, Entry(held.get(path) or videos.find(path), name, (label,), split, group=actor))
        else:
            unplaced.append((path, "not named like daria_bend"))
    if all(entry.split == "train" for entry in source.entries):
        wanted = (
            f"{masks} has no masks like {tested}_bend"
            if masks
            else f"{source.videos} has no videos like {tested}_bend.avi"
        )
        raise ArnetError(f"{wanted}, which split {source.split} tests on.")
    classes = sorted({entry.labels[0] for entry in source.entries})
    return Listing(source.entries, classes, unplaced=unplaced, modality="silhouette" if masks else "video")


def _clip(path: str) -> re.Match[str] | None:
    return _CLIP.fullmatch(stem_of(path).lower())


def _read_masks(path: Path) -> dict[str, Footage]:
    """The masks in the camera's frame. The official file also has them aligned on the figure."""
    try:
        arrays = read_matlab(ArrayFootage(path).content())
    except UnusableVideoError as error:
        raise ArnetError(f"{path} cannot be used: {error}.") from error
    return {
        name.removeprefix(_MASKS): MatlabVolume(path, _FRAME_RATE, modality="silhouette", variable=name, values=values)
        for name, values in sorted(arrays.items())
        if name.startswith(_MASKS)
    }


WEIZMANN = Benchmark(
    "Weizmann", _read, classes=10, splits=len(_ACTORS), modalities=("video", "silhouette"), archives=(".mat",)
)
