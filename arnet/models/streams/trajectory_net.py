"""A stream that hands optical flow to its trajectory convolutions."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from arnet.core.errors import ArnetError, option
from arnet.core.labels import LabelSpace
from arnet.models.front_ends.motion_net import MotionNet
from arnet.models.front_ends.tvl1 import TvL1, grey_levels
from arnet.models.inserts.trajectory import TrajectoryConv
from arnet.models.network import Stream


class TrajectoryNet(Stream):
    """TrajectoryNet (Zhao, Xiong and Lin, 2018): its backbone's ``TrajectoryConv`` inserts follow the clip's flow.

    Args:
        labels: The classes to score.
        flow: Gives the flow between neighbouring frames, in both directions.
    """

    def __init__(self, labels: LabelSpace, flow: MotionNet | TvL1, **kwargs: Any) -> None:
        super().__init__(labels, **kwargs)
        self.flow = flow
        if not self._trajectory_convs():
            raise ValueError("the backbone has no TrajectoryConv insert to read the flow")

    def logits_and_flow_loss(self, clips: Tensor) -> tuple[Tensor, Tensor]:
        """The ``(batch, classes)`` logits, and MotionNet's unsupervised loss."""
        if not isinstance(self.flow, MotionNet):
            raise ArnetError(
                f"Only a MotionNet has a flow loss: set {option('model.objective', 'arnet.objectives.Supervised')}."
            )
        pairs = _pairs(clips)
        pyramid = self.flow.pyramid(*pairs)
        return self.head(self._features_along(clips, pyramid[-1])), self.flow.loss(*pairs, pyramid)

    def forward_features(self, clips: Tensor) -> Tensor:
        if isinstance(self.flow, MotionNet):
            return self._features_along(clips, self.flow(*_pairs(clips)))
        return self._features_along(clips, self.flow(*_pairs(grey_levels(clips.detach()))))

    def _trajectory_convs(self) -> list[TrajectoryConv]:
        return [layer for layer in self.backbone.modules() if isinstance(layer, TrajectoryConv)]

    def _features_along(self, clips: Tensor, fields: Tensor) -> Tensor:
        backward, forward = fields.unflatten(0, (2, clips.shape[0], -1)).transpose(2, 3)
        # The first frame has no previous one, and the last no next.
        flow = torch.cat([functional.pad(backward, (0, 0, 0, 0, 1, 0)), functional.pad(forward, (0, 0, 0, 0, 0, 1))], 1)
        convs = self._trajectory_convs()
        try:
            for conv in convs:
                conv.flow = flow
            return super().forward_features(clips)
        finally:
            for conv in convs:
                conv.flow = None


def _pairs(clips: Tensor) -> tuple[Tensor, Tensor]:
    """Every frame with its previous one, then every frame with its next, as two batches of images."""
    if clips.shape[2] < 2:
        raise ArnetError(f"TrajectoryNet needs {option('data.frames')} of at least 2, to find flow between them.")
    earlier, later = (frames.transpose(1, 2).flatten(0, 1) for frames in (clips[:, :, :-1], clips[:, :, 1:]))
    return torch.cat([later, earlier]), torch.cat([earlier, later])
