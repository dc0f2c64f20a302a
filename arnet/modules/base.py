"""The LightningModule that every family extends."""

import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import torch
from lightning import Callback
from lightning.pytorch.cli import OptimizerCallable
from lightning.pytorch.strategies import DDPStrategy
from lightning.pytorch.trainer.states import TrainerFn
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor

from arnet.callbacks.head_start import HeadStart
from arnet.callbacks.precise_batch_norm import PreciseBatchNorm
from arnet.core.batch import Batch
from arnet.core.errors import ArnetError, option
from arnet.core.labels import LabelSpace
from arnet.core.messages import say
from arnet.data.loading.datamodule import VideoDataModule
from arnet.data.store.dataset import Split
from arnet.metrics.evaluation import check_weights
from arnet.models import Network
from arnet.models.backbones import Backbone
from arnet.models.heads.data_started import DataStartedHead
from arnet.models.trained import keeping_trained, mark_trained, untrained, watch_loading
from arnet.modules import checkpoint, freezing
from arnet.modules.linear_probe import check_linear, classifiers
from arnet.modules.optimisation import Schedule, fine_tuning_rates, layer_rates, parameter_groups
from arnet.modules.scoring import ScoringModule, cross_entropy
from arnet.modules.softmax_check import refuse_probabilities
from arnet.modules.speed import allow_clipping, fuse
from arnet.modules.staging import Staging
from arnet.objectives import Objective, Supervised
from arnet.objectives.base import TEACHER
from arnet.objectives.weights import ClassWeights, weigh_classes

BatchNormPolicy = Literal["train", "partial", "frozen", "precise"]


