"""The videos of a split that are cut from one recording with other videos of their dataset."""

from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np

from arnet.data.store.dataset import Split
from arnet.data.store.recording_marks import Mark, named_recordings, recording_marks


class RecordingMates:
    """Groups and names such as ``1`` recur by chance, so they link only the videos of one dataset.

    Args:
        split: The videos to ask about.
        others: The dataset's other splits. They are read only if some video of `split` has a group or such a name.
    """

    def __init__(self, split: Split, others: Iterable[Split]) -> None:
        self._count = len(split)
        description = split.description
        # A benchmark has its own rule for recordings, and format 1 has no groups.
        records = [] if description.benchmark or description.format_version == 1 else split.records()
        self._splits: list[Split] = []
        self._marks: list[tuple[Mark, ...]] = []
        if any(record.group for record in records) or any(named_recordings(records)):
            self._splits = [split, *others]
            records += [record for other in self._splits[1:] for record in other.records()]
            self._marks = recording_marks(records)
        self._sources = [record.profile.source_sha256 for record in records]

    def of(self, choose: Callable[[Split], np.ndarray]) -> np.ndarray:
        """For each video, whether it is a mate of one that `choose` marks in any split."""
        found = np.zeros(self._count, bool)
        if not self._splits:
            return found
        chosen_sources = defaultdict(set)
        for place in np.flatnonzero(np.concatenate([choose(split) for split in self._splits])).tolist():
            for mark in self._marks[place]:
                chosen_sources[mark].add(self._sources[place])
        for place, marks in enumerate(self._marks[: self._count]):
            for mark in (mark for mark in marks if mark in chosen_sources):
                # Spans of one file, which share its name, leak only where they overlap.
                found[place] |= mark.kind == "group" or chosen_sources[mark] != {self._sources[place]}
        return found
