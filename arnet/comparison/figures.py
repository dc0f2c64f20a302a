"""The figures of ``arnet compare``, as plain values."""

import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from arnet.comparison.grouping import Ground, Row
from arnet.comparison.intervals import Estimate, Runs, holm, resampled_counts, seed_variance
from arnet.comparison.recordings import Recordings
from arnet.comparison.reported import reference_for
from arnet.core.errors import ArnetError, listed
from arnet.metrics.measures import Share
from arnet.reports.results import Result
from arnet.reports.splits import split_weights

# A ranking's resample costs a pass over every score, so large tables take fewer.
_RANKING_WORK, _LEAST_RANKING_RESAMPLES = 2_000_000_000, 200


def tabulate(ground: Ground, rows: Sequence[Row], baseline: Row | None, metric: str | None) -> dict[str, Any]:
    """One table, whose rows are ranked by `metric` if all have it, and otherwise by their benchmark's."""
    results = [result for row in rows for result in row.results]
    shared = [name for name in results[0].report.metrics if all(name in each.report.metrics for each in results)]
    if not shared:
        raise ArnetError(f"{listed(list(map(str, results)))} score the same videos, but share no metric.")
    metric = next(name for name in (metric, results[0].main_metric, shared[0]) if name in shared)
    resampler = _Resampler(results)
    estimates = {row: resampler.estimates(row) for row in rows}
    described = {row: _describe(row, estimates[row], row is baseline) for row in rows}
    for name, theirs in estimates[baseline].items() if baseline else ():
        tests = {
            row: own[name].against(theirs) for row, own in estimates.items() if row is not baseline and name in own
        }
        for (row, test), adjusted in zip(tests.items(), holm([test.p for test in tests.values()]), strict=True):
            difference = {"value": test.value, "interval": [test.low, test.high], "p": test.p, "p_holm": adjusted}
            described[row]["metrics"][name]["difference"] = difference
    known = resampler.recordings if resampler.recordings and resampler.recordings.are_known else None
    first, splits = results[0].report, [seeds[0].report for seeds in rows[0].splits.values()]
    return {
        "dataset": ground.benchmark or Path(first.dataset).name,
        "benchmark": ground.benchmark,
        "split": ground.split,
        "official_splits": [number for number in ground.official_splits if number],
        "dataset_fingerprints": sorted({result.report.dataset_fingerprint for result in results}),
        "protocol": ground.views,
        "videos": {key: sum(getattr(each.videos, key) for each in splits) for key in ("expected", "evaluated")}
        | {"leaked": max(sum(_leaked(seeds[0]) for seeds in row.splits.values()) for row in rows)}
        | {"left_out": sum(len(seeds[0].left_out) for seeds in rows[0].splits.values())},
        "recordings": known and {"count": len(known), "videos": len(known.videos)},
        "partial": ground.part is not None,
        "metric": metric,
        "baseline": baseline and baseline.name,
        "rows": sorted(described.values(), key=lambda row: (-row["metrics"][metric]["mean"], row["name"])),
    }


def _leaked(result: Result) -> int:
    """How many leaks its figures count."""
    return len(result.report.leaks or [])


