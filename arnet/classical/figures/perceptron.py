"""A network of one hidden layer, trained by back-propagation."""

from collections.abc import Sequence
from typing import Any
from warnings import catch_warnings, simplefilter

import numpy as np
from scipy.special import expit, log_softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from arnet.classical.base import Classifier, State
from arnet.classical.figures.base import require_positive
from arnet.classical.figures.voting import training_rows
from arnet.core.recording import Described

_MOST_ROWS = 50_000
_BATCH = 128


class Perceptron(Classifier):
    """Classifies each row of a video, and averages their log-probabilities.

    Args:
        hidden: Sigmoid units.
        steps: Of Adam, rounded up to whole epochs.
        folds: Of the cross-validation.
    """

    def __init__(self, hidden: int = 64, steps: int = 150, folds: int = 5) -> None:
        super().__init__(folds)
        require_positive(hidden=hidden, steps=steps)
        self.hidden = hidden
        self.steps = steps

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Narrower and briefer."""
        return {"hidden": 16, "steps": 60} if scale == "tiny" else {}

    def learn(self, videos: Sequence[Described], labels: np.ndarray, rng: np.random.Generator, **choice: Any) -> State:
        channels, labels = training_rows(videos, labels, _MOST_ROWS)
        rows = _joined(channels)
        mean = rows.mean(0)
        batch = min(_BATCH, len(rows))
        epochs = -(-self.steps * batch // len(rows))
        network = MLPClassifier(
            (self.hidden,),
            "logistic",
            batch_size=batch,
            learning_rate_init=0.01,
            max_iter=epochs,
            random_state=rng.integers(2**31),
        )
        with catch_warnings():
            simplefilter("ignore", ConvergenceWarning)  # the number of steps is the stopping rule
            network.fit(rows - mean, labels)
        (first, second), (first_bias, second_bias) = network.coefs_, network.intercepts_
        if labels.max() == 1:  # two classes share one output, the second's log-odds
            second = np.pad(second, ((0, 0), (1, 0)))
            second_bias = np.pad(second_bias, (1, 0))
        return {"first": first, "first_bias": first_bias - mean @ first, "second": second, "second_bias": second_bias}

    def decide(self, state: State, videos: Sequence[Described]) -> np.ndarray:
        hidden = (expit(_joined(video) @ state["first"] + state["first_bias"]) for video in videos)
        return np.array([log_softmax(each @ state["second"] + state["second_bias"], 1).mean(0) for each in hidden])


def _joined(channels: Described) -> np.ndarray:
    return np.hstack([channels[name] for name in sorted(channels)])
