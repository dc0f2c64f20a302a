"""T-C3D's ways to combine the scores of clips."""

from typing import Any, Literal

import torch
from torch import Tensor, nn

from arnet.core.errors import ArnetError, option
from arnet.models.heads.pooling import SegmentConsensus


class ClipAggregation(SegmentConsensus):
    """Score each clip alone, and combine the logits so that the loss is the video's (T-C3D, Liu et al., 2018).

    Args:
        channels: Of the features, which have one time step for each clip.
        classes: Number of classes.
        function: The ``mean``, each class's ``max``, a sum ``weighted`` by one learned number for each place, or one
            weighted by ``attention``, a softmax over the clips of a learned query's response. Both start as the mean.
        clips: How many places ``weighted`` has.
    """

    def __init__(
        self,
        channels: int,
        classes: int,
        function: Literal["mean", "max", "weighted", "attention"] = "mean",
        clips: int = 3,
        **kwargs: Any,
    ) -> None:
        super().__init__(channels, classes, **kwargs)
        if clips < 1:
            raise ValueError(f"clips must be at least 1, got {clips}")
        self.function = function
        if function == "weighted":
            self.shares = nn.Parameter(torch.full((clips,), 1 / clips))
        if function == "attention":
            self.query = nn.Parameter(torch.zeros(channels))

    def forward(self, features: Tensor) -> Tensor:
        logits = self.snippet_logits(features)
        if self.function == "attention":
            shares = (features.mean((3, 4)).mT @ self.query).softmax(1)
            return (shares[..., None] * logits).sum(1)
        if self.function == "weighted":
            if logits.shape[1] != len(self.shares):
                raise ArnetError(
                    f"The head weighs {len(self.shares)} clips, but a video has {logits.shape[1]}: "
                    f"{option('data.frames')} and {option('model.network.head.clips')} must agree."
                )
            return (self.shares[:, None] * logits).sum(1)
        return logits.amax(1) if self.function == "max" else logits.mean(1)
