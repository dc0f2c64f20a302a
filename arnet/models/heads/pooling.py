"""Heads that average."""

from torch import Tensor

from arnet.models.heads.base import Head


class SegmentConsensus(Head):
    """Score each snippet alone, and average the logits so that the loss is the video's (TSN, Wang et al., 2016)."""

    def snippet_logits(self, features: Tensor) -> Tensor:
        """``(batch, time, classes)``."""
        return self.classifier(self.dropout(features.mean((3, 4)).mT))

    def forward(self, features: Tensor) -> Tensor:
        return self.snippet_logits(features).mean(1)


class GlobalPool(Head):
    """Average the features over space and time, then score them."""

    def forward(self, features: Tensor) -> Tensor:
        return self.classifier(self.dropout(features.mean((2, 3, 4))))
