"""``arnet pack``."""

import inspect
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from arnet.commands.parsing import call_with_arguments
from arnet.core.errors import ArnetError, listed, option
from arnet.core.recording import Modality
from arnet.data.pack.attachments import check_tools
from arnet.data.pack.packer import BusyError, Job, Packed, pack, pack_part
from arnet.data.pack.skipped import TABLE, read_skipped
from arnet.data.pack.splitting import Shares
from arnet.data.pack.youtube8m import is_youtube8m, pack_youtube8m
from arnet.data.sources.box_tables import with_boxes
from arnet.data.sources.class_names import with_class_names
from arnet.data.sources.columns import ManifestOptions
from arnet.data.sources.formats import read_source
from arnet.data.sources.frame_rates import check_frame_rate, rate_of_frames, with_raw_rate
from arnet.data.sources.listing import UNLABELLED, Listing
from arnet.data.sources.modalities import IN_FRAMES
from arnet.data.store.dataset import DESCRIPTION, Description, flags_of
from arnet.data.store.leaks import leaked_videos
from arnet.data.store.packing import Packing
from arnet.data.store.recording_marks import dataset_names
from arnet.data.video.footage import USUAL_FRAME_RATE

_NOT_ABOUT_THE_SOURCE = (
    "source",
    "out",
    "short_side",
    "keep_original",
    "flow",
    "codec",
    "compressed",
    "detector",
    "sound",
    "append",
    "part",
)
_ALONE_MEANS = {
    "--flow": "tvl1",
    "--compressed": "true",
    "--detector": "detr",
    "--for_submission": "true",
    "--sound": "true",
}
_PATHS = ("annotations", "classes", "boxes")
_MOST_SHOWN = 5


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    words = list(arguments)
    for place, (word, following) in enumerate(zip(arguments, [*arguments[1:], "--"], strict=False)):
        if word in _ALONE_MEANS and following.startswith("--"):
            words[place] = f"{word}={_ALONE_MEANS[word]}"
    call_with_arguments(pack_source, "pack", words)


