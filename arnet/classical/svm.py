"""Support vector machines."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import Any, Literal

import numpy as np
from sklearn.svm import SVC

from arnet.classical.base import Classifier, State
from arnet.classical.kernels import distances, mean_distance, stacked
from arnet.core.errors import ArnetError
from arnet.core.recording import Described

MOST_VIDEOS = 20_000


class Svm(Classifier):
    """Binary machines over videos whose channels each hold one vector.

    Args:
        kernel: ``linear`` sums the channels' dot products. The others are ``exp(-gamma * sum(D / A))`` over the
            channels, where D is the squared Euclidean or the chi-squared distance, and A its mean in training.
        costs: The values of C to choose among.
        gammas: Those of gamma.
        one_against_one: A machine for each pair of classes, which vote. Otherwise one for each class against the rest.
        standardise: Give every entry a mean of 0 and a variance of 1 over the training videos.
        folds: Of the cross-validation.
    """

    def __init__(
        self,
        kernel: Literal["linear", "rbf", "chi2"] = "linear",
        costs: tuple[float, ...] = (100.0,),
        gammas: tuple[float, ...] = (1.0,),
        one_against_one: bool = False,
        standardise: bool = False,
        folds: int = 5,
    ) -> None:
        super().__init__(folds)
        if not costs or not gammas or min(*costs, *gammas) <= 0:
            raise ValueError("costs and gammas need at least one value each, all above 0")
        if standardise and kernel == "chi2":
            raise ValueError("a chi-squared kernel needs histograms, so it cannot go with standardise")
        self.kernel = kernel
        self.costs = costs
        self.gammas = gammas
        self.one_against_one = one_against_one
        self.standardise = standardise

    def candidates(self) -> list[dict[str, Any]]:
        if self.kernel == "linear":
            return [{"cost": cost} for cost in self.costs]
        return [{"cost": cost, "gamma": gamma} for cost, gamma in product(self.costs, self.gammas)]

    def learn(self, videos: Sequence[Described], labels: np.ndarray, rng: np.random.Generator, **choice: Any) -> State:
        if len(videos) > MOST_VIDEOS:
            raise ArnetError(f"An SVM compares all pairs of training videos, and takes at most {MOST_VIDEOS:,}.")
        channels = stacked(videos)
        state = State()
        for name, rows in channels.items() if self.standardise else ():
            spread = rows.std(0)
            state |= {f"mean_{name}": rows.mean(0), f"spread_{name}": np.where(spread > 1e-8, spread, 1)}
        channels = self._standardised(state, channels)
        gram = np.zeros((len(videos), len(videos)))
        for name, rows in channels.items():
            if self.kernel == "linear":
                gram += rows @ rows.T
            else:
                among = distances(self.kernel, rows, rows)
                state[f"gamma_{name}"] = np.array(choice["gamma"] / mean_distance(among))
                gram -= state[f"gamma_{name}"] * among
        gram = gram if self.kernel == "linear" else np.exp(gram)
        # The margin of a video without descriptors is the bias alone, so one of them would set every machine's.
        # An axis of their own, which the weights leave out, takes that on.
        empty = gram.diagonal() == 0
        gram += np.outer(empty, empty) * gram.diagonal().mean()
        duals, state["bias"] = fit_machines(gram, labels, choice["cost"], self.one_against_one)
        state["classes"] = np.array(labels.max() + 1)
        if self.kernel == "linear":
            return state | {f"weights_{name}": duals.astype(np.float32) @ rows for name, rows in channels.items()}
        used = duals.any(0)
        return state | {"duals": duals[:, used]} | {f"support_{name}": rows[used] for name, rows in channels.items()}

    def decide(self, state: State, videos: Sequence[Described]) -> np.ndarray:
        channels = self._standardised(state, stacked(videos)).items()
        if self.kernel == "linear":
            margins = sum(rows @ state[f"weights_{name}"].T for name, rows in channels)
        else:
            far = sum(
                state[f"gamma_{name}"] * distances(self.kernel, rows, state[f"support_{name}"])
                for name, rows in channels
            )
            margins = np.exp(-far) @ state["duals"].T
        margins = margins + state["bias"]
        return votes(margins, int(state["classes"])) if self.one_against_one else margins

    def _standardised(self, state: State, channels: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        if not self.standardise:
            return channels
        return {name: (rows - state[f"mean_{name}"]) / state[f"spread_{name}"] for name, rows in channels.items()}


def fit_machines(gram: np.ndarray, labels: np.ndarray, cost: float, in_pairs: bool) -> tuple[np.ndarray, np.ndarray]:
    """``(machines, videos)`` signed dual weights and ``(machines,)`` biases, from the training videos' kernel."""
    classes = range(labels.max() + 1)
    problems = list(combinations(classes, 2)) if in_pairs else [(each, *classes) for each in classes]
    duals = np.zeros((len(problems), len(labels)))
    biases = np.zeros(len(problems))
    for place, among in enumerate(problems):
        rows = np.flatnonzero(np.isin(labels, among))
        machine = SVC(C=cost, kernel="precomputed").fit(gram[np.ix_(rows, rows)], labels[rows] == among[0])
        duals[place, rows[machine.support_]] = machine.dual_coef_[0]
        biases[place] = machine.intercept_[0]
    return duals, biases


def votes(margins: np.ndarray, classes: int) -> np.ndarray:
    """Each class's votes from ``(videos, pairs)`` margins. Their sum, squeezed to under half a vote, breaks ties."""
    wins, sums = np.zeros((2, len(margins), classes))
    for margin, (first, second) in zip(margins.T, combinations(range(classes), 2), strict=True):
        wins[:, first] += margin > 0
        wins[:, second] += margin <= 0
        sums[:, first] += margin
        sums[:, second] -= margin
    return wins + sums / (2 * (1 + abs(sums)))
