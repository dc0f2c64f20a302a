"""The figures of one evaluation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn
from torchmetrics.functional import classification

from arnet.core.errors import ArnetError, option
from arnet.core.labels import LabelSpace
from arnet.core.scoring import Rule
from arnet.metrics.ranking import average_precisions, global_average_precision, hits_at, joint_hits, top_classes
from arnet.metrics.scores import Scores


@dataclass(frozen=True)
class Evaluation:
    """Scores, and what they come to.

    Args:
        scores: Each video's probabilities and labels.
        metrics: Fractions, by name.
        per_class: A row for each class. A class that no video has gets None, and is left out of the means.
        confusion: ``(true, predicted)`` counts; None for multi-label data.
        gmacs: The billions of multiply-adds that a selector spent on each video.
        tables: Files in a benchmark's own layout for the results folder, by name: their rows.
        notes: What the report should say about these figures.
        with_leaks: That of all the scored videos, if this one leaves some out as leaks.
    """

    scores: Scores
    metrics: dict[str, float]
    per_class: list[dict[str, Any]]
    confusion: Tensor | None
    gmacs: Tensor | None = None
    tables: dict[str, Iterable[Sequence[Any]]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    with_leaks: "Evaluation | None" = None

    @property
    def of_all_videos(self) -> "Evaluation":
        """With the leaks."""
        return self.with_leaks or self

    def without_figures(self) -> "Evaluation":
        """What is left where every video leaks."""
        per_class = [
            {key: 0 if key in ("videos", "actors") else None for key in row} | {"class": row["class"]}
            for row in self.per_class
        ]
        return Evaluation(self.scores.only(torch.zeros(0, dtype=torch.long)), {}, per_class, None, with_leaks=self)


def check_finite(values: Tensor, what: str) -> None:
    """Stop on NaN or infinity, which would otherwise pass for a result."""
    if not values.isfinite().all():
        raise ArnetError(f"The network's {what} are not finite, so training diverged: lower {option('optimizer.lr')}.")


def check_weights(network: nn.Module) -> None:
    """With no validation split, nothing else would notice that they are not finite."""
    if sums := [parameter.detach().sum() for parameter in network.parameters()]:
        check_finite(torch.stack(sums), "weights")


def evaluate(scores: Scores, labels: LabelSpace, rule: Rule = "accuracy", names: Sequence[str] = ()) -> Evaluation:
    """Compute the figures that suit the labels, and those of a benchmark's `rule`.

    Args:
        scores: Each video's.
        labels: The classes.
        rule: The benchmark's.
        names: Of the split's videos, by position. Where a rule ranks tied videos one by one, these order them.
    """
    check_finite(scores.probabilities, "scores")
    if labels.parts:
        return _in_parts(scores, labels)
    truth = labels.one_hot(scores.labels)
    hits = {"hit": (1, 5), "activitynet": (1, 3), "gap": (1,)}.get(rule, ())
    metrics = {f"hit{count}": _share(hits_at(scores.probabilities, truth, count) > 0) for count in hits}
    if rule == "hit":
        metrics["clip_hit1"] = _share(scores.clip_hits)
    if not labels.multi_label and rule in ("accuracy", "hit"):
        return _single_label(scores, labels, metrics)

    precisions = _average_precisions(scores, truth, rule, names)
    metrics = {"map": float(precisions.nanmean().nan_to_num()), **metrics}
    if rule == "gap":
        metrics = {"gap": global_average_precision(scores.probabilities, truth), **metrics}
    if not labels.multi_label:
        return _single_label(scores, labels, metrics, precisions)
    return Evaluation(scores, metrics, _per_class(labels, truth.sum(0), average_precision=precisions), None)


def metric_names(labels: LabelSpace, rule: Rule) -> list[str]:
    """The figures that :func:`evaluate` gives for these labels."""
    row, one = torch.ones(1, len(labels), dtype=torch.long), torch.zeros(1, dtype=torch.long)
    return list(evaluate(Scores(one, row / len(labels), row if labels.multi_label else one, one), labels, rule).metrics)


def _share(values: Tensor) -> float:
    return float(values.double().sum()) / len(values)


def _single_label(
    scores: Scores, labels: LabelSpace, more: dict[str, float], precisions: Tensor | None = None
) -> Evaluation:
    predicted = top_classes(scores.probabilities, 1)[:, 0]
    confusion = classification.multiclass_confusion_matrix(predicted, scores.labels, len(labels))
    videos = confusion.sum(1)
    accuracy = confusion.diag().double() / videos
    metrics = {"top1": int(confusion.trace()) / len(predicted)}
    if len(labels) >= 5:
        metrics["top5"] = _share(hits_at(scores.probabilities, labels.one_hot(scores.labels), 5))
    metrics["mean_class_accuracy"] = float(accuracy[videos > 0].mean())
    figures = {"accuracy": accuracy} | ({} if precisions is None else {"average_precision": precisions})
    return Evaluation(scores, metrics | more, _per_class(labels, videos, **figures), confusion)


def _average_precisions(scores: Scores, truth: Tensor, rule: Rule, names: Sequence[str]) -> Tensor:
    if rule not in ("charades", "activitynet"):
        return average_precisions(scores.probabilities, truth, "pooled")
    keys = [names[position] if names else position for position in scores.positions.tolist()]
    by_name = sorted(range(len(keys)), key=keys.__getitem__)
    probabilities, truth = scores.probabilities[by_name], truth[by_name]
    if rule == "activitynet":
        return average_precisions(probabilities, truth, "interpolated")
    # Charades' script ranks the videos without labels last, so they never count against a class.
    return average_precisions(probabilities.where(truth.any(1, keepdim=True), -torch.inf), truth, "ranked")


def _in_parts(scores: Scores, labels: LabelSpace) -> Evaluation:
    """EPIC-KITCHENS' figures. An action is right when all its parts are, and scores their product."""
    parts = list(
        zip(*(each.split(labels.part_sizes, 1) for each in (scores.probabilities, scores.labels)), strict=True)
    )
    action = {f"top{count}": _share(joint_hits(parts, count)) for count in (1, 5)}
    metrics = action | {f"action_{name}": value for name, value in action.items()}
    for name, (probabilities, truth) in zip(labels.parts, parts, strict=True):
        metrics |= {f"{name}_top{count}": _share(hits_at(probabilities, truth, count)) for count in (1, 5)}
    right = torch.cat([(truth * hits_at(probabilities, truth, 1)[:, None]).sum(0) for probabilities, truth in parts])
    videos = scores.labels.sum(0)
    return Evaluation(scores, metrics, _per_class(labels, videos, accuracy=right.double() / videos), None)


def _per_class(labels: LabelSpace, videos: Tensor, **figures: Tensor) -> list[dict[str, Any]]:
    return [
        {
            "class": name,
            "videos": count,
            **{key: float(values[place]) if count else None for key, values in figures.items()},
        }
        for place, (name, count) in enumerate(zip(labels.classes, videos.tolist(), strict=True))
    ]
