"""``arnet pack``."""

from collections.abc import Sequence
from pathlib import Path

from arnet.commands.parsing import call_with_arguments
from arnet.core.errors import ArnetError, unknown
from arnet.data.encode import Packing
from arnet.data.pack import pack
from arnet.data.sources.folders import read_folders
from arnet.data.sources.listing import Listing
from arnet.data.sources.manifest import read_manifest
from arnet.data.sources.splitting import with_splits
from arnet.data.sources.ucf101 import read_ucf101

FORMATS = ("folders", "csv", "ucf101")


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    call_with_arguments(pack_source, "pack", arguments)


def pack_source(
    source: str,
    out: str,
    format: str = "auto",
    annotations: str = "",
    split: int = 1,
    short_side: int = 256,
    keep_original: bool = False,
    label_separator: str = "",
    val_share: float = 0.1,
    test_share: float = 0.1,
) -> None:
    """Pack videos into shards that train fast.

    Args:
        source: A folder of videos, or a CSV file that lists videos beside it.
        out: A new folder for the dataset. The same command continues after an interruption.
        format: folders, csv or ucf101. By default, csv if a file gives the labels, and otherwise folders.
        annotations: The CSV file, or the folder of a benchmark's official lists.
        split: Which of a benchmark's official splits.
        short_side: Scale larger videos down to this many pixels.
        keep_original: Store the source's bytes, which decode several times more slowly.
        label_separator: What separates several labels in a CSV cell, or "none". By default ; and |.
        val_share: Share of each class for validation, when the source gives no split.
        test_share: Share of each class for testing, when the source gives no split.
    """
    packing = Packing(short_side, keep_original)
    origin, labels = Path(source), Path(annotations) if annotations else None
    listing = _read_source(origin, format, labels, split, label_separator or None)
    flags = {
        "--format": (format, "auto"),
        "--annotations": (labels and labels.resolve(), None),
        "--split": (split, 1),
        "--label_separator": (label_separator, ""),
        "--val_share": (val_share, 0.1),
        "--test_share": (test_share, 0.1),
    }
    given = [str(word) for flag, (value, default) in flags.items() if value != default for word in (flag, value)]
    if not any(entry.split for entry in listing.entries):
        listing = with_splits(listing, val_share, test_share)
    elif {"--val_share", "--test_share"} & set(given):
        raise ArnetError(f"{origin} gives its own splits, so --val_share and --test_share do not apply.")
    dataset = pack(listing, Path(out), packing, [str(origin.resolve()), *given])

    counts = ", ".join(f"{summary.videos} {name}" for name, summary in dataset.splits.items())
    kind = "multi-label classes" if dataset.multi_label else "classes"
    print(f"{out} holds {counts} videos of {len(dataset.classes)} {kind}.")
    if skipped := len(listing.unplaced) + sum(summary.skipped for summary in dataset.splits.values()):
        print(f"Skipped {skipped} unusable files: see {Path(out) / 'skipped.csv'}.")


def _read_source(
    source: Path, format: str, annotations: Path | None, split: int, label_separator: str | None
) -> Listing:
    for path in filter(None, [source, annotations]):
        if not path.exists():
            raise ArnetError(f"{path} does not exist.")
    if format == "auto":
        format = "csv" if annotations or source.is_file() else "folders"
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    if format != "ucf101" and split != 1:
        raise ArnetError("--split chooses among a benchmark's official splits: pass its --format too.")

    if format == "csv":
        manifest = annotations or source
        if manifest.is_dir():
            raise ArnetError(f"{manifest} is a folder: pass a CSV file as --annotations, or a benchmark's --format.")
        return read_manifest(manifest, source if source.is_dir() else source.parent, label_separator)
    if not source.is_dir():
        raise ArnetError(f"{source} is a file, but --format {format} packs a folder.")
    if format == "ucf101":
        return read_ucf101(source, annotations or source / "ucfTrainTestlist", split)
    if annotations:
        raise ArnetError("--format folders takes its labels from folder names, so it cannot use --annotations.")
    return read_folders(source)
