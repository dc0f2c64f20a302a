"""Which videos of a split were cut from one recording, and so tend to be right or wrong together."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from arnet.core.errors import ArnetError
from arnet.data.pack.splitting import recording_names
from arnet.data.store.dataset import Split
from arnet.data.store.index import Record
from arnet.data.store.remote import Root


def recordings_of(split: Split, root: Root) -> list[str]:
    """For each video, the first by name of those that ``pack`` would keep on its side of a split."""
    if split.description.benchmark == "youtube8m":  # a million whole videos, without footage to compare
        return split.video_names
    records = split.records()
    others = [] if split.description.benchmark else list(_named_elsewhere(split, root, records[0]))
    return recording_names(records, others)


def _named_elsewhere(split: Split, root: Root, like: Record) -> Iterator[Record]:
    """The other splits' names and labels. A class may be tested on one recording, whose name would pass for its own."""
    for name in sorted(split.description.splits.keys() - {split.name, "unlabelled"}):
        with suppress(ArnetError):  # a machine that only tests need not hold them
            other = Split(root, name)
            labels = [other.classes[number] for number in other.labels.tolist()]
            for video, (start, end) in zip(other.video_names, pairwise(other.label_starts.tolist()), strict=True):
                yield replace(like, name=video, labels=tuple(labels[start:end]), group=None)
