"""Long-term feature banks: what ``arnet extract`` stored for the stretch of a recording around each clip."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from arnet.core.errors import ArnetError, option
from arnet.data.inputs.base import ONLY_FRAMES, Input, Reader, Reading, RunSettings, Trained
from arnet.data.inputs.features import read_features, start_in_source
from arnet.data.store.dataset import Description, Split
from arnet.data.store.packing import Features
from arnet.data.store.remote import Root
from arnet.data.store.shards import Sample
from arnet.data.store.splits import UNLABELLED

_OWN_STEPS = "bank.npy"
_OWN_STRETCH = "bank.json"
"""What the sample of a predicted file carries, whose recording no stored bank knows."""


@dataclass(frozen=True)
class FeatureBank(Input):
    """``bank``, ``(clips, window, width)``, and ``bank_mask``, which marks its filled slots.

    Args:
        root: A dataset of features.
        window: The most steps that a clip gets.
        features: Those that a network was trained on, which the dataset must then hold.
    """

    root: Path
    window: int = 20
    features: Features | None = None

    name = "bank"
    setting = "bank"
    is_packed = False

    @classmethod
    def take_layers(cls, method: dict[str, Any], chosen: Mapping[str, Any]) -> list[dict[str, Any]]:
        layer = method.pop("on_bank", None)
        if not chosen.get("data.bank"):
            return []
        if layer is None and chosen.get("method"):
            raise ArnetError(f"{option('data.bank')}: the method {chosen['method']} reads no feature bank.")
        return [] if layer is None else [layer]

    @classmethod
    def fit_settings(cls, run: RunSettings) -> dict[str, Any]:
        root = run.values.get("data.bank")
        return {"model.network.bank_width": features_in(Path(root)).width} if root else {}

    def check_dataset(self, root: Root, description: Description, training: bool = False) -> None:
        self._check_stored()

    def as_trained(self, trained: Trained) -> Self:
        return replace(self, features=Features(**trained.bank)) if trained.bank else self

    def refusals(self) -> Mapping[str, str]:
        return {
            "export": f"it reads a stored feature bank, {ONLY_FRAMES}",
            "probe": "its feature bank would still show the unaltered video",
            "timeline": (
                "it reads a stored bank of features from before and after each clip, which a sliding window does not "
                f"hold: use one that was trained without {option('data.bank')}"
            ),
        }

    def reader(self, reading: Reading) -> Reader:
        if reading.split is not None:
            return Bank(self.root, reading.split, self.window)
        return partial(self._read_predicted, stored=cache(self._open_unlabelled))

    def example(self, batch: int, time: int) -> dict[str, Tensor]:
        width = (self.features or features_in(self.root)).width
        return {
            "bank": torch.rand(batch, self.window, width),
            "bank_mask": torch.ones(batch, self.window, dtype=torch.bool),
        }

    def not_counted(self, description: Description) -> Iterator[str]:
        yield "the bank's extractor"

    def with_features(self, extracted: Sample, pack: Callable[[], Sample]) -> Sample:
        sample = pack()
        stretch = Stretch(0.0, extracted.facts.frames, extracted.facts.fps)
        own = {_OWN_STEPS: extracted.video, _OWN_STRETCH: json.dumps(stretch).encode()}
        return replace(sample, attachments={**sample.attachments, **own})

    def feature_datasets(self) -> Sequence[Path]:
        return (self.root,)

    def _check_stored(self) -> None:
        held = features_in(self.root)
        if self.features and held.meaning != self.features.meaning:
            raise not_the_learned_bank(self.root)

    def _open_unlabelled(self) -> "Bank":
        self._check_stored()
        return Bank(self.root, UNLABELLED, self.window)

    def _read_predicted(
        self, sample: Sample, numbers: np.ndarray, stored: Callable[[], "Bank"]
    ) -> dict[str, np.ndarray]:
        """The stored bank is opened only for a sample without its own, so it need not be here."""
        if _OWN_STEPS not in sample.attachments:
            return stored()(sample, numbers)
        assert self.features is not None
        stretch = Stretch(*json.loads(sample.attachments[_OWN_STRETCH]))
        steps = replace(sample, video=sample.attachments[_OWN_STEPS])
        found = steps_around(sample, numbers, [stretch], lambda _: steps, self.window, _rate_of(self.features))
        assert found is not None
        return found


def features_in(root: Root) -> Features:
    """What a bank holds."""
    features = Description.read(root).features
    if features is None:
        raise ArnetError(f"{option('data.bank', root)} holds videos, not features: make a bank with `arnet extract`.")
    return features


def not_the_learned_bank(root: Path | None) -> ArnetError:
    """The refusal of another bank than a checkpoint's, or of none."""
    return ArnetError(f"{option('data.bank', root)} does not hold the features that the network was trained on.")


def _rate_of(features: Features) -> float:
    return (features.extractor or {}).get("rate", 1.0)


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
    """

    def __init__(self, root: Root, split_name: str, window: int) -> None:
        self.root = root
        self.window = window
        self._rate = _rate_of(features_in(root))
        self._splits = {name: Split(root, name) for name in Description.read(root).splits}
        own: dict[str, list[tuple[Stretch, str, int]]] = defaultdict(list)
        others: dict[str, list[tuple[Stretch, str, int]]] = defaultdict(list)
        for name, split in self._splits.items():
            for position, record in enumerate(split.records()):
                stretch = Stretch(record.profile.start, record.profile.frames, record.profile.fps)
                recordings = own if name in (split_name, UNLABELLED) else others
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

    rows = []
    covered = -np.inf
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

    mask = chosen >= 0
    bank = None
    for place in np.unique(places[chosen[mask]]).tolist():
        is_here = mask & (places[chosen] == place)
        vectors = read_features(read(place), steps[chosen[is_here]][None])[0].mean((2, 3)).T
        bank = np.zeros((*chosen.shape, vectors.shape[1]), np.float32) if bank is None else bank
        bank[is_here] = vectors
    assert bank is not None
    return {"bank": bank, "bank_mask": mask}
