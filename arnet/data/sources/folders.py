"""A folder for each class, with or without ``train``, ``val`` and ``test`` folders above them."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from arnet.core.errors import ArnetError, listed
from arnet.data.footage import VIDEO_SUFFIXES, Footage, is_frame_name
from arnet.data.sources.file_kinds import is_companion, is_visible, playable, walk
from arnet.data.sources.listing import UNLABELLED, Entry, Listing, listing_of, plain_label
from arnet.data.sources.split_folders import is_unlabelled, top_splits
from arnet.data.sources.split_names import with_given_splits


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
    """

    root: Path
    videos: list[Path] = field(default_factory=list)
    frame_folders: list[Path] = field(default_factory=list)
    others: list[Path] = field(default_factory=list)
    unknown: list[Path] = field(default_factory=list)
    dead_links: list[Path] = field(default_factory=list)

    @classmethod
    def read(cls, root: Path) -> "Tree":
        """Walk `root`."""
        files: list[Path] = []
        with_images = []
        for folder, names in sorted(walk(root)):
            plain = [folder / name for name in sorted(names) if not is_frame_name(name)]
            files += plain
            if len(plain) < len(names) and folder.parts:
                with_images.append(folder)
        videos = {file for file in files if file.suffix.lower() in VIDEO_SUFFIXES}
        unknown = [file for file in files if file not in videos and not is_companion(file.name)]
        dead_links = [file for file in unknown if not (root / file).exists()]
        unknown = sorted(set(unknown) - set(dead_links))
        videos.update(playable(root, unknown))

        # Beside videos, images are thumbnails, and a file that is named after a video belongs to it.
        with_videos = {video.parent for video in videos} if with_images else set()
        frame_folders = [folder for folder in with_images if folder not in with_videos]
        owners = {*frame_folders, *videos, *(video.with_suffix("") for video in videos)} if unknown else set()
        return cls(
            root,
            [file for file in files if file in videos],
            frame_folders,
            [file for file in files if file not in videos],
            [file for file in unknown if owners.isdisjoint([file, file.with_suffix(""), file.parent])],
            dead_links,
        )

    def clips(self, with_frames: bool) -> list[Path]:
        """The videos. Folders of images count only if asked for or alone, for they may be thumbnails."""
        return sorted(self.videos + self.frame_folders) if with_frames or not self.videos else self.videos


def read_unlabelled(tree: Tree, frame_rate: float) -> Listing:
    """List every video, whatever its folder."""
    _refuse_dead_links(tree)
    if not (clips := tree.clips(with_frames=False)):
        example = f" {tree.unknown[0]} is in no format that can be read: convert it to MP4." if tree.unknown else ""
        raise ArnetError(f"{tree.root} has no videos, and no folders of numbered images.{example}")
    clips = [*clips, *tree.unknown]
    return Listing(
        [Entry(Footage(tree.root / clip, frame_rate), clip.as_posix(), (), UNLABELLED) for clip in clips], []
    )


def read_folders(tree: Tree, frame_rate: float, with_frames: bool = False) -> Listing:
    """List the videos by their folders. Folders below a class folder belong to that class."""
    _refuse_dead_links(tree)
    root = tree.root
    clips = tree.clips(with_frames)
    splits = top_splits(root, clips)
    class_depth = 1 if splits else 0
    classed = {clip.parts[0] for clip in clips if len(clip.parts) > class_depth + 1}
    # Competitions give their test videos in one folder, without labels.
    unlabelled = {top for top in splits.keys() - classed if splits[top] == "test"}
    unlabelled |= set(filter(is_unlabelled, {clip.parts[0] for clip in clips if len(clip.parts) > 1}))
    if not classed - unlabelled:
        return read_unlabelled(tree, frame_rate)

    # Listed as videos, files of an unknown kind count among the unusable ones.
    unknown = [file for file in tree.unknown if len(file.parts) > class_depth + 1 or file.parts[0] in unlabelled]
    unknown = [file for file in unknown if not splits or file.parts[0] in {*splits, *unlabelled}]
    entries = []
    unplaced = []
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
    for images in set(tree.frame_folders) - set(clips):
        unplaced.append((images.as_posix(), "a folder of images among video files; --format frames packs both"))

    listing = replace(listing_of(entries, root, unplaced), notes=_empty_classes(root, sorted(splits) or [""]))
    return with_given_splits(listing, f"the folders {listed(sorted(splits))}") if splits else listing


def _refuse_dead_links(tree: Tree) -> None:
    if tree.dead_links:
        link = tree.root / tree.dead_links[0]
        raise ArnetError(
            f"{link} is a link to {link.readlink()}, which does not exist: restore that, or remove the link."
        )


def _empty_classes(root: Path, parents: list[str]) -> list[str]:
    """A note on class folders that hold nothing, as a disk that is not mounted leaves them."""
    folders = [path for parent in parents for path in (root / parent).iterdir() if is_visible(path.name)]
    empty = sorted(path.relative_to(root).as_posix() for path in folders if path.is_dir() and not any(path.iterdir()))
    return [f"These class folders were empty: {listed(empty)}."] if empty else []
