"""Fusing one stream's moment with the other stream's neighbouring moments."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from arnet.core.errors import ArnetError, option
from arnet.core.labels import LabelSpace
from arnet.models.fusions.coarse_to_fine import CoarseToFine, Integrator, score_vectors
from arnet.models.heads import SegmentConsensus
from arnet.models.network import Network


class _Direction(nn.Module):
    """Fuses the middle feature of `own` with each feature of `other`, and scores each step of an LSTM over them."""

    def __init__(self, width: int, times: int, head: SegmentConsensus) -> None:
        super().__init__()
        # Each is a 1x1 convolution over the two features, seen as two maps. It starts as their sum.
        self.fusers = nn.ModuleList(nn.Linear(2, 1) for _ in range(times))
        for parameter in self.fusers.parameters():
            nn.init.constant_(parameter, 1.0 if parameter.ndim == 2 else 0.0)
        self.integrator = Integrator(width)
        self.head = head

    def forward(self, own: Tensor, other: Tensor) -> Tensor:
        pairs = torch.stack([own[:, own.shape[1] // 2, None].expand_as(other), other], -1).unbind(1)
        fused = [fuse(pair).squeeze(-1) for fuse, pair in zip(self.fusers, pairs, strict=True)]
        return score_vectors(self.head, self.integrator.over(fused))


class AsynchronousFusion(Network):
    """CO2FI (Lin et al., 2018): each stream's middle moment is fused with every moment of the other stream.

    An LSTM integrates the results of each direction. The logits are the mean over its steps and both directions.

    Args:
        labels: The classes to score.
        rgb: The appearance stream, built from the number of classes and `width`.
        flow: The motion stream, likewise.
        head: Builds each direction's classifier.
        width: Length of the features and of the LSTMs' states.
        times: Moments in a clip.
    """

    def __init__(
        self,
        labels: LabelSpace,
        rgb: Callable[[int, int], CoarseToFine],
        flow: Callable[[int, int], CoarseToFine],
        head: Callable[[int, int], SegmentConsensus] = SegmentConsensus,
        width: int = 1024,
        times: int = 5,
    ) -> None:
        super().__init__(labels)
        if times < 2 or width < 1:
            raise ValueError(f"times must be at least 2 and width at least 1, got {times} and {width}")
        self.rgb = rgb(len(labels), width)
        self.flow = flow(len(labels), width)
        self.times = times
        self.around_rgb, self.around_flow = (_Direction(width, times, head(width, len(labels))) for _ in range(2))

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Shorter features."""
        return {"width": 32 if scale == "tiny" else 256}

    def fuse(self, rgb: Tensor, flow: Tensor) -> Tensor:
        """Two ``(batch, times, width)`` features to ``(batch, directions, times, classes)`` logits."""
        if rgb.shape[1] != self.times:
            raise ArnetError(
                f"This network fuses {self.times} moments, but a clip has {rgb.shape[1]}: "
                f"set {option('data.frames', self.times)}, or change {option('model.network.times')}."
            )
        return torch.stack([self.around_rgb(rgb, flow), self.around_flow(flow, rgb)], 1)

    def forward(self, clips: Tensor) -> Tensor:
        return self.fuse(self.rgb(clips), self.flow(clips)).mean((1, 2))
