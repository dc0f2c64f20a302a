"""Regressing where and how a clip moves and changes colour."""

from math import prod
from typing import Any

import torch
from torch import Tensor, nn

from arnet.core.batch import Batch
from arnet.core.channels import RGB
from arnet.models import Stream
from arnet.models.front_ends import FlowFields
from arnet.models.layers import Size3
from arnet.models.ops.grids import pool_to_bins
from arnet.objectives.pretext.base import Pretext
from arnet.objectives.pretext.batch_mates import of_another_video
from arnet.objectives.pretext.statistics import (
    APPEARANCE_CHOICES,
    MOTION_CHOICES,
    appearance_labels,
    motion_labels,
)

_MOTION = len(MOTION_CHOICES) + 2


class MotionStatistics(Pretext):
    """Regress 14 motion and 13 appearance labels, which are computed from the augmented clip (Wang et al., 2019).

    The error is their mean squared error, and the baseline is that of always answering the training clips' mean. The
    motion labels come from the flow's gradients, which a camera's pan leaves alone. The control shows the network
    another video than the one that is labelled.

    Args:
        flow: Computes the flow, or reads it where it is stored.
        grid: Time, height and width of the features that the regression reads. A backbone that ends in a map needs
            more than one cell here to say where something is.
    """

    figure = "error"
    mean_labels: Tensor
    clips_seen: Tensor

    def __init__(self, flow: FlowFields | None = None, grid: Size3 = (1, 1, 1), **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if min(grid) < 1:
            raise ValueError(f"every side of grid needs a size, got {grid}")
        self.flow, self.grid, self.partners = flow or FlowFields(), grid, int(self.control)
        choices = torch.tensor([*MOTION_CHOICES, 8, 8, *APPEARANCE_CHOICES])
        self.register_buffer("mean_labels", (choices + 1) / 2)
        self.register_buffer("clips_seen", torch.zeros((), dtype=torch.long))

    def prepare(self, network: Stream) -> None:  # type: ignore[override]
        self.regression = nn.Linear(network.backbone.channels * prod(self.grid), len(self.mean_labels))

    @torch.no_grad()
    def labels(self, clips: Tensor) -> Tensor:
        """``(batch, 27)``: the motion labels, then the appearance labels."""
        return torch.cat([motion_labels(self.flow(clips)[:, :, :-1]), appearance_labels(clips[:, RGB])], 1).float()

    def outcomes(self, network: Stream, batch: Batch) -> dict[str, Tensor]:
        labels = self.labels(batch.clips)
        shown = of_another_video(batch.clips) if self.control else batch.clips
        features = pool_to_bins(network.forward_features(shown), self.grid).flatten(1)
        from_mean = labels - self.mean_labels
        error = (self.regression(features).float() - from_mean).square()
        baseline = from_mean.square()
        if self.training:
            self.clips_seen += len(labels)
            self.mean_labels += from_mean.sum(0) / self.clips_seen
        return {
            "loss": error.mean(1),
            "error": error.mean(1),
            "baseline": baseline.mean(1),
            "motion_error": error[:, :_MOTION].mean(1),
            "motion_baseline": baseline[:, :_MOTION].mean(1),
        }
