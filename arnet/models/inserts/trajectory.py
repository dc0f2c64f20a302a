"""Convolution over time along the paths that the flow gives."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from arnet.core.errors import ArnetError
from arnet.models.inserts.temporal_conv import TemporalConv
from arnet.models.layers import per_frame
from arnet.models.ops.warping import warp


class TrajectoryConv(TemporalConv):
    """A 3x1x1 convolution that reads the neighbouring frames where the flow leads (Zhao, Xiong and Lin, 2018).

    Args:
        channels: Of the input and the output.
        motion_channels: Also read the four displacements, as if they were more channels of the middle frame.

    Attributes:
        flow: ``(batch, 4, time, height, width)``: x and y to the previous frame, then to the next, in its own pixels.
            It may be finer than the features by a power of two. ``TrajectoryNet`` sets it for each clip.
    """

    def __init__(self, channels: int, motion_channels: bool = True) -> None:
        super().__init__(channels)
        self.motion = nn.Conv2d(4, channels, 1, bias=False) if motion_channels else None
        self.flow: Tensor | None = None

    def forward(self, clip: Tensor) -> Tensor:
        flow = self._flow_for(clip)
        padded = functional.pad(clip, (0, 0, 0, 0, 1, 1))
        backward, forward = flow.transpose(1, 2).flatten(0, 1).chunk(2, 1)
        previous = per_frame(lambda frames: warp(frames, backward), padded[:, :, :-2])
        following = per_frame(lambda frames: warp(frames, forward), padded[:, :, 2:])
        weight = self.weight.transpose(1, 2).flatten(1, 2)
        taps = torch.cat([previous, clip, following], 1)
        output = per_frame(lambda frames: functional.conv2d(frames, weight, self.bias), taps)
        return output if self.motion is None else output + per_frame(self.motion, flow)

    def _flow_for(self, clip: Tensor) -> Tensor:
        if (flow := self.flow) is None:
            raise ArnetError("A TrajectoryConv needs flow: put its backbone in a TrajectoryNet.")
        while flow.shape[-1] > clip.shape[-1]:
            flow = per_frame(lambda fields: functional.avg_pool2d(fields, 2, ceil_mode=True), flow) / 2
        if flow.shape[2:] != clip.shape[2:]:
            raise ArnetError(
                f"A TrajectoryConv's features are {tuple(clip.shape[2:])} but its flow is {tuple(flow.shape[2:])}: "
                "place it after the stem's pooling, and before any stride in time."
            )
        return flow