def pack_source(
    source: str,
    out: str,
    format: str = "auto",
    annotations: str = "",
    split: int = 1,
    short_side: int | None = None,
    keep_original: bool | None = None,
    flow: Literal["tvl1", "dis", "true", "false"] | None = None,
    compressed: bool | None = None,
    boxes: str = "",
    detector: Literal["detr"] | None = None,
    label_separator: str = "",
    val_share: float = 0.1,
    test_share: float = 0.1,
    seed: int = 0,
    into: Literal["train", "val", "test"] | None = None,
    append: bool = False,
    max_skipped: float = 0.1,
    classes: str = "",
    frame_rate: float | None = None,
    sheet: str = "",
    path_column: str = "",
    label_column: str = "",
    split_column: str = "",
    start_column: str = "",
    end_column: str = "",
    group_column: str = "",
    part: str = "",
    codec: Literal["mpeg4", "h264"] | None = None,
    for_submission: bool = False,
    modality: Modality | None = None,
    sound: bool | None = None,
) -> None:
    """Pack videos into shards that train fast.

    Args:
        source: A folder of videos, frames or WebDataset tars, or a manifest that lists videos beside it.
        out: A new folder for the dataset. The same command continues after an interruption.
        format: folders, frames, unlabelled, webdataset, manifest, openpose, coco, or a benchmark such as hmdb51.
        annotations: A manifest or a benchmark's official file, or a folder of them.
        split: Which of a benchmark's official splits.
        short_side: Scale larger videos down to this many pixels; 256 unless the dataset has another.
        keep_original: Store the source's bytes, which decode several times more slowly. The default for tars.
        flow: Also store optical flow: TV-L1 (which is what true means), or OpenCV's far cheaper DIS.
        compressed: Encode as MPEG-4 with a key frame every 12, for the methods that read motion vectors.
        boxes: A table of boxes for the samples to carry.
        detector: Store the boxes that this pretrained detector finds.
        label_separator: What separates several labels in a cell, or "none". By default ; and |.
        val_share: Share of each class for validation, when the source gives no split.
        test_share: Share of each class for testing, when the source gives no split.
        seed: Picks those videos.
        into: Put every video into this split, when the source gives none.
        append: Add the source's new videos and classes to the dataset in OUT.
        max_skipped: Fail if more than this share of a split is unusable.
        classes: A file that names numbered labels.
        frame_rate: Of folders of frames, arrays and keypoints, by default 30; and of raw streams such as .h264.
        sheet: The sheet of an xlsx manifest.
        path_column: The manifest's column of paths, by heading or by number from 1.
        label_column: Its column of labels, or "none".
        split_column: Its column of train, val and test, or of yes and no under a heading such as is_test.
            "none" also ignores splits in paths, and takes top folders for classes where they may be.
        start_column: Its column of start times, or "none".
        end_column: Its column of end times, or "none".
        group_column: A column, such as the person, whose equal values belong on one side of the split.
        part: I/N, to be the Ith of N jobs that share the encoding. The last to finish writes the dataset.
        codec: mpeg4, unless the dataset has another. h264 takes twice as long to decode, and plays in a browser.
        for_submission: Pack only a benchmark's test videos, without labels, for `arnet predict --submission`.
        modality: What the samples are, where the source does not show it or has several. All but video is lossless.
        sound: Also store each video's sound, in mono at 16 kHz.
    """
    given = _changed_flags(locals())
    if not 0 <= max_skipped <= 1:
        raise ArnetError(f"{option('max_skipped')} must be a share from 0 to 1.")
    check_frame_rate(frame_rate)
    numbers = re.fullmatch(r"(\d{1,6})/(\d{1,6})", part or "1/1")
    if not numbers or not 1 <= int(numbers[1]) <= int(numbers[2]):
        raise ArnetError(f"{option('part')} must be like 3/16, counted from 1, not {part}.")
    root, shares = Path(out), Shares(val_share, test_share, seed)
    existing = Description.read(root) if append else None
    if existing and existing.features:
        raise ArnetError(f"{out} holds features, to which no videos can be appended.")
    if is_youtube8m(Path(source), format):
        unused = [flag for flag in given if flag not in ("--format", "--annotations")]
        if unused or any((short_side, keep_original, codec, flow, compressed, detector, sound, append, part)):
            raise ArnetError(
                f"{source} holds YouTube-8M's features, so only {option('format')} and {option('annotations')} apply."
            )
        dataset = pack_youtube8m(Path(source), Path(annotations) if annotations else None, root)
        _tell(root, Packed(dataset, [], 0), Listing([], []), shares)
        return
    columns = {"path": path_column, "label": label_column, "split": split_column}
    columns |= {"start": start_column, "end": end_column, "group": group_column}
    named = {role: name for role, name in columns.items() if name}
    frames_rate = frame_rate or (existing.packing.frame_rate if existing else None) or USUAL_FRAME_RATE
    options = ManifestOptions(named, label_separator or None, sheet or None, frames_rate)
    lists = Path(annotations) if annotations else None
    packed = Description.read(root) if (root / DESCRIPTION).exists() else None
    # Frames that join a dataset of videos are video. So are masks, but not depth, with an option that only video has.
    in_frames: tuple[Modality, ...] = IN_FRAMES
    if packed and packed.packing.modality == "video":
        in_frames = ()
    elif any((short_side, keep_original, flow, compressed, boxes, detector, codec, sound)):
        in_frames = ("depth",)
    listing = read_source(Path(source), format, lists, split, options, for_submission, modality, in_frames)
    if listing.benchmark and (flag := next((flag for flag in given if _is_for_own_data(flag)), None)):
        raise ArnetError(f"{flag} does not apply to {listing.benchmark}, which is read from its official files.")
    listing = with_raw_rate(listing, frame_rate)
    if group_column == "none" and dataset_names(listing.entries):
        listing = replace(listing, entries=[replace(entry, group=entry.name) for entry in listing.entries])
    if classes:
        listing = with_class_names(listing, Path(classes))
    if boxes:
        listing = with_boxes(listing, Path(boxes))

    if not listing.classes and (into or (existing and existing.classes and format == "auto")):
        raise ArnetError(
            f"{source} has no labels: pass the folder above the classes, or {option('format', 'unlabelled')} alone."
        )
    if all(entry.split for entry in listing.entries):
        if flag := next((flag for flag in ("--val_share", "--test_share", "--seed", "--into") if flag in given), None):
            raise ArnetError(f"{source} gives its own splits, so {flag} does not apply.")
    elif into:
        entries = [replace(entry, split=entry.split or into) for entry in listing.entries]
        listing = replace(listing, entries=entries, split_origin=f"{option('into', into)}")
    elif existing and existing.classes:
        flags = flags_of(existing.source) | given
        val, test = (float(flags.get(f"--{name}_share", 0.1)) * (name in existing.splits) for name in ("val", "test"))
        shares = Shares(val, test, int(flags.get("--seed", 0)))
    elif len(listing.classes) < 2:
        raise ArnetError(
            f"{source} has only the class '{listing.classes[0]}': pass the folder above the classes, "
            f"or {option('format', 'unlabelled')}."
        )

    typed: dict[str, Any] = {"short_side": short_side, "keep_original": keep_original, "compressed": compressed}
    typed |= {
        "sound": sound,
        "detector": detector,
        "codec": codec,
        "flow": {"true": "tvl1", "false": ""}.get(flow or "", flow),
    }
    packing = replace(_packing(listing, existing, typed), frame_rate=rate_of_frames(listing))
    if packed and not codec:
        packing = replace(packing, codec=packed.packing.codec)
    check_tools(packing)
    words = [str(Path(source).resolve()), *(word for pair in given.items() for word in pair)]
    job = Job(listing, words, packing, shares, max_skipped, append)
    if part and not pack_part(job, root, int(numbers[1]), int(numbers[2])):
        print(f"Part {part} is encoded. The last part to finish writes {out}.")
        return
    try:
        finished = pack(job, root)
    except BusyError:
        if not part:
            raise
        print(f"Part {part} is encoded, and another part is writing {out}.")
        return
    _tell(root, finished, listing, shares)


