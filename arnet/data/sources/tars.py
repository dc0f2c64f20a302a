"""Existing WebDataset tars. Only their headers and labels are read here, and nothing is unpickled."""

import json
import tarfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from webdataset.tariterators import base_plus_ext

from arnet.core.errors import ArnetError, first_line, option
from arnet.data.sources.cells import read_labels
from arnet.data.sources.columns import ManifestOptions, heading, refuse_cohorts
from arnet.data.sources.listing import Entry, Listing, listing_of
from arnet.data.sources.split_columns import SplitColumn, UnusedColumns
from arnet.data.sources.split_names import split_in, with_given_splits
from arnet.data.store.splits import UNLABELLED
from arnet.data.video.footage import VIDEO_SUFFIXES, Footage

_LABEL_FIELDS = ("labels", "label", "classname", "class", "cls", "action", "category")
_MAX_FIELD_BYTES = 64 * 2**20


def read_tars(tars: Sequence[Path], root: Path, options: ManifestOptions) -> Listing:
    """List the videos in `tars`, which lie under `root`. A tar's name or folder may give its split."""
    for role in options.columns:
        if role not in ("label", "split", "group"):
            raise ArnetError(f"{option(f'{role}_column')} does not apply to tars, whose samples are packed whole.")
    entries = []
    unplaced = []
    unused = UnusedColumns()
    split_key = heading(options.columns.get("split", "split"))
    origin = "the tars' paths"
    for tar in tars:
        within = tar.relative_to(root)
        split = next(filter(None, map(split_in, reversed(within.parts))), None)
        with tar.open("rb") as file:
            for key, members in _samples(tar, file).items():
                name = f"{within.as_posix()}/{key}"
                if videos := [each for each in members.values() if _suffix(each) in VIDEO_SUFFIXES]:
                    footage = Footage(tar, member=(videos[0].offset_data, videos[0].size, _suffix(videos[0])))
                    fields = {key: value for key, value in _fields(file, members) if value is not None}
                    entries.append(_entry(Entry(footage, name, (), split), videos, fields, options))
                    if split_key in fields:
                        origin = f"the samples' key '{split_key}'"
                    elif not split and "split" not in options.columns:
                        _count_unused(fields, options, unused)
                else:
                    unplaced.append((name, "a sample without a video"))
    if not entries:
        raise ArnetError(f"{tars[0]} holds no videos.")
    unused.refuse_splits(str(tars[0]))
    if "group" not in options.columns:
        refuse_cohorts(tars[0], entries)

    listing = listing_of(entries, root, unplaced)
    if any(entry.split for entry in entries):
        listing = with_given_splits(listing, origin)
    entries = listing.entries
    labelled = {entry.split for entry in entries if entry.labels}
    for entry in (entry for entry in entries if not entry.labels and not listing.multi_label):
        if entry.split in labelled or (labelled and entry.split not in ("test", UNLABELLED)):
            raise ArnetError(f"{root / entry.name} has no label, though other samples do.")
    if None in labelled and len(labelled) > 1:
        raise ArnetError(f"Only some tars in {root} have train, val or test in their path: name them all, or none.")
    entries = [entry if entry.split in labelled else replace(entry, split=UNLABELLED) for entry in entries]
    return replace(listing, entries=entries)


def _count_unused(fields: dict[str, Any], options: ManifestOptions, unused: UnusedColumns) -> None:
    used = {*_LABEL_FIELDS, *map(heading, options.columns.values())}
    for key, value in fields.items():
        if key not in used and isinstance(value, str | int):
            unused.add(key, str(value))


def _suffix(member: tarfile.TarInfo) -> str:
    return f".{member.name.rpartition('.')[2].lower()}"


def _samples(tar: Path, file: BinaryIO) -> dict[str, dict[str, tarfile.TarInfo]]:
    """Each key's members, by field."""
    samples: dict[str, dict[str, tarfile.TarInfo]] = defaultdict(dict)
    try:
        with tarfile.open(fileobj=file, mode="r:") as archive:
            for member in archive:
                key, field = base_plus_ext(member.name.removeprefix("./"))
                is_visible = member.isfile() and key and not member.name.rpartition("/")[2].startswith(".")
                if is_visible and samples[key].setdefault(field.lower(), member) is not member:
                    raise ArnetError(f"{tar} holds {member.name} twice.")
            file.seek(archive.offset)
    except tarfile.TarError as error:
        raise ArnetError(f"{tar} is cut short, compressed or not a tar ({first_line(error)}).") from error
    if file.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):  # cut at a header, a tar ends without an error
        raise ArnetError(f"{tar} is cut short or damaged: it lacks a tar's closing block.")
    return samples


def _fields(file: BinaryIO, members: dict[str, tarfile.TarInfo]) -> Iterator[tuple[str, Any]]:
    """A sample's small text members, and then the keys of its JSON."""
    for field, member in sorted(members.items(), key=lambda item: item[0].endswith("json")):
        if (field.endswith(("json", "txt")) or field in _LABEL_FIELDS) and member.size <= _MAX_FIELD_BYTES:
            file.seek(member.offset_data)
            try:
                text = file.read(member.size).decode("utf-8-sig")
                content = json.loads(text) if field.endswith("json") else text.strip()
            except (ValueError, RecursionError) as error:
                raise ArnetError(f"{file.name}: {member.name} cannot be read: {first_line(error)}.") from error
            named = content if isinstance(content, dict) else {field.partition(".")[0]: content}
            yield from ((heading(key), value) for key, value in named.items())


def _entry(entry: Entry, videos: list[tarfile.TarInfo], fields: dict[str, Any], options: ManifestOptions) -> Entry:
    if len(videos) > 1:
        raise ArnetError(
            f"{entry.footage.path}: {videos[0].name} and {videos[1].name} are one sample, "
            "because WebDataset keys end at the first dot: rename them."
        )
    chosen = options.columns.get("label")
    values = [fields[key] for key in ([heading(chosen)] if chosen else _LABEL_FIELDS) if key in fields]
    if not values and fields and chosen != "none" and entry.split not in ("test", UNLABELLED):
        raise ArnetError(
            f"{entry.footage.path}: {videos[0].name} has no label: "
            f"pass {option('label_column')} with one of {', '.join(list(fields)[:8])}, or with none."
        )
    labels = read_labels(entry.name, str(values[0]), "[;|]") if values else ()
    named = {role: heading(options.columns.get(role, role)) for role in ("split", "group")}
    for role, key in named.items():
        if role in options.columns and key not in (*fields, "none"):
            raise ArnetError(
                f"{entry.footage.path}: {videos[0].name} has no '{options.columns[role]}' "
                f"for {option(f'{role}_column')}."
            )
    split = entry.split
    if named["split"] in fields:
        cell = str(fields[named["split"]])
        split = SplitColumn(named["split"], [cell], entry.split).read(entry.name, cell)
    group = str(fields[named["group"]]) if named["group"] in fields else None
    return replace(entry, labels=tuple(sorted(set(labels))), split=split, group=group)
