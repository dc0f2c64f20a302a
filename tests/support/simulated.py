"""Test sets and training runs with a known truth, and result folders of chosen scores."""

from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from scipy.special import ndtri

from arnet.core.labels import LabelSpace
from arnet.core.protocol import resolve_protocol
from arnet.core.scoring import Scoring
from arnet.data.video.sampling import Sampling
from arnet.metrics.evaluation import class_metrics, evaluate_classes
from arnet.metrics.scores import Scores
from arnet.metrics.statistics import Share
from arnet.reports.intervals import Estimate, Runs, resampled_counts
from arnet.reports.report import Report
from arnet.reports.writing import write_results

SHARED = 0.7  # of the variance of a video's margin, the part that is the same for every run


@dataclass(frozen=True)
class World:
    """A video is right when its margin is positive: the method's, plus the seed's, the video's and chance.

    `seed_spread` is in margins: 0.1 is about 2.8 points at 80%. One seed is its own truth, so there it is 0.
    `sizes` are the classes' for mean class accuracy. `rule` is for ranking 10 classes, and then `level` is the
    positives' lead in standard deviations instead of an accuracy. `clips` are the recordings' lengths in videos,
    taken in turn, and `kinship` is the share of a margin's variance, and of its chance, that is the recording's.
    """

    videos: int
    level: float
    seeds: int = 1
    seed_spread: float = 0.0
    splits: int = 1
    overlap: bool = False
    sizes: tuple = ()
    rule: str = ""
    clips: tuple = (1,)
    kinship: float = 0.0

    @cached_property
    def recordings(self):
        """Each video's."""
        return np.repeat(np.arange(self.pool), np.resize(self.clips, self.pool))[: self.pool]

    def _normal(self, random, shape, recordings):
        own = random.normal(size=shape)
        if not self.kinship:
            return own
        shared = random.normal(size=(self.recordings[-1] + 1, *shape[1:]))
        return self.kinship**0.5 * shared[recordings] + (1 - self.kinship) ** 0.5 * own

    @property
    def pool(self):
        return self.videos * (2 if self.overlap else self.splits)

    def truth(self, random):
        """For a ranking, the mean figure of test sets of this size."""
        if not self.rule:
            return self.level
        sets = (self.test_set(random) for _ in range(3000))
        return np.mean([self._measure(random, self.level, *each, self.recordings).value for each in sets])

    def test_set(self, random):
        shape = (self.pool, 10) if self.rule else (self.pool,)
        ease, truth = self._normal(random, shape, self.recordings), random.random(shape)
        return ease, truth[self.recordings] < np.linspace(0.05, 0.3, shape[-1])

    def estimates(self, random, levels, resamples, by_video=False):
        """One for each method, on the same videos. `by_video` resamples as if no two shared a recording."""
        ease, truth = self.test_set(random)
        drawn = np.arange(self.pool) if by_video else self.recordings
        counts = resampled_counts(drawn[-1] + 1, random.integers(2**32), resamples)
        places = np.arange(self.pool).reshape(-1, self.videos)
        if self.overlap:
            places = [random.permutation(self.pool)[: self.videos] for _ in range(self.splits)]

        def runs(level, rows):
            made = [
                self._measure(random, level, ease[rows], truth[rows], self.recordings[rows]) for _ in range(self.seeds)
            ]
            figures = np.array([each.value for each in made])
            resampled = np.array([each(counts, drawn[rows]) for each in made])
            return Runs.of(figures, resampled, made[0].trials, 1 / self.splits, counts, drawn[rows])

        return [Estimate.of([runs(level, rows) for rows in places]) for level in levels]

    def _measure(self, random, level, ease, truth, recordings):
        noise = SHARED**0.5 * ease + (1 - SHARED) ** 0.5 * self._normal(random, ease.shape, recordings)
        seed = self.seed_spread * random.normal()
        if self.rule:
            metrics = class_metrics(LabelSpace(tuple("abcdefghij"), True), self.rule)
            rows = torch.from_numpy(noise + truth * (level + seed)), torch.from_numpy(truth)
            return metrics["gap" if self.rule == "gap" else "map"].of(*rows)
        groups = np.repeat(np.arange(len(self.sizes) or 1), self.sizes or self.videos)
        return Share(ndtri(level) * (1 + self.seed_spread**2) ** 0.5 + seed + noise > 0, groups)


def rates(world, trials, gain=0.0, resamples=300, by_video=False):
    """How often the interval holds the truth, and the test finds a difference between equals and one of `gain`."""
    random = np.random.default_rng(0)
    truth, found = world.truth(random), []
    for _ in range(trials):
        first, *others = world.estimates(
            random, [world.level] * 2 + [world.level + gain] * bool(gain), resamples, by_video
        )
        low, high = first.interval()
        found.append([low <= truth <= high, *(other.against(first).p < 0.05 for other in others)])
    return np.mean(found, 0).tolist()


def scores_of(right, classes=2):
    """Video i is of class i % classes, and the next class wins where it is not right."""
    labels = np.arange(len(right)) % classes
    return np.eye(classes)[(labels + ~np.array(right, bool)) % classes] * 0.5 + 0.5 / classes, labels


def write_result(out, scores, labels, *, classes=None, videos=None, parts=(), settings=(), protocol=(), **changes):
    """A results folder of these scores, with the figures that `arnet test` would give them."""
    scores, labels = torch.tensor(scores).float(), torch.tensor(labels).long()
    recordings = changes.pop("recordings", videos or [f"{n}.mp4" for n in range(len(scores))])
    classes, count = classes or [f"class {n}" for n in range(scores.shape[1])], len(scores)
    videos, space = videos or [f"{n}.mp4" for n in range(count)], LabelSpace(tuple(classes), labels.ndim == 2, parts)
    rule = Scoring.of(changes.get("benchmark")).rule
    evaluation = evaluate_classes(Scores(torch.arange(count), scores, labels, torch.zeros(count)), space, rule, videos)
    views = asdict(Sampling(8, None, 1, False)) | asdict(resolve_protocol("1x1", 8, 48, "logits")) | dict(protocol)
    report = {
        "metrics": evaluation.metrics,
        "fractions": list(evaluation.metrics),
        "videos": {"expected": changes.pop("expected", count), "evaluated": count, "skipped": 0, "leaked": 0},
        "without_leaks": {"videos": count, "metrics": evaluation.metrics},
        **{"method": "tsm", "scale": "tiny", "checkpoint": "/runs/a/checkpoints/last.ckpt", "seed": 0},
        **{"dataset": "/data", "dataset_fingerprint": f"split {changes.get('official_split')}", "split": "test"},
        **{"benchmark": None, "official_split": None, "trained_on_this_dataset": True, "precision": "32-true"},
        **{"protocol": views, "settings": {"optimizer.lr": 0.1} | dict(settings), "cost": {"gmacs": 2.0}},
        **{"weights_fingerprint": str(out), "per_class": evaluation.per_class, "leaks": []},
        "training": {"steps": 100, "finished": True},
    }
    write_results(Path(out), Report(**report | changes), evaluation, space, videos, recordings)
    return report | changes
