"""The module of the hand-crafted methods."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor

from arnet.classical.base import Pipeline
from arnet.core.batch import Batch
from arnet.core.errors import ArnetError, option
from arnet.core.messages import say
from arnet.core.recording import Described
from arnet.data.loading.loader import ClipLoader
from arnet.data.loading.plan import Step, plan_training
from arnet.data.pack.splitting import recording_names
from arnet.modules.base import VideoModule
from arnet.modules.checkpoint import CheckpointMetadata, read_checkpoint
from arnet.modules.describing import DescribedSplit, Describer, default_cache_dir

# The least size passes any check of a crop against the packed frames.
_NO_CLIPS = {"protocol": "1x1", "val_protocol": "1x1", "size": 1, "fields": None}


class ClassicalModule(VideoModule):
    """Fits a :class:`Pipeline` in one epoch.

    The loader's workers describe and cache each batch of whole videos, so a run can stop and resume at any step.
    After the last step, or where a limit ends the run, the pipeline is fitted to the videos of all steps so far.
    """

    describes = True
    commands = ("validate", "test", "predict")
    fixed_settings = (
        ("data", _NO_CLIPS | {"balance": False, "batch_size": 4}),
        ("trainer", {"max_epochs": 1, "accelerator": "cpu", "devices": 1, "precision": "32-true"}),
    )
    network: Pipeline

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if not isinstance(self.network, Pipeline):
            raise ArnetError(f"A ClassicalModule needs a Pipeline, not a {type(self.network).__name__}.")
        if self.labels.multi_label:
            raise ArnetError("The hand-crafted methods give a video one class, but this data has several.")

    @property
    def modalities(self) -> tuple[str, ...]:
        return self.network.descriptor.reads

    def start_from(self, source: str | None) -> CheckpointMetadata | None:
        """Give the descriptor the weights of ``--init_from``. Only one that has weights takes that, and it must."""
        descriptor = self.network.descriptor
        if not descriptor.trained_by:
            if source:
                raise ArnetError(
                    f"{option('init_from', source)} would do nothing, since this method starts from no weights."
                )
            return None
        remedy = (
            f"run `arnet fit --method {descriptor.trained_by}` at this {option('scale')}, and pass its checkpoint as "
            f"{option('init_from')}"
        )
        if not source:
            raise ArnetError(f"This method describes videos with trained networks: {remedy}.")
        origin, content = read_checkpoint(Path(source))
        stored = content["state_dict"]
        prefix = "network.descriptor." if any(key.startswith("network.descriptor.") for key in stored) else "network."
        stored = {key.removeprefix(prefix): tensor for key, tensor in stored.items()}
        wanted = descriptor.state_dict()
        for key in (key for key in wanted if key not in stored or stored[key].shape != wanted[key].shape):
            raise ArnetError(f"The checkpoint {source} lacks, or has another shape for, {key}: {remedy}.")
        descriptor.load_state_dict({key: stored[key] for key in wanted})
        return origin

    def setup(self, stage: str) -> None:
        super().setup(stage)
        if stage == "fit" and self.trainer.world_size > 1:
            raise ArnetError(
                f"A hand-crafted method fits in one process, which uses all cores: pass {option('trainer.devices', 1)}."
            )
        if stage == "fit" and self.data.balances:
            raise ArnetError(
                f"A hand-crafted method is fitted to every video once: set {option('data.balance', False)}."
            )
        if self.data.protocol.views > 1:
            raise ArnetError("A hand-crafted method describes whole videos, so its protocol must be 1x1.")
        if stage != "fit":
            self.network.classifier.check_fitted()
        # What `predict` is shown is seen once, so it leaves nothing behind.
        folder = None if stage == "predict" else self.data.cache_dir or default_cache_dir()
        self.data.describe = Describer(self.network.descriptor, folder, self.data.cache_bytes)

    def teardown(self, stage: str) -> None:
        self.data.describe = None

    def train(self, mode: bool = True) -> Any:
        super().train(mode)
        self.network.descriptor.eval()
        return self

    def forward(self, clips: Tensor, **extras: Tensor) -> Tensor:
        """Each video's descriptors to ``(videos, classes)`` logits."""
        return self.network(clips).to(self.device)

    def on_train_batch_start(self, batch: Batch, batch_idx: int) -> None:
        """There are no stages."""

    def training_step(self, batch: Batch, batch_idx: int) -> Tensor:
        return torch.zeros((), requires_grad=True)

    def on_train_batch_end(self, outputs: Any, batch: Batch, batch_idx: int) -> None:
        trainer, data, steps = self.trainer, self.data, batch_idx + 1
        if steps >= trainer.num_training_batches or trainer.should_stop or self.global_step == trainer.max_steps:
            plan = plan_training(len(data.training), data.batch_size, data.seed, 0)
            self._fit(np.concatenate(plan if self.current_epoch else plan[:steps]).tolist())

    def _fit(self, positions: list[int]) -> None:
        split, describe = self.data.training, self.data.describe
        assert isinstance(describe, Describer)
        records = split.records()
        positions.sort(key=lambda each: (records[each].name, each))  # or the result would depend on the shards' order
        labels = np.array([self.labels.numbers[records[position].labels[0]] for position in positions])
        count = f"{len(positions)}" + f" of the {len(split)}" * (len(positions) < len(split))
        if len(set(labels)) < 2:
            raise ArnetError(f"A classifier needs two classes, but the {count} videos that were read are of one.")
        say(f"Fitting the classifier to {count} videos.")
        videos, recordings = DescribedSplit(split, positions, describe, self._in_workers), recording_names(records)
        if figures := self.network.fit(videos, labels, [recordings[each] for each in positions], self.data.seed):
            say("On the training videos: " + ", ".join(f"{name} {value:.3g}" for name, value in figures.items()) + ".")
            for logger in self.loggers:
                logger.log_metrics({f"train/{name}": value for name, value in figures.items()}, self.global_step - 1)

    def _in_workers(self, positions: Sequence[int]) -> Iterator[Described]:
        data, steps = self.data, [Step(np.array([position])) for position in positions]
        decoder, workers = data.evaluation_decoder(data.training), data.workers("cpu", 1)
        for batch in ClipLoader(data.training, decoder, steps.copy, len(steps), workers, pin_memory=False):
            yield from batch.described or ()

    def configure_optimizers(self) -> OptimizerLRScheduler:
        """One without weights, since Lightning counts a run's steps by it."""
        return torch.optim.SGD([{"params": [], "lr_scale": 1.0}], lr=0.0)
