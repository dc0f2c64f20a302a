"""Writing a dataset of features, in a way that survives an interruption."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from itertools import chain, count, islice
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any

import filelock
import numpy as np
from tqdm import tqdm

from arnet.core.errors import ArnetError
from arnet.core.files import atomic_write, digest_of, write_json
from arnet.data.inputs.features import npy_header
from arnet.data.pack import sharding
from arnet.data.pack.skipped import Skipped, write_skipped
from arnet.data.store.dataset import DESCRIPTION, FORMAT_VERSION, SPLITS, Description, Split, SplitSummary
from arnet.data.store.index import Profile, Record, write_index
from arnet.data.store.shards import Location, ShardWriter, remove_other_shards, shard_name
from arnet.data.video.encode import VideoFacts
from arnet.data.video.footage import USUAL_FRAME_RATE

_JOURNAL = ".features"
_MOST_IN_MEMORY = 2**24


@dataclass(frozen=True)
class Item:
    """One sample to store. `chunks` are consecutive parts of its ``(steps, width, grid, grid)`` array."""

    name: str
    labels: tuple[str, ...]
    facts: VideoFacts
    chunks: Iterable[np.ndarray]
    group: str | None = None
    subsets: tuple[str, ...] = ()
    leaked: bool = False


@dataclass(frozen=True)
class SplitSource:
    """Where one split's samples come from.

    Args:
        keys: A plain value for each sample, which changes if the sample would.
        items: Gives the samples, from the one with this number on.
        columns: More arrays for the index.
    """

    keys: Sequence[Any]
    items: Callable[[int], Iterator[Item]]
    columns: Mapping[str, np.ndarray] = field(default_factory=dict)


def write_features(
    out: Path, description: Description, sources: Mapping[str, SplitSource], skipped: Sequence[Skipped] = ()
) -> Description:
    """Write the dataset `out`, or finish writing it. Shards that an earlier attempt completed are kept.

    Args:
        out: A new folder.
        description: All but the splits and the job. Without classes, those that occur are taken, as numbers sort.
        sources: By split.
        skipped: The videos that the source lacks.
    """
    assert description.features is not None
    making = description.features.meaning
    job = digest_of([making, description.classes, {name: digest_of(each.keys) for name, each in sources.items()}])
    if (out / DESCRIPTION).exists():
        if (existing := Description.read(out)).job != job:
            raise ArnetError(f"{out} already holds another dataset: choose a new folder.")
        for name in existing.splits:
            Split(out, name)  # checks that its files are all there
        return existing

    splits = {}
    present = set[str]()
    seen = set[tuple[str, float, float]]()
    with _claim(out, [description.source[0], making]) as journal:
        for name in SPLITS:
            source = sources.get(name)
            records, marks = _write_split(out / name, source, journal) if source else ([], [])
            sizes = _keep_shards(out / name, records[-1].location.shard + 1 if records else 0)
            if not records:
                continue
            footage = [(each.profile.source_sha256, each.profile.start, each.profile.end) for each in records]
            leaked = [
                name != "unlabelled" and (mark or each in seen) for mark, each in zip(marks, footage, strict=True)
            ]
            seen.update(footage)
            present.update(label for record in records for label in record.labels)
            write_index(out / name, records, sizes, leaked, **sources[name].columns)
            content = sorted((record.name, record.labels, record.profile.source_sha256) for record in records)
            rates = {description.packing.frame_rate} - {None, USUAL_FRAME_RATE}
            fingerprint = digest_of([making, description.packing.stated, content, *rates])
            lacking = sum(row.split == name for row in skipped)
            splits[name] = SplitSummary(len(records), lacking, 0, fingerprint, sum(leaked))
        write_skipped(out, skipped)
        classes = description.classes or sorted(present, key=lambda label: (len(label), label))
        description = replace(description, classes=classes, splits=splits, job=job, format_version=FORMAT_VERSION)
        description.write(out)
    shutil.rmtree(journal, ignore_errors=True)
    return description


@contextmanager
def _claim(out: Path, owner: list[Any]) -> Iterator[Path]:
    """Make sure that everything in `out` is this job's to write, and that no other process writes it."""
    journal = out / _JOURNAL
    marker = out / _JOURNAL / "owner.json"
    if out.exists() and (not out.is_dir() or any(out.iterdir())) and not journal.is_dir():
        raise ArnetError(f"{out} exists and is not an empty folder: choose a new one.")
    journal.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(journal / "lock").acquire(timeout=0)
    except filelock.Timeout as error:
        raise ArnetError(f"Another arnet command is writing {out}.") from error
    with lock:
        if any(journal.glob("*-*.json")) and json.loads(marker.read_bytes()) != digest_of(owner):
            raise ArnetError(f"{out} holds other features, unfinished: finish them, or choose a new folder.")
        write_json(marker, digest_of(owner))
        yield journal


