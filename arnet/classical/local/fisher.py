"""Fisher vectors."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from arnet.classical.base import Encoder, State
from arnet.classical.codebook import require_rows, sample_rows
from arnet.core.recording import Described

_ROWS_AT_ONCE = 16_384


class FisherVectors(Encoder):
    """Each channel's improved Fisher vector: gradients by a mixture's means and deviations, rooted, of length 1.

    Args:
        gaussians: In each channel's mixture.
        samples: Descriptors that the PCA and the mixture are fitted to.
        dimensions: What the PCA keeps; null keeps half.
        whiten: Give them equal variances.
        passed: The last columns, such as a place, which go around the PCA.
        renormalise: Give all the channels together a length of 1.
    """

    def __init__(
        self,
        gaussians: int = 256,
        samples: int = 256_000,
        dimensions: int | None = None,
        whiten: bool = False,
        passed: int = 0,
        renormalise: bool = False,
    ) -> None:
        super().__init__()
        if min(gaussians, samples, 1 if dimensions is None else dimensions) < 1 or passed < 0:
            raise ValueError("gaussians, samples and dimensions must be at least 1, and passed at least 0")
        self.gaussians = gaussians
        self.samples = samples
        self.dimensions = dimensions
        self.whiten = whiten
        self.passed = passed
        self.renormalise = renormalise

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Fewer Gaussians, from fewer samples."""
        return {"gaussians": 64, "samples": 32_000} if scale == "small" else {"gaussians": 4, "samples": 2000}

    def fit(self, videos: Sequence[Described], rng: np.random.Generator) -> None:
        state = State()
        for name, rows in sample_rows(videos, self.samples, rng).items():
            state |= {f"{key}_{name}": value.astype(np.float32) for key, value in self._learn(name, rows, rng).items()}
        self.keep(state)

    def _learn(self, name: str, rows: np.ndarray, rng: np.random.Generator) -> State:
        require_rows(name, rows)
        rows = np.tile(rows, (1 + (len(rows) == 1), 1)).astype(float)
        centre = rows.mean(0)
        width = rows.shape[1] - self.passed
        variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(rows[:, :width].T)))
        kept = min(self.dimensions or max(1, width // 2), width)
        variances = variances[::-1][:kept]
        axes = axes[:, ::-1][:, :kept]
        if self.whiten:
            axes = axes / np.sqrt(np.maximum(variances, 1e-6 * variances[0] + 1e-12))
        projection = np.zeros((rows.shape[1], kept + self.passed))
        projection[:width, :kept] = axes
        projection[width:, kept:] = np.eye(self.passed)
        reduced = (rows - centre) @ projection
        mixture = GaussianMixture(
            min(self.gaussians, len(np.unique(reduced, axis=0))),
            covariance_type="diag",
            tol=1e-2,
            reg_covar=1e-4 * reduced.var(0).mean() + 1e-10,
            init_params="k-means++",
            random_state=rng.integers(2**31),
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            mixture.fit(reduced)
        learned = {"shares": mixture.weights_, "means": mixture.means_, "variances": mixture.covariances_}
        return learned | {"centre": centre, "projection": projection}

    def forward(self, video: Described) -> Described:
        state = self.state
        vectors = {}
        for name, rows in video.items():
            reduced = (rows - state[f"centre_{name}"]) @ state[f"projection_{name}"]
            vector = gradients(reduced, *(state[f"{key}_{name}"] for key in ("shares", "means", "variances")))
            vector = np.sign(vector) * np.sqrt(abs(vector))
            length = np.linalg.norm(vector) * (len(video) ** 0.5 if self.renormalise else 1)
            vectors[name] = (vector / (length or 1)).astype(np.float32).reshape(1, -1)
        return vectors


def gradients(rows: np.ndarray, shares: np.ndarray, means: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """``(2, gaussians, width)``, by the means and by the deviations, as in Perronnin et al. (2010)."""
    shares, means, variances = (each.astype(float) for each in (shares, means, variances))
    weights = np.hstack([means / variances, -0.5 / variances]).T
    offsets = np.log(shares) - 0.5 * (np.log(variances) + means**2 / variances).sum(1)
    counts = np.zeros((len(means), 1))
    moments = np.zeros(weights.T.shape)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        part = rows[start : start + _ROWS_AT_ONCE].astype(float)
        powers = np.hstack([part, part**2])
        posteriors = softmax(powers @ weights + offsets, 1)
        posteriors[posteriors < 1e-6] = 0  # products of such numbers would be subnormal, which is slow
        counts += posteriors.sum(0)[:, None]
        moments += posteriors.T @ powers
    first, second = np.hsplit(moments, 2)
    by_means = (first - counts * means) / np.sqrt(variances)
    by_deviations = ((second - 2 * means * first + counts * means**2) / variances - counts) / 2**0.5
    return np.stack([by_means, by_deviations]) / (max(1, len(rows)) * np.sqrt(shares)[:, None])
