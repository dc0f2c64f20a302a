"""Reading the folders that ``validate``, ``test`` and ``fuse`` wrote, in this release or an earlier one."""

import json
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt, ValidationError

from arnet.core import experiments
from arnet.core.errors import ArnetError, first_line
from arnet.core.files import digest_of
from arnet.core.labels import LabelSpace
from arnet.core.scoring import Rule, Scoring
from arnet.metrics.measures import Measure, figure, measures
from arnet.reports.splits import is_partial

REPORT, SCORES = "report.json", "scores.npz"
WHOLE_VIDEOS = "whole videos"
"""The protocol of the hand-crafted methods."""
MOST_SCORE_BYTES = 2**30
_MOST_REPORT_BYTES = 2**27
_TOLERANCE = 1e-5  # torchmetrics sums precisions in fp32
_Fraction = Annotated[float, Field(ge=0, le=1 + _TOLERANCE)]
_Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class PretextReportError(ArnetError):
    """A report that has no classes to compare."""


class _Videos(BaseModel):
    expected: PositiveInt
    evaluated: PositiveInt
    skipped: NonNegativeInt
    leaked: NonNegativeInt | None = None


class _Subset(BaseModel):
    videos: NonNegativeInt
    metrics: dict[str, _Fraction]


class _Training(BaseModel):
    steps: NonNegativeInt
    finished: bool


class _Protocol(BaseModel):
    name: str
    clips: PositiveInt | None
    crops: PositiveInt | None
    frames: PositiveInt | None
    size: PositiveInt | None
    short_side: int | None
    average: str | None
    stride: int | None
    native_stride: bool | None
    snippet: PositiveInt | None
    snippet_stride: int | None = 1
    whole_segments: bool | None = False
    fields: str | None = None
    whole_frame: bool | None = False
    adaptive_stride: bool | None = False


class Cost(BaseModel):
    """Billions of multiply-adds for one video, how many of them are flow's, and the parts that are left out."""

    gmacs: _Amount
    flow_gmacs: _Amount = 0.0
    not_counted: list[str] = []


class Report(BaseModel):
    """What is read of ``report.json``. Defaults stand for the keys that earlier releases lack."""

    metrics: Annotated[dict[str, _Fraction], Field(min_length=1)]
    videos: _Videos
    protocol: _Protocol
    split: str
    dataset: str
    dataset_fingerprint: str
    benchmark: str | None
    method: str | None
    scale: str | None
    checkpoint: str
    precision: str
    variant: str | None = None
    stream: str | None = None
    official_split: PositiveInt | None = None
    trained_on_this_dataset: bool | None = None
    with_leaks: _Subset | None = None
    without_leaks: _Subset | None = None
    subsets: dict[str, _Subset] = {}
    leaks: list[str] | None = None
    notes: list[str] = []
    per_class: list[dict[str, Any]] = []
    compute: dict[str, _Amount] = {}
    seed: int | None = None
    recipe: str | None = None
    training: _Training | None = None
    cost: Cost | None = None
    settings: dict[str, Any] | None = None
    weights_fingerprint: str | None = None
    training_fingerprint: str | None = None
    validation_fingerprint: str | None = None
    started_from: list[str] | None = None
    footage_fingerprint: str | None = None
    packing_fingerprint: str | None = None
    fusion: dict[str, Any] | None = None


@dataclass(frozen=True)
class SavedScores:
    """The content of ``scores.npz``, with the labels as ``(videos, classes)`` marks."""

    videos: np.ndarray
    labels: LabelSpace
    scores: np.ndarray
    truth: np.ndarray

    def only(self, rows: np.ndarray | slice) -> "SavedScores":
        """The videos that these numbers or marks pick."""
        return SavedScores(self.videos[rows], self.labels, self.scores[rows], self.truth[rows])

    def measures(self, rule: Rule) -> dict[str, Callable[[], Measure]]:
        """Makers of its metrics."""
        return measures(self.scores, self.truth, self.labels, rule)


