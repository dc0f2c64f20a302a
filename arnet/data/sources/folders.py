"""A folder for each class, with or without ``train``, ``val`` and ``test`` folders above them."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from arnet.core.errors import ArnetError, listed, option
from arnet.data.sources.file_kinds import is_companion, is_visible, playable, walk
from arnet.data.sources.listing import Entry, Listing, listing_of, plain_label, split_named_in
from arnet.data.sources.split_folders import if_classes, is_unlabelled, top_splits
from arnet.data.sources.split_names import mentions, with_given_splits
from arnet.data.store.splits import UNLABELLED
from arnet.data.video.footage import VIDEO_SUFFIXES, Footage, is_frame_name


@dataclass(frozen=True)
class Tree:
    """What lies under a folder, as paths within it.

    Args:
        root: The folder.
        videos: Files with a video's extension, or with another that FFmpeg plays.
        frame_folders: Folders of numbered images.
        others: All other files.
        unknown: Those among `others` that may be meant as videos, though FFmpeg plays none that was tried.
        dead_links: Links that lead nowhere, and may stand for a folder.
        stills: Those among `frame_folders` that are named after a video, or whose images are.
    """

    root: Path
    videos: list[Path] = field(default_factory=list)
    frame_folders: list[Path] = field(default_factory=list)
    others: list[Path] = field(default_factory=list)
    unknown: list[Path] = field(default_factory=list)
    dead_links: list[Path] = field(default_factory=list)
    stills: list[Path] = field(default_factory=list)

    @classmethod
    def read(cls, root: Path) -> "Tree":
        """Walk `root`."""
        files: list[Path] = []
        first_images = {}
        for folder, names in sorted(walk(root)):
            plain = [folder / name for name in sorted(names) if not is_frame_name(name)]
            files += plain
            if len(plain) < len(names) and folder.parts:
                first_images[folder] = min(set(names) - {file.name for file in plain})
        videos = {file for file in files if file.suffix.lower() in VIDEO_SUFFIXES}
        unknown = [file for file in files if file not in videos and not is_companion(file.name)]
        dead_links = [file for file in unknown if not (root / file).exists()]
        unknown = sorted(set(unknown) - set(dead_links))
        videos.update(playable(root, unknown))

        # Beside videos, images are thumbnails, and a file that is named after a video belongs to it.
        with_videos = {video.parent for video in videos} if first_images else set()
        frame_folders = [folder for folder in first_images if folder not in with_videos]
        video_names = _names_of(videos) if frame_folders else set()
        owners = {*frame_folders, *videos, *(video.with_suffix("") for video in videos)} if unknown else set()
        return cls(
            root,
            [file for file in files if file in videos],
            frame_folders,
            [file for file in files if file not in videos],
            [file for file in unknown if owners.isdisjoint([file.parent, *map(file.with_name, _beginnings(file))])],
            dead_links,
            [each for each in frame_folders if _are_stills(each, first_images[each], video_names)],
        )

    def clips(self, with_frames: bool) -> list[Path]:
        """The videos. Folders of images count only if asked for or alone, for they may be thumbnails."""
        return sorted(self.videos + self.frame_folders) if with_frames or not self.videos else self.videos


def _beginnings(file: Path) -> list[str]:
    """``a_imu.dat`` may be named after ``a`` or ``a_imu``."""
    return [file.name[: match.start()] for match in re.finditer(r"(?<=.)[-_. ]|$", file.name)]


def _names_of(videos: set[Path]) -> set[str]:
    return {name for video in videos for name in (video.stem, f"{video.parent.name}/{video.stem}")}


def _are_stills(folder: Path, image: str, video_names: set[str]) -> bool:
    """As ``jump/a/``, ``frames/a/`` and ``thumbs/a.jpg`` are of ``jump/a.mp4``. ``run/a/`` may be another video."""
    parent = folder.parent.name
    above = "" if _is_filler(parent) or re.match("(?i)thumb|preview|stills", parent) else f"{parent}/"
    by_folder = [above + name for name in _beginnings(folder)]
    by_image = [name for name in _beginnings(Path(image)) if not name.isdecimal()]
    return not video_names.isdisjoint([*by_folder, *by_image])


def _is_filler(name: str) -> bool:
    """Whether it is only a word such as ``videos`` or ``frames``."""
    return name.isalpha() and not any(mentions(name))


def read_unlabelled(tree: Tree, frame_rate: float) -> Listing:
    """List every video, whatever its folder."""
    if not (clips := tree.clips(with_frames=False)):
        example = f" {tree.unknown[0]} is in no format that can be read: convert it to MP4." if tree.unknown else ""
        raise ArnetError(f"{tree.root} has no videos, and no folders of numbered images.{example}")
    clips = [*clips, *tree.unknown, *tree.dead_links]
    return Listing(
        [Entry(Footage(tree.root / clip, frame_rate), clip.as_posix(), (), UNLABELLED) for clip in clips], []
    )


def read_folders(tree: Tree, frame_rate: float, with_frames: bool = False, prefer_classes: bool = False) -> Listing:
    """List the videos by their folders. Folders below a class folder belong to that class.

    With `prefer_classes`, top folders that may be either splits or classes are classes.
    """
    root = tree.root
    dead_links = _dead_links(tree)
    clips = tree.clips(with_frames)
    splits = top_splits(root, clips, prefer_classes)
    class_depth = _class_depth(clips) if splits else 0
    classed = {clip.parts[0] for clip in clips if len(clip.parts) > class_depth + 1}
    # Competitions give their test videos in one folder, without labels.
    unlabelled = {top for top in splits.keys() - classed if splits[top] == "test"}
    unlabelled |= set(filter(is_unlabelled, {clip.parts[0] for clip in clips if len(clip.parts) > 1}))
    if not classed - unlabelled:
        notes = [f"The folders {listed(sorted(splits))} were taken for splits without labels. {if_classes()}"]
        return replace(read_unlabelled(tree, frame_rate), notes=notes if len(splits) > 1 else [])

    # Listed as videos, files of an unknown kind count among the unusable ones.
    unknown = [file for file in tree.unknown if len(file.parts) > class_depth + 1 or file.parts[0] in unlabelled]
    unknown = [file for file in unknown if not splits or file.parts[0] in {*splits, *unlabelled}]
    entries = []
    unplaced = [(link, "a link that leads nowhere") for link in dead_links]
    for clip in [*clips, *unknown]:
        footage = Footage(root / clip, frame_rate)
        top = clip.parts[0]
        if top in unlabelled:
            entries.append(Entry(footage, clip.as_posix(), (), UNLABELLED))
        elif len(clip.parts) > class_depth + 1:
            entries.append(Entry(footage, clip.as_posix(), (plain_label(clip.parts[class_depth]),), splits.get(top)))
        else:
            unplaced.append((clip.as_posix(), "not in a class folder"))
    if empty := sorted(splits.keys() - classed - unlabelled):
        raise ArnetError(f"The {splits[empty[0]]} split is empty: {root / empty[0]} has no videos in class folders.")
    for images in sorted(set(tree.frame_folders) - {*clips, *tree.stills}):
        unplaced.append(
            (images.as_posix(), f"a folder of images among video files; {option('format', 'frames')} packs both")
        )

    notes = _empty_classes(root, sorted(splits) or [""])
    if dead_links:
        notes.append(f"These links led nowhere, so what they stood for is missing: {listed(dead_links)}.")
    listing = replace(listing_of(entries, root, unplaced), notes=notes)
    return with_given_splits(listing, f"the folders {listed(sorted(splits))}") if splits else listing


def _class_depth(clips: list[Path]) -> int:
    """Below split folders. It is 2 for ``train/videos/CLASS``, which would otherwise have the one class ``videos``."""
    inner = {clip.parts[1] if len(clip.parts) > 3 else "" for clip in clips if len(clip.parts) > 2}
    return 2 if len(inner) == 1 and _is_filler(min(inner)) else 1


def _dead_links(tree: Tree) -> list[str]:
    """They count as missing files do in a manifest. One that stands for a split would change the others' use."""
    for link in (tree.root / link for link in tree.dead_links):
        if split_named_in(link.name):
            raise ArnetError(
                f"{link} is a link to {link.readlink()}, which does not exist: restore that, or remove the link."
            )
    return [link.as_posix() for link in tree.dead_links]


def _empty_classes(root: Path, parents: list[str]) -> list[str]:
    """A note on class folders that hold nothing, as a disk that is not mounted leaves them."""
    folders = [path for parent in parents for path in (root / parent).iterdir() if is_visible(path.name)]
    empty = sorted(path.relative_to(root).as_posix() for path in folders if path.is_dir() and not any(path.iterdir()))
    return [f"These class folders were empty: {listed(empty)}."] if empty else []
