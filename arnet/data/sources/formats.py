"""Recognising what kind of source a path is, and listing it."""

import re
from dataclasses import replace
from pathlib import Path

from arnet.core.errors import ArnetError, listed, option, unknown
from arnet.core.recording import Modality
from arnet.data.sources.benchmarks import ALIASES, BENCHMARKS, read_benchmark, recognise
from arnet.data.sources.benchmarks.tables import fold
from arnet.data.sources.columns import ManifestOptions
from arnet.data.sources.folders import Tree, read_folders, read_unlabelled
from arnet.data.sources.label_files import LabelFiles
from arnet.data.sources.listing import Listing
from arnet.data.sources.manifest import read_manifests
from arnet.data.sources.modalities import IN_FRAMES, tree_of, with_modality
from arnet.data.sources.split_folders import with_splits_in_paths
from arnet.data.sources.tars import read_tars
from arnet.data.video.footage import VIDEO_SUFFIXES

_BY_LAYOUT = ("folders", "frames", "unlabelled", "webdataset")
# A manifest's kind shows in its content, so these names all say the same: that a file lists the videos.
_MANIFESTS = ("manifest", "csv", "tsv", "jsonl", "xlsx", "mmaction2", "pyslowfast")
_KEYPOINTS = ("openpose", "coco")
FORMATS = (*_BY_LAYOUT, *_MANIFESTS, *_KEYPOINTS, *BENCHMARKS)


def read_source(
    source: Path,
    format: str,
    annotations: Path | None,
    split: int,
    options: ManifestOptions,
    for_submission: bool = False,
    modality: Modality | None = None,
    in_frames: tuple[Modality, ...] = IN_FRAMES,
) -> Listing:
    """List a source. With the `format` ``auto``, a source that can be read in two ways is refused.

    Without a `modality`, the files show it. Folders of frames are video unless they show one of `in_frames`.
    """
    for path in filter(None, [source, annotations]):
        if not path.exists():
            raise ArnetError(f"{path} does not exist.")
    if annotations and not source.is_dir():
        raise ArnetError(f"{source} is a file, but with {option('annotations')} the source is the folder of videos.")
    videos = source if source.is_dir() else source.parent
    labels = annotations or source
    format = _format_named(format, labels)
    if format in BENCHMARKS:
        return read_benchmark(format, videos, labels, split, for_submission, modality)
    if for_submission:
        raise ArnetError(f"{option('for_submission')} packs a benchmark's test list: pass its {option('format')} too.")
    if split != 1:
        raise ArnetError(
            f"{option('split')} chooses among a benchmark's official splits: pass its {option('format')} too."
        )
    if annotations and format in _BY_LAYOUT:
        raise ArnetError(f"{option('format', format)} finds its own labels, so it cannot use {option('annotations')}.")
    if format in _KEYPOINTS:
        if modality not in (None, "skeleton"):
            raise ArnetError(f"{option('format', format)} reads skeletons: leave out {option('modality')}.")
        format = "auto"
        modality = "skeleton"
    if labels.is_dir() and not annotations and format not in _MANIFESTS:
        tree, modality = tree_of(Tree.read(source), modality)
        listing = _read_folder(tree, format, options)
    else:
        listing = _read_files(labels, videos, format, options)
    return with_modality(listing, source, modality, in_frames)


def _read_files(labels: Path, videos: Path, format: str, options: ManifestOptions) -> Listing:
    """Read a tar, a manifest or a folder of manifests."""
    if labels.is_file() and (format == "webdataset" or re.search(r"(?i)\.(tar(\.\w+)?|tgz)$", labels.name)):
        return read_tars([labels], labels.parent, options)
    if labels.is_file() and (format in _BY_LAYOUT or labels.suffix.lower() in VIDEO_SUFFIXES):
        raise ArnetError(f"{labels} is one file: pass a folder of videos, or a manifest that lists them.")
    if labels.is_file():
        return read_manifests({labels: None}, videos, options)
    return LabelFiles(labels, videos, options).read()


def _format_named(typed: str, labels: Path) -> str:
    if typed in FORMATS:
        return typed
    plain = fold(typed).replace("unlabeled", "unlabelled")
    spellings = {fold(name): [name] for name in FORMATS} | dict(ALIASES)
    if plain != "auto" and plain not in spellings:
        raise unknown("format", typed, FORMATS)
    names = list(spellings.get(plain, []))
    if len(names) != 1:
        names = [name for name in recognise(labels) if name in names or plain == "auto"] or names
    if len(names) > 1:
        raise ArnetError(f"{labels} may be for {listed(names)}: pass one of these as {option('format')}.")
    return names[0] if names else "auto"


def _read_folder(tree: Tree, format: str, options: ManifestOptions) -> Listing:
    tars = [tree.root / file for file in tree.others if file.suffix.lower() == ".tar"]
    if format == "webdataset" or (format == "auto" and tars and not tree.videos):
        if not tars:
            raise ArnetError(f"{tree.root} holds no .tar files.")
        return read_tars(tars, tree.root, options)
    if format == "unlabelled":
        return _without_manifest(read_unlabelled(tree, options.frame_rate), tree.root, options)
    prefer_classes = options.columns.get("split") == "none"
    if format != "auto":
        listing = read_folders(tree, options.frame_rate, format == "frames", prefer_classes)
        return _without_manifest(listing, tree.root, options)

    files = LabelFiles(tree.root, tree.root, options, tree)
    try:
        listing = read_folders(tree, options.frame_rate, prefer_classes=prefer_classes)
    except ArnetError:
        if files.are_about_the_videos() and (by_files := files.read_for_source()):
            return by_files
        raise
    # A folder of files that may be no videos does not outweigh a manifest.
    unknown = {file.as_posix() for file in tree.unknown}
    classes = {label for entry in listing.entries if entry.name not in unknown for label in entry.labels}
    if len(classes) < 2 and (by_files := files.read_for_source()):
        return by_files
    listing = _without_manifest(listing, tree.root, options)
    if listing.classes:
        files.refuse_contradictions(listing)
    return replace(listing, notes=[*listing.notes, *files.unread_note(bool(listing.classes))])


def _without_manifest(listing: Listing, root: Path, options: ManifestOptions) -> Listing:
    """Finish a listing that was read from folders, for which columns can only be turned off."""
    can_be_off = ["group"] if listing.split_origin else ["group", "split"]
    if roles := [role for role, name in options.columns.items() if name != "none" or role not in can_be_off]:
        flag = option(f"{roles[0]}_column")
        raise ArnetError(
            f"{flag} is for a manifest, but {root} is read by its folders: leave it out, "
            f"or pass the manifest as {option('annotations')}."
        )
    return listing if "split" in options.columns else with_splits_in_paths(listing, root)
