"""A repeatable train, validation and test split for a source that gives none."""

import hashlib
import os
import re
from collections import Counter, defaultdict
from dataclasses import replace

from arnet.core.errors import ArnetError
from arnet.data.sources.listing import Entry, Listing

# UCF101 and UCF50 name the clips that were cut from one recording v_<class>_g<group>_c<clip>.
_RECORDING = re.compile(r"(v_.+_g\d+)_c\d+")


def with_splits(listing: Listing, val_share: float, test_share: float) -> Listing:
    """Split each class in the given shares, keeping copies and clips of one recording on one side."""
    if min(val_share, test_share) < 0 or val_share + test_share >= 1:
        raise ArnetError("--val_share and --test_share must be 0 or more, and add up to less than 1.")
    if len(listing.classes) < 2:
        raise ArnetError(f"The source has only the class '{listing.classes[0]}': is it the folder above the classes?")

    counts = Counter(label for entry in listing.entries for label in entry.labels)
    strata = defaultdict(list)
    for group in _related_groups(listing.entries):
        rarest = min(((counts[label], label) for entry in group for label in entry.labels), default=(0, ""))
        strata[rarest].append(group)

    entries: list[Entry] = []
    for _, groups in sorted(strata.items()):
        videos = sum(map(len, groups))
        shares = {"test": test_share, "val": val_share}
        missing = {split: max(1, round(share * videos)) for split, share in shares.items() if share}
        # Unlike a shuffle, this order survives new videos, so old training videos stay out of the test split.
        for group in sorted(groups, key=lambda group: hashlib.sha256(os.fsencode(group[0].name)).digest()):
            labels = Counter(label for entry in group for label in entry.labels)
            leaves_some_to_train = all(counts[label] > count for label, count in labels.items())
            split = next((name for name in missing if missing[name] > 0 and leaves_some_to_train), "train")
            if split != "train":
                missing[split] -= len(group)
                counts.subtract(labels)
            entries += [replace(entry, split=split) for entry in group]
    return replace(listing, entries=entries)


def _related_groups(entries: list[Entry]) -> list[list[Entry]]:
    """Join entries that have the same bytes or come from the same recording."""
    entries = sorted(entries, key=lambda entry: entry.name)
    sizes = [entry.stamp()[0] for entry in entries]
    size_counts = Counter(sizes)
    leader = list(range(len(entries)))

    def leader_of(place: int) -> int:
        while leader[place] != place:
            leader[place] = leader[leader[place]]
            place = leader[place]
        return place

    first_with: dict[str, int] = {}
    for place, (entry, size) in enumerate(zip(entries, sizes, strict=True)):
        recording = _RECORDING.fullmatch(entry.path.stem)
        # Only files of equal size can be copies, so most are never read.
        digest = _digest(entry) if size and size_counts[size] > 1 else None
        for mark in filter(None, [recording and recording[1], digest]):
            leader[leader_of(place)] = leader_of(first_with.setdefault(mark, place))

    groups = defaultdict(list)
    for place, entry in enumerate(entries):
        groups[leader_of(place)].append(entry)
    return list(groups.values())


def _digest(entry: Entry) -> str | None:
    try:
        with entry.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None  # packing reports it
