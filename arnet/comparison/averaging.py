"""How the metrics of a benchmark's official splits become one."""

import statistics
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from arnet.comparison.grouping import FITTED_SETTINGS, PATH_SETTINGS, differing_settings
from arnet.comparison.results import Result, as_paths
from arnet.core.errors import ArnetError, listed
from arnet.reports.report import Subset, metric_lines

_IDENTITY = ("benchmark", "method", "variant", "scale", "stream", "split")


@dataclass(frozen=True)
class Mean:
    """A benchmark's result over its official splits. The fields are the keys that ``arnet mean --json`` prints.

    Attributes:
        metrics: The means over the splits. Folds that test every video once pool their predictions instead.
        fractions: The metrics that are shown as percentages.
        videos: How many were ``expected``, ``evaluated`` and ``skipped`` in all.
        leaked: How many of them are known to leak in the official splits.
        without_leaks: The metrics without those, unless a split was not checked.
        splits: Each split's metrics, by its number.
    """

    metrics: dict[str, float]
    fractions: list[str]
    videos: dict[str, int]
    leaked: int
    without_leaks: dict[str, float]
    benchmark: str
    method: str | None
    variant: str | None
    scale: str | None
    stream: str | None
    split: str
    protocol: dict[str, Any]
    modality: str
    splits: dict[int, dict[str, float]]
    notes: list[str]

    def to_json(self) -> dict[str, Any]:
        """As plain values."""
        return asdict(self)

    def __str__(self) -> str:
        videos = "{evaluated} of {expected} videos".format(**self.videos)
        lines = [f"{self.benchmark}, {len(self.splits)} splits, {videos}", *metric_lines(self.metrics, self.fractions)]
        if self.leaked:
            lines.append(f"Without the {self.leaked} that leak in the official splits")
            lines += metric_lines(self.without_leaks, self.fractions)
        return "\n".join([*lines, *self.notes])


def mean(reports: Sequence[str | Path]) -> Mean:
    """Combine the reports of a benchmark's official splits.

    Args:
        reports: Each split's report.json, or its folder.
    """
    results = [Result.read(path) for path in as_paths(reports)]
    _check(results)
    first = results[0]
    pooled = first.scoring.pooled
    splits = {result.report.official_split or 0: result.report for result in results}
    splits = dict(sorted(splits.items()))
    ordered = list(splits.values())
    scored = [Subset(videos=report.videos.evaluated, metrics=report.metrics) for report in ordered]
    clean = [report.without_leaks for report in ordered if report.without_leaks]
    counts = ("expected", "evaluated", "skipped")
    return Mean(
        metrics=_mean(scored, pooled),
        fractions=first.report.fractions,
        videos={key: sum(getattr(report.videos, key) for report in ordered) for key in counts},
        leaked=sum(report.videos.leaked or 0 for report in ordered),
        without_leaks=_mean(clean, pooled) if len(clean) == len(ordered) else {},
        **first.report.model_dump(include=set(_IDENTITY)),
        protocol=_protocol(first),
        modality=_modality(first),
        splits={number: report.metrics for number, report in splits.items()},
        notes=[
            f"Leaks are not ruled out on split {number}: its report says why."
            for number, report in splits.items()
            if report.videos.leaked is None
        ],
    )


def split_weights(metric: str, videos: Sequence[int], pooled: bool) -> list[float]:
    """Folds count their videos together, which a mean over classes cannot follow. Other splits count alike."""
    return [count if pooled and metric.startswith("top") else 1 for count in videos]


def _check(results: Sequence[Result]) -> None:
    """Refuse whatever would make the mean another number than the benchmark's."""
    first = results[0]
    wanted = first.scoring.official_splits
    if wanted == 1:
        raise ArnetError(f"{first.path} is not from a benchmark with several official splits.")
    for result in results:
        path = result.path
        report = result.report
        if not report.trained_on_this_dataset:
            raise ArnetError(
                f"{path} scores a checkpoint that was not trained on its split, and may have seen its videos."
            )
        if report.with_leaks:
            raise ArnetError(f"{path} scores a checkpoint that had seen some of its split's videos in other data.")
        if report.training and not report.training.finished:
            raise ArnetError(f"{path} scores an unfinished run: the same `arnet fit` finishes it; then test again.")
        if differences := _differences(result, first):
            raise ArnetError(f"{path} and {first.path} differ in their {differences[0]}.")
        if report.videos.is_partial:
            raise ArnetError(f"{path} scores only some of its split's videos.")
    found = sorted(result.report.official_split or 0 for result in results)
    if found != list(range(1, wanted + 1)):
        raise ArnetError(
            f"{first.report.benchmark} needs one report for each of its {wanted} splits, "
            f"but these are for {listed(list(map(str, found)), 25)}."
        )


def _differences(one: Result, other: Result) -> list[str]:
    """The user says that these belong together, so unlike ``compare`` this overlooks paths and unstated settings."""
    differences = [key for key in _IDENTITY if getattr(one.report, key) != getattr(other.report, key)]
    if _protocol(one) != _protocol(other):
        differences.append("protocol")
    if _modality(one) != _modality(other):
        differences.append("modality")
    stated = (one.report.settings or {}).keys() & (other.report.settings or {}).keys()
    settings = stated.intersection(differing_settings(one, other))
    return differences + sorted(key for key in settings if not key.endswith(PATH_SETTINGS))


def _protocol(result: Result) -> dict[str, Any]:
    protocol = result.report.protocol.model_dump()
    if result.report.protocol.adaptive_stride:
        protocol |= {key: None for key in protocol if f"test.{key}" in FITTED_SETTINGS}
    return protocol


def _modality(result: Result) -> str:
    return str(result.settings.get("pack.modality", "video"))


def _mean(splits: Sequence[Subset], pooled: bool) -> dict[str, float]:
    names = [name for name in splits[0].metrics if all(name in split.metrics for split in splits)]
    videos = [split.videos for split in splits]
    return {
        name: statistics.fmean([split.metrics[name] for split in splits], split_weights(name, videos, pooled))
        for name in names
    }
