"""The three components of a hand-crafted method, and the network that joins them."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np
import torch
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.model_selection import GroupKFold
from torch import Tensor, nn

from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.core.recording import Described, Modality, Recording
from arnet.models import Network

State = dict[str, np.ndarray]
"""What was fitted, by names without dots."""
_NEVER = -1e4


class Descriptor(nn.Module):
    """Describes one video, in a loader's worker. It learns nothing, and gives the same values every time.

    Its results are cached under its attributes, weights and code, so it keeps every argument as an attribute.

    Args:
        most_frames: Describe only this many frames, from the middle of a longer video.

    Attributes:
        reads: The modalities that it can describe.
        trained_by: The method whose checkpoint must give it its weights, under the same names, if it has any.
    """

    reads: ClassVar[tuple[Modality, ...]] = ("video",)
    trained_by: ClassVar[str | None] = None

    def __init__(self, most_frames: int | None = None) -> None:
        super().__init__()
        if most_frames is not None and most_frames < 2:
            raise ValueError(f"most_frames must be at least 2, got {most_frames}")
        self.most_frames = most_frames

    def forward(self, recording: Recording) -> Described:
        """The same channels and widths for any recording, however short or still."""
        raise NotImplementedError


class Fitted(nn.Module):
    """A component whose arrays get their shapes when it is fitted. They are saved as tensors."""

    @property
    def state(self) -> State:
        """What :meth:`keep` was given."""
        return {name: tensor.cpu().numpy() for name, tensor in self.named_buffers(recurse=False)}

    def keep(self, state: Mapping[str, Any]) -> None:
        """Replace the state."""
        self._buffers.clear()
        for name, array in state.items():
            self._buffers[name] = torch.tensor(np.ascontiguousarray(array).reshape(np.shape(array)))

    def _load_from_state_dict(self, stored: dict[str, Tensor], prefix: str, *arguments: Any) -> None:
        names = {key.removeprefix(prefix): key for key in stored if key.startswith(prefix)}
        self._buffers.clear()
        self._buffers.update({name: torch.empty_like(stored[key]) for name, key in names.items() if "." not in name})
        super()._load_from_state_dict(stored, prefix, *arguments)


class Encoder(Fitted):
    """Pools a video's descriptors into what a classifier takes. This one leaves them as they are."""

    def fit(self, videos: Sequence[Described], rng: np.random.Generator) -> None:
        """Learn from the training videos. They are read from the cache in each pass, so keep only a sample."""

    def forward(self, video: Described) -> Described:
        return video


class Classifier(Fitted):
    """Learns from encoded videos, and settles its own settings by cross-validation on them.

    Args:
        folds: A person or recording is never in two. The held-out decisions also set how sure the scores are.
            With 0 the first of the candidates is taken, and the scores only rank the classes.
    """

    def __init__(self, folds: int = 5) -> None:
        super().__init__()
        if folds < 0 or folds == 1:
            raise ValueError(f"folds must be 0, or at least 2, got {folds}")
        self.folds = folds

    def candidates(self) -> list[dict[str, Any]]:
        """Keyword arguments of :meth:`learn` to choose among. The earlier wins a tie."""
        return [{}]

    def learn(self, videos: Sequence[Described], labels: np.ndarray, rng: np.random.Generator, **choice: Any) -> State:
        """Fit to `labels`, which run from 0 without a gap."""
        raise NotImplementedError

    def decide(self, state: State, videos: Sequence[Described]) -> np.ndarray:
        """``(videos, classes)`` finite values, of which the highest wins."""
        raise NotImplementedError

    def fit(
        self, videos: Sequence[Described], labels: np.ndarray, groups: Sequence[str], classes: int, seed: int
    ) -> dict[str, float]:
        """Choose and fit. Gives the choice's numbers, and its ``held_out_accuracy``."""

        def learned(rows: np.ndarray, choice: dict[str, Any]) -> State:
            present, compact = np.unique(labels[rows], return_inverse=True)
            state = self.learn([videos[row] for row in rows], compact, np.random.default_rng(seed), **choice)
            return state | {"present": np.isin(np.arange(classes), present)}

        everything = np.arange(len(videos))
        candidates = self.candidates()
        choice = candidates[0]
        sharpness = 1.0
        figures = {}
        if folds := held_out_folds(labels, groups, self.folds):
            truth = np.concatenate([labels[out] for _, out in folds])
            trials = [
                np.concatenate([self._decisions(learned(kept, each), [videos[n] for n in out]) for kept, out in folds])
                for each in candidates
            ]
            accuracies = [float((trial.argmax(1) == truth).mean()) for trial in trials]
            best = int(np.argmax(accuracies))
            choice = candidates[best]
            sharpness = _sharpness(trials[best], truth)
            figures = {"held_out_accuracy": accuracies[best]}
        self.keep(learned(everything, choice) | {"sharpness": np.array(sharpness)})
        return figures | {name: float(value) for name, value in choice.items() if isinstance(value, int | float)}

    def check_fitted(self) -> None:
        """Refuse a checkpoint from a run that was stopped."""
        if not self._buffers:
            raise ArnetError("The checkpoint was saved before its classifier was fitted: run its `arnet fit` again.")

    def forward(self, video: Described) -> np.ndarray:
        """``(classes,)`` logits."""
        self.check_fitted()
        (decisions,) = self._decisions(state := self.state, [video])
        return np.maximum((decisions - decisions.max()) * state["sharpness"], _NEVER)

    def _decisions(self, state: State, videos: Sequence[Described]) -> np.ndarray:
        decisions = np.full((len(videos), len(state["present"])), -np.inf)
        decisions[:, state["present"]] = self.decide(state, videos)
        return decisions