def _write_split(folder: Path, source: SplitSource, journal: Path) -> tuple[list[Record], list[bool]]:
    """Each sample's record, and whether its source marks it as leaked."""
    records = list[Record]()
    marks = list[bool]()
    items = None
    with tqdm(desc=folder.name, total=len(source.keys), unit="video", disable=None) as bar:
        for number in count():
            if (done := len(records)) == len(source.keys):
                break
            path = folder / shard_name(number)
            note = journal / f"{folder.name}-{number}.json"
            kept = json.loads(note.read_bytes()) if items is None and note.exists() and path.exists() else None
            if kept and kept["keys"] == digest_of(source.keys[done : done + len(kept["rows"])]):
                rows = kept["rows"]
            else:
                note.unlink(missing_ok=True)
                items = items or source.items(done)
                rows = _write_shard(path, number, _counted(items, bar), journal)
                write_json(note, {"keys": digest_of(source.keys[done : done + len(rows)]), "rows": rows})
            for name, labels, profile, group, subsets, leaked, location in rows:
                stored = Profile(**profile, signature=b""), Location(*location)
                records.append(Record(folder.name, name, tuple(labels), *stored, group, tuple(subsets)))
                marks.append(leaked)
            bar.update(len(records) - bar.n)
    return records, marks


def _counted(items: Iterator[Item], bar: tqdm) -> Iterator[Item]:
    for item in islice(items, sharding.SHARD_VIDEOS):
        yield item
        bar.update()


def _write_shard(path: Path, number: int, items: Iterator[Item], journal: Path) -> list[list[Any]]:
    """Fill one tar, and give what the index needs of each sample as plain values."""
    rows = []
    with atomic_write(path, "w+b") as file, ShardWriter(file, number) as writer:
        for place, item in enumerate(items):
            # A tar's header states the size before the content, and an hour's maps need not fit in memory.
            with SpooledTemporaryFile(_MOST_IN_MEMORY, dir=str(journal)) as array:
                first = next(chunks := iter(item.chunks))
                array.write(npy_header(item.facts.frames, first))
                for chunk in chain([first], chunks):
                    array.write(chunk.tobytes())
                size = array.tell()
                _ = array.seek(0)
                about = json.dumps({"video": item.name, "labels": item.labels, **vars(item.facts)}).encode()
                writer.write(f"{path.parent.name}-{number:06d}-{place:04d}", about, "npy", array, size)
            profile = asdict(Profile.of(item.facts, np.empty(0)))
            del profile["signature"]
            rows.append([item.name, item.labels, profile, item.group, item.subsets, item.leaked])
            if file.tell() >= sharding.SHARD_BYTES:
                break
        return [[*row, location] for row, location in zip(rows, writer.close(), strict=True)]


def _keep_shards(folder: Path, wanted: int) -> list[int]:
    """Remove all but the first shards, and give the sizes of those."""
    shards = [folder / shard_name(number) for number in range(wanted)]
    remove_other_shards(folder, shards)
    return [shard.stat().st_size for shard in shards]
