"""An SVM whose kernel compares two videos' sets of features, which is too slow to repeat in every fold."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from arnet.classical.base import Classifier, State
from arnet.classical.svm import fit_machines, votes
from arnet.core.errors import ArnetError
from arnet.core.recording import Described

MOST_VIDEOS = 5000
_ROW = "row of the training kernel"


class SetSvm(Classifier):
    """Computes the training videos' kernels once, and chooses among them and the costs.

    Args:
        costs: The values of C to choose among.
        one_against_one: A machine for each pair of classes, which vote. Otherwise one for each class against the rest.
        folds: Of the cross-validation.
    """

    def __init__(self, costs: tuple[float, ...] = (100.0,), one_against_one: bool = False, folds: int = 5) -> None:
        super().__init__(folds)
        if min(costs, default=0) <= 0:
            raise ValueError("costs needs at least one value, all above 0")
        self.costs = costs
        self.one_against_one = one_against_one
        self._grams: dict[float, np.ndarray] = {}

    def grams(self, videos: Sequence[Described], labels: np.ndarray, groups: Sequence[str]) -> dict[float, np.ndarray]:
        """The ``(videos, videos)`` kernels to choose among, by their factor in the exponent."""
        raise NotImplementedError

    def remember(self, videos: Sequence[Described]) -> State:
        """What :meth:`kernel` needs of the support videos."""
        raise NotImplementedError

    def kernel(self, state: State, videos: Sequence[Described]) -> np.ndarray:
        """``(videos, support videos)``, at the state's ``gamma``."""
        raise NotImplementedError

    def candidates(self) -> list[dict[str, Any]]:
        return [{"cost": cost, "gamma": gamma} for cost, gamma in product(self.costs, self._grams)]

    def fit(
        self, videos: Sequence[Described], labels: np.ndarray, groups: Sequence[str], classes: int, seed: int
    ) -> dict[str, float]:
        if len(videos) > MOST_VIDEOS:
            raise ArnetError(f"This method compares all pairs of training videos, and takes at most {MOST_VIDEOS:,}.")
        self._grams = self.grams(videos, labels, groups)
        figures = super().fit([{_ROW: np.array(row)} for row in range(len(videos))], labels, groups, classes, seed)
        self._grams = {}
        self.keep(self.state | self.remember([videos[row] for row in self.state["rows"]]))
        return figures

    def learn(self, videos: Sequence[Described], labels: np.ndarray, rng: np.random.Generator, **choice: Any) -> State:
        rows = np.array([video[_ROW] for video in videos])
        gram = self._grams[choice["gamma"]][np.ix_(rows, rows)]
        duals, bias = fit_machines(gram, labels, choice["cost"], self.one_against_one)
        state = {"duals": duals[:, duals.any(0)], "rows": rows[duals.any(0)], "bias": bias}
        return state | {"gamma": np.array(choice["gamma"]), "classes": np.array(labels.max() + 1)}

    def decide(self, state: State, videos: Sequence[Described]) -> np.ndarray:
        if _ROW in videos[0]:
            rows = np.array([video[_ROW] for video in videos])
            kernel = self._grams[float(state["gamma"])][np.ix_(rows, state["rows"])]
        else:
            kernel = self.kernel(state, videos)
        margins = kernel @ state["duals"].T + state["bias"]
        return votes(margins, int(state["classes"])) if self.one_against_one else margins
