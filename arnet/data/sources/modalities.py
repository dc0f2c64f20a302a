"""Users' own depth, silhouettes and skeletons: recognising them, and listing them in place of videos."""

import os
from collections import Counter
from dataclasses import replace
from pathlib import Path

from arnet.core.errors import ArnetError, option
from arnet.core.recording import Modality
from arnet.data.sources.folders import Tree
from arnet.data.sources.listing import Listing
from arnet.data.sources.lossless.base import ArrayFootage
from arnet.data.sources.lossless.finding import ENDINGS, FORMS, array_footage, mentions_keypoints, samples_in
from arnet.data.sources.lossless.keypoints import OPENPOSE_FILE
from arnet.data.sources.lossless.pictures import look_of
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.footage import VIDEO_SUFFIXES

IN_FRAMES: tuple[Modality, ...] = ("depth", "silhouette")
"""What folders of frames can be taken for, besides video."""
_MOST_TRIED = 100


def tree_of(tree: Tree, modality: Modality | None) -> tuple[Tree, Modality | None]:
    """The tree with that modality's samples as its videos. Without videos or frames, other files show the modality."""
    has_tars = any(path.suffix.lower() == ".tar" for path in tree.others)
    if modality is None and not (tree.videos or tree.frame_folders or has_tars):
        modality = _modality_of_files([tree.root / path for path in tree.others if path.parent.parts], tree.root)
    if modality is None or modality == "video":
        return tree, modality
    if not (samples := samples_in(tree, modality)):
        raise ArnetError(f"{tree.root} has no {modality} data, which is read from {FORMS[modality]}.")
    if Path() in samples:
        raise ArnetError(f"{tree.root} holds one video's keypoints: pass the folder above the classes.")
    return Tree(tree.root, samples, dead_links=tree.dead_links), modality


def with_modality(
    listing: Listing, source: Path, modality: Modality | None, in_frames: tuple[Modality, ...] = IN_FRAMES
) -> Listing:
    """A listing whose entries are read as that modality, or as the one that they show."""
    if listing.entries and listing.entries[0].footage.member:
        if modality not in (None, "video"):
            raise ArnetError(
                f"{source}: only videos are read from tars, so {option('modality', modality)} does not apply."
            )
        return listing
    paths = list(dict.fromkeys(entry.footage.path for entry in listing.entries))
    modality = modality or _modality_of_files(paths, source) or _modality_of_folders(paths, source, in_frames)
    if modality == "video":
        return listing
    sources = dict.fromkeys(entry.footage for entry in listing.entries)
    footage = {each: array_footage(each.path, modality, each.frame_rate) for each in sources}
    entries = [replace(entry, footage=footage[entry.footage]) for entry in listing.entries]
    skeleton = _skeleton(list(footage.values()), source) if modality == "skeleton" else ""
    return replace(listing, entries=entries, modality=modality, skeleton=skeleton)


def _modality_of_files(paths: list[Path], source: Path) -> Modality | None:
    for path in paths[:_MOST_TRIED]:
        name = path.name.lower()
        if name.endswith(ENDINGS["skeleton"]):
            if not name.endswith(".json") or OPENPOSE_FILE.fullmatch(name) or mentions_keypoints(path):
                return "skeleton"
        elif name.endswith(("sdepth.bin", "sdepth.mat")):
            return "depth"
        elif name.endswith(ENDINGS["silhouette"]):
            raise ArnetError(
                f"{source} holds arrays such as {path.name}: pass {option('modality', 'depth')} or silhouette."
            )
    return None


def _modality_of_folders(paths: list[Path], source: Path, in_frames: tuple[Modality, ...]) -> Modality:
    """Stored as video, 16-bit frames would lose their low bits, and masks of 0 and 1 would turn black."""
    examples: dict[Modality, Path] = {}
    colours: set[tuple[int, ...]] = set()
    for path in paths:
        if path.suffix.lower() in VIDEO_SUFFIXES:
            examples.setdefault("video", path)
        elif os.path.isdir(path):  # noqa: PTH112 (Path's can raise)
            found, colour = look_of(path)
            if found:
                examples.setdefault(found, path)
                colours.add(colour)
            elif not examples and next(path.glob("*_keypoints.json"), None):
                return "skeleton"
    is_depth = "depth" in examples and "depth" in in_frames
    if is_depth and (other := examples.get("video") or examples.get("silhouette")):
        raise ArnetError(
            f"{examples['depth']} has 16-bit frames and {other} has not: pack them apart, "
            f"or pass {option('modality', 'depth')} or video for all of {source}."
        )
    # Where figures differ in colour, that may be what tells the classes apart.
    are_masks = "silhouette" in in_frames and [*examples] == ["silhouette"] and len(colours) == 1
    return "depth" if is_depth else "silhouette" if are_masks else "video"


def _skeleton(sources: list[ArrayFootage], origin: Path) -> str:
    """The commonest kind among some that can be read. Those of another kind will be unusable."""
    kinds = Counter[str]()
    fault = ""
    for footage in sources[:: max(1, len(sources) // 10)]:
        try:
            kinds[footage.skeleton(footage.read())] += 1
        except UnusableVideoError as error:
            fault = fault or f"{footage.path}: {error}"
    if not kinds:
        raise ArnetError(f"{origin} has no usable skeletons ({fault}).")
    return kinds.most_common(1)[0][0]
