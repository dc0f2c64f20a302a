"""Fusion of class scores."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from arnet.core.labels import LabelSpace
from arnet.models.network import Network


class LateFusion(Network):
    """Average the probabilities of streams that share nothing (Simonyan and Zisserman, 2014).

    It returns the logits of that average, so a softmax applied once gives the average itself.

    Args:
        labels: The classes to score.
        streams: The networks, by name. Null removes one.
        shares: Each stream's weight in the average; 1 where none is given.
    """

    def __init__(
        self,
        labels: LabelSpace,
        streams: dict[str, Callable[[LabelSpace], Network] | None],
        shares: dict[str, float] | None = None,
    ) -> None:
        super().__init__(labels)
        self.streams = nn.ModuleDict({name: build(labels) for name, build in streams.items() if build})
        if strangers := set(shares or {}) - set(streams):
            raise ValueError(f"shares names '{min(strangers)}', which is not a stream")
        self.shares = {name: (shares or {}).get(name, 1.0) for name in self.streams}

    def stream_logits(self, clips: Tensor) -> dict[str, Tensor]:
        """Each stream's ``(batch, classes)`` logits."""
        return {name: stream(clips) for name, stream in self.streams.items()}

    def forward(self, clips: Tensor) -> Tensor:
        weighted = [
            self.shares[name] * self.labels.probabilities(logits) for name, logits in self.stream_logits(clips).items()
        ]
        return self.labels.logits(torch.stack(weighted).sum(0) / sum(self.shares.values()))
