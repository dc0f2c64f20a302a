"""Comparing an exported file with the path that ``test`` and ``predict`` take."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import cast

import av
import torch
from torch import Tensor
from torch.nn.functional import interpolate

from arnet.core.batch import DecodedBatch, Layout
from arnet.data.video.container import Upright
from arnet.exporting.cropping import packing_matrix
from arnet.exporting.scorer import Scorer
from arnet.inference.predictor import Predictor
from arnet.modules import VideoModule

TOLERANCE = 1e-3
_ROUNDING = 2e-5  # of the largest logit, for what fp32 loses over a deep network
# Some networks take their logits from sigmoids, which beyond this are within a few roundings of 0 or 1.
_RESOLVED_LOGIT = 9


@dataclass(frozen=True)
class Check:
    """How far a file's outputs are from the checkpoint's.

    Args:
        inputs: The batch, height and width of each input.
        score_error: The largest difference in a probability.
        logit_error: The largest difference in a logit.
        logit_tolerance: The largest difference that is allowed in a logit.
        logit_spread: The most that one class's logit differs between the clips.
    """

    inputs: list[tuple[int, int, int]]
    score_error: float
    logit_error: float
    logit_tolerance: float
    logit_spread: float

    @property
    def passed(self) -> bool:
        """False for a NaN, too."""
        return self.score_error <= TOLERANCE and self.logit_error <= self.logit_tolerance


def check(
    exported: Callable[[Tensor], Sequence[Tensor]],
    predictor: Predictor,
    scorer: Scorer,
    inputs: list[tuple[int, int, int]] | None = None,
) -> Check:
    """By default on a frame that is scaled up, one that is blurred on its way down, and one that packing shrinks."""
    side = scorer.protocol.short_side
    inputs = inputs or [(1, side, side * 3 // 4 + 2), (2, side * 7 // 4, side * 5 // 2), (1, 301, 403)]
    generator = torch.Generator().manual_seed(0)
    batches = [varied_frames(batch, scorer.time, height, width, generator) for batch, height, width in inputs]
    with torch.no_grad():
        expected = [_evaluated(predictor, each, scorer.limit) for each in batches]
        scores, logits = map(torch.cat, zip(*expected, strict=True))
        its_scores, its_logits = map(torch.cat, zip(*map(exported, batches), strict=True))
    if scorer.labels.independent:
        logits, its_logits = (each.clamp(-_RESOLVED_LOGIT, _RESOLVED_LOGIT) for each in (logits, its_logits))
    spread = float((logits.amax(0) - logits.amin(0)).max())
    tolerance = TOLERANCE * spread + _ROUNDING * float(logits.abs().max())
    score_error, logit_error = (float(gap.abs().max()) for gap in (its_scores - scores, its_logits - logits))
    return Check(inputs, score_error, logit_error, tolerance, spread)


def varied_frames(batch: int, time: int, height: int, width: int, generator: torch.Generator) -> Tensor:
    """Changing blotches under fine noise, as ``(batch, time, height, width, 3)`` uint8.

    Each frame has one tint. So YUV 4:2:0 loses nothing of it, and both paths see the very same pictures.
    """

    def noise(*shape: int) -> Tensor:
        return 2 * torch.rand(shape, generator=generator) - 1

    blotches = interpolate(noise(batch, 1, (time + 1) // 2, 5, 6), (time, height, width), mode="trilinear")[:, 0]
    grey = 128 + 70 * blotches + 15 * noise(batch, 1, 1, 1) * noise(batch, time, height, width)
    tints = 30 * noise(batch, 1, 1, 1, 3) + 10 * noise(batch, time, 1, 1, 3)
    return (grey.short()[..., None] + tints.short()).byte()


def _evaluated(predictor: Predictor, frames: Tensor, limit: int | None) -> tuple[Tensor, Tensor]:
    """Each clip's scores and mean logits, as those of a video that has only this clip."""
    batch, time, height, width, _ = frames.shape
    form = Upright(av.VideoFrame(width, height), None, limit)
    # FFmpeg would round to 8 bits here, so its scaling and its BT.601 conversion are done in floats.
    down, across = (
        packing_matrix(side, torch.tensor(float(packed)), packed)
        for side, packed in ((height, form.height), (width, form.width))
    )
    red, green, blue = down @ (frames.movedim(-1, 0) / 255) @ across.T
    luma = 0.299 * red + 0.587 * green + 0.114 * blue
    chroma = torch.stack([(blue - luma) / 1.772, (red - luma) / 1.402], 2)[..., ::2, ::2]
    pixels = torch.cat([16 + 219 * luma.flatten(2), 128 + 224 * chroma.flatten(2)], 2).flatten()
    layouts = [Layout(1, time, form.height, form.width)] * batch
    places = torch.arange(batch)
    module = cast(VideoModule, predictor.module)
    logits = module.view_logits(predictor.to_batch(DecodedBatch(pixels, layouts, places, places, None)))
    return module.combine_views(logits, predictor.pipeline.protocol.average), logits.mean(1)
