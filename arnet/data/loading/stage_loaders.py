"""The DataModule's loaders, and what becomes of their batches on the device."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any, Literal, cast
from weakref import WeakSet

import numpy as np
import torch
from lightning import LightningDataModule
from torch import Tensor

from arnet.augment.batches import evaluation_batch, training_batch
from arnet.augment.training import Augmentation
from arnet.core.batch import Batch, BatchWithExtras, DecodedBatch
from arnet.core.errors import ArnetError, option
from arnet.core.labels import LabelSpace
from arnet.core.machine import cores_for_each
from arnet.core.protocol import Protocol
from arnet.core.recording import Described
from arnet.data.inputs.bank import Bank
from arnet.data.inputs.reading import ExtraReader, Inputs
from arnet.data.loading.balance import UNEVEN_RATIO, balanced_weights
from arnet.data.loading.batching import BatchDecoder
from arnet.data.loading.loader import ClipLoader
from arnet.data.loading.plan import Step, plan_epoch, plan_evaluation, training_steps
from arnet.data.loading.second_dataset import SecondDataset
from arnet.data.store.dataset import Description, Split
from arnet.data.store.shards import Sample
from arnet.data.video.sampling import Sampling


class StageLoaders(LightningDataModule):
    """Serves the splits that :class:`arnet.VideoDataModule` opens, by the settings that it checks.

    Attributes:
        settings: The arguments that a checkpoint carries, so that evaluation preprocesses as training did.
        protocol: That of the stage that was last set up.
        evaluated: The split that this stage evaluates.
        to_predict: What :meth:`predict_dataloader` gives.
        predict_bank: The bank of those samples, if it is not in the stored one.
        describe: A hand-crafted method's descriptor, which the loaders then run on whole videos.
        training_name: That of the split to train on.
        second_training: The training split of the second dataset, if there is one.
    """

    settings: dict[str, Any]
    protocol: Protocol
    description: Description
    labels: LabelSpace
    sampling: Sampling
    augmentation: Augmentation
    inputs: Inputs
    second: SecondDataset | None
    size: int
    batch_size: int
    num_workers: int | Literal["auto"]
    seed: int
    unlabelled: bool

    def __init__(self) -> None:
        super().__init__()
        self.evaluated: Split | None = None
        self.to_predict: Iterable[Sample] = ()
        self.predict_bank: ExtraReader | None = None
        self.describe: Callable[[Sample], Described] | None = None
        self.training_name = "train"
        self.second_training: Split | None = None
        self._training: Split | None = None
        self._loaders: WeakSet[ClipLoader] = WeakSet()

    @property
    def training(self) -> Split:
        """The training split."""
        if self._training is None:
            raise ArnetError('Call setup("fit") before asking for training clips.')
        return self._training

    @property
    def balances(self) -> bool | Literal["sqrt"]:
        """Whether training draws every class equally often, or else by the square root of its size."""
        if self.unlabelled:
            return False
        if self.settings["balance"] != "auto":
            return self.settings["balance"]
        counts = self.training.class_counts.values()
        is_own = not self.description.benchmark and not self.description.multi_label
        return is_own and max(counts) >= UNEVEN_RATIO * min(counts)

    def training_notes(self) -> Iterator[str]:
        """Sentences on how the batches differ from plain draws of the training split."""
        if self.unlabelled and self.training_name == "train" and "unlabelled" in self.description.splits:
            yield (
                "The unlabelled split may be a test list, so it is left out. "
                f"To train on it, pack it alone with {option('format', 'unlabelled')}."
            )
        if self.balances:
            counts = self.training.class_counts.values()
            how = "by the square root of that" if self.balances == "sqrt" else "equally often"
            yield f"Classes have {min(counts)} to {max(counts)} videos, and are drawn {how} ({option('data.balance')})."
        if self.second and (split := self.second_training):
            yield (
                f"{self.second.own_clips} of a batch's {self.batch_size} clips come from the {len(split)} videos "
                f"of {len(split.description.classes)} classes in {self.second.root}."
            )

    def train_dataloader(self) -> ClipLoader:
        """Follows the trainer's epoch and step. Without a trainer, each pass is the next epoch."""
        passes = count()

        def position() -> tuple[int, int]:
            if self.trainer is None or not self.trainer.training:
                return next(passes), 0
            return self.trainer.current_epoch, self.trainer.fit_loop.epoch_loop.batch_progress.current.ready

        return self.training_loader(position)

    def training_loader(self, position: Callable[[], tuple[int, int]]) -> ClipLoader:
        """A loader of training clips, each of whose passes starts at the epoch and step that `position` gives."""
        split, other, (rank, ranks) = self.training, self.second_training, self._rank()
        power, clips = (
            0.5 if self.balances == "sqrt" else 1,
            self.second.first_clips if self.second else self.batch_size,
        )
        weights = balanced_weights(split.labels, split.label_starts, power) if self.balances else None
        other_seed = self.seed + 1

        def plan() -> list[Step]:
            epoch, done = position()
            steps = plan_epoch(len(split), weights, clips, self.seed, epoch, rank, ranks)
            if self.second and other:
                steps = self.second.join(steps, len(other), other_seed, rank, ranks)
            return steps[done:]

        flip, readers = self.augmentation.flip, self._readers(split, training=True)
        decoder = BatchDecoder(self.sampling, None, self.labels, self.seed, flip, self.inputs, readers, self.describe)
        second = (other, replace(decoder, labels=other.description.labels, seed=other_seed)) if other else None
        return self._loader(split, decoder, plan, training_steps(len(split), clips, ranks), second)

    def val_dataloader(self) -> ClipLoader | list[ClipLoader]:
        """No loader at all when the dataset has no validation split: the test split never stands in."""
        return [] if self.evaluated is None else self.evaluation_loader()

    def evaluation_loader(self) -> ClipLoader:
        """A loader of every view of the :attr:`evaluated` split."""
        assert self.evaluated is not None
        videos_at_once = max(1, self.batch_size // self.protocol.views)
        steps = [Step(batch) for batch in plan_evaluation(len(self.evaluated), videos_at_once, *self._rank())]
        return self._loader(self.evaluated, self.evaluation_decoder(self.evaluated), steps.copy, len(steps))

    def test_dataloader(self) -> ClipLoader | list[ClipLoader]:
        return self.val_dataloader()

    def predict_dataloader(self) -> Iterator[DecodedBatch]:
        decoder = self.evaluation_decoder(None)
        return (decoder([sample], Step(np.array([place]))) for place, sample in enumerate(self.to_predict))

    def teardown(self, stage: str) -> None:
        """Stop the workers. Left until the exit, each would cost 5 seconds there before torch 2.14."""
        for loader in self._loaders:
            loader.stop_workers()

    def on_exception(self, exception: BaseException) -> None:
        """Lightning calls no :meth:`teardown` after an error or a stop."""
        self.teardown("")

    def transfer_batch_to_device(self, batch: DecodedBatch, device: torch.device, dataloader_idx: int) -> DecodedBatch:
        move = partial(torch.Tensor.to, device=device, non_blocking=device.type == "cuda")
        return batch._replace(
            pixels=move(batch.pixels),
            labels=move(batch.labels),
            positions=move(batch.positions),
            fields=None if batch.fields is None else move(batch.fields),
            extras=batch.extras and {name: move(values) for name, values in batch.extras.items()},
            second=batch.second and self.transfer_batch_to_device(batch.second, device, dataloader_idx),
        )

    def on_after_batch_transfer(self, batch: DecodedBatch, dataloader_idx: int = 0) -> Batch | BatchWithExtras:
        """Convert, crop and augment, on whichever device holds the batch."""
        if batch.described is not None:
            return Batch(cast(Tensor, batch.described), batch.labels, batch.positions)
        if batch.seeds is None:
            return evaluation_batch(batch, self.protocol, self.inputs.key_frame)
        ready = training_batch(batch, self.augmentation, self.size, self.labels)
        if batch.second is None or self.second_training is None:
            return ready
        other = training_batch(batch.second, self.augmentation, self.size, self.second_training.description.labels)
        aids = ready.aids | {"second_clips": other.clips, "second_labels": other.labels}
        return BatchWithExtras(ready.clips, ready.labels, ready.positions, ready.extras, aids)

    def evaluation_decoder(self, split: Split | None) -> BatchDecoder:
        """Decodes the protocol's clips of a split's samples, or of those to predict."""
        sampling = replace(self.sampling, frames=self.protocol.frames)
        readers = self._readers(split, training=False)
        return BatchDecoder(sampling, self.protocol.clips, self.labels, 0, False, self.inputs, readers, self.describe)

    def workers(self, device: str, devices: int) -> int:
        """The decoding processes for each of a machine's `devices` of this type."""
        cores = cores_for_each(devices)
        # On a CPU the network needs most of the cores itself.
        suited = cores // 4 if device == "cpu" else min(12, cores - 1)
        if self.describe and cores > 1:
            suited = cores  # the workers do all the work
        return max(0, suited) if self.num_workers == "auto" else self.num_workers

    def _readers(self, split: Split | None, training: bool) -> list[ExtraReader]:
        readers, bank = self.inputs.box_readers(self.labels, training), self.inputs.bank
        readers += self.inputs.aid_readers(training) if split else []
        if not bank:
            return readers
        own = None if split else self.predict_bank
        return [*readers, own or Bank(bank, split.name if split else "unlabelled", self.inputs.bank_window)]

    def _rank(self) -> tuple[int, int]:
        return (self.trainer.global_rank, self.trainer.world_size) if self.trainer else (0, 1)

    def _loader(
        self,
        split: Split,
        decoder: BatchDecoder,
        plan: Callable[[], list[Step]],
        length: int,
        second: tuple[Split, BatchDecoder] | None = None,
    ) -> ClipLoader:
        device = self.trainer.strategy.root_device.type if self.trainer else "cpu"
        workers = self.workers(device, self.trainer.num_devices if self.trainer else 1)
        loader = ClipLoader(split, decoder, plan, length, workers, device == "cuda", second)
        self._loaders.add(loader)
        return loader
