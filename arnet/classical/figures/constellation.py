"""A mixture of constellations whose parts each own a bag of features, learned by EM.

A frame offers five candidate places. A hypothesis puts the four parts on four of them, and gives each feature to the
nearest part, or to the background if none is near. A bag's likelihood is linear in its counts of words and in the
moments of its offsets, so those sums are all that is kept of a frame.
"""

from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

PARTS = 4
CANDIDATES = 5
KINDS = 2
_REACH = 0.3
"""In figure sizes: how far from its part a feature can be."""
_LEAST_VARIANCE = 0.02**2
_PRIOR_COUNT = 0.1
_MOMENTS = 7
"""Of an offset: 1, x and y, and their four products."""
SUBSETS = np.array(list(combinations(range(CANDIDATES), PARTS)))
_ORDERS = np.array(list(permutations(range(PARTS))))
_ROLES = np.eye(PARTS)[_ORDERS].transpose(0, 2, 1).reshape(len(_ORDERS), -1)
"""``(orders, bags * parts)``: 1 where an order makes a bag that part's."""


class Frames(NamedTuple):
    """What the likelihood needs of some frames."""

    places: np.ndarray
    """``(frames, candidates, 2)``."""
    bags: np.ndarray
    """``(frames, subsets, parts + 1, kinds * (words + 7))``. The background's is last."""


class Constellations(NamedTuple):
    """One action's model, as weights of the frames' sums."""

    shares: np.ndarray
    """``(components,)``."""
    layouts: np.ndarray
    """``(components, 43)``: a Gaussian of the other parts' places relative to the first's."""
    parts: np.ndarray
    """``(components, parts, kinds * (words + 7))``: log-probabilities of words, and Gaussians of offsets."""
    backgrounds: np.ndarray
    """``(components, kinds * (words + 7))``."""


def summarise(points: np.ndarray, kinds: np.ndarray, words: np.ndarray, vocabulary: int) -> Frames:
    """One frame, from its features' ``(features, 2)`` places, their kinds, and their words within that kind."""
    points = points - points.mean(0) if len(points) else points
    places = _candidates(points)
    offsets = points - places[SUBSETS][:, :, None]  # (subsets, parts, features, 2)
    lengths = np.linalg.norm(offsets, axis=-1)
    owners = np.where(lengths.min(1) < _REACH, lengths.argmin(1), PARTS)
    owned = (owners[:, None] == np.arange(PARTS + 1)[:, None]).astype(float)  # (subsets, bags, features)
    # The background's offsets are from the middle of all features.
    moments = _moments(np.concatenate([offsets, np.broadcast_to(points, offsets[:, :1].shape)], 1))
    sums = []
    for kind in range(KINDS):
        members = owned * (kinds == kind)
        sums += [members @ (words[:, None] == np.arange(vocabulary)), (members[:, :, None] @ moments)[:, :, 0]]
    return Frames(places[None].astype(np.float32), np.concatenate(sums, -1)[None].astype(np.float32))


def _candidates(points: np.ndarray) -> np.ndarray:
    """K-means from the farthest points, which needs no seed, so a frame always gives the same places."""
    if not len(points):
        return np.zeros((CANDIDATES, 2))
    centres = points[[points[:, 1].argmin()]].astype(float)
    while len(centres) < CANDIDATES:
        centres = np.vstack([centres, points[np.linalg.norm(points - centres[:, None], axis=-1).min(0).argmax()]])
    for _ in range(5):
        members = np.linalg.norm(points - centres[:, None], axis=-1).argmin(0) == np.arange(CANDIDATES)[:, None]
        counts = members.sum(1, keepdims=True)
        centres = np.where(counts, members @ points / counts.clip(1), centres)
    return centres


def _moments(values: np.ndarray) -> np.ndarray:
    products = (values[..., None] * values[..., None, :]).reshape(*values.shape[:-1], values.shape[-1] ** 2)
    return np.concatenate([np.ones_like(values[..., :1]), values, products], -1)


def _gaussian(sums: np.ndarray, size: int) -> np.ndarray:
    """The likeliest Gaussian of summed moments, as the weights that turn a point's moments into its log-density."""
    count = sums[..., :1]
    # What has owned nothing gets a wide Gaussian.
    average = (sums + 1e-3 * np.r_[1, np.zeros(size), _REACH**2 * np.eye(size).ravel()]) / (count + 1e-3)
    mean = average[..., 1 : size + 1]
    second = average[..., size + 1 :].reshape(*count.shape[:-1], size, size)
    variances, axes = np.linalg.eigh(second - mean[..., None] * mean[..., None, :])
    variances = variances.clip(_LEAST_VARIANCE)
    precision = axes / variances[..., None, :] @ axes.swapaxes(-1, -2)
    pull = (precision @ mean[..., None])[..., 0]
    constant = -(pull * mean + np.log(2 * np.pi * variances)).sum(-1, keepdims=True) / 2
    return np.concatenate([constant, pull, -precision.reshape(*count.shape[:-1], -1) / 2], -1)


