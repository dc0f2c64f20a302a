"""YouTube-8M's frame-level feature files, as a dataset of features."""

import csv
import hashlib
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from google.protobuf.message import DecodeError

from arnet.core.errors import ArnetError
from arnet.core.text import read_text
from arnet.data.pack.feature_writer import Item, SplitSource, write_features
from arnet.data.pack.tfrecords import parse_sequence_example, read_record, record_offsets
from arnet.data.sources.benchmarks.tables import fold
from arnet.data.store.dataset import Description, source_words
from arnet.data.store.packing import Features, Packing
from arnet.data.video.encode import VideoFacts

_WIDTHS = {"rgb": 1024, "audio": 128}
# The test files' labels are withheld.
_SPLITS = {"train": "train", "validate": "val", "test": "unlabelled"}
_VOCABULARY = "vocabulary.csv"
_MOST_CLASSES = 10_000

_Place = tuple[str, int, int]
"""A file's path within the source, the time of its last change, and a record's offset."""


def is_youtube8m(source: Path, format: str) -> bool:
    """Whether `format` names the benchmark, or is ``auto`` for a source of TFRecord files."""
    return fold(format) in ("youtube8m", "yt8m") or (format == "auto" and bool(_record_files(source)))


def pack_youtube8m(source: Path, annotations: Path | None, out: Path) -> Description:
    """Store the quantised features as they are, a step a second, with the sound after the pictures.

    Args:
        source: One of the files, such as ``train0093.tfrecord``, or a folder with them in it or one folder down.
        annotations: ``vocabulary.csv`` or its folder, if it is not beside the files.
        out: A new folder. The same call continues after an interruption.
    """
    if not (files := _record_files(source)):
        raise ArnetError(f"{source} {'holds no .tfrecord files' if source.exists() else 'does not exist'}.")
    root = source if source.is_dir() else source.parent
    classes = _classes(annotations, [root, files[0].parent])
    places: dict[str, list[_Place]] = {}
    for path in files:
        if not (named := re.match("|".join(_SPLITS), path.name)):
            raise ArnetError(f"{path} is of no split: its name must start with train, validate or test.")
        name = path.relative_to(root).as_posix()
        changed = path.stat().st_mtime_ns
        places.setdefault(_SPLITS[named[0]], []).extend((name, changed, offset) for offset in record_offsets(path))
    if not any(places.values()):
        raise ArnetError(f"The .tfrecord files of {source} are empty.")

    words = source_words(source, {"annotations": str(annotations.resolve())} if annotations else {})
    notes = [] if classes else [f"No {_VOCABULARY} was given, so the classes are numbers."]
    features = Features(sum(_WIDTHS.values()), audio=_WIDTHS["audio"])
    packing = Packing(codec="h264")  # which fingerprints leave out, as no video is encoded
    description = Description(classes, True, "youtube8m", {}, packing, words, "", notes=notes, features=features)
    sources = {split: SplitSource(keys, partial(_items, root, keys, classes)) for split, keys in places.items()}
    return write_features(out, description, sources)


def _record_files(source: Path) -> list[Path]:
    if source.is_dir():
        return sorted([*source.glob("*.tfrecord"), *source.glob("*/*.tfrecord")])
    return [source] if source.suffix == ".tfrecord" and source.exists() else []


def _classes(annotations: Path | None, folders: list[Path]) -> list[str]:
    """Class names by number; none without a vocabulary."""
    if annotations is None:
        if not (found := [folder for folder in folders if (folder / _VOCABULARY).is_file()]):
            return []
        annotations = found[0]
    if not (path := annotations / _VOCABULARY if annotations.is_dir() else annotations).is_file():
        raise ArnetError(f"{path} does not exist.")
    try:
        rows = {int(row["Index"]): row["Name"] or "" for row in csv.DictReader(io.StringIO(read_text(path)))}
    except (KeyError, ValueError, TypeError, csv.Error) as error:
        raise ArnetError(f"{path} is not YouTube-8M's vocabulary, which has the columns Index and Name.") from error
    if not rows or min(rows) < 0 or max(rows) >= _MOST_CLASSES:
        raise ArnetError(f"{path} is not YouTube-8M's vocabulary, which numbers its classes from 0 to a few thousand.")
    names = [rows.get(number, "").strip() for number in range(max(rows) + 1)]
    uses = Counter(names)
    # An entity can lack a name, or share one.
    return [
        str(number) if not name else name if uses[name] == 1 else f"{name} ({number})"
        for number, name in enumerate(names)
    ]


def _items(root: Path, places: Sequence[_Place], classes: list[str], first: int) -> Iterator[Item]:
    for name, _, offset in places[first:]:
        yield _item(read_record(root / name, offset), classes, f"The record at byte {offset} of {root / name}")


def _item(content: bytes, classes: list[str], record: str) -> Item:
    try:
        context, lists = parse_sequence_example(content)
    except DecodeError as error:
        raise ArnetError(f"{record} is not a SequenceExample.") from error
    if "mean_rgb" in context:
        raise ArnetError(f"{record} has video-level features: download the frame-level files.")
    steps, identity = len(lists.get("rgb", ())), context.get("id") or context.get("video_id")  # its name until 2018
    fits = all([len(step) for step in lists.get(key, ())] == [width] * steps for key, width in _WIDTHS.items())
    if not (steps and fits and identity):
        raise ArnetError(f"{record} is not YouTube-8M's: an id, and 1024 bytes of rgb and 128 of audio a second.")
    numbers = sorted(set(context["labels"].int64_list.value)) if "labels" in context else []
    if strangers := [number for number in numbers if number < 0 or 0 < len(classes) <= number]:
        raise ArnetError(f"{record} has the label {strangers[0]}, which the vocabulary lacks: use its own year's.")

    array = np.hstack([np.frombuffer(b"".join(lists[key]), np.uint8).reshape(steps, -1) for key in _WIDTHS])
    facts = VideoFacts(steps, 1.0, 1, 1, False, True, hashlib.sha256(array.tobytes()).hexdigest())
    labels = tuple(classes[number] if classes else str(number) for number in numbers)
    return Item(b"".join(identity.bytes_list.value).decode(errors="replace"), labels, facts, [array[..., None, None]])
