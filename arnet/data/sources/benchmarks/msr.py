"""MSRAction3D (Li, Zhang and Liu, 2010): depth and skeletons, whose file names give the action and the subject."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from arnet.core.errors import ArnetError
from arnet.data.sources.benchmarks.benchmark import Benchmark, Source
from arnet.data.sources.folders import Tree
from arnet.data.sources.listing import Entry, Listing
from arnet.data.sources.lossless.base import ArrayFootage
from arnet.data.sources.lossless.kinect import MSR_FRAME_RATE, MsrSkeleton, members_of
from arnet.data.sources.lossless.volumes import DepthBin, MatlabVolume

_CLASSES = (
    "high arm wave, horizontal arm wave, hammer, hand catch, forward punch, high throw, draw x, draw tick, "
    "draw circle, hand clap, two hand wave, side boxing, bend, forward kick, side kick, jogging, tennis swing, "
    "tennis serve, golf swing, pick up and throw"
).split(", ")
# Each modality's kinds of file. Of two that are equally complete, the first is taken.
_KINDS = {"depth": ("sdepth.bin", "sdepth.mat"), "skeleton": ("skeleton3d.txt", "skeleton.txt")}
_FILE = re.compile(
    r"(?P<name>a(?P<action>0[1-9]|1\d|20)_s(?P<subject>0[1-9]|10)_e0[1-3])_"
    r"(?P<kind>sdepth\.(bin|mat)|skeleton(3d)?\.txt)"
)
_ARCHIVES = (".tar", ".tar.xz", ".tar.gz", ".tgz", ".tar.bz2")

_Found = tuple[re.Match[str], ArrayFootage]


def _read(source: Source) -> Listing:
    """Odd subjects train and even ones test."""
    files = [source.archive] if source.archive else [source.videos / file for file in Tree.read(source.videos).others]
    by_kind = defaultdict(list)
    for match, footage in _loose(files):
        by_kind[match["kind"]].append((match, footage))
    modality = source.modality or ("depth" if by_kind.keys() & _KINDS["depth"] else "skeleton")
    for match, footage in _archived(files) if modality == "skeleton" else ():
        by_kind[match["kind"]].append((match, footage))
    kinds = [kind for kind in _KINDS[modality] if kind in by_kind]
    if not kinds:
        like = {"depth": "sdepth.bin or .mat", "skeleton": "skeleton.txt"}.get(source.modality or "depth")
        raise ArnetError(f"{source.archive or source.videos} has no files like a01_s01_e01_{like}.")
    kind = max(kinds, key=lambda kind: len({match["name"] for match, _ in by_kind[kind]}))
    if kinds[1:]:
        source.note(f"Of the two kinds of {modality} file here, *_{kind.replace('3d', '3D')} is used.")

    taken: dict[str, ArrayFootage] = {}
    for match, footage in by_kind[kind]:
        if (first := taken.setdefault(match["name"], footage)) is not footage:
            if _bytes_of(first) != _bytes_of(footage):
                raise ArnetError(f"{first.path} and {footage.path} hold different copies of {match[0]}: remove one.")
            continue
        label = _CLASSES[int(match["action"]) - 1]
        split = "train" if int(match["subject"]) % 2 else "test"
        source.add(str(footage.path), Entry(footage, match["name"], (label,), split, group=f"s{match['subject']}"))
    present = {entry.labels[0] for entry in source.entries}
    classes = [name for name in _CLASSES if name in present]
    skeleton = "msr-action3d" if modality == "skeleton" else ""
    return Listing(source.entries, classes, modality=modality, skeleton=skeleton)


def _loose(files: list[Path]) -> Iterator[_Found]:
    for path in files:
        if match := _FILE.fullmatch(path.name.lower()):
            yield (
                match,
                {".bin": DepthBin, ".mat": MatlabVolume, ".txt": MsrSkeleton}[path.suffix.lower()](
                    path, MSR_FRAME_RATE
                ),
            )


def _archived(files: list[Path]) -> Iterator[_Found]:
    for archive in (path for path in files if path.name.lower().endswith(_ARCHIVES)):
        for name, text in sorted(members_of(archive, lambda name: name.lower().endswith(".txt")).items()):
            if match := _FILE.fullmatch(name.rpartition("/")[2].lower()):
                yield match, MsrSkeleton(archive, MSR_FRAME_RATE, inside=name, text=text)


def _bytes_of(footage: ArrayFootage) -> bytes:
    return footage.text if isinstance(footage, MsrSkeleton) and footage.inside else footage.path.read_bytes()


MSR_ACTION3D = Benchmark(
    "MSRAction3D", _read, classes=len(_CLASSES), aliases=("msr",), modalities=("depth", "skeleton"), archives=_ARCHIVES
)
