"""The kernel that matches local features (Wallraven, Caputo and Graf, 2003)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arnet.classical.base import State
from arnet.classical.codebook import require_rows
from arnet.classical.local.set_svm import SetSvm
from arnet.core.recording import Described


class MatchingSvm(SetSvm):
    """Each feature takes its best match in the other video, which is worth ``exp(-gamma * (1 - correlation))``.

    The kernel is the mean worth of a video's features, averaged over both directions.

    Args:
        gammas: The values to choose among.
    """

    def __init__(self, gammas: tuple[float, ...] = (3.0, 1.0, 10.0), **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if min(gammas, default=0) <= 0:
            raise ValueError("gammas needs at least one value, all above 0")
        self.gammas = gammas

    def grams(self, videos: Sequence[Described], labels: np.ndarray, groups: Sequence[str]) -> dict[float, np.ndarray]:
        support = self.remember(videos)
        require_rows("local", support["features"])
        grams = np.zeros((len(self.gammas), len(videos), len(videos)))
        starts = np.cumsum([0, *support["counts"]])
        for row, video in enumerate(videos):
            later = support["features"][starts[row] :], support["counts"][row:]
            grams[:, row, row:] = grams[:, row:, row] = match(features_of(video), *later, self.gammas)
        return dict(zip(self.gammas, grams, strict=True))

    def remember(self, videos: Sequence[Described]) -> State:
        sets = list(map(features_of, videos))
        return {"features": np.concatenate(sets), "counts": np.array(list(map(len, sets)))}

    def kernel(self, state: State, videos: Sequence[Described]) -> np.ndarray:
        support = state["features"], state["counts"], [float(state["gamma"])]
        return np.concatenate([match(features_of(video), *support) for video in videos])


def features_of(video: Described) -> np.ndarray:
    """The rows of all channels side by side, centred and scaled so that their dot products are correlations."""
    rows = np.hstack([video[name] for name in sorted(video)])
    rows = rows - rows.mean(1, keepdims=True)
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)


def match(own: np.ndarray, others: np.ndarray, counts: np.ndarray, gammas: Sequence[float]) -> np.ndarray:
    """``(gammas, videos)`` kernels with videos whose `counts` features lie in `others`. Two empty ones give 1."""
    kernels = np.zeros((len(gammas), len(counts)))
    filled = counts > 0
    if not len(own) or not filled.any():
        return kernels + (~filled & (not len(own)))
    correlations = own @ others.T
    starts = (counts.cumsum() - counts)[filled]
    ours = np.maximum.reduceat(correlations, starts, 1)
    theirs = correlations.max(0)
    for kernel, gamma in zip(kernels, gammas, strict=True):
        backwards = np.add.reduceat(np.exp(gamma * (theirs - 1)), starts) / counts[filled]
        kernel[filled] = (np.exp(gamma * (ours - 1)).mean(0) + backwards) / 2
    return kernels