@dataclass(frozen=True, eq=False)
class Result:
    """One evaluation. Its scores are read only when they are needed, since those of many would not fit in memory.

    Args:
        path: Its ``report.json``.
        report: That file's content, or what it would be without the videos `left_out`.
        left_out: Leaks that :meth:`without` took away.
    """

    path: Path
    report: Report
    left_out: frozenset[str] = frozenset()

    @classmethod
    def read(cls, path: Path) -> Self:
        """From a ``report.json``, or its folder."""
        if not (path := path / REPORT if path.is_dir() else path).is_file():
            raise ArnetError(f"{path} does not exist: `arnet test --out FOLDER` writes results.")
        if path.stat().st_size > _MOST_REPORT_BYTES:
            raise ArnetError(f"{path} is too large to be a report: pass a folder that `arnet test` wrote.")
        try:
            content = json.loads(path.read_bytes())  # pydantic's parser refuses some file names
            if isinstance(content, dict) and "pretext" in content:
                raise PretextReportError(
                    f"{path} scores a pretext task, not classes: fine-tune its checkpoint with `arnet fit --init_from`."
                )
            if isinstance(content, dict) and content.get("with_leaks") and not content.get("metrics"):
                raise ArnetError(f"{path} has no score, since all its videos leak: leave it out.")
            report = Report.model_validate(content)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]]))
            raise ArnetError(f"{path} is not a whole report of `arnet test` ({cause[:200]}).") from error
        except (ValueError, RecursionError) as error:
            raise ArnetError(f"{path} is not a whole report of `arnet test` ({first_line(error)}).") from error
        if report.benchmark not in (None, *experiments.names("dataset")):
            raise ArnetError(f"{path} is from a benchmark that this arnet does not know: upgrade arnet.")
        if "with_leaks" not in content and report.trained_on_this_dataset is False:
            report.videos.leaked = None  # releases before 0.7 gave a count without comparing the training videos
        return cls(path, report)

    def without(self, leaks: Collection[str]) -> Self:
        """This result, scored again on its other videos."""
        report, own = self.report, set(self.report.leaks or [])
        left_out = frozenset(own if self.why_no_scores else set(leaks) & set(self.videos.tolist()))
        kept = report.videos.evaluated - len(left_out)
        if left_out == own and report.without_leaks and (own == set(leaks) or not self.why_no_scores):
            metrics = report.without_leaks.metrics
        elif self.why_no_scores:
            raise ArnetError(f"{self} cannot be scored without the other results' leaks, since {self.why_no_scores}.")
        else:
            self.checked_measures(saved := self.load())
            makers = saved.only(~np.isin(saved.videos, list(left_out))).measures(self.scoring.rule)
            metrics = {name: figure(makers[name](), kept) for name in report.metrics if name in makers}
        if not metrics:
            raise ArnetError(f"{self} has no score without the videos that leak for some result: compare it apart.")
        counts = {"expected": report.videos.expected - len(left_out), "evaluated": kept}
        changes = {"metrics": metrics, "videos": report.videos.model_copy(update=counts), "leaks": []}
        changes["without_leaks"] = _Subset(videos=kept, metrics=metrics)
        if report.with_leaks:
            changes["with_leaks"] = None
        return replace(self, report=report.model_copy(update=changes), left_out=left_out)

    def __str__(self) -> str:
        return str(self.path.parent if self.path.name == REPORT else self.path)

    @cached_property
    def scoring(self) -> Scoring:
        """Its benchmark's."""
        return Scoring.of(self.report.benchmark)

    @property
    def main_metric(self) -> str:
        """What its benchmark is quoted by, or else top-1 or mAP."""
        benchmark, metrics = self.report.benchmark, self.report.metrics
        quoted = benchmark and experiments.read("dataset", benchmark)["monitor"]
        return quoted if quoted in metrics else next(iter(metrics))

    @property
    def name(self) -> str:
        """The method, with its variant and stream."""
        report = self.report
        method = re.sub(r"^.*/(?=.*\.ya?ml$)|\.ya?ml$", "", report.method or "custom")
        return "/".join(filter(None, [method, report.variant])) + (f":{report.stream}" if report.stream else "")

    @property
    def reads_whole_videos(self) -> bool:
        """As a hand-crafted method does, which has neither an input size nor multiply-adds."""
        return self.report.protocol.name == WHOLE_VIDEOS

    @property
    def views(self) -> str:
        """Clips by crops. A whole video is one view, and a fusion of several protocols lists them."""
        protocol = self.report.protocol
        if self.reads_whole_videos:
            return "1x1"
        return f"{protocol.clips}x{protocol.crops}" if protocol.clips and protocol.crops else protocol.name

    @property
    def is_partial(self) -> bool:
        """Whether some of the packed videos were not scored."""
        videos = self.report.videos
        return is_partial(videos.expected, videos.evaluated, videos.skipped)

    @property
    def seed(self) -> int | None:
        """Earlier releases did not record it, but a sweep's folders name it."""
        if self.report.seed is not None or self.report.settings is not None:
            return self.report.seed
        named = re.findall(r"seed[-_=]?(\d{1,10})", self.report.checkpoint)
        return int(named[-1]) if named else None

    @property
    def cost(self) -> Cost | None:
        """Earlier releases counted only selectors."""
        spent = self.report.compute.get("mean_gmacs")
        return self.report.cost or (None if spent is None else Cost(gmacs=spent))

    @cached_property
    def settings(self) -> dict[str, Any]:
        """All that is known to shape it, apart from the seed and the videos."""
        report = self.report
        known = report.model_dump(include={"method", "variant", "stream", "scale", "recipe", "precision"})
        # Without the run's settings, only the checkpoint's whole path tells one run from another.
        known["checkpoint"] = report.checkpoint if report.settings is None else Path(report.checkpoint).stem
        if report.training and not report.training.finished:
            known["unfinished"] = report.training.steps
        tested = report.protocol.model_dump(exclude={"name", "clips", "crops"})
        return known | (report.settings or {}) | {f"test.{key}": value for key, value in tested.items()}

    @property
    def scores_path(self) -> Path:
        """Beside the report."""
        return self.path.with_name(SCORES)

    @cached_property
    def why_no_scores(self) -> str | None:
        """Why its scores cannot be used, if they cannot."""
        if self.path.name != REPORT or not self.scores_path.is_file():
            return f"it has no {SCORES}"
        with self._archive() as archive:
            size = sum(member.file_size for member in archive.zip.infolist())
        return f"its scores take more than {MOST_SCORE_BYTES >> 30} GiB" if size > MOST_SCORE_BYTES else None

    @cached_property
    def checksums(self) -> tuple[int, ...] | None:
        """Those of its videos' names and its scores, which the archive lists."""
        if self.why_no_scores:
            return None
        with self._archive() as archive:
            return tuple(archive.zip.getinfo(f"{name}.npy").CRC for name in ("videos", "scores"))

    @cached_property
    def videos_digest(self) -> str:
        """Of their names, in any order."""
        return digest_of(sorted(self.videos.tolist()))

    @property
    def videos(self) -> np.ndarray:
        """Their names. A name that comes again is numbered."""
        return self._all_videos()[self._kept()]

    @property
    def recordings(self) -> np.ndarray | None:
        """A name for each video's recording. Earlier releases did not keep them."""
        with self._archive() as archive:
            names = archive.get("recordings")
            if names is not None and (names.dtype.kind != "U" or names.shape != (self._scored,)):
                raise ValueError("it does not name a recording for each video")
        return None if names is None else names[self._kept()]

    @property
    def _scored(self) -> int:
        return self.report.videos.evaluated + len(self.left_out)

    def _all_videos(self) -> np.ndarray:
        with self._archive() as archive:
            names = archive["videos"]
            if names.dtype.kind != "U" or names.shape != (self._scored,):
                raise ValueError(f"it does not name the report's {self._scored} videos")
        seen, distinct = Counter[str](), []
        for name in names.tolist():
            seen[name] += 1
            distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
        return np.array(distinct)

    def _kept(self) -> np.ndarray | slice:
        return ~np.isin(self._all_videos(), list(self.left_out)) if self.left_out else slice(None)

    def load(self) -> SavedScores:
        """Its scores. Where the benchmark ranks tied videos by name, they come in that order."""
        videos = self._all_videos()
        with self._archive() as archive:
            classes, scores, labels = (archive[name] for name in ("classes", "scores", "labels"))
            if classes.dtype.kind != "U" or classes.ndim != 1 or len(set(classes.tolist())) != len(classes):
                raise ValueError("its classes are not distinct names")
            if scores.dtype.kind != "f" or scores.shape != (len(videos), len(classes)):
                raise ValueError("it lacks a score for each video and class")
            if not (scores.min() >= 0 and scores.max() <= 1 + _TOLERANCE):
                raise ValueError("its scores are not probabilities")
            is_single = labels.shape == videos.shape and np.isin(labels, np.arange(len(classes))).all()
            if labels.dtype.kind not in "biuf" or not (is_single or labels.shape == scores.shape):
                raise ValueError("its labels do not fit its videos and classes")
            prefixes = dict.fromkeys(name.partition("/")[0] for name in classes.tolist())
            parts = tuple(prefixes) if "action_top1" in self.report.metrics else ()
            space = LabelSpace(tuple(classes.tolist()), not is_single, parts)
            if parts and (is_single or 0 in space.part_sizes or sum(space.part_sizes) != len(space)):
                raise ValueError("its classes are not in parts")
        truth = labels[:, None] == np.arange(len(classes)) if is_single else labels > 0
        rows = np.argsort(videos[self._kept()]) if self.scoring.rule in ("charades", "activitynet") else slice(None)
        return SavedScores(videos, space, scores.astype(np.float32, copy=False), truth).only(self._kept()).only(rows)

    def checked_measures(self, saved: SavedScores) -> dict[str, Measure]:
        """Those of its metrics that the scores determine, each of which must give the report's figure."""
        stated = (self.report.with_leaks or self.report).metrics
        made = {name: make() for name, make in saved.measures(self.scoring.rule).items() if name in stated}
        for name, measure in made.items():
            if not abs((found := figure(measure, len(saved.videos))) - stated[name]) <= _TOLERANCE:
                raise ArnetError(
                    f"{self.scores_path} gives a {name} of {found:.3%}, but its report says "
                    f"{stated[name]:.3%}, so one of them was changed: test again."
                )
        return made

    @contextmanager
    def _archive(self) -> Iterator[Any]:
        try:
            with self.scores_path.open("rb") as file:
                if not zipfile.is_zipfile(file):
                    raise ValueError("it is not a whole archive")
                with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                    yield archive
        except PermissionError:
            raise
        except Exception as error:  # a damaged archive can fail in any way
            raise ArnetError(f"{self.scores_path} is damaged ({first_line(error)[:200]}): test again.") from error


def same_footage(results: list[Result]) -> Mapping[str, str]:
    """For each dataset's fingerprint, one that it shares with the same videos when packed with flow or as features."""
    packed: dict[str, set[tuple[str | None, str]]] = {}
    for report in (result.report for result in results):
        if report.footage_fingerprint:
            packed.setdefault(report.footage_fingerprint, set()).add(
                (report.packing_fingerprint, report.dataset_fingerprint)
            )
    shared = {result.report.dataset_fingerprint: result.report.dataset_fingerprint for result in results}
    for footage, pairs in packed.items():
        if len(dict(pairs)) == len(pairs):  # or something besides the packing differs
            shared |= {fingerprint: footage for _, fingerprint in pairs}
    return shared
