"""The held-out videos of a dataset whose footage a checkpoint's weights have met."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from arnet.core.errors import ArnetError
from arnet.data.dataset import Description, Split
from arnet.data.footprints import FOOTPRINT, is_among
from arnet.data.recording_mates import RecordingMates
from arnet.data.remote import Root
from arnet.modules.checkpoint import Origin

_LABELLED = ("train", "val", "test")


@dataclass(frozen=True)
class Leaks:
    """What a check of one split found.

    Args:
        packed: For each video, whether packing found its footage in a split that is used earlier.
        learned: Whether the weights have met it besides, in another dataset or through a starting checkpoint.
        unchecked: Why there may be more, unless all that the weights were trained on was compared.
        is_benchmark: Whether the split is a benchmark's.
    """

    packed: np.ndarray
    learned: np.ndarray
    unchecked: str | None
    is_benchmark: bool

    @property
    def found(self) -> np.ndarray:
        """Whether each video leaks."""
        return self.packed | self.learned

    @property
    def counted(self) -> np.ndarray:
        """The videos in the headline. A benchmark's figure keeps the leaks of its official split, as papers do."""
        is_official = self.is_benchmark and not self.learned.any()
        return np.ones_like(self.packed) if is_official else ~self.found


def find_leaks(origin: Origin | None, root: Root, split: Split, bank: Path | None = None) -> Leaks:
    """Check a split of `root` against all that is known of a checkpoint's training, and of its feature bank's."""
    description, packed = split.description, split.leaked()
    # Packing has compared this split with its own training split, by whole signatures.
    compared = _training_fingerprint(description) if packed is not None else None
    footage, is_whole = known_footage(origin, compared) if origin else ({}, True)
    seen = np.concatenate([np.empty(0, FOOTPRINT), *footage.values(), *_leaks_of_bank(bank, split.name)])

    def was_seen(each: Split) -> np.ndarray:
        return is_among(each.footprints(), seen) if len(seen) else np.zeros(len(each), bool)

    mates = RecordingMates(split, _splits_at_hand(root, [name for name in _LABELLED if name != split.name]))
    learned = was_seen(split) | mates.of(was_seen)
    # Releases before 0.7 did not mark the recordings that a given split has on both sides.
    in_training = mates.of(lambda each: np.full(len(each), each.name == "train"))
    packed = in_training if packed is None else packed | in_training
    unchecked = _why_unchecked(origin, description.benchmark, is_whole) if origin else None
    return Leaks(packed, learned & ~packed, unchecked, description.benchmark is not None)


def held_out_and_seen(origin: Origin, root: Root) -> dict[str, list[str]]:
    """By held-out split, the names of the videos that the weights have met, apart from packing's own leaks."""
    names = {}
    for split in _splits_at_hand(root, ("val", "test")):
        learned = find_leaks(origin, root, split).learned
        if learned.any():
            names[split.name] = [split.video_names[place] for place in np.flatnonzero(learned)]
    return names


def inheriting(origin: Origin, start: Origin, source: str) -> Origin:
    """`origin`, for weights that start from, or are taught by, those of `start`, which came from `source`."""
    digest = source  # a published name stands for one file
    if Path(source).is_file():
        with Path(source).open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    footage, is_whole = known_footage(start)
    return replace(
        origin,
        footage=origin.footage | footage,
        unknown_footage=origin.unknown_footage or not is_whole,
        started_from=[*origin.started_from, digest],
        pretrained_on=sorted({*origin.pretrained_on, *start.pretrained_on}),
    )


def known_footage(origin: Origin, apart_from: str | None = None) -> tuple[dict[str, np.ndarray], bool]:
    """The footprints of what it was trained on, by each split's fingerprint, and whether that is all of it.

    A checkpoint from before format 5 holds none, so they are read from its datasets, if those are where they were.
    """
    footage = {key: footprints for key, footprints in origin.footage.items() if key != apart_from}
    is_whole = not origin.unknown_footage
    for fingerprint, key in (origin.dataset_fingerprint, "root"), (origin.second_fingerprint, "second_root"):
        if fingerprint and fingerprint != apart_from and fingerprint not in footage:
            split = _split_with(fingerprint, Path(origin.data[key]))  # never a URL, which could point anywhere
            if split is None:
                is_whole = False
            else:
                footage[fingerprint] = split.footprints()
    return footage, is_whole


def unchecked_reason(origin: Origin, description: Description) -> str | None:
    """Why a dataset may have more leaks than can be found, if it may."""
    _, is_whole = known_footage(origin, _training_fingerprint(description))
    return _why_unchecked(origin, description.benchmark, is_whole)


def _why_unchecked(origin: Origin, benchmark: str | None, is_whole: bool) -> str | None:
    if benchmark in origin.pretrained_on:
        return f"The weights were pre-trained on this benchmark, {benchmark}, and do not list those videos"
    # The versions of a benchmark, such as Kinetics-400 and -700, share videos across their splits.
    related = [name for name in origin.pretrained_on if benchmark and _family(name) == _family(benchmark)]
    if related:
        return f"The weights were pre-trained on {' and '.join(related)}, which shares videos with {benchmark}"
    if "published" in origin.config:
        return f"The checkpoint was trained on {' and '.join(origin.pretrained_on)}, and does not list those videos"
    if not is_whole:
        return "The checkpoint, or one that it learned from, is from before arnet 0.7 and does not list its videos"
    return None


def _family(benchmark: str) -> str:
    return re.sub(r"\d.*", "", benchmark)


def _training_fingerprint(description: Description) -> str | None:
    training = description.splits.get("train")
    return training.fingerprint if training else None


def _split_with(fingerprint: str, root: Path) -> Split | None:
    with suppress(ArnetError, OSError):
        description = Description.read(root)
        for name, summary in description.splits.items():
            if summary.fingerprint == fingerprint and description.format_version > 1:  # or all would be decoded
                return Split(root, name)
    return None


def _splits_at_hand(root: Root, names: Sequence[str]) -> Iterator[Split]:
    for name in names:
        with suppress(ArnetError):  # a machine need not hold a split that it does not score
            yield Split(root, name)


def _leaks_of_bank(bank: Path | None, name: str) -> Iterator[np.ndarray]:
    """``arnet extract`` marked the videos that the bank's extractor had been trained on."""
    for split in _splits_at_hand(bank, [name]) if bank else ():
        yield split.footprints()[split.leaked()]
