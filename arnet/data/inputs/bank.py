"""Long-term feature banks: what ``arnet extract`` stored for the stretch of a recording around each clip."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from arnet.core.errors import ArnetError, option
from arnet.data.inputs.features import read_features, start_in_source
from arnet.data.store.dataset import Description, Split
from arnet.data.store.remote import Root
from arnet.data.store.shards import Sample


class Stretch(NamedTuple):
    """A sample of features: the second of its recording at which it starts, its steps, and their rate."""

    start: float
    steps: int
    fps: float


class Bank:
    """Gives each clip the stored steps around its centre, from every sample of its recording.

    Args:
        root: A dataset of features. Recordings are matched by their digests, so it may come from another pack.
        split_name: The clips' split. Other labelled splits count only for a recording that this one lacks, so that
            training does not see held-out spans.
        window: The most steps that a clip gets.

    Attributes:
        features: How the bank was made.
        width: Channels of a step.
    """

    def __init__(self, root: Root, split_name: str, window: int) -> None:
        description = Description.read(root)
        if description.features is None:
            raise ArnetError(
                f"{option('data.bank', root)} holds videos, not features: make a bank with `arnet extract`."
            )
        if window < 1:
            raise ArnetError(f"{option('data.bank_window')} must be at least 1, not {window}.")
        self.root, self.window, self.features = root, window, description.features
        self.width, self._rate = self.features.width, (self.features.extractor or {}).get("rate", 1.0)
        self._splits = {name: Split(root, name) for name in description.splits}
        own: dict[str, list[tuple[Stretch, str, int]]] = defaultdict(list)
        others: dict[str, list[tuple[Stretch, str, int]]] = defaultdict(list)
        for name, split in self._splits.items():
            for position, record in enumerate(split.records()):
                stretch = Stretch(record.profile.start, record.profile.frames, record.profile.fps)
                recordings = own if name in (split_name, "unlabelled") else others
                recordings[record.profile.source_sha256].append((stretch, name, position))
        self._recordings = {**others, **own}

    def __call__(self, sample: Sample, numbers: np.ndarray) -> dict[str, np.ndarray]:
        """For ``(clips, frames)`` frame numbers, a ``(clips, window, width)`` bank and its mask of filled slots."""
        entries = self._recordings.get(sample.facts.source_sha256, [])

        def read(place: int) -> Sample:
            _, name, position = entries[place]
            return self._splits[name][position]

        found = steps_around(sample, numbers, [entry[0] for entry in entries], read, self.window, self._rate)
        if found is None:
            raise ArnetError(f"The bank {self.root} lacks {sample.name}: run `arnet extract` on this dataset.")
        return found


def steps_around(
    sample: Sample,
    numbers: np.ndarray,
    stretches: Sequence[Stretch],
    read: Callable[[int], Sample],
    window: int,
    rate: float,
) -> dict[str, np.ndarray] | None:
    """What :class:`Bank` gives; None if no stretch holds the centre of some clip.

    Args:
        sample: The clips' video.
        numbers: ``(clips, frames)`` frame numbers.
        stretches: The recording's samples of features, which may overlap and leave gaps.
        read: Gives the sample at a place in `stretches`.
        window: Slots. A clip's steps lie within ``window / rate`` seconds, in order of time, before any empty slot.
        rate: Steps a second that extraction aimed for.
    """
    shown = sample.facts.seconds + start_in_source(sample.facts) + 0.5 / sample.facts.fps
    centres = (shown[numbers.min(1)] + shown[numbers.max(1)]) / 2
    starts = np.array([stretch.start for stretch in stretches])
    ends = starts + np.array([stretch.steps / stretch.fps for stretch in stretches])
    slack = 0.5 / rate  # two packs of one span can differ by a frame
    if not all(((starts - slack <= centre) & (centre <= ends + slack)).any() for centre in centres):
        return None

    rows, covered = [], -np.inf
    for place in np.lexsort((-ends, starts)).tolist():
        steps = np.arange(stretches[place].steps)
        times = starts[place] + (steps + 0.5) / stretches[place].fps
        rows.append(np.stack([times, np.full(len(steps), place), steps])[:, times >= covered])
        covered = max(covered, ends[place])
    times, *columns = np.hstack(rows)
    places, steps = (column.astype(int) for column in columns)

    chosen = np.full((len(centres), window), -1)
    for slots, centre in zip(chosen, centres, strict=True):
        gaps = abs(times - centre)
        nearest = np.argsort(gaps, kind="stable")[:window]
        nearest = np.sort(nearest[gaps[nearest] <= max(window / rate / 2, gaps.min())])
        slots[: len(nearest)] = nearest

    mask, bank = chosen >= 0, None
    for place in np.unique(places[chosen[mask]]).tolist():
        is_here = mask & (places[chosen] == place)
        vectors = read_features(read(place), steps[chosen[is_here]][None])[0].mean((2, 3)).T
        bank = np.zeros((*chosen.shape, vectors.shape[1]), np.float32) if bank is None else bank
        bank[is_here] = vectors
    assert bank is not None
    return {"bank": bank, "bank_mask": mask}
