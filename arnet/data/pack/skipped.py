"""The files that could not be packed."""

import csv
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arnet.core.errors import ArnetError, option
from arnet.core.files import write_csv, write_json
from arnet.data.store.dataset import Description

TABLE = "skipped.csv"
_WITH_SPLITS = "skipped.json"


class Skipped(NamedTuple):
    """An unusable file, and the split that lacks it; None for a file that belongs to no class."""

    name: str
    reason: str
    split: str | None = None


def write_skipped(folder: Path, rows: Sequence[Skipped]) -> None:
    """Write the table that users read, and the list that ``pack --append`` does."""
    rows = sorted(rows, key=lambda row: row.name)
    write_csv(folder / TABLE, ["path", "reason"], (row[:2] for row in rows))
    write_json(folder / _WITH_SPLITS, rows)


def read_skipped(root: Path, description: Description) -> list[Skipped]:
    """A dataset's unusable files."""
    path = root / (TABLE if description.format_version == 1 else _WITH_SPLITS)
    try:
        if description.format_version > 1:
            return [Skipped(*row) for row in json.loads(path.read_bytes())]
        with path.open(newline="", encoding="utf-8") as file:
            rows = [Skipped(*row) for row in csv.reader(file)][1:]
    except (OSError, ValueError, TypeError) as error:
        raise ArnetError(f"{path} is missing or damaged: copy it again, or pack into a new folder.") from error
    # Format 1 counted them for each split without saying which is where, so they are dealt out to keep the counts.
    splits = (name for name, summary in description.splits.items() for _ in range(summary.skipped))
    unplaced = ("not in a class folder", "not a known video file extension")
    return [row if row.reason in unplaced else row._replace(split=next(splits, None)) for row in rows]


def refuse_too_many(rows: Sequence[Skipped], listed: Counter[str | None], max_share: float, folder: Path) -> None:
    """Stop if more than `max_share` of a split is unusable, after writing why into `folder`.

    Args:
        rows: The unusable files.
        listed: The videos that the source lists in each split; under None, those that it gives no split.
        max_share: The limit.
        folder: Takes ``skipped.csv``.
    """
    counts = Counter(row.split for row in rows)
    if not counts:
        return
    split = max(counts, key=lambda split: counts[split] / listed[split])
    count = counts[split]
    total = listed[split]
    if count / total <= max_share and count < total:
        return
    write_skipped(folder, rows)
    first = next(row for row in rows if row.split == split)
    cause = f"({first.name}: {first.reason}; see {folder / TABLE})"
    if count == total:
        whole = f"The {split} split" if split else "The source"
        raise ArnetError(f"{whole} is empty: none of its {total} videos is usable {cause}.")
    raise ArnetError(
        f"{count} of {total} {f'{split} ' if split else ''}videos are unusable {cause}: mend them, "
        f"or pass {option('max_skipped', -(-100 * count // total) / 100)} to go on without them."
    )
