"""The module that finds who does what, as AVA asks."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError, option
from arnet.core.finite import check_finite
from arnet.data.inputs.boxes import stored_boxes
from arnet.data.loading.datamodule import VideoDataModule
from arnet.data.store.dataset import Split
from arnet.metrics.calibration import Verdicts
from arnet.metrics.evaluation import Evaluation, per_class_rows
from arnet.metrics.frame_map import MOST_DETECTIONS, FrameMeanAveragePrecision, best_detections, mark_hits
from arnet.metrics.scores import Scores, VideoScores
from arnet.models.ops.roi import box_iou, is_present
from arnet.modules.classification import VideoModule
from arnet.modules.predictions import PeoplePrediction, Person, Prediction
from arnet.modules.settings import Draft, Layer
from arnet.modules.task_report import Table, TaskReport
from arnet.objectives.actors import EachActor

_RULES = (
    f"map counts each key frame's {MOST_DETECTIONS} best detections, as the AVA challenge does. "
    "map_keep_all counts them all, as PySlowFast does for its published figures."
)
_AVERAGING_HEADS = ("arnet.models.heads.GlobalPool", "arnet.models.heads.SegmentConsensus")
_REFUSALS = {
    "explain": "scores each person's box, so it has no score of the video to explain",
    "export": "cannot be exported: it reads boxes, and an exported model takes only frames",
    "probe": "cannot be probed: it scores people at a key frame, not clips",
    "retrieve": "scores people at a key frame, and retrieval compares whole videos",
}


class DetectionModule(VideoModule):
    """Scores each person in a key frame, and gives frame-mAP. A whole sample has its best person's score in a class."""

    default_objective = EachActor
    commands = ("validate", "test", "predict", "extract")
    result_tables = ("detections.csv",)

    @classmethod
    def in_place_of(cls, draft: Draft) -> Layer:
        """A RoI head takes the place of an averaging one. Any other head, network or loss is the method's mechanism."""
        values = draft.values
        if "model.network.class_path" not in values:
            return {}
        if (
            values["model.network.class_path"] != "arnet.models.Stream"
            or values.get("model.network.head.class_path") not in _AVERAGING_HEADS
            or values.get("model.objective.class_path") not in (None, "arnet.objectives.Supervised")
        ):
            raise ArnetError(
                "AVA needs a head that scores each person, which would replace this method's mechanism: "
                "choose one that averages its features, such as slowfast, i3d, non-local or tsm."
            )
        stated = draft.settings["model"]["init_args"]
        head = {name: values[f"model.network.head.{name}"] for name in ("dropout", "init_std")}
        network = stated["network"]["init_args"] | {"head": {"class_path": "arnet.models.heads.RoiHead", **head}}
        arguments = {name: values[f"model.{name}"] for name in ("batch_norm", "bias_lr")} | stated
        arguments["network"] = {"class_path": "arnet.models.streams.ActorStream", "init_args": network}
        arguments.pop("objective", None)
        layer: Layer = {
            "model": {"class_path": "arnet.modules.DetectionModule", "init_args": arguments},
            "data": {"protocol": "1x1", "val_protocol": "1x1", "eval_frames": None},
        }
        if "model.network.backbone.last_stride" in values:
            layer["model.network.backbone.last_stride"] = 1
        return layer

    @classmethod
    def takes_from_start(cls, key: str) -> bool:
        """Its head scores people, and has no window."""
        return not key.startswith("model.network.head.")

    def refusal(self, command: str, source: str | Path) -> str:
        return f"{source} {_REFUSALS[command]}." if command in _REFUSALS else super().refusal(command, source)

    def prepare(self, data: VideoDataModule, stage: str) -> None:
        super().prepare(data, stage)
        # A row for each person. Rows for key frames would be mostly padding: hundreds of megabytes on AVA.
        self._person_scores = VideoScores()
        self._scored_people: Scores | None = None
        if not data.key_frame:
            raise ArnetError(f"This network scores the people in a key frame: set {option('data.key_frame', True)}.")
        if stage != "predict" and data.description.benchmark != "ava":
            raise ArnetError(
                f"{data.root} does not label each person: this network needs a dataset of {option('format')} ava."
            )
        has_twins = any(twin not in (place, None) for place, twin in enumerate(self.labels.mirrors))
        if stage == "fit" and has_twins and data.augmentation.flip:
            raise ArnetError(
                f"A mirror would mislabel people's left and right: pass {option('data.augmentation.flip', False)}."
            )

    def score_people(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """``(videos, boxes, 4)`` boxes and their ``(videos, boxes, classes)`` probabilities, -1 for an absent one."""
        boxes = batch.extras["boxes"][:, batch.clips.shape[2] // 2]
        probabilities = self.labels.probabilities(self.view_logits(batch)[:, 0])
        check_finite(probabilities, "scores")
        return boxes, probabilities.where(is_present(boxes)[..., None], -1)

    def predict_step(self, batch: Batch, batch_idx: int) -> Tensor:
        return self.score_people(batch)[1].amax(1).clamp(min=0)

    def predict_videos(self, batch: Batch) -> list[Prediction]:
        boxes, probabilities = self.score_people(batch)
        predictions: list[Prediction] = []
        for in_video, scores in zip(boxes.cpu(), probabilities.cpu(), strict=True):
            pairs = zip(in_video, scores, strict=True)
            people = [Person(self.labels, row, tuple(box.tolist())) for box, row in pairs if is_present(box)]
            predictions.append(PeoplePrediction(self.labels, scores.amax(0).clamp(min=0), people))
        return predictions

    def score_videos(self, batch: Batch) -> Scores:
        """The ``details`` of a key frame are its matched detections, and then how many actors have each class."""
        boxes, probabilities = self.score_people(batch)
        actors, actions, scored = (batch.extras[name].cpu() for name in ("actors", "actions", "scored"))
        # Annotations have few decimals, and an overlap of exactly a half must not be lost to single precision.
        boxes, actors = (each.cpu().double().round(decimals=5) for each in (boxes, actors))
        counting = probabilities.cpu().where(scored[:, None], -1)
        are_hits = torch.stack(list(map(mark_hits, counting, box_iou(boxes, actors), actions)))
        self._keep_people(batch.positions, counting.to(self.device), are_hits.to(self.device))
        detections = torch.stack(list(map(best_detections, boxes, counting, are_hits)))
        details = torch.cat([detections.flatten(1), actions.sum(1) * scored], 1).float().to(self.device)
        best = probabilities.amax(1).clamp(min=0)
        hits = batch.labels.gather(1, best.argmax(1, keepdim=True))[:, 0].float()
        return Scores(batch.positions, best, batch.labels, hits, details=details)

    def _keep_people(self, positions: Tensor, scores: Tensor, hits: Tensor) -> None:
        """Keep the ``(videos, boxes, classes)`` scores and hits of those present, numbered by key frame and box."""
        is_kept = scores.amax(2) >= 0
        is_kept[:, 0] = True  # so that every rank has rows to gather
        video, box = is_kept.nonzero(as_tuple=True)
        numbers = positions[video] * self.data.settings["boxes"] + box
        self._person_scores.update(numbers, scores[is_kept], hits[is_kept].float(), scores.new_zeros(len(box)))

    def collect_scores(self) -> Scores:
        self._scored_people = self._person_scores.collect()
        return super().collect_scores()

    def metric_names(self, split: Split) -> list[str]:
        return ["map", "map_keep_all", "loss"]

    def evaluate(self, scores: Scores, split: Split) -> Evaluation:
        positives = scores.details[:, -len(self.labels) :].long()
        best = self._detections(scores)[..., 4:].flatten(0, 1), torch.full((len(positives),), MOST_DETECTIONS)
        statistics = {
            "map": FrameMeanAveragePrecision().of(*best, positives),
            "map_keep_all": FrameMeanAveragePrecision().of(*self._all_detections(scores.positions), positives),
        }
        columns = {"average_precision": statistics["map"].per_group}
        return Evaluation.of(
            scores, statistics, per_class=per_class_rows(self.labels, "actors", positives.sum(0), columns)
        )

    def _detections(self, scores: Scores) -> Tensor:
        """``(key frames, MOST_DETECTIONS, 7)``, as :func:`best_detections` gave them."""
        return scores.details[:, : -len(self.labels)].unflatten(1, (MOST_DETECTIONS, -1))

    def _all_detections(self, positions: Tensor) -> tuple[Tensor, Tensor]:
        """The class, score and hit of every pair of a person and a class in these key frames, and how many each has."""
        assert self._scored_people is not None
        frames = self._scored_people.positions // self.data.settings["boxes"]
        is_wanted = torch.isin(frames, positions)
        people = self._scored_people.only(is_wanted)
        scores = people.probabilities
        classes = torch.arange(len(self.labels)).expand_as(scores)
        rows = torch.stack([classes, scores, people.labels.view_as(scores)], 2).flatten(0, 1)
        return rows, frames[is_wanted].unique_consecutive(return_counts=True)[1] * len(self.labels)

    def report(self, evaluation: Evaluation, split: Split, recordings: Sequence[str]) -> TaskReport:
        content = stored_boxes(split[0])
        note = (
            f"The people are those proposed by {content['proposed_by']}."
            if "proposals" in content
            else "The true boxes were scored, so no person is missed or misplaced, and the frame-mAP is not comparable "
            f"with published ones: pack with {option('detector', 'detr')}, or with published proposals."
        )
        scores = evaluation.of_all_videos.scores
        names = [split.video_names[position] for position in scores.positions.tolist()]
        rows = self._official_rows(names, self._detections(scores), content["scored"])
        return TaskReport(
            self.scored_as(),
            notes=[note, _RULES],
            keys={"cost": self.cost()},
            tables={"detections.csv": Table(None, rows)},
            verdicts=self._verdicts(evaluation.scores) if evaluation.metrics else None,
        )

    def _verdicts(self, scores: Scores) -> Verdicts:
        """The detections that frame-mAP ranks."""
        detections = self._detections(scores)
        is_used = detections[..., 4] >= 0
        boxes, classes, confidence, hit = detections[is_used].split([4, 1, 1, 1], 1)
        return Verdicts(is_used.nonzero()[:, 0], classes.long(), confidence[:, 0], hit[:, 0] > 0, boxes)

    def _official_rows(self, names: list[str], detections: Tensor, numbers: dict[str, int]) -> Iterator[Sequence[Any]]:
        """Video, timestamp, x1, y1, x2, y2, action and score, as the challenge's script reads them."""
        for name, rows in zip(names, detections, strict=True):
            video, _, second = name.rpartition("_")
            for *box, number, score, _ in rows[rows[:, 4] >= 0].tolist():
                action = numbers[self.labels.classes[int(number)]]
                yield [video, second, *(round(corner, 5) for corner in box), action, f"{score:.9g}"]