def held_out_folds(labels: np.ndarray, groups: Sequence[str], most: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each fold's kept and held-out rows. No group is in both."""
    count = min(most, len(set(groups)))
    folds = GroupKFold(count).split(labels, groups=groups) if count > 1 else ()
    # A class that is wholly held out says nothing about the settings.
    folds = [(kept, out[np.isin(labels[out], labels[kept])]) for kept, out in folds if len(set(labels[kept])) > 1]
    return [(kept, out) for kept, out in folds if len(out)]


def _sharpness(decisions: np.ndarray, truth: np.ndarray) -> float:
    """The factor under which held-out decisions are likeliest.

    As in Platt's scaling, the targets fall short of certainty, or a perfect fold would give an endless factor.
    """
    known = np.isfinite(decisions)
    doubt = 1 / (len(truth) + 2)
    targets = known * doubt / known.sum(1, keepdims=True)
    targets[np.arange(len(truth)), truth] += 1 - doubt
    spread = float((decisions - decisions.max(1, keepdims=True))[known].std()) or 1.0

    def loss(power: float) -> float:
        return -float((targets[known] * log_softmax(decisions * np.exp(power) / spread, 1)[known]).sum())

    return float(np.exp(minimize_scalar(loss, bounds=(-5, 8), method="bounded").x)) / spread


class Pipeline(Network):
    """A descriptor, an encoder and a classifier.

    Args:
        labels: The classes to score.
        descriptor: What is computed from each video.
        classifier: What is fitted to the encoded videos.
        encoder: What pools the descriptors, if they need that.

    Shape:
        Each video's descriptors to ``(videos, classes)`` logits.
    """

    def __init__(
        self, labels: LabelSpace, descriptor: Descriptor, classifier: Classifier, encoder: Encoder | None = None
    ) -> None:
        super().__init__(labels)
        self.descriptor = descriptor
        self.encoder = encoder or Encoder()
        self.classifier = classifier

    def fit(
        self, videos: Sequence[Described], labels: np.ndarray, groups: Sequence[str], seed: int
    ) -> dict[str, float]:
        """Fit the encoder and then the classifier, and give the classifier's figures."""
        self.encoder.fit(videos, np.random.default_rng(seed))
        return self.classifier.fit([self.encoder(video) for video in videos], labels, groups, len(self.labels), seed)

    def _apply(self, *arguments: Any, **options: Any) -> Self:
        """It stays on the CPU, where NumPy and the loader's workers read it, whatever device a trainer has."""
        return self

    def forward(self, videos: Sequence[Described]) -> Tensor:
        return torch.tensor(np.stack([self.classifier(self.encoder(video)) for video in videos]), dtype=torch.float)