def _changed_flags(values: dict[str, object]) -> dict[str, str]:
    """The flags that say which videos the source gives, as they would be typed from any folder."""
    return {
        f"--{name}": str(Path(str(values[name])).resolve() if name in _PATHS else values[name])
        for name, parameter in inspect.signature(pack_source).parameters.items()
        if name not in _NOT_ABOUT_THE_SOURCE and values[name] != parameter.default
    }


def _is_for_own_data(flag: str) -> bool:
    return flag.endswith("_column") or flag in ("--classes", "--frame_rate", "--sheet", "--label_separator")


def _packing(listing: Listing, existing: Description | None, typed: dict[str, Any]) -> Packing:
    chosen = {key: value for key, value in typed.items() if value is not None}
    is_encoded = "short_side" in chosen or "codec" in chosen or chosen.get("compressed")
    from_tars = any(entry.footage.member for entry in listing.entries[:1]) and not is_encoded
    has_boxes = any(entry.boxes is not None for entry in listing.entries)
    held = listing.modality
    if held != "video" and (for_video := [key for key, value in chosen.items() if value] + ["boxes"] * has_boxes):
        are_frames = held == "depth" and any(entry.footage.path.is_dir() for entry in listing.entries[:1])
        raise ArnetError(
            f"{option(f'{for_video[0]}')} is for video, but the source holds {held} data, which is stored as it is."
            + f" To encode its frames in 8 bits, pass {option('modality')} video." * are_frames
        )
    fresh = Packing(keep_original=from_tars, boxes=has_boxes, modality=held, skeleton=listing.skeleton)
    usual = existing.packing if existing else fresh
    if (usual.modality, usual.skeleton) != (held, listing.skeleton):
        raise ArnetError(f"The dataset holds {usual.content}, to which {fresh.content} cannot be appended.")
    packing = replace(usual, **chosen)
    if "codec" in chosen and (packing.keep_original or packing.compressed):
        raise ArnetError(
            f"{option('keep_original')} and {option('compressed')} each decide the encoding: leave out "
            f"{option('codec')}."
        )
    if existing and packing != usual:
        flags = " and ".join(f"--{key}" for key in chosen if chosen[key] != getattr(usual, key))
        raise ArnetError(f"{option('append')} stores videos as the dataset's others are: leave out {flags}.")
    if has_boxes != usual.boxes:
        advice = "leave out" if has_boxes else "pass"
        raise ArnetError(f"{option('append')} stores videos as the dataset's others are: {advice} {option('boxes')}.")
    return packing


