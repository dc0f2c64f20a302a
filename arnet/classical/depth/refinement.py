"""HON4D's classifier, which learns where its histograms need more projectors."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arnet.classical.base import Classifier, State
from arnet.classical.depth.hon4d import VERTICES
from arnet.classical.svm import MOST_VIDEOS, fit_machines
from arnet.core.errors import ArnetError
from arnet.core.recording import Described


class RefinedSvm(Classifier):
    """An SVM with a polynomial kernel, fitted twice: on the 120 projectors, and then with perturbed ones added.

    A projector's discriminative density is its share of the first machines' support vectors, each weighted by its dual
    coefficients. The densest projectors get perturbations in proportion to it.

    Args:
        added: About how many projectors to add. With 0 there is no refinement.
        densest: How many projectors share them.
        degree: Of the kernel ``(1 + cosine)^degree``, between the standardised square roots of the histograms.
        cost: The SVM's C.
        folds: Of the cross-validation, which refines the projectors anew in each.
    """

    def __init__(
        self, added: int = 180, densest: int = 40, degree: int = 2, cost: float = 100.0, folds: int = 5
    ) -> None:
        super().__init__(folds)
        if added < 0 or not 1 <= densest <= VERTICES or degree < 1 or cost <= 0:
            raise ValueError(f"added must be at least 0, densest 1 to {VERTICES}, degree at least 1 and cost above 0")
        self.added = added
        self.densest = densest
        self.degree = degree
        self.cost = cost

    def learn(self, videos: Sequence[Described], labels: np.ndarray, rng: np.random.Generator, **choice: Any) -> State:
        if len(videos) > MOST_VIDEOS:
            raise ArnetError(f"An SVM compares all pairs of training videos, and takes at most {MOST_VIDEOS:,}.")
        if "normals" not in videos[0]:
            raise ArnetError("A RefinedSvm needs the descriptor Hon4d.")
        state, alphas = self._machines(videos, labels, np.arange(VERTICES))
        if not self.added:
            return state
        density = alphas @ np.stack([video["normals"][:, :VERTICES].sum(0) for video in videos])
        densest = np.argsort(-density, kind="stable")[: self.densest]
        counts = np.zeros(VERTICES)
        counts[densest] = np.round(self.added * density[densest] / (density[densest].sum() or 1))
        # (1 + perturbations, 120), like a cell's columns
        chosen = np.arange(videos[0]["normals"].shape[1] // VERTICES)[:, None] <= counts
        return self._machines(videos, labels, np.flatnonzero(chosen))[0]

    def decide(self, state: State, videos: Sequence[Described]) -> np.ndarray:
        rows = _standardised(_roots(videos, state["projectors"]), state)
        return (1 + rows @ state["support"].T) ** self.degree @ state["duals"].T + state["bias"]

    def _machines(
        self, videos: Sequence[Described], labels: np.ndarray, projectors: np.ndarray
    ) -> tuple[State, np.ndarray]:
        """With each video's dual coefficients, summed over the machines."""
        rows = _roots(videos, projectors)
        spread = rows.std(0)
        # The floor keeps the bins that hardly vary from becoming noise.
        state = {"projectors": projectors, "mean": rows.mean(0), "spread": spread + 0.1 * spread.mean() + 1e-6}
        rows = _standardised(rows, state)
        duals, state["bias"] = fit_machines((1 + rows @ rows.T) ** self.degree, labels, self.cost, in_pairs=False)
        used = duals.any(0)
        return state | {"duals": duals[:, used], "support": rows[used]}, abs(duals).sum(0)


def _roots(videos: Sequence[Described], projectors: np.ndarray) -> np.ndarray:
    """``(videos, cells * projectors)`` square roots of histograms that sum to 1 over these projectors."""
    cells = np.stack([video["normals"].take(projectors, 1) for video in videos])
    cells /= np.maximum(cells.sum(2, keepdims=True), 1e-9)
    return np.sqrt(cells, out=cells).reshape(len(videos), -1)


def _standardised(rows: np.ndarray, state: State) -> np.ndarray:
    rows = (rows - state["mean"]) / state["spread"]
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
