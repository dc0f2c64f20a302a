"""``arnet mean``."""

import json
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arnet.comparison.grouping import FITTED_SETTINGS, PATH_SETTINGS
from arnet.core.errors import ArnetError, first_line, listed
from arnet.core.parser import Parser
from arnet.core.scoring import Scoring
from arnet.reports.splits import is_partial, split_weights
from arnet.reports.writing import metric_lines

_MUST_AGREE = ("benchmark", "method", "variant", "scale", "stream", "split", "protocol", "modality")
# What the reports of earlier releases meant without saying.
_ONCE_UNSTATED: dict[str, Any] = {
    "variant": None,
    "stream": None,
    "with_leaks": None,
    "training": None,
    "protocol": {"snippet_stride": 1, "fields": None}
    | dict.fromkeys(["whole_segments", "whole_frame", "adaptive_stride"], False),
}


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    parser = Parser(prog="arnet mean", description="Combine the reports of a benchmark's official splits.")
    parser.add_argument("reports", nargs="+", metavar="REPORT", help="Each split's report.json, or its folder.")
    parser.add_argument("--json", action="store_true", help="Print only JSON.")
    chosen = parser.parse_args(arguments)
    paths = [path / "report.json" if path.is_dir() else path for path in map(Path, chosen.reports)]
    reports = [_read(path) for path in paths]
    scoring = _check(paths, reports)
    reports.sort(key=lambda report: report["official_split"])

    videos = {key: sum(report["videos"][key] for report in reports) for key in ("expected", "evaluated", "skipped")}
    clean = [report["without_leaks"] for report in reports]
    unchecked = [report["official_split"] for report in reports if report["videos"].get("leaked") is None]
    result = {
        "metrics": _mean([(report["videos"]["evaluated"], report["metrics"]) for report in reports], scoring.pooled),
        "videos": videos,
        "without_leaks": _mean([(each["videos"], each["metrics"]) for each in clean], scoring.pooled)
        if all(clean)
        else {},
        **{key: reports[0][key] for key in _MUST_AGREE},
        "splits": {report["official_split"]: report["metrics"] for report in reports},
        "notes": [f"Leaks are not ruled out on split {number}: its report says why." for number in unchecked],
    }
    if chosen.json:
        print(json.dumps(result, indent=2))
        return
    print(f"{result['benchmark']}, {len(reports)} splits, {videos['evaluated']} of {videos['expected']} videos")
    print(*metric_lines(result["metrics"]), sep="\n")
    if leaked := sum(report["videos"]["leaked"] or 0 for report in reports):
        print(
            f"Without the {leaked} that leak in the official splits", *metric_lines(result["without_leaks"]), sep="\n"
        )
    for note in result["notes"]:
        print(note)


def _read(path: Path) -> dict[str, Any]:
    try:
        report = json.loads(path.read_bytes())
        keys = (*_MUST_AGREE, "metrics", "videos", "without_leaks", "official_split", "trained_on_this_dataset")
        report = _ONCE_UNSTATED | report | {"protocol": _ONCE_UNSTATED["protocol"] | (report["protocol"] or {})}
        if report["protocol"]["adaptive_stride"]:  # each split has strides of its own
            report["protocol"] |= {"stride": None, "snippet_stride": None}
            report["settings"] = {key: each for key, each in report["settings"].items() if key not in FITTED_SETTINGS}
        report["modality"] = (report.get("settings") or {}).get("pack.modality", "video")
        return {key: report[key] for key in (*keys, "with_leaks", "training")} | {"settings": report.get("settings")}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ArnetError(f"{path} is not a whole report of this arnet ({first_line(error)}): test again.") from error


def _check(paths: list[Path], reports: list[dict[str, Any]]) -> Scoring:
    """Refuse whatever would make the mean another figure than the benchmark's."""
    benchmark = reports[0]["benchmark"]
    if (scoring := Scoring.of(benchmark)).official_splits == 1:
        raise ArnetError(f"{paths[0]} is not from a benchmark with several official splits.")
    for path, report in zip(paths, reports, strict=True):
        for key in (key for key in _MUST_AGREE if report[key] != reports[0][key]):
            raise ArnetError(f"{path} and {paths[0]} differ in their {key}.")
        if not report["trained_on_this_dataset"]:
            raise ArnetError(
                f"{path} scores a checkpoint that was not trained on its split, and may have seen its videos."
            )
        if report["with_leaks"]:
            raise ArnetError(f"{path} scores a checkpoint that had seen some of its split's videos in other data.")
        if report["training"] and not report["training"]["finished"]:
            raise ArnetError(f"{path} scores an unfinished run: the same `arnet fit` finishes it; then test again.")
        for key in _other_settings(report["settings"], reports[0]["settings"]):
            raise ArnetError(f"{path} and {paths[0]} differ in their {key}.")
        if is_partial(*(report["videos"][key] for key in ("expected", "evaluated", "skipped"))):
            raise ArnetError(f"{path} scores only some of its split's videos.")
    found = sorted(report["official_split"] for report in reports)
    if found != list(range(1, scoring.official_splits + 1)):
        raise ArnetError(
            f"{benchmark} needs one report for each of its {scoring.official_splits} splits, "
            f"but these are for {listed(list(map(str, found)), 25)}."
        )
    return scoring


def _other_settings(ours: dict[str, Any] | None, theirs: dict[str, Any] | None) -> list[str]:
    """The settings that two runs state differently, apart from paths, of which each split has its own."""
    shared = (ours or {}).keys() & (theirs or {}).keys()
    return sorted(
        key for key in shared if ours and theirs and ours[key] != theirs[key] and not key.endswith(PATH_SETTINGS)
    )


def _mean(figures: list[tuple[int, dict[str, float]]], pooled: bool) -> dict[str, float]:
    names = [name for name in figures[0][1] if all(name in metrics for _, metrics in figures)]
    videos = [count for count, _ in figures]
    return {
        name: statistics.fmean([metrics[name] for _, metrics in figures], split_weights(name, videos, pooled))
        for name in names
    }