def _about_the_split(packed: Packed, listing: Listing, shares: Shares) -> Iterator[str]:
    """Where the split came from, and what had to stay together."""
    dataset = packed.description
    videos = sum(summary.videos for name, summary in dataset.splits.items() if name != UNLABELLED)
    if not videos:
        return
    is_made = not all(entry.split for entry in listing.entries)
    if is_made:
        what = "the new videos" if dataset.appended else "each class"
        yield (
            f"The source gives no split, so arnet divided {what} at random: "
            f"{option('val_share')} {shares.val:g}, {option('test_share')} {shares.test:g}, "
            f"{option('seed', shares.seed)}."
        )
    elif dataset.benchmark:
        number = f", number {dataset.official_split}" if dataset.official_split else ""
        yield f"The split is that of the benchmark {dataset.benchmark}{number}."
    else:
        yield f"The split is from {listing.split_origin or 'the source'}."
    if packed.groups:
        yield (
            f"Found {packed.groups} {'group' if packed.groups == 1 else 'groups'} among the {videos} labelled samples, "
            "by their copies, source files, names and any group column."
        )
    lacking = [name for name in ("val", "test") if getattr(shares, name) and name not in dataset.splits]
    if lacking and is_made:
        yield f"There is no {' or '.join(lacking)} split: the classes have too few separate recordings to spare one."
        if names := dataset_names(listing.entries):
            yield (
                f"The clips named after {listed(sorted(names), 3)} count as parts of one recording. "
                f"If each was recorded apart, pack into a new folder with {option('group_column', 'none')}."
            )


def _tell(out: Path, packed: Packed, listing: Listing, shares: Shares) -> None:
    dataset = packed.description
    findings = packed.findings
    counts = ", ".join(f"{summary.videos} {name}" for name, summary in dataset.splits.items())
    kind = "multi-label classes" if dataset.multi_label and not dataset.parts else "classes"
    of = f" of {len(dataset.classes)} {kind}" if dataset.classes else ""
    print(
        f"{out} holds {counts} {dataset.packing.content}{of}"
        + (f", from {dataset.benchmark}." if dataset.benchmark else ".")
    )
    for line in (*_about_the_split(packed, listing, shares), *dataset.notes):
        print(line)
    if silent := sum(summary.silent or 0 for summary in dataset.splits.values()):
        print(f"{silent} of them have no sound.")
    if skipped := len(read_skipped(out, dataset)):
        print(f"Skipped {skipped} unusable files: see {out / TABLE}.")
    for reason, count in Counter(reason for _, reason in listing.unplaced).items():
        print(f"{count} of them: {reason}.")
    if listing.unlisted:
        print(f"Left out {len(listing.unlisted)} videos that no list or manifest names: {listed(listing.unlisted)}.")
    if dataset.packing.keep_original and any(each.span or each.footage.path.is_dir() for each in listing.entries):
        print("Spans and folders of frames have no bytes to keep, so they were encoded at their full size.")

    leaked = leaked_videos(findings)
    for heading, shown in (
        (f"{len(leaked)} held-out videos leak from another split", [each for each in findings if each.leaked]),
        ("Some copies have different labels", [each for each in findings if each.labels_differ]),
    ):
        if shown:
            more = [f"`arnet inspect {out}` lists all {len(shown)}."] if shown[_MOST_SHOWN:] else []
            print(f"{heading}:", *shown[:_MOST_SHOWN], *more, sep="\n  ", file=sys.stderr)
