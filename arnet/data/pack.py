"""Packing a listing into shards, in a way that survives an interruption."""

import hashlib
import json
import random
import shutil
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import filelock
from tqdm import tqdm

from arnet.core.errors import ArnetError, listed
from arnet.core.files import atomic_write, write_csv, write_json
from arnet.core.machine import usable_cores
from arnet.data.dataset import DESCRIPTION, SPLITS, Description, Split, SplitSummary, write_index
from arnet.data.encode import Packing, encode_video
from arnet.data.shards import Sample, ShardWriter, shard_name
from arnet.data.sources.listing import VIDEO_SUFFIXES, Entry, Listing
from arnet.data.video import UnusableVideoError

# A shard is also the most work that an interruption can lose.
SHARD_VIDEOS = 256
SHARD_SOURCE_BYTES = 512 * 2**20

_JOURNAL = ".packing"


@dataclass(frozen=True)
class _Shard:
    """The videos that go into one tar. `job` changes with any of their files, labels or settings."""

    split: str
    number: int
    entries: list[Entry]
    job: str

    def path(self, out: Path) -> Path:
        return out / self.split / shard_name(self.number)

    def journal(self, out: Path) -> Path:
        return out / _JOURNAL / f"{self.split}-{self.number}.json"

    def is_written(self, out: Path) -> bool:
        journal = self.journal(out)
        return self.path(out).exists() and journal.exists() and _read(journal)["job"] == self.job


def pack(listing: Listing, out: Path, packing: Packing, source: list[str]) -> Description:
    """Write the dataset `out`, or finish writing it. A dataset that is already there is never changed.

    Args:
        listing: The videos, each with its split.
        out: A new or empty folder, or an unfinished pack of the same source.
        packing: How to store the videos.
        source: The arguments that name the source, its path first.
    """
    shards = [shard for split in SPLITS for shard in _plan_shards(listing, split, packing)]
    job = _digest([listing.classes, listing.benchmark, [(shard.split, shard.job) for shard in shards]])
    if (out / DESCRIPTION).exists():
        existing = Description.read(out)
        if existing.job != job:
            raise ArnetError(f"{out} already holds another dataset: choose a new folder, or delete that one.")
        for name in existing.splits:
            Split(out, name)  # checks that its files are all there
        return existing

    with _claim(out, source[0]):
        _write_shards([shard for shard in shards if not shard.is_written(out)], out, packing, len(listing.entries))
        outcomes: dict[str, list[dict[str, Any]]] = {}
        for shard in shards:
            outcomes.setdefault(shard.split, []).append(_read(shard.journal(out)))
        skipped = [row for split in outcomes.values() for outcome in split for row in outcome["skipped"]]
        write_csv(out / "skipped.csv", ["path", "reason"], sorted([*map(tuple, skipped), *listing.unplaced]))
        records = {name: [row for outcome in split for row in outcome["records"]] for name, split in outcomes.items()}
        splits = {name: _finish_split(out, name, records[name], split, packing) for name, split in outcomes.items()}
        classes = listing.classes if listing.benchmark else _usable_classes(listing.classes, records, out)
        _tell_of_copies(records)
        # An earlier attempt may have listed other files.
        current = {shard.path(out) for shard in shards}
        for stale in {path for split in SPLITS for path in (out / split).glob("*.tar*")} - current:
            stale.unlink()
        description = Description(classes, listing.multi_label, listing.benchmark, splits, packing, source, job)
        description.write(out)
    shutil.rmtree(out / _JOURNAL)
    return description


def _plan_shards(listing: Listing, split: str, packing: Packing) -> Iterator[_Shard]:
    entries = sorted((entry for entry in listing.entries if entry.split == split), key=lambda entry: entry.name)
    random.Random(0).shuffle(entries)  # sources come sorted by class
    groups: list[list[tuple[Entry, tuple[int, int]]]] = []
    held_bytes = 0
    for entry in entries:
        if not groups or len(groups[-1]) == SHARD_VIDEOS or held_bytes >= SHARD_SOURCE_BYTES:
            groups.append([])
            held_bytes = 0
        stamp = entry.stamp()
        groups[-1].append((entry, stamp))
        held_bytes += stamp[0]
    for number, group in enumerate(groups):
        job = _digest([asdict(packing), [(entry.name, entry.labels, stamp) for entry, stamp in group]])
        yield _Shard(split, number, [entry for entry, _ in group], job)


