"""The task of naming a video's classes."""

from collections.abc import Sequence
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any, ClassVar

import torch
from torch import Tensor

from arnet.core.batch import Batch, BatchWithExtras
from arnet.core.errors import ArnetError, option
from arnet.core.labels import LabelSpace
from arnet.core.protocol import Average
from arnet.core.scoring import Scoring
from arnet.data.loading.datamodule import VideoDataModule
from arnet.data.store.dataset import Split
from arnet.metrics.evaluation import Evaluation, evaluate, metric_names
from arnet.metrics.scores import Scores
from arnet.models import cost
from arnet.models.selectors.base import Selector
from arnet.modules.linear_probe import check_linear
from arnet.modules.predictions import ClassPrediction, Prediction
from arnet.modules.settings import Draft, Layer
from arnet.modules.task import TaskModule
from arnet.objectives import Supervised


class VideoModule(TaskModule):
    """Classifies videos: it runs the network on each view of a video, and combines the views."""

    commands: ClassVar[tuple[str, ...]] = (
        "validate",
        "test",
        "predict",
        "explain",
        "export",
        "extract",
        "probe",
        "retrieve",
    )
    classifies = True

    def check_classes(self, classes: Sequence[Any]) -> None:
        if len(classes) < 2:
            raise ArnetError(f"A classifier needs at least two classes, but the data has only {classes}.")
        super().check_classes(classes)

    def check_arguments(self) -> None:
        if self.linear_probe:
            check_linear(self.network, self.objective)

    @property
    def scored_classes(self) -> tuple[str, ...]:
        return self.labels.classes

    @classmethod
    def dataset_settings(cls, draft: Draft) -> Layer:
        """A benchmark may ask for another task, as AVA asks who does what."""
        asked = Scoring.of(draft.dataset.benchmark).task if draft.dataset else None
        if asked is None or issubclass(cls, resolve_name(asked)):
            return {}
        return resolve_name(asked).in_place_of(draft)

    def check_modality(self, data: VideoDataModule) -> None:
        if data.unlabelled:
            raise ArnetError(f"A classifier needs labels: {option('data.unlabelled')} is for the pretext methods.")
        super().check_modality(data)

    def predict_step(self, batch: Batch, batch_idx: int) -> Tensor:
        """Each video's ``(videos, classes)`` probabilities, with its views combined."""
        return self.combine_views(self.view_logits(batch), self.data.protocol.average)

    def predict_videos(self, batch: Batch) -> list[Prediction]:
        return [ClassPrediction(self.labels, row) for row in self.predict_step(batch, 0).cpu()]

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
        return isinstance(self.network, Selector) and self._stage != "fit"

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
        return [*metric_names(self.labels, Scoring.of(split.description.benchmark).rule), "loss"]

    def on_validation_epoch_end(self) -> None:
        super().on_validation_epoch_end()
        assert self.evaluation is not None and self.data.evaluated is not None
        if self.evaluation.metrics and "loss" in self.metric_names(self.data.evaluated):
            # From the gathered scores, so every video counts once on any number of processes.
            self.log("val/loss", cross_entropy(self.evaluation.scores, self.labels))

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