def _bag(sums: np.ndarray) -> np.ndarray:
    by_kind = sums.reshape(*sums.shape[:-1], KINDS, -1).astype(float)
    counts = by_kind[..., :-_MOMENTS] + _PRIOR_COUNT
    words = np.log(counts / counts.sum(-1, keepdims=True))
    return np.concatenate([words, _gaussian(by_kind[..., -_MOMENTS:], 2)], -1).reshape(sums.shape).astype(np.float32)


def _layouts(frames: Frames) -> np.ndarray:
    """``(frames, subsets, orders, 43)`` moments of each hypothesis's layout."""
    places = frames.places[:, SUBSETS[:, _ORDERS]]
    return _moments((places[..., 1:, :] - places[..., :1, :]).reshape(*places.shape[:3], -1))


def _joint(model: Constellations, frames: Frames, layouts: np.ndarray) -> np.ndarray:
    """``(components, frames, subsets, orders)`` log-probabilities of a frame with each hypothesis."""
    components = len(model.shares)
    hypotheses = layouts.shape[:3]
    bags = frames.bags.reshape(-1, frames.bags.shape[-1])
    fits = (bags @ model.parts.transpose(0, 2, 1)).reshape(components, -1, (PARTS + 1) * PARTS)
    joint = (fits[..., : PARTS**2] @ _ROLES.T).reshape(components, *hypotheses)
    joint += (model.backgrounds @ bags[PARTS :: PARTS + 1].T).reshape(components, *hypotheses[:2], 1)
    joint += (model.layouts @ layouts.reshape(-1, layouts.shape[-1]).T).reshape(joint.shape)
    return joint + np.log(model.shares / (len(SUBSETS) * len(_ORDERS)))[:, None, None, None]


def log_likelihoods(models: list[Constellations], frames: Frames) -> np.ndarray:
    """``(frames, models)``."""
    layouts = _layouts(frames)
    together = Constellations(*map(np.concatenate, zip(*models, strict=True)))
    joint = _joint(together, frames, layouts)
    return logsumexp(joint.reshape(len(models), -1, *joint.shape[1:]), (1, 3, 4)).T


def _maximise(posterior: np.ndarray, frames: Frames, layouts: np.ndarray) -> Constellations:
    components = len(posterior)
    roles = (posterior @ _ROLES).reshape(components, -1, PARTS, PARTS)  # (components, frames * subsets, bags, parts)
    bags = frames.bags.reshape(-1, PARTS + 1, frames.bags.shape[-1])
    roles = np.pad(roles, ((0, 0), (0, 0), (0, 1), (0, 0))).reshape(components, -1, PARTS).astype(np.float32)
    flat = posterior.reshape(components, -1).astype(np.float32)
    shares = flat.sum(1, dtype=float) + 1e-6
    return Constellations(
        shares / shares.sum(),
        _gaussian(flat @ layouts.reshape(-1, layouts.shape[-1]), 2 * (PARTS - 1)).astype(np.float32),
        _bag(roles.transpose(0, 2, 1) @ bags.reshape(-1, bags.shape[-1])),
        _bag(posterior.sum(-1, dtype=np.float32).reshape(components, -1) @ bags[:, PARTS]),
    )


def fit_constellations(
    frames: Frames, components: int, iterations: int, rng: np.random.Generator
) -> tuple[Constellations, list[float]]:
    """The model, and the frames' mean log-likelihood before each iteration."""
    layouts = _layouts(frames)
    # Each component starts from one random hypothesis of one frame, and takes the layouts that are most like it.
    flat = layouts[..., 1 : 2 * PARTS - 1]
    seeds = rng.choice(flat.reshape(-1, flat.shape[-1]), components)
    joint = -((flat - seeds[:, None, None, None]) ** 2).sum(-1) / (2 * 0.1**2)
    model = _maximise(_posterior(joint)[0], frames, layouts)
    history = []
    for _ in range(iterations):
        posterior, likelihood = _posterior(_joint(model, frames, layouts))
        history.append(likelihood)
        model = _maximise(posterior, frames, layouts)
    return model, history


def _posterior(joint: np.ndarray) -> tuple[np.ndarray, float]:
    peaks = joint.max((0, 2, 3), keepdims=True)
    # Floored, because arithmetic on numbers too small for float32 is very slow.
    odds = np.exp(np.maximum(joint - peaks, -30))
    totals = odds.sum((0, 2, 3), keepdims=True)
    return odds / totals, float((peaks + np.log(totals)).mean())
