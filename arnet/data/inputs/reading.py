"""What a network reads besides colour frames, and whether a dataset has it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from arnet.augment.training import Augmentation
from arnet.core.errors import ArnetError, option, unknown
from arnet.core.inputs import Fields
from arnet.core.labels import LabelSpace
from arnet.core.skeletons import SKELETONS
from arnet.data.inputs.boxes import read_boxes, read_people
from arnet.data.inputs.compressed import read_compressed
from arnet.data.inputs.flow import read_flow
from arnet.data.inputs.sound_windows import read_sound_windows
from arnet.data.store.dataset import Description
from arnet.data.store.packing import Features, Packing
from arnet.data.store.remote import Root
from arnet.data.store.shards import FLOW, Sample

ExtraReader = Callable[[Sample, np.ndarray], dict[str, np.ndarray]]
"""From a sample and its ``(clips, time)`` frame numbers to named arrays, each with a leading dimension of clips."""


@dataclass(frozen=True)
class Inputs:
    """The DataModule's arguments of these names."""

    fields: Fields | None = None
    boxes: int = 0
    key_frame: bool = False
    bank: Path | None = None
    bank_window: int = 20
    skeleton: str | None = None
    people: int = 0
    sound: bool = False

    def __post_init__(self) -> None:
        if min(self.boxes, self.people) < 0 or self.bank_window < 1:
            raise ArnetError(
                f"{option('data.boxes')} and {option('data.people')} must be 0 or more, and "
                f"{option('data.bank_window')} at least 1."
            )
        if self.skeleton and self.skeleton not in SKELETONS:
            raise unknown("skeleton", self.skeleton, SKELETONS)

    @property
    def compressed(self) -> bool:
        """Whether the codec's motion vectors are read."""
        return self.fields in ("compressed", "compressed_steps")

    @cached_property
    def banked(self) -> Features | None:
        """What the bank holds."""
        features = Description.read(self.bank).features if self.bank else None
        if self.bank and features is None:
            raise ArnetError(
                f"{option('data.bank', self.bank)} holds videos: make features of them with `arnet extract`."
            )
        return features

    def check_augmentation(self, augmentation: Augmentation) -> None:
        """Refuse the changes that the other inputs would not follow."""
        has = {
            "fields": self.fields,
            "boxes": self.boxes,
            "bank": self.bank,
            "people": self.people,
            "sound": self.sound,
        }
        warped, mixed = ("fields", "boxes", "people"), ("boxes", "bank", "people", "sound")
        for change, spoils in {"rand_augment": warped, "mixup": mixed, "cutmix": mixed}.items():
            for name in filter(has.get, spoils if getattr(augmentation, change) else ()):
                raise ArnetError(
                    f"{option(f'data.{name}')} cannot follow {option(f'data.augmentation.{change}')}: set that to 0."
                )

    def check_dataset(self, root: Root, description: Description, training: bool = False) -> None:
        """Stop, with the command that mends it, if the dataset lacks an input."""
        packing = description.packing
        if packing.skeleton != (self.skeleton or ""):
            held = f"{packing.skeleton} skeletons" if packing.skeleton else "no skeletons"
            read = f"{self.skeleton} skeletons" if self.skeleton else "pictures"
            raise ArnetError(f"{root} holds {held}, but the network reads {read}.")
        if description.features and (self.fields or self.boxes or self.people or self.sound):
            raise ArnetError(f"{root} holds features, which have no {option('data.fields')}, boxes, people or sound.")
        if self.fields == "flow" and not packing.flow:
            raise ArnetError(f"{root} has no stored flow: run {description.pack_again(flow='tvl1')}.")
        if self.compressed and not packing.compressed:
            raise ArnetError(f"{root} has no motion vectors: run {description.pack_again(compressed=True)}.")
        if (self.boxes or (self.people and training)) and not (packing.boxes or packing.detector):
            raise ArnetError(f"{root} has no boxes: run {description.pack_again(detector='detr')}.")
        if self.sound and not packing.sound:
            raise ArnetError(f"{root} has no sound: run {description.pack_again(sound=True)}.")
        if self.sound and all(split.silent == split.videos for split in description.splits.values()):
            raise ArnetError(f"Every video in {root} is silent, and {option('data.sound')} needs some that are not.")

    def packing_for_files(self, trained: Packing) -> Packing:
        """How ``predict`` stores a file: as the training videos were, without what the network does not read."""
        return replace(
            trained,
            flow=(trained.flow or "tvl1") if self.fields == "flow" else "",
            boxes=False,
            sound=False,
            detector=(trained.detector or "detr") if self.boxes else "",
        )

    def read_fields(self, sample: Sample, numbers: np.ndarray) -> np.ndarray:
        """``(frames, channels, height, width)`` int16."""
        if self.fields != "flow":
            return read_compressed(sample, numbers.ravel().tolist(), self.fields == "compressed")
        if FLOW not in sample.attachments:
            raise ArnetError(f"{sample.name} was packed without flow: pack it with {option('flow')}.")
        return read_flow(sample, numbers.ravel().tolist())

    def box_readers(self, labels: LabelSpace, training: bool) -> list[ExtraReader]:
        """The reader of boxes, if they are wanted."""
        reader = partial(read_boxes, most=self.boxes, key_frame=self.key_frame, labels=labels, training=training)
        return [reader] if self.boxes else []

    def aid_readers(self, training: bool) -> list[ExtraReader]:
        """The readers of what the objective gets, and the network does not."""
        people: list[ExtraReader] = [partial(read_people, most=self.people)] if self.people and training else []
        return [*people, read_sound_windows] if self.sound else people
