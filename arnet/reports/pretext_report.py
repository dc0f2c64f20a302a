"""What ``validate`` and ``test`` say of a pretext task."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from arnet.core.files import write_csv, write_json
from arnet.data.store.dataset import Split
from arnet.modules import PretextModule
from arnet.reports.page.writing import PAGE
from arnet.reports.results import REPORT, SCORES
from arnet.training.leaks import leak_count, leak_names, leak_notes


def standard_error(values: np.ndarray, recordings: Sequence[str]) -> float | None:
    """Of the mean, where videos of one recording go together. None with only one recording."""
    distinct, groups = np.unique(recordings, return_inverse=True)
    if len(distinct) < 2:
        return None
    residuals = np.bincount(groups, values - values.mean())
    return math.sqrt(len(residuals) / (len(residuals) - 1) * np.square(residuals).sum()) / len(values)


def write_pretext_report(
    out: Path,
    module: PretextModule,
    split: Split,
    recordings: Sequence[str],
    context: dict[str, Any],
) -> dict[str, Any]:
    """Write ``answers.csv`` and ``report.json``. That has no ``metrics``, so nothing ranks it among classifiers."""
    answers, leaks = module.answers, module.leaks
    assert answers is not None and leaks is not None
    task, positions = module.objective, answers.positions.tolist()
    outcomes = {name: values.double().numpy() for name, values in answers.outcomes.items()}
    gains = (outcomes[task.figure] - outcomes["baseline"]) * (-1 if task.figure in module.lower_is_better else 1)
    names = [split.video_names[each] for each in positions]
    gains = gains[answers.counted.numpy()]
    counted = answers.positions[answers.counted].tolist()
    report = {
        "pretext": {
            "task": type(task).__name__,
            "control": task.control,
            "figure": task.figure,
            **answers.means,
            "gain": float(gains.mean()) if len(gains) else None,
            "standard_error": standard_error(gains, [recordings[each] for each in counted]),
        },
        "videos": {
            "expected": len(split) + split.summary.skipped,
            "evaluated": len(positions),
            "unanswerable": answers.unanswerable,
            "skipped": split.summary.skipped,
            "leaked": leak_count(leaks, positions),
        },
        **context,
        "notes": [*leak_notes(leaks, positions), *context["notes"]],
        "leaks": leak_names(leaks, split, positions),
    }
    for name in (REPORT, SCORES, PAGE, "predictions.csv", "per_class.csv"):  # never mix two evaluations' files
        (out / name).unlink(missing_ok=True)
    columns = [names, *(each.round(6).tolist() for each in outcomes.values())]
    write_csv(out / "answers.csv", ["video", *outcomes], zip(*columns, strict=True))
    write_json(out / REPORT, report)
    return report


def pretext_summary(report: dict[str, Any], out: Path) -> str:
    """The report in a few lines."""
    videos, figures, views = report["videos"], report["pretext"], report["protocol"]["views"]
    lines = [
        f"{figures['task']}{' under its control' * figures['control']}: {videos['evaluated']} of "
        f"{videos['expected']} {report['split']} videos, {views} question{'s' * (views > 1)} each",
        *(f"  {name:20}{value:8.4f}" for name, value in figures.items() if isinstance(value, float)),
    ]
    if videos["unanswerable"]:
        lines.append(f"{videos['unanswerable']} videos are too short or too still to be asked, and are left out.")
    if report["leaks"]:
        lines.append(f"{len(report['leaks'])} videos leak; on your own data the figures leave them out.")
    return "\n".join([*lines, *report["notes"], f"Results are in {out}."])
