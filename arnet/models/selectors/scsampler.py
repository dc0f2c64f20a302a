"""SCSampler: a light network picks the clips that a costly one classifies."""

from collections.abc import Callable
from typing import Any, Literal

from torch import Tensor, nn

from arnet.core.labels import LabelSpace
from arnet.models.backbones import Backbone
from arnet.models.heads import Head
from arnet.models.selectors.costly import CostlySelector, Glance, take


class ScSampler(CostlySelector):
    """Averages the costly network's probabilities over the most salient clips (Korbar et al., 2019).

    Args:
        labels: The classes to score.
        cheap: The sampler's backbone, which sees the middle frame of every clip.
        cheap_size: Side of that frame.
        top: Clips that the costly network reads.
        saliency: The sampler's highest probability of any class, or a single score that learns to rank clips.
    """

    def __init__(
        self,
        labels: LabelSpace,
        cheap: Callable[[int], Backbone],
        cheap_size: int = 112,
        top: int = 10,
        saliency: Literal["classifier", "ranking"] = "classifier",
        **kwargs: Any,
    ) -> None:
        super().__init__(labels, **kwargs)
        if top < 1:
            raise ValueError(f"top must be at least 1, got {top}")
        self.top = top
        self.ranks = saliency == "ranking"
        self.glance = Glance(cheap, cheap_size, self.frames_at_once)
        channels = self.glance.channels
        self.scorer = nn.Linear(channels, 1) if self.ranks else Head(channels, len(labels), dropout=0.0)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Fewer clips, and smaller frames for the sampler."""
        return CostlySelector.shrink(scale, arguments) | Glance.shrunk(scale) | {"top": 2 if scale == "tiny" else 3}

    def sampler_logits(self, candidates: Tensor) -> Tensor:
        """``(videos, clips, classes)``, or one value for each clip where the sampler ranks."""
        layer = self.scorer.classifier if isinstance(self.scorer, Head) else self.scorer
        return layer(self.glance(candidates)).float()

    def saliency(self, candidates: Tensor) -> Tensor:
        """``(videos, clips)`` in [0, 1]."""
        logits = self.sampler_logits(candidates)
        return (logits.sigmoid() if self.ranks else self.labels.probabilities(logits)).amax(2)

    def forward(self, clips: Tensor) -> Tensor:
        candidates = self.candidates(clips)
        places = self.saliency(candidates).argsort(dim=1, descending=True, stable=True)[:, : self.top]
        return self.averaged(take(candidates, places))
