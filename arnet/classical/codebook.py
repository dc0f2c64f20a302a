"""Visual words."""

from collections.abc import Sequence

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin

from arnet.classical.base import Encoder
from arnet.core.errors import ArnetError
from arnet.core.recording import Described


def sample_rows(videos: Sequence[Described], most: int, rng: np.random.Generator) -> Described:
    """About `most` rows of each channel, an equal number from every video that has as many."""
    share = -(-most // len(videos))
    kept = dict[str, list[np.ndarray]]()
    for video in videos:
        for name, rows in video.items():
            kept.setdefault(name, []).append(rows[rng.permutation(len(rows))[:share]])
    return {name: np.concatenate(parts) for name, parts in kept.items()}


def require_rows(name: str, rows: np.ndarray) -> None:
    """Refuse to learn from a channel that is empty in every training video."""
    if not len(rows):
        raise ArnetError(f"The training videos gave no {name} descriptors: they may be too short, small or still.")


def cluster(name: str, rows: np.ndarray, words: int, rng: np.random.Generator, starts: int = 1) -> np.ndarray:
    """``(words, width)`` k-means centres, or as many as there are different rows."""
    require_rows(name, rows)
    words = min(words, len(np.unique(rows, axis=0)))
    return KMeans(words, n_init=starts, max_iter=100, random_state=rng.integers(2**31)).fit(rows).cluster_centers_


def nearest_words(rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Each row's nearest centre."""
    return pairwise_distances_argmin(rows, centres) if len(rows) else np.zeros(0, int)


class BagOfWords(Encoder):
    """A histogram of each channel's words, which sums to 1.

    Args:
        words: In each channel's codebook.
        samples: Descriptors that a codebook is fitted to.
    """

    def __init__(self, words: int = 4000, samples: int = 100_000) -> None:
        super().__init__()
        if min(words, samples) < 1:
            raise ValueError(f"words and samples must be at least 1, got {words} and {samples}")
        self.words = words
        self.samples = samples

    def fit(self, videos: Sequence[Described], rng: np.random.Generator) -> None:
        sampled = sample_rows(videos, self.samples, rng)
        self.keep({f"words_{name}": cluster(name, rows, self.words, rng) for name, rows in sampled.items()})

    def forward(self, video: Described) -> Described:
        state = self.state
        histograms = {}
        for name, rows in video.items():
            centres = state[f"words_{name}"]
            counts = np.bincount(nearest_words(rows, centres), minlength=len(centres))
            histograms[name] = (counts / max(1, len(rows))).astype(np.float32)[None]
        return histograms