class VideoModule(ScoringModule):
    """Trains a network, and scores videos by several views.

    Args:
        classes: Class names; ``fit`` takes them from the dataset.
        network: Built from the classes.
        multi_label: Whether a video can have several classes; ``fit`` takes it from the dataset.
        objective: Gives the loss; the family's by default.
        optimizer: Built from the parameter groups.
        schedule: The learning rate over the run.
        batch_norm: ``partial`` freezes all of a trunk's but the first, and ``frozen`` all. ``precise``
            recomputes the statistics, with the weights fixed, before each validation and at the end.
        bias_lr: Multiplies the learning rate of biases.
        classifier_lr: Multiplies the learning rate of the classifier.
        frozen_trunk: Train only the inserts and the head.
        class_weights: Multiply each class's loss: ``balanced``, or weights by class name, 1 where none is given.
        parts: For labels such as EPIC-KITCHENS' verb and noun; ``fit`` takes them from the dataset.
        layer_lr: Pairs of a path in the module, such as ``network.head``, and what multiplies the rate there.
        taught: Whether the teacher comes trained, so that its stage is skipped; ``fit --teacher`` sets it.
        linear_probe: Train only the classifier. All else runs as in a test, so its statistics stay fixed too.
        new_layer_lr: Multiplies the learning rate of every layer that starts from random weights, the classifier too.
        layer_decay: Multiplies the rate of a transformer's pretrained layers, once for each block after them.

    Attributes:
        origin: What a checkpoint needs besides the weights; set by the command line and by ``arnet.load``.
        classifies: Whether it scores classes, and so needs labels.
        lower_is_better: The figures that ``best.ckpt`` has least of.
        describes: Whether it takes descriptors of whole videos, and so has no views and no multiply-adds.
        commands: Those that its checkpoints serve, if not all.
        fixed_settings: Sections of settings that hold for it whatever the recipe and the scale.
    """

    default_objective: Callable[[], Objective] = Supervised
    classifies: ClassVar[bool] = True
    lower_is_better: ClassVar[tuple[str, ...]] = ("loss",)
    describes: ClassVar[bool] = False
    commands: ClassVar[tuple[str, ...] | None] = None
    fixed_settings: ClassVar[tuple[tuple[str, Any], ...]] = ()

    def __init__(
        self,
        classes: list,  # jsonargparse would copy a list[str] once for each of its items
        network: Callable[[LabelSpace], Network],
        multi_label: bool = False,
        objective: Objective | None = None,
        optimizer: OptimizerCallable = torch.optim.AdamW,
        schedule: Schedule | None = None,
        batch_norm: BatchNormPolicy = "train",
        bias_lr: float = 1.0,
        classifier_lr: float = 1.0,
        frozen_trunk: bool = False,
        class_weights: ClassWeights | None = None,
        parts: list[str] | None = None,
        taught: bool = False,
        layer_lr: list[tuple[str, float]] | None = None,
        linear_probe: bool = False,
        new_layer_lr: float = 1.0,
        layer_decay: float = 1.0,
    ) -> None:
        super().__init__()
        if len(classes) < 2 and self.classifies:
            raise ArnetError(f"A classifier needs at least two classes, but the data has only {classes}.")
        if not all(isinstance(name, str) for name in classes):
            raise ArnetError("The model's classes must be names: put quotes around any that look like numbers.")
        if min(bias_lr, classifier_lr, new_layer_lr) <= 0:
            raise ArnetError(
                f"{option('model.bias_lr')}, {option('model.classifier_lr')} and {option('model.new_layer_lr')} must "
                "be above 0."
            )
        if not 0 < layer_decay <= 1:
            raise ArnetError(f"{option('model.layer_decay')} must be above 0 and at most 1, not {layer_decay}.")
        self.labels = LabelSpace(tuple(classes), multi_label, tuple(parts or ()))
        self.network = network(self.labels)
        refuse_probabilities(self.network)
        self.objective = objective or type(self).default_objective()
        self.objective.prepare(self.network)
        stages = [stage for stage in self.objective.stages(self.network) if not (taught and stage.name == TEACHER)]
        self.taught, self.staging = taught, Staging(stages)
        self.objective.stage = stages[-1].name if stages else ""
        self.make_optimizer, self.schedule = optimizer, schedule or Schedule()
        self.batch_norm, self.bias_lr, self.classifier_lr = batch_norm, bias_lr, classifier_lr
        self.layer_lr = layer_rates(self, layer_lr or [])
        self.new_layer_lr = new_layer_lr
        self.layer_decay = layer_decay
        self._new_layers: list[str] | None = None  # found at the first fit, and kept in its checkpoints
        self.frozen_trunk, self.class_weights = frozen_trunk, class_weights
        self.linear_probe = linear_probe
        if linear_probe and self.classifies:
            check_linear(self.network, self.objective)
        self.origin: checkpoint.CheckpointMetadata | None = None
        for layer in untrained(self.modules()):
            watch_loading(layer)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """``small`` has few steps in which to learn a new classifier; ``tiny`` has no statistics to keep."""
        plain = {"bias_lr": 1.0, "layer_lr": None}
        return plain | ({"classifier_lr": 1.0, "batch_norm": "train"} if scale == "tiny" else {"classifier_lr": 10.0})

    def datamodule(self, root: str | Path | None = None, **changes: Any) -> VideoDataModule:
        """A DataModule with the sampling and preprocessing that this checkpoint was trained with."""
        if self.origin is None:
            raise ArnetError("Only a module from arnet.load knows its preprocessing.")
        return VideoDataModule.from_settings(self.origin.data | ({"root": root} if root else {}) | changes)

    def load_starting_weights(self) -> None:
        """Load each backbone's image weights. One that has none must have no frozen layers.

        A layer that was already loaded or trained keeps its weights, so a second call does nothing.
        """
        self.freeze_for_training()
        _load_image_weights(freezing.backbones(self))

    def on_fit_start(self) -> None:
        if self.origin is not None and self.trainer.is_global_zero:  # which alone writes checkpoints
            self.origin = self.origin.with_footage_of(self.data)
        # Unlike `setup`, this runs after a checkpoint is restored, so a resumed run downloads nothing.
        self._load_named_weights()

    def _load_named_weights(self) -> None:
        _load_image_weights([backbone for backbone in freezing.backbones(self) if backbone.weights is not None])

    @property
    def modalities(self) -> tuple[str, ...]:
        """What it can be trained on. A network sees depth and silhouettes as grey pictures."""
        return getattr(self.network, "reads", ("video", "depth", "silhouette"))

    def check_modality(self, data: VideoDataModule) -> None:
        """Refuse a dataset of another kind than the method reads, or than its checkpoint learned from."""
        if data.unlabelled and self.classifies:
            raise ArnetError(f"A classifier needs labels: {option('data.unlabelled')} is for the pretext methods.")
        held, learned = data.description.packing.modality, self.origin and self.origin.packing.get("modality", "video")
        if held not in (wanted := (learned,) if learned in self.modalities else self.modalities):
            raise ArnetError(f"{data.root} holds {held} data, but this model reads {' or '.join(wanted)}.")

    def setup(self, stage: str) -> None:
        self.leaks = None
        if stage != "predict":
            self.check_modality(self.data)
        self.data.use_labels(self.labels)
        for name in ("boxes", "bank"):
            if getattr(self.data.inputs, name) and name not in inspect.signature(self.network.forward).parameters:
                raise ArnetError(
                    f"{option(f'data.{name}')} is set, but a {type(self.network).__name__} network reads no {name}."
                )
        if self.origin is not None:
            self.origin.check_features(self.data, with_bank=stage != "predict")
        if stage == "fit":
            if self.objective.stages(self.network) and isinstance(strategy := self.trainer.strategy, DDPStrategy):
                strategy._ddp_kwargs["find_unused_parameters"] = True  # those of the other stages
            self.freeze_for_training()
            self.weigh_classes(self.data)
            self.train()

    def weigh_classes(self, data: VideoDataModule) -> None:
        """Give the objective its class weights."""
        if self.class_weights is not None:
            counts, videos = data.training.class_counts, len(data.training)
            self.objective.class_weights = weigh_classes(self.class_weights, self.labels, counts, videos)

    def freeze_for_training(self) -> None:
        """Freeze what this method keeps fixed."""
        if self.batch_norm in ("partial", "frozen"):
            freezing.freeze_batch_norm(self, keep_first=self.batch_norm == "partial")
        if self.frozen_trunk:
            for backbone in freezing.backbones(self):
                backbone.freeze_trunk()
        if self.linear_probe:
            self.network.requires_grad_(False)
            for classifier in classifiers(self.network):
                classifier.requires_grad_(True)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        freezing.hold_frozen_statistics(self)
        self.staging.rest()
        if self.linear_probe:
            self.network.eval()
        return self

    def begin_next_stage(self) -> None:
        """Move on to the objective's next stage."""
        self.staging.release()
        self.staging.begun += 1
        self.objective.stage = self.staging.stages[self.staging.begun - 1].name
        with torch.no_grad():
            self.objective.begin(self.network)
        self._hold_other_stages()

    def _hold_other_stages(self) -> None:
        self.objective.stage = self.staging.stages[self.staging.begun - 1].name
        self.staging.hold(self)
        self.train()

    def on_train_batch_start(self, batch: Batch, batch_idx: int) -> None:
        while self.staging.begun < self.staging.due(self.trainer.lr_scheduler_configs[0].scheduler.last_epoch):
            self.begin_next_stage()
            if (count := len(self.staging.stages)) > 1:
                say(
                    f"Stage {self.staging.begun} of {count}, {self.objective.stage}, begins at step {self.global_step}."
                )

    def on_train_end(self) -> None:
        self.staging.release()

    def training_step(self, batch: Batch, batch_idx: int) -> Tensor:
        figures = self.objective(self.network, batch)
        self.log_dict({f"train/{name}": value for name, value in ({"loss": figures["loss"]} | figures).items()})
        return figures["loss"]

    def on_train_epoch_end(self) -> None:
        check_weights(self)

    def configure_callbacks(self) -> Sequence[Callback]:
        callbacks: list[Callback] = (
            [PreciseBatchNorm()] if self.batch_norm == "precise" and not self.linear_probe else []
        )
        if any(isinstance(layer, DataStartedHead) for layer in self.network.modules()):
            callbacks.append(HeadStart())
        return callbacks

    def configure_optimizers(self) -> OptimizerLRScheduler:
        optimizer = self.make_optimizer(self._parameter_groups())
        fuse(optimizer)
        if self.trainer.gradient_clip_val:
            allow_clipping(optimizer)
        batch = self.data.batch_size * self.trainer.world_size * self.trainer.accumulate_grad_batches
        reference, stated = self.schedule.reference_batch, optimizer.defaults["lr"]
        rate = self.schedule.peak_rate(stated, batch)
        scaled = f" (the recipe's {stated:g} is for a batch of {reference})" if reference not in (None, batch) else ""
        shares = f"{self.data.batch_size} clips on each of {self.trainer.world_size} devices"
        say(
            f"Total batch size {batch}, learning rate {rate:g}{scaled}."
            + f" A batch has {shares}." * (self.trainer.world_size > 1)
        )
        if self.new_layer_lr != 1 and self._new_layers:
            say(f"Layers that start from random weights get {self.new_layer_lr:g} times that rate.")
        self._rates = [rate * group["lr_scale"] for group in optimizer.param_groups]
        for group, group_rate in zip(optimizer.param_groups, self._rates, strict=True):
            group["lr"] = group_rate

        total = self.trainer.estimated_stepping_batches
        if not 0 <= total < float("inf"):
            raise ArnetError(
                f"The schedule needs the run's length: set {option('trainer.max_epochs')} or "
                f"{option('trainer.max_steps')}."
            )
        self.staging.plan(int(total), -(-len(self.data.training) // batch))
        scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: self.staging.factor(self.schedule, step))
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": scheduler, "interval": "step"}}

    def _parameter_groups(self) -> list[dict[str, Any]]:
        if self._new_layers is None:
            self._load_named_weights()  # Lightning asks for the optimiser before it calls on_fit_start
            new = set(untrained(self.modules()))
            self._new_layers = [path for path, layer in self.named_modules() if layer in new]
        rates = fine_tuning_rates(self, set(self._new_layers), self.new_layer_lr, self.layer_decay)
        for layer, factor in self.layer_lr.items():
            rates[layer] = rates.get(layer, 1) * factor
        return parameter_groups(self, self.bias_lr, self.classifier_lr, rates)

    def on_train_start(self) -> None:
        mark_trained(self.modules())
        if self.staging.begun:
            self._hold_other_stages()
        # A resumed optimiser holds the rates it was saved with, which a longer run or other devices change.
        for config in self.trainer.lr_scheduler_configs:
            scheduler: Any = config.scheduler
            scheduler.base_lrs = self._rates
            for group, rate, factor in zip(
                scheduler.optimizer.param_groups, self._rates, scheduler.lr_lambdas, strict=True
            ):
                group["initial_lr"], group["lr"] = rate, rate * factor(scheduler.last_epoch)

    def metric_names(self, split: Split) -> list[str]:
        names = super().metric_names(split)
        return names if self.describes else [*names, "loss"]

    def on_validation_epoch_end(self) -> None:
        super().on_validation_epoch_end()
        if self.evaluation is not None and self.evaluation.metrics and not self.describes:
            # From the gathered scores, so every video counts once on any number of processes.
            self.log("val/loss", cross_entropy(self.evaluation.scores, self.labels))

    def on_load_checkpoint(self, content: dict[str, Any]) -> None:
        self._new_layers = content.get("new_layers")
        if "stages" in content:
            self.staging.load_state_dict(content["stages"])
        if self.origin is not None and "arnet" in content:
            self.origin = self.origin.continuing(checkpoint.CheckpointMetadata.stored_in(content))

    def on_save_checkpoint(self, content: dict[str, Any]) -> None:
        content["new_layers"] = self._new_layers
        if self.staging.stages:
            content["stages"] = self.staging.state_dict()
        if self.origin is not None:
            if self.trainer.state.fn == TrainerFn.FITTING:
                self.origin = self.origin.trained_on(self.data)
            self.origin.store(content)


def _load_image_weights(backbones: list[Backbone]) -> None:
    # Decided first, because one backbone may hold another.
    waiting = [backbone for backbone in backbones if untrained(backbone.image_layers().values())]
    for backbone in waiting:
        backbone.check_frozen_layers()
        with keeping_trained(backbone):
            backbone.load_starting_weights()
