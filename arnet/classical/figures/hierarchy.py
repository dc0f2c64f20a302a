"""The encoder and the classifier of the hierarchical model (Niebles and Fei-Fei, 2007)."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from arnet.classical.base import Encoder, State
from arnet.classical.codebook import cluster, nearest_words, sample_rows
from arnet.classical.figures.base import require_positive
from arnet.classical.figures.constellation import (
    CANDIDATES,
    PARTS,
    SUBSETS,
    Constellations,
    Frames,
    fit_constellations,
    log_likelihoods,
    summarise,
)
from arnet.classical.figures.hybrid import PLACE
from arnet.classical.figures.voting import VotingSvm, training_rows
from arnet.core.recording import Described

_KINDS = ("static", "dynamic")


class PartBags(Encoder):
    """Quantises each kind of feature with its own codebook, and sums them around each frame's candidate parts.

    Args:
        words: In each codebook.
        samples: Features that a codebook is fitted to.
    """

    def __init__(self, words: int = 100, samples: int = 6000) -> None:
        super().__init__()
        require_positive(words=words, samples=samples)
        self.words = words
        self.samples = samples

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Smaller codebooks."""
        return {"words": 12, "samples": 1000} if scale == "tiny" else {}

    def fit(self, videos: Sequence[Described], rng: np.random.Generator) -> None:
        sampled = sample_rows(videos, self.samples, rng)
        self.keep({kind: cluster(kind, sampled[kind][:, PLACE:], self.words, rng) for kind in _KINDS})

    def forward(self, video: Described) -> Described:
        state = self.state
        words = np.concatenate([nearest_words(video[kind][:, PLACE:], state[kind]) for kind in _KINDS])
        kinds = np.repeat(np.arange(len(_KINDS)), [len(video[kind]) for kind in _KINDS])
        places = np.concatenate([video[kind][:, :PLACE] for kind in _KINDS])
        # A video without features is one empty frame.
        members = [places[:, 0] == number for number in (np.unique(places[:, 0]) if len(places) else [0])]
        frames = [summarise(places[each, 1:], kinds[each], words[each], self.words) for each in members]
        return {
            name: np.concatenate(values).reshape(len(frames), -1)
            for name, values in zip(Frames._fields, zip(*frames, strict=True), strict=True)
        }


class ConstellationSvm(VotingSvm):
    """Fits a mixture of constellations to each action. An SVM classifies a frame by its likelihoods, and frames vote.

    Args:
        components: Constellations in each action's mixture.
        iterations: Of EM.
        frames: The most that an action's mixture is fitted to.
    """

    def __init__(self, components: int = 3, iterations: int = 12, frames: int = 1000, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        require_positive(components=components, iterations=iterations, frames=frames)
        self.components = components
        self.iterations = iterations
        self.frames = frames

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """A smaller mixture."""
        return {"components": 2, "iterations": 4} if scale == "tiny" else {}

    def learn(self, videos: Sequence[Described], labels: np.ndarray, rng: np.random.Generator, **choice: Any) -> State:
        models = []
        for label in np.unique(labels):
            own = labels == label
            rows, _ = training_rows(list(compress(videos, own)), labels[own], self.frames)
            models.append(fit_constellations(_frames(rows), self.components, self.iterations, rng)[0])
        state = {name: np.stack([getattr(model, name) for model in models]) for name in Constellations._fields}
        return state | super().learn(_likelihoods(state, videos), labels, rng, **choice)

    def decide(self, state: State, videos: Sequence[Described]) -> np.ndarray:
        return super().decide(state, _likelihoods(state, videos))


def _frames(rows: Described) -> Frames:
    count = len(rows["places"])
    return Frames(
        rows["places"].reshape(count, CANDIDATES, 2), rows["bags"].reshape(count, len(SUBSETS), PARTS + 1, -1)
    )


def _likelihoods(state: State, videos: Sequence[Described]) -> list[Described]:
    """Each frame's, less their mean, which mostly tells how many features it has."""
    models = [Constellations(*arrays) for arrays in zip(*(state[name] for name in Constellations._fields), strict=True)]
    each = (log_likelihoods(models, _frames(video)) for video in videos)
    return [{"likelihoods": (rows - rows.mean(1, keepdims=True)).astype(np.float32)} for rows in each]
