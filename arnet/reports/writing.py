"""The files that ``validate`` and ``test`` write."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from arnet.core.files import atomic_write, write_csv, write_json, write_official_rows
from arnet.core.labels import LabelSpace
from arnet.metrics.evaluation import Evaluation


def write_report(
    out: Path,
    report: dict[str, Any],
    evaluation: Evaluation,
    labels: LabelSpace,
    names: Sequence[str],
    recordings: Sequence[str] | None = None,
) -> None:
    """Write ``predictions.csv``, ``per_class.csv``, ``scores.npz`` and, last, ``report.json``.

    Args:
        out: The folder.
        report: The content of ``report.json``.
        evaluation: The results.
        labels: The classes, in the order of the scores.
        names: The name of each evaluated video, leaks too.
        recordings: A name for each one's recording, if that is known.
    """
    (out / "report.json").unlink(missing_ok=True)  # never leave an old report beside new predictions
    whole = evaluation.of_all_videos
    header, rows = ["video", "label", "predicted", "score"], _predictions(whole, labels, names)
    if whole.gmacs is not None:
        header.append("gmacs")
        rows = ([*row, float(f"{spent:.6g}")] for row, spent in zip(rows, whole.gmacs.tolist(), strict=True))
    if leaks := set(report["leaks"] or []):
        header.append("leaked")
        rows = ([*row, int(row[0] in leaks)] for row in rows)
    write_csv(out / "predictions.csv", header, rows)
    for name, table in whole.tables.items():
        write_official_rows(out / name, table)
    write_csv(
        out / "per_class.csv", list(evaluation.per_class[0]), (list(row.values()) for row in evaluation.per_class)
    )
    known: dict[str, Any] = {} if recordings is None else {"recordings": np.array(recordings, str)}
    with atomic_write(out / "scores.npz") as file:
        np.savez_compressed(
            file,
            videos=np.array(names, str),
            classes=np.array(labels.classes, str),
            scores=whole.scores.probabilities.numpy(),
            labels=whole.scores.labels.numpy(),
            **known,
        )
    write_json(out / "report.json", report)


def metric_lines(metrics: dict[str, float]) -> list[str]:
    """Figures as a command prints them."""
    return [f"  {name:20}{value:7.2%}" for name, value in metrics.items()]


def _predictions(evaluation: Evaluation, labels: LabelSpace, names: Sequence[str]) -> Iterator[list[Any]]:
    classes, scores = np.array(labels.classes, object), evaluation.scores
    for name, row, truth in zip(names, scores.probabilities.numpy(), scores.labels.numpy(), strict=True):
        best = [row.argmax()]
        if labels.parts:
            edges = np.cumsum([0, *labels.part_sizes])
            best = [start + row[start:end].argmax() for start, end in pairwise(edges)]
        ranked = np.argsort(-row, kind="stable")
        predicted = classes[ranked[row[ranked] >= 0.5] if labels.independent else best]
        true = classes[truth > 0] if labels.multi_label else [classes[truth]]
        yield [name, ";".join(true), ";".join(predicted), round(float(row[best].prod()), 6)]
