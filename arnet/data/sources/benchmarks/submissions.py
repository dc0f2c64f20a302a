"""The files that the benchmarks' scorers read."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Any

import numpy as np

from arnet.core.errors import ArnetError, option
from arnet.core.files import as_text
from arnet.core.labels import LabelSpace

_GUESSES = 5


@dataclass(frozen=True)
class Answers:
    """A model's scores of a test list.

    Args:
        videos: What the scorer calls them.
        labels: The classes, in the benchmark's order and spelling.
        probabilities: ``(videos, classes)``.
        subsets: Whether each video is in each part of the list.
        declared: What the entrant states, as keys of the file.
    """

    videos: list[str]
    labels: LabelSpace
    probabilities: np.ndarray
    subsets: dict[str, np.ndarray]
    declared: dict[str, Any]

    @property
    def guesses(self) -> list[list[int]]:
        """Each video's five likeliest classes."""
        return [np.argsort(-row, kind="stable")[:_GUESSES].tolist() for row in self.probabilities]


def _nothing_to_declare(text: str | None) -> dict[str, Any]:
    if text is not None:
        raise ArnetError(f"This benchmark's submission declares nothing: leave out {option('declare')}.")
    return {}


@dataclass(frozen=True)
class Layout:
    """One benchmark's submission.

    Args:
        suffix: Of its file.
        part_sizes: How many classes the scorer knows, in each part.
        write: Fills the file.
        declare: From ``--declare`` to the keys that it stands for.
        needs_every_video: Whether the scorer refuses a file that lacks one.
        video_id: From a video's name in the dataset to the scorer's.
    """

    suffix: str
    part_sizes: list[int]
    write: Callable[[IO[bytes], Answers], object]
    declare: Callable[[str | None], dict[str, Any]] = _nothing_to_declare
    needs_every_video: bool = False
    video_id: Callable[[str], str] = str


def _external_data(text: str | None) -> dict[str, Any]:
    if not text:
        raise ArnetError(
            f"Kinetics asks what other data the model learned from: pass {option('declare', 'ImageNet weights')}, "
            f"say, or {option('declare', 'nothing')}."
        )
    used = text.strip().lower() not in ("nothing", "none", "no")
    return {"external_data": {"used": used, "details": text if used else ""}}


def _supervision_levels(text: str | None) -> dict[str, Any]:
    if not (levels := re.fullmatch(r"\s*([0-5])[\s,;]+([0-5])[\s,;]+([0-5])\s*", text or "")):
        raise ArnetError(
            "EPIC-KITCHENS-100 asks for the supervision levels of pre-training, labels and data, each from 0 to 5: "
            f"pass them as in {option('declare')} 2,3,3."
        )
    return dict(zip(("sls_pt", "sls_tl", "sls_td"), map(int, levels.groups()), strict=True))


def _youtube_id(name: str) -> str:
    return name.rsplit("_", 2)[0]


def _kinetics(file: IO[bytes], answers: Answers) -> None:
    results = {
        name: [{"label": answers.labels.classes[each], "score": float(row[each])} for each in best]
        for name, row, best in zip(answers.videos, answers.probabilities, answers.guesses, strict=True)
    }
    file.write(json.dumps({"version": "KINETICS VERSION 1.0", **answers.declared, "results": results}).encode())


def _rows(file: IO[bytes], answers: Answers, rows: list[list[Any]], separator: str) -> None:
    text = io.StringIO()
    lines = ([name, *row] for name, row in zip(answers.videos, rows, strict=True))
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(lines)
    file.write(text.getvalue().encode())


def _best_name(file: IO[bytes], answers: Answers) -> None:
    _rows(file, answers, [[as_text(answers.labels.classes[best[0]])] for best in answers.guesses], ";")


def _best_numbers(file: IO[bytes], answers: Answers) -> None:
    _rows(file, answers, answers.guesses, ";")


def _all_scores(file: IO[bytes], answers: Answers) -> None:
    _rows(file, answers, [[f"{score:.9g}" for score in row] for row in answers.probabilities], " ")


def _epic(file: IO[bytes], answers: Answers, version: str, members: dict[str, np.ndarray]) -> None:
    # The scorer takes a softmax of each part before it multiplies them into actions, so these are logarithms.
    logarithms = np.log(answers.probabilities.astype(float).clip(np.finfo(np.float32).tiny))
    parts = dict(zip(answers.labels.parts, np.split(logarithms, answers.labels.part_sizes[:1], 1), strict=True))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, is_in in members.items():
            results = {
                answers.videos[place]: {part: dict(enumerate(rows[place].tolist())) for part, rows in parts.items()}
                for place in np.flatnonzero(is_in)
            }
            content = {"version": version, "challenge": "action_recognition", **answers.declared, "results": results}
            archive.writestr(f"{member}.json", json.dumps(content))


def _epic_55(file: IO[bytes], answers: Answers) -> None:
    _epic(file, answers, "0.1", answers.subsets)


def _epic_100(file: IO[bytes], answers: Answers) -> None:
    _epic(file, answers, "0.2", {"test": np.ones(len(answers.videos), bool)})


LAYOUTS = {
    **{
        f"kinetics{size}": Layout(".json", [size], _kinetics, _external_data, video_id=_youtube_id)
        for size in (400, 600, 700)
    },
    "ssv1": Layout(".csv", [174], _best_name),
    "jester": Layout(".csv", [27], _best_name),
    "ssv2": Layout(".csv", [174], _best_numbers),
    "charades": Layout(".txt", [157], _all_scores),
    "epic55": Layout(".zip", [125, 352], _epic_55, needs_every_video=True),
    "epic100": Layout(".zip", [97, 300], _epic_100, _supervision_levels, needs_every_video=True),
}
"""By the benchmark's name."""
