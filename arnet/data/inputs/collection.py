"""All the inputs of one network, asked together."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

import numpy as np
from torch import Tensor, nn

from arnet.core.batch import Batch, BatchWithExtras
from arnet.data.inputs.base import ChannelInput, Input, MainInput
from arnet.data.inputs.frames import Frames
from arnet.data.store.dataset import Description
from arnet.data.store.packing import Packing
from arnet.data.store.remote import Root

_Kind = TypeVar("_Kind", bound=Input)


@dataclass(frozen=True)
class Inputs:
    """Iterating gives the main input, and then the others.

    Args:
        main: What ``batch.clips`` holds.
        others: What comes with it.
    """

    main: MainInput = field(default_factory=Frames)
    others: tuple[Input, ...] = ()

    def __iter__(self) -> Iterator[Input]:
        return iter((self.main, *self.others))

    def find(self, kind: type[_Kind]) -> _Kind | None:
        """For a task that is about one input: that input, if it is read."""
        return next((each for each in self if isinstance(each, kind)), None)

    def without(self, kind: type[Input]) -> "Inputs":
        """A copy that does not read this kind."""
        return replace(self, others=tuple(each for each in self.others if not isinstance(each, kind)))

    @property
    def in_channels(self) -> list[ChannelInput]:
        """Those that become channels of the clips, in the channels' order."""
        return [each for each in self.others if isinstance(each, ChannelInput)]

    @property
    def in_arrays(self) -> list[Input]:
        """Those that become the batch's extras and aids."""
        return [each for each in self.others if not isinstance(each, ChannelInput)]

    @property
    def channels(self) -> int:
        """How many a clip of pictures has."""
        return 3 + sum(each.channels for each in self.in_channels)

    @property
    def of_network(self) -> list[Input]:
        """All but those that only the objective reads."""
        return [each for each in self if not each.aids]

    @property
    def needs_packing(self) -> bool:
        """Whether the network reads more than a decoder's frames, so that even a window must be packed first."""
        return any(each.is_packed for each in self.of_network)

    @property
    def extracted(self) -> Input | None:
        """The input that a checkpoint's extractor must compute for a new file, if any."""
        return next((each for each in self if each.features), None)

    @property
    def feature_datasets(self) -> list[Path]:
        """The other datasets that are read, whose extractors may have seen held-out videos."""
        return [root for each in self for root in each.feature_datasets()]

    def check_dataset(self, root: Root, description: Description, training: bool = False) -> None:
        """Refuse a dataset that lacks an input, and say how to mend it."""
        self.main.check_dataset(root, description, training)
        for each in self.others:
            self.main.check_beside(each, root)
            each.check_dataset(root, description, training)

    def check_network(self, network: nn.Module) -> None:
        """Refuse a network that would not take them all."""
        for each in self:
            each.check_network(network)

    def refusal(self, command: str) -> str | None:
        """Why this command cannot serve a network that reads them, as a clause; None if it can."""
        reasons = (each.refusals().get(command) for each in self)
        return next(filter(None, reasons), None)

    def example(self, batch: int, time: int, size: int) -> tuple[Tensor, dict[str, Tensor]]:
        """Random clips of `time` frames and their extras, in the form that a network gets."""
        extras = {name: values for each in self.others for name, values in each.example(batch, time).items()}
        further_channels = sum(each.channels for each in self.in_channels)
        return self.main.example_clips(batch, time, size, further_channels), extras

    def follow_probe(self, clips: Tensor, extras: Mapping[str, Tensor], order: np.ndarray, packing: Packing) -> None:
        """Bring them in line, in place, with clips whose colours a probe has altered and reordered."""
        for each in self:
            each.follow_probe(clips, extras, order, packing)

    def notes(self, command: str, description: Description) -> list[str]:
        """Sentences that the user of ``fit`` or ``probe`` should read."""
        return [note for each in self for note in each.notes(command, description)]

    def not_counted(self, description: Description) -> list[str]:
        """What it took to make them, which a network's cost leaves out."""
        return [part for each in self for part in each.not_counted(description)]

    def preview(self, batch: Batch | BatchWithExtras) -> Tensor:
        """A batch as ``(clips, 3, time, height, width)`` RGB in [0, 1], if the main input has pictures."""
        pictures = self.main.pictures(batch.clips)
        for each in self.others:
            each.draw_on(pictures, batch.extras)
        return pictures
