"""From what a user hands ``predict`` to the samples, and the bank, that the checkpoint was trained on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch

from arnet.core.batch import DecodedBatch
from arnet.core.errors import ArnetError, option
from arnet.data.inputs.bank import Bank, Stretch, steps_around
from arnet.data.loading.datamodule import VideoDataModule
from arnet.data.loading.plan import Step
from arnet.data.pack.attachments import pack_array, pack_in_memory, pack_played
from arnet.data.sources.lossless.windows import ArrayWindow
from arnet.data.store.dataset import Split
from arnet.data.store.packing import Features, Packing
from arnet.data.store.shards import Sample
from arnet.data.video.sampling import Sampling
from arnet.data.video.sliding import Sliding, Window
from arnet.inference.extractor import Extractor
from arnet.inference.source_reader import SourceReader
from arnet.modules.checkpoint import CheckpointMetadata

_LEAST_SIDE_OF_ORIGINALS = 512
"""A window holds every frame, so even for a network that was trained on unscaled videos, it scales large ones."""


class Feeder:
    """Packs files in memory. Where the checkpoint reads features or a bank, the extractor that it records makes them.

    Args:
        origin: The checkpoint's.
        data: Its DataModule.
        moved: Where that extractor lies, if not where it did.
        trust: Modules that the extractor may import.
        device: The extractor's.
        frame_rate: The ``--frame_rate`` flag.

    Attributes:
        sources: Opens what the user names.
    """

    def __init__(
        self,
        origin: CheckpointMetadata,
        data: VideoDataModule,
        moved: str | None,
        trust: Sequence[str],
        device: torch.device,
        frame_rate: float | None = None,
    ) -> None:
        if moved and not (origin.features or origin.bank):
            raise ArnetError(
                f"{option('extractor')} is for a checkpoint that was trained on features, or with a stored bank."
            )
        self._origin, self._data, self._finding = origin, data, (moved, trust, device)
        self.sources = SourceReader(origin, frame_rate)
        self._packing = Packing(**origin.packing)
        self._features = Features(**origin.features) if origin.features else None
        self._own_bank: Sample | None = None

    def of_file(self, name: str) -> Sample:
        """A video as the network's training samples were stored."""
        return self._sample(partial(pack_in_memory, name, footage=self.sources.footage(name)))

    def sliding(self, seconds: float, step: float | None) -> Sliding:
        """Windows of at least these `seconds`, for :meth:`of_window`."""
        if self._origin.bank:
            raise ArnetError(
                "The checkpoint reads a stored bank of features from before and after each clip, which a sliding "
                f"window does not hold: use one that was trained without {option('data.bank')}."
            )
        viewer, rate = (self._extractor.data, self._extractor.rate) if self._features else (self._data, None)
        short_side = self._packing.limit or max(_LEAST_SIDE_OF_ORIGINALS, viewer.protocol.short_side)
        return Sliding(self._sampling, short_side, seconds, step, rate)

    def of_window(self, name: str, window: Window | ArrayWindow) -> DecodedBatch:
        """The protocol's clips. Only where the network reads more than colours is the window packed first."""
        data = self._data
        if isinstance(window, ArrayWindow):
            pack = partial(pack_array, name, window.frames, window.fps)
        elif self._features or data.inputs.fields or data.inputs.boxes or data.describe:
            pack = partial(pack_played, name, window)
        else:
            return window.clips(self._sampling, data.protocol.clips)
        return data.evaluation_decoder(None)([self._sample(pack)], Step(np.array([0])))

    def of_dataset(self, root: Path) -> Iterator[Sample]:
        """The unlabelled split, by name. Its bank is the stored one."""
        split, self._own_bank = Split(root, "unlabelled"), None
        held = split.description.features
        if held and not self._features:
            raise ArnetError(f"{root} holds features, but the network reads videos.")
        if held and self._features and held.meaning != self._features.meaning:
            raise ArnetError(f"{root} does not hold the features that the network was trained on.")
        if (theirs := split.description.packing).content != self._packing.content:
            raise ArnetError(f"{root} holds {theirs.content}, but the model reads {self._packing.content}.")
        extracts = self._features is not None and held is None
        (self._extractor.data if extracts else self._data).inputs.check_dataset(root, split.description)
        self._origin.check_flow(self._data, split.description)
        for position in sorted(range(len(split)), key=split.video_names.__getitem__):
            yield self._extractor(split[position]) if extracts else split[position]

    def bank(self, sample: Sample, numbers: np.ndarray) -> dict[str, np.ndarray]:
        """The bank of the sample that was given last."""
        if (own := self._own_bank) is None:
            return self._stored_bank(sample, numbers)
        stretches, window = [Stretch(0.0, own.facts.frames, own.facts.fps)], self._data.inputs.bank_window
        found = steps_around(sample, numbers, stretches, lambda _: own, window, self._extractor.rate)
        assert found is not None
        return found

    def _sample(self, pack: Callable[[Packing], Sample]) -> Sample:
        if self._features:
            return self._extractor(pack(self._packing_for(self._extractor.data)))
        sample = pack(ours := self._packing_for(self._data))
        if self._origin.bank:
            its = self._packing_for(self._extractor.data)
            self._own_bank = self._extractor(sample if ours == its else pack(its))
        return sample

    def _packing_for(self, data: VideoDataModule) -> Packing:
        return data.inputs.packing_for_files(self._packing)

    @property
    def _sampling(self) -> Sampling:
        return replace(self._data.sampling, frames=self._data.protocol.frames)

    @cached_property
    def _extractor(self) -> Extractor:
        return Extractor.recorded(self._features or Features(**self._origin.bank or {}), *self._finding)

    @cached_property
    def _stored_bank(self) -> Bank:
        self._origin.check_features(self._data)
        assert self._data.inputs.bank is not None
        return Bank(self._data.inputs.bank, "unlabelled", self._data.inputs.bank_window)