class _Resampler:
    """Draws a table's recordings whole. One that several official splits test is drawn for all of them."""

    def __init__(self, results: Sequence[Result]) -> None:
        firsts: dict[int | None, Result] = {}
        for result in (usable := [each for each in results if not each.why_no_scores]):
            first = firsts.setdefault(result.report.official_split, result)
            if first.videos_digest != result.videos_digest:
                raise ArnetError(f"{result.scores_path} and {first.scores_path} name other videos of one dataset.")
        self.recordings = Recordings.of(usable) if usable else None
        if self.recordings:
            self._counts = resampled_counts(len(self.recordings))
            scores = len(self.recordings.videos) * max(1, *(len(each.report.per_class) for each in usable))
            self._ranking_resamples = max(_LEAST_RANKING_RESAMPLES, _RANKING_WORK // scores)

    def estimates(self, row: Row) -> dict[str, Estimate]:
        """Of the metrics that all of the row's results can resample."""
        if not (recordings := self.recordings) or any(result.why_no_scores for result in row.results):
            return {}
        drawn = {result: self._resample(result, recordings) for result in row.results}
        if len(recordings) == 1:  # which says nothing of any other
            return {}
        places = [recordings.numbers_of(seeds[0].videos) for seeds in row.splits.values()]

        def runs(name: str) -> Iterator[Runs]:
            for seeds, weight, rows in zip(row.splits.values(), _weights(row, name), places, strict=True):
                resampled, trials = zip(*(drawn[result][name] for result in seeds), strict=True)
                figures = [result.report.metrics[name] for result in seeds]
                yield Runs.of(np.array(figures), np.array(resampled), trials[0], weight, self._counts, rows)

        names = [name for name in drawn[row.first] if all(name in each for each in drawn.values())]
        return {name: Estimate.of(list(runs(name))) for name in names}

    def _resample(self, result: Result, recordings: Recordings) -> dict[str, tuple[np.ndarray, float]]:
        saved = result.load()
        places, drawn = recordings.numbers_of(saved.videos), {}
        for name, measure in result.checked_measures(saved).items():
            counts = self._counts if isinstance(measure, Share) else self._counts[:, : self._ranking_resamples]
            drawn[name] = measure(np.ascontiguousarray(counts), places), measure.trials
        return drawn


def _weights(row: Row, metric: str, videos: Sequence[int] = ()) -> list[float]:
    videos = videos or [seeds[0].report.videos.evaluated for seeds in row.splits.values()]
    weights = split_weights(metric, videos, row.first.scoring.pooled)
    return [weight / sum(weights) for weight in weights]


def _describe(row: Row, estimates: dict[str, Estimate], is_baseline: bool) -> dict[str, Any]:
    report, costs = row.first.report, [cost for result in row.results if (cost := result.cost)]
    names = [name for name in report.metrics if all(name in result.report.metrics for result in row.results)]
    spent = {key: statistics.fmean(getattr(each, key) for each in costs) for key in ("gmacs", "flow_gmacs") if costs}
    return {
        "name": row.name,
        **report.model_dump(include={"method", "variant", "stream", "scale"}),
        "input": _input(row.first),
        "baseline": is_baseline,
        "runs": len(row.results),
        "seeds": list(dict.fromkeys(result.seed for result in row.results)),
        "results": list(map(str, row.results)),
        "metrics": {name: _summary(row, name, estimates.get(name)) for name in names},
        "without_leaks": _without_leaks(row, names),
        "cost": spent | {"not_counted": costs[0].not_counted} if costs else None,
        "paper": reference_for(row.first),
    }


def _summary(row: Row, name: str, estimate: Estimate | None) -> dict[str, Any]:
    figures = [np.array([result.report.metrics[name] for result in seeds]) for seeds in row.splits.values()]
    means, seeds = [statistics.fmean(each) for each in figures], seed_variance(figures)
    return {
        "mean": statistics.fmean(means, _weights(row, name)),
        "seed_sd": seeds.value**0.5 if seeds.freedom else None,
        "split_sd": statistics.stdev(means) if len(means) > 1 else None,
        "interval": estimate and list(estimate.interval()),
        "difference": None,
    }


def _without_leaks(row: Row, names: Sequence[str]) -> dict[str, float]:
    splits = [[clean for each in seeds if (clean := each.report.without_leaks)] for seeds in row.splits.values()]
    if sum(map(len, splits)) < len(row.results) or not all(seeds[0].videos for seeds in splits):
        return {}
    return {
        name: statistics.fmean(
            [statistics.fmean(clean.metrics[name] for clean in seeds) for seeds in splits],
            _weights(row, name, [seeds[0].videos for seeds in splits]),
        )
        for name in names
        if all(name in clean.metrics for seeds in splits for clean in seeds)
    }


def _input(result: Result) -> str:
    """One view's frames, height and width."""
    protocol = result.report.protocol
    if result.reads_whole_videos:
        most = result.settings.get("model.network.descriptor.most_frames")
        return f"middle {most} frames" if most else "whole video"
    if not (protocol.frames and protocol.snippet and protocol.size):
        return "several"
    frames = protocol.frames * protocol.snippet
    is_features = result.cost and "the features' extractor" in result.cost.not_counted
    shape = f"{frames} features" if is_features else f"{frames}x{protocol.size}x{protocol.size}"
    shape = f"{frames} poses" if result.settings.get("data.skeleton") else shape
    return shape + (f", stride {protocol.stride}" if protocol.stride else "")
