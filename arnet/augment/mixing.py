"""Mixing the clips of a batch, and their labels with them."""

import math

import numpy as np
from torch import Tensor


def mix(clips: Tensor, targets: Tensor, mixup: float, cutmix: float, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
    """Blend each clip with the one before it (mixup, Zhang et al., 2018), or paste a box of it (CutMix, Yun, 2019).

    kornia's versions draw from torch's global generator, and treat each frame alone.

    Args:
        clips: ``(batch, 3, time, height, width)``.
        targets: ``(batch, classes)`` floats.
        mixup: Both parameters of the beta distribution of the partner's share; 0 never blends.
        cutmix: The same for pasting. With both, each batch gets one of the two.
        rng: Draws once for the batch.
    """
    pastes = cutmix > 0 and (mixup == 0 or rng.random() < 0.5)
    alpha = cutmix if pastes else mixup
    share = float(rng.beta(alpha, alpha))
    partners = clips.roll(1, 0)
    if pastes:
        rows, columns = (_stretch(side, math.sqrt(share), rng) for side in clips.shape[-2:])
        clips = clips.clone()
        clips[..., rows, columns] = partners[..., rows, columns]
        # The frame's edges cut the box, so its share is measured afterwards.
        share = clips[0, 0, 0, rows, columns].numel() / clips[0, 0, 0].numel()
    else:
        clips = clips.lerp(partners, share)
    return clips, targets.lerp(targets.roll(1, 0), share)


def _stretch(side: int, share: float, rng: np.random.Generator) -> slice:
    centre = rng.uniform(0, side)
    half = side * share / 2
    return slice(max(0, round(centre - half)), round(centre + half))