def _claim(out: Path, source_path: str) -> filelock.AcquireReturnProxy:
    """Make sure that everything in `out` is this source's to write, and that no other process writes it."""
    journal, marker = out / _JOURNAL, out / _JOURNAL / "source.json"
    if not journal.is_dir() and out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise ArnetError(f"{out} exists and is not an empty folder: choose a new one.")
    journal.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(journal / "lock").acquire(timeout=0)
    except filelock.Timeout as error:
        raise ArnetError(f"Another `arnet pack` is writing {out}.") from error
    if marker.exists() and _read(marker) != source_path:
        held.lock.release()
        raise ArnetError(f"{out} holds an unfinished pack of {_read(marker)}: finish it, or choose a new folder.")
    write_json(marker, source_path)
    return held


def _write_shards(shards: Sequence[_Shard], out: Path, packing: Packing, total: int) -> None:
    entries = [entry for shard in shards for entry in shard.entries]
    # Threads fill the cores because PyAV releases the GIL, and none outlives a killed command.
    pool = ThreadPoolExecutor(usable_cores())
    try:
        encoded = _submit_ahead(pool, entries, packing)
        redraw = 0.1 if sys.stderr.isatty() else 10
        done = total - len(entries)
        with tqdm(desc="Packing", total=total, initial=done, unit="video", mininterval=redraw) as progress:
            for shard in shards:
                _write_shard(shard, encoded, out, progress)
    finally:
        pool.shutdown(cancel_futures=True)


def _submit_ahead(pool: ThreadPoolExecutor, entries: Sequence[Entry], packing: Packing) -> Iterator[Future[Any]]:
    """Each entry's encoding, in order, with few enough in flight to bound the memory."""
    in_flight: deque[Future[Any]] = deque()
    for entry in entries:
        in_flight.append(pool.submit(encode_video, entry.path, packing))
        if len(in_flight) > 3 * usable_cores():
            yield in_flight.popleft()
    yield from in_flight


def _write_shard(shard: _Shard, encoded: Iterator[Future[Any]], out: Path, progress: tqdm) -> None:
    records, skipped = [], []
    shard.journal(out).unlink(missing_ok=True)
    with atomic_write(shard.path(out)) as file:
        writer = ShardWriter(file)
        for place, entry in enumerate(shard.entries):
            try:
                video, facts = next(encoded).result()
            except UnusableVideoError as error:
                skipped.append((entry.name, str(error)))
            else:
                sample = Sample(video, entry.name, entry.labels, facts)
                # webdataset splits keys at the first dot, so they are numbers, and the JSON has the name.
                key = f"{shard.split}-{shard.number:06d}-{place:04d}"
                location = writer.write(key, _suffix(entry, video), sample)
                records.append({"shard": shard.number, **location, **sample.description(), "packets": None})
            progress.update()
        writer.close()
        size = file.tell()
    write_json(shard.journal(out), {"job": shard.job, "size": size, "records": records, "skipped": skipped})


def _suffix(entry: Entry, video: bytes) -> str:
    is_mp4, suffix = video[4:8] == b"ftyp", entry.path.suffix.lower()
    return "mp4" if is_mp4 or suffix not in VIDEO_SUFFIXES else suffix[1:]


def _finish_split(
    out: Path, name: str, records: list[dict[str, Any]], outcomes: list[dict[str, Any]], packing: Packing
) -> SplitSummary:
    skipped = [row for outcome in outcomes for row in outcome["skipped"]]
    if not records:
        raise ArnetError(
            f"The {name} split is empty: none of its {len(skipped)} videos is usable "
            f"({': '.join(skipped[0])}; see {out / 'skipped.csv'})."
        )
    write_index(out / name, records, [outcome["size"] for outcome in outcomes])
    content = sorted((record["video"], record["labels"], record["source_sha256"]) for record in records)
    shrunk = sum(record["shrunk"] for record in records)
    return SplitSummary(len(records), len(skipped), shrunk, _digest([asdict(packing), content]))


def _usable_classes(classes: list[str], records: dict[str, list[dict[str, Any]]], out: Path) -> list[str]:
    """The classes that still have a video. Each needs one to train on, if there is a training split."""
    present = {name: {label for row in rows for label in row["labels"]} for name, rows in records.items()}
    anywhere = set().union(*present.values())
    if untrained := sorted(anywhere - present.get("train", anywhere)):
        raise ArnetError(f"No training video of the class '{untrained[0]}' is usable: see {out / 'skipped.csv'}.")
    return [name for name in classes if name in anywhere]


def _tell_of_copies(records: dict[str, list[dict[str, Any]]]) -> None:
    """A split that the source gave is kept as it is, even where it leaks."""
    trained = {row["source_sha256"]: row["video"] for row in records.get("train", [])}
    held_out = [row for name, rows in records.items() if name != "train" for row in rows]
    if copies := [f"{row['video']} = {twin}" for row in held_out if (twin := trained.get(row["source_sha256"]))]:
        print(f"{len(copies)} held-out videos are copies of training videos: {listed(copies, 3)}.", file=sys.stderr)


def _digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())
