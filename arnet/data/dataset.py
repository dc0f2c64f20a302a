"""A packed dataset on disk: ``dataset.json``, and each split's index."""

import json
import shlex
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from arnet.core.errors import ArnetError, first_line
from arnet.core.files import atomic_write, check_format_version, write_json
from arnet.core.protocol import short_side_for
from arnet.data.encode import Packing
from arnet.data.shards import Sample, read_sample, shard_name

FORMAT_VERSION = 1
DESCRIPTION = "dataset.json"
SPLITS = ("train", "val", "test")

_INDEX, _NAMES = "index.npz", "videos.json"
_ROW = np.dtype([("shard", "<u4"), ("offset", "<u8"), ("size", "<u8"), ("checksum", "<u4"), ("frames", "<u4")])


@dataclass(frozen=True)
class SplitSummary:
    """A split's entry in ``dataset.json``.

    Args:
        videos: How many were packed.
        skipped: How many were listed but unusable.
        shrunk: How many were scaled down.
        fingerprint: A digest of the videos' names, labels and source bytes, and of the packing.
    """

    videos: int
    skipped: int
    shrunk: int
    fingerprint: str


@dataclass(frozen=True)
class Description:
    """The content of ``dataset.json``.

    Args:
        classes: Class names.
        multi_label: Whether a video can have several.
        benchmark: The preset that the dataset selects, if it is a benchmark.
        splits: A summary of each split that exists.
        packing: How the videos are stored.
        source: The arguments of ``arnet pack`` that say where the videos came from.
        job: A digest of the packing job, which tells a repeat of it from another dataset.
    """

    classes: list[str]
    multi_label: bool
    benchmark: str | None
    splits: dict[str, SplitSummary]
    packing: Packing
    source: list[str]
    job: str

    def write(self, root: Path) -> None:
        """Write ``dataset.json``, whose presence marks the dataset as complete."""
        write_json(root / DESCRIPTION, {"format_version": FORMAT_VERSION, **asdict(self)})

    def check_crop(self, size: int) -> None:
        """Refuse a crop that would enlarge frames which packing shrank, and so lose detail unnoticed."""
        if size > self.packing.short_side and any(summary.shrunk for summary in self.splits.values()):
            short_side = str(short_side_for(size))
            command = ["arnet", "pack", self.source[0], "NEW_FOLDER", *self.source[1:], "--short_side", short_side]
            raise ArnetError(
                f"A crop of {size} is larger than the short side of {self.packing.short_side} that packing shrank "
                f"the videos to: lower --data.size, or run `{shlex.join(command)}`."
            )

    @classmethod
    def read(cls, root: Path) -> "Description":
        """Read the ``dataset.json`` in `root`."""
        path = root / DESCRIPTION
        if not root.is_dir():
            raise ArnetError(f"The dataset folder {root} does not exist.")
        if not path.is_file():
            raise ArnetError(f"{root} has no {DESCRIPTION}: make or finish the dataset with `arnet pack`.")
        try:
            content = json.loads(path.read_bytes())
            check_format_version(path, content.pop("format_version", None), FORMAT_VERSION)
            splits = {name: SplitSummary(**summary) for name, summary in content["splits"].items()}
            return cls(**content | {"splits": splits, "packing": Packing(**content["packing"])})
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ArnetError(f"{path} is damaged: {first_line(error)}.") from error


def write_index(folder: Path, records: Sequence[dict[str, Any]], shard_sizes: Sequence[int]) -> None:
    """Write a split's index from one record for each sample, in shard order."""
    classes = sorted({label for record in records for label in record["labels"]})
    number = {name: place for place, name in enumerate(classes)}
    with atomic_write(folder / _INDEX) as file:
        np.savez(
            file,
            rows=np.array([tuple(record[field] for field in _ROW.names or ()) for record in records], _ROW),
            shard_sizes=np.array(shard_sizes, np.int64),
            classes=np.array(classes, str),
            labels=np.array([number[label] for record in records for label in record["labels"]], np.int32),
            label_starts=np.cumsum([0, *(len(record["labels"]) for record in records)]),
        )
    write_json(folder / _NAMES, [record["video"] for record in records])


class Split:
    """One split's samples, by position. Opening it checks the size of every shard."""

    def __init__(self, root: Path, name: str) -> None:
        self.name, self.folder = name, root / name
        self.description = Description.read(root)
        if name not in self.description.splits:
            raise ArnetError(f"{root} has no {name} split, only {' and '.join(self.description.splits)}.")
        self.summary = self.description.splits[name]
        try:
            with np.load(self.folder / _INDEX, allow_pickle=False) as index:
                self._rows, shard_sizes = index["rows"], index["shard_sizes"]
                self.classes: list[str] = index["classes"].tolist()
                """The classes that occur in this split."""
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise self._damaged(_INDEX) from error
        if len(self) != self.summary.videos or not len(self):
            raise self._damaged(_INDEX)
        for number, size in enumerate(shard_sizes):
            shard = self.folder / shard_name(number)
            if not shard.is_file():
                raise ArnetError(f"The shard {shard} is missing.")
            if (found := shard.stat().st_size) != size:
                raise ArnetError(f"The shard {shard} is damaged: it has {found} bytes instead of {size}.")

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, position: int) -> Sample:
        shard, offset, size, checksum, _ = self._rows[position].tolist()
        return read_sample(self.folder / shard_name(shard), offset, size, checksum)

    @cached_property
    def video_names(self) -> list[str]:
        """Each video's path within its source."""
        try:
            return json.loads((self.folder / _NAMES).read_bytes())
        except (OSError, ValueError) as error:
            raise self._damaged(_NAMES) from error

    def _damaged(self, file_name: str) -> ArnetError:
        return ArnetError(f"{self.folder / file_name} is missing or damaged: copy it again, or pack into a new folder.")
