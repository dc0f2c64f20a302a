"""The kernel extreme learning machine (Huang, Zhou, Ding and Zhang, 2012)."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from arnet.classical.base import Classifier, State
from arnet.classical.kernels import distances, mean_distance, stacked
from arnet.classical.svm import MOST_VIDEOS
from arnet.core.errors import ArnetError
from arnet.core.recording import Described


class KernelElm(Classifier):
    """Output weights ``inverse(I / C + K) Y``, for an RBF kernel K and targets Y of 1 and -1.

    Args:
        costs: The values of C to choose among.
        gammas: Those of gamma, in ``exp(-gamma * D / A)``. D is the squared distance, and A its mean in training.
        folds: Of the cross-validation.
    """

    def __init__(
        self, costs: tuple[float, ...] = (1000.0,), gammas: tuple[float, ...] = (1.0,), folds: int = 5
    ) -> None:
        super().__init__(folds)
        if not costs or not gammas or min(*costs, *gammas) <= 0:
            raise ValueError("costs and gammas need at least one value each, all above 0")
        self.costs = costs
        self.gammas = gammas

    def candidates(self) -> list[dict[str, Any]]:
        return [{"cost": cost, "gamma": gamma} for cost, gamma in product(self.costs, self.gammas)]

    def learn(self, videos: Sequence[Described], labels: np.ndarray, rng: np.random.Generator, **choice: Any) -> State:
        if len(videos) > MOST_VIDEOS:
            raise ArnetError(f"A kernel ELM compares all pairs of training videos, and takes at most {MOST_VIDEOS:,}.")
        rows = _joined(videos)
        among = distances("rbf", rows, rows).astype(float)
        gamma = choice["gamma"] / mean_distance(among)
        targets = 2 * np.eye(labels.max() + 1)[labels] - 1
        weights = np.linalg.solve(np.eye(len(rows)) / choice["cost"] + np.exp(-gamma * among), targets)
        return {"videos": rows, "gamma": np.array(gamma), "weights": weights}

    def decide(self, state: State, videos: Sequence[Described]) -> np.ndarray:
        return np.exp(-state["gamma"] * distances("rbf", _joined(videos), state["videos"])) @ state["weights"]


def _joined(videos: Sequence[Described]) -> np.ndarray:
    return np.hstack(list(stacked(videos).values()))
