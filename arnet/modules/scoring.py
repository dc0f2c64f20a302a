"""The half of every module that scores videos."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import Any

import torch
from lightning import LightningModule
from lightning.pytorch.trainer.states import TrainerFn
from torch import Tensor

from arnet.core.batch import Batch, BatchWithExtras
from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.core.protocol import Average
from arnet.core.scoring import Scoring
from arnet.data.loading.datamodule import VideoDataModule
from arnet.data.store.dataset import Split
from arnet.metrics.evaluation import Evaluation, evaluate, metric_names
from arnet.metrics.scores import Scores, VideoScores
from arnet.models import Network, cost
from arnet.models.selectors.base import Selector
from arnet.modules.checkpoint import CheckpointMetadata
from arnet.modules.leaks import Leaks, find_leaks
from arnet.objectives import Supervised


class ScoringModule(LightningModule):
    """Runs a network on each view of a video, combines the views, and computes the figures.

    Attributes:
        evaluation: The results of the last validation or test.
        leaks: The evaluated videos whose footage the weights have met, which the figures leave out.
    """

    network: Network
    labels: LabelSpace
    origin: CheckpointMetadata | None

    def __init__(self) -> None:
        super().__init__()
        self.video_scores = VideoScores()
        self.evaluation: Evaluation | None = None
        self.leaks: Leaks | None = None

    @property
    def data(self) -> VideoDataModule:
        """The trainer's DataModule."""
        data = getattr(self.trainer, "datamodule", None)
        if not isinstance(data, VideoDataModule):
            raise ArnetError("Pass the trainer an arnet.VideoDataModule as `datamodule`.")
        return data

    def forward(self, clips: Tensor, **extras: Tensor) -> Tensor:
        """``(batch, 3, time, height, width)`` RGB in [0, 1] to ``(batch, classes)`` logits."""
        return self.network(clips, **extras)

    def predict_step(self, batch: Batch, batch_idx: int) -> Tensor:
        """Each video's ``(videos, classes)`` probabilities, with its views combined."""
        return self.combine_views(self.view_logits(batch), self.data.protocol.average)

    @contextmanager
    def full_precision(self) -> Iterator[None]:
        """Mixed precision in ``fit`` is asked for training; its validation stays exact."""
        in_fit = self.trainer.state.fn == TrainerFn.FITTING
        with _without_tf32(), torch.autocast(self.device.type, enabled=False) if in_fit else nullcontext():
            yield

    def view_logits(self, batch: Batch) -> Tensor:
        """``(videos, views, classes)``, as evidence about the video itself even where a view is mirrored."""
        with self.full_precision():
            size = self.data.batch_size
            parts = (_part(batch, slice(start, start + size)) for start in range(0, len(batch.clips), size))
            logits = torch.cat([self(clips, **extras) for clips, extras in parts])
        logits = logits.float()
        if self.data.protocol.crops == 10:
            plain, mirrored = logits.unflatten(0, (-1, 2, 5)).unbind(1)
            logits = torch.stack([plain, self.labels.mirrored(mirrored)], 1).flatten(0, 2)
        return logits.unflatten(0, (len(batch.positions), -1))

    def combine_views(self, logits: Tensor, average: Average) -> Tensor:
        """``(videos, views, classes)`` logits to ``(videos, classes)`` probabilities."""
        if average == "logits":
            return self.labels.probabilities(logits.mean(1))
        probabilities = self.labels.probabilities(logits)
        return probabilities.amax(1) if average == "max" else probabilities.mean(1)

    def validation_step(self, batch: Batch, batch_idx: int) -> None:
        self.video_scores.update(*self.score_videos(batch))

    def score_videos(self, batch: Batch) -> Scores:
        """A row for each video. A selector's `details` are the multiply-adds that it spent, in billions."""
        if self._counts_compute:
            logits, details = self._counted_logits(batch)
        else:
            logits, details = self.view_logits(batch), torch.zeros(len(batch.positions), 1, device=self.device)
        probabilities = self.combine_views(logits, self.data.protocol.average)
        clip_hits = self.labels.one_hot(batch.labels).gather(1, logits.argmax(2)).float().mean(1)
        return Scores(batch.positions, probabilities, batch.labels, clip_hits, details)

    @property
    def _counts_compute(self) -> bool:
        return isinstance(self.network, Selector) and self.trainer.state.fn != TrainerFn.FITTING

    def _counted_logits(self, batch: Batch) -> tuple[Tensor, Tensor]:
        logits, spent, views = [], [], len(batch.clips) // len(batch.positions)
        for place in range(len(batch.positions)):
            clips, extras = _part(batch, slice(place * views, (place + 1) * views))
            alone: Any = BatchWithExtras(clips, batch.labels[place, None], batch.positions[place, None], extras)
            with cost.counting() as so_far:
                logits.append(self.view_logits(alone))
            spent.append([so_far() / 1e9])
        return torch.cat(logits), batch.clips.new_tensor(spent)

    def evaluate(self, scores: Scores, split: Split) -> Evaluation:
        """The figures of some or all of a split's videos."""
        evaluation = evaluate(scores, self.labels, Scoring.of(split.description.benchmark).rule, split.video_names)
        return replace(evaluation, gmacs=scores.details[:, 0]) if self._counts_compute else evaluation

    def metric_names(self, split: Split) -> list[str]:
        """The figures that :meth:`evaluate` gives."""
        return metric_names(self.labels, Scoring.of(split.description.benchmark).rule)

    def test_step(self, batch: Batch, batch_idx: int) -> None:
        self.validation_step(batch, batch_idx)

    def on_validation_epoch_end(self) -> None:
        self._finish_evaluation("val")

    def on_test_epoch_end(self) -> None:
        self._finish_evaluation("test")

    def counted(self, positions: Tensor) -> Tensor:
        """Whether the figures count each of these evaluated videos."""
        if self.leaks is None:
            data, split = self.data, self.data.evaluated
            assert split is not None
            found = find_leaks(self.origin, data.root, split, data.inputs.bank) if self.trainer.is_global_zero else None
            self.leaks = self.trainer.strategy.broadcast(found)
            assert self.leaks is not None
        counted = torch.from_numpy(self.leaks.counted)[positions]
        needs_a_figure = self.trainer.state.fn == TrainerFn.FITTING  # for its checkpoints and callbacks
        return ~counted if needs_a_figure and not counted.any() else counted

    def _finish_evaluation(self, prefix: str) -> None:
        split = self.data.evaluated
        assert split is not None
        scores = self.video_scores.collect()
        counted = self.counted(scores.positions)
        self.evaluation = self.evaluate(scores, split)
        if not counted.any():
            self.evaluation = self.evaluation.without_figures()
        elif not counted.all():
            self.evaluation = replace(self.evaluate(scores.only(counted), split), with_leaks=self.evaluation)
        # Every rank holds the same gathered figures, so there is nothing to synchronise.
        self.log_dict({f"{prefix}/{name}": value for name, value in self.evaluation.metrics.items()}, prog_bar=True)


def cross_entropy(scores: Scores, labels: LabelSpace) -> float:
    """The mean loss of videos' scores, without the class weights, smoothing or other terms of a method's training."""
    truth = scores.labels.float() if labels.multi_label else scores.labels
    return float(Supervised().loss(labels.logits(scores.probabilities), truth, labels))


def _part(batch: Batch, rows: slice) -> tuple[Tensor, dict[str, Tensor]]:
    return batch.clips[rows], {name: values[rows] for name, values in batch.extras.items()}


@contextmanager
def _without_tf32() -> Iterator[None]:
    """Recent GPUs round fp32 convolutions to 10 bits unless told not to."""
    allowed, torch.backends.cudnn.allow_tf32 = torch.backends.cudnn.allow_tf32, False
    try:
        yield
    finally:
        torch.backends.cudnn.allow_tf32 = allowed
