"""The flow of feature maps."""

from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn

from arnet.core.devices import tensor_like
from arnet.core.errors import ArnetError, option
from arnet.models.layers import BatchNorm
from arnet.models.operators import Conv
from arnet.models.ops.precision import without_autocast
from arnet.models.ops.primal_dual import (
    COUPLING,
    DATA_WEIGHT,
    TIME_STEP,
    LearnedDifferences,
    iterate,
    slopes,
    stretch_levels,
)

# The authors train the iteration's parameters at a hundredth of the rate, which under SGD is this squared.
_PACE = 0.1


class FeatureFlow(nn.Module):
    """Each channel's TV-L1 flow between neighbouring frames, at one scale and without warping.

    Lambda, theta, tau and each channel's difference kernels learn, and all iterations share them.

    Args:
        channels: Of the input.
        iterations: Primal-dual steps.

    Shape:
        ``(batch, channels, time, height, width)`` to ``(batch, 2 * channels, time - 1, height, width)``: every
        channel's x, then every channel's y.
    """

    def __init__(self, channels: int, iterations: int) -> None:
        super().__init__()
        self.iterations = iterations
        self.differences = LearnedDifferences(channels, _PACE)
        self.change = nn.Parameter(torch.zeros(3))

    def settings(self) -> tuple[Tensor, ...]:
        """Lambda, theta and tau. The iteration divides by the first two, so all are kept positive."""
        start = tensor_like(self.change, [DATA_WEIGHT, COUPLING, TIME_STEP])
        return (start + _PACE * self.change).clamp(min=1e-3).unbind()

    def forward(self, features: Tensor) -> Tensor:
        with without_autocast(features.device):
            frames = stretch_levels(features.float()).transpose(1, 2).contiguous()
            # (pairs, 1, channels, height, width)
            first, second = (each.flatten(0, 1).unsqueeze(1) for each in (frames[:, :-1], frames[:, 1:]))
            flow = slope = slopes(second)
            if not features.is_meta:  # there only the shape is asked for, and tracing the steps is slow
                steps = [self.differences] * self.iterations
                flow, _ = iterate(torch.zeros_like(slope), None, second - first, slope, steps, *self.settings())
        return flow.flatten(1, 2).unflatten(0, (features.shape[0], -1)).transpose(1, 2)


class RepresentationFlow(nn.Module):
    """Add the flow of a few feature channels to the features (Piergiovanni and Ryoo, 2019). It starts as a ReLU.

    Args:
        channels: Of the input and the output.
        flow_channels: What a 1x1 convolution reduces the features to, before each flow layer.
        iterations: Primal-dual steps in each flow layer.
        layers: Flow layers, each followed by a 3x3 convolution. Two make the paper's flow-conv-flow.
    """

    def __init__(self, channels: int, flow_channels: int = 32, iterations: int = 10, layers: int = 2) -> None:
        super().__init__()
        if min(flow_channels, layers) < 1 or iterations < 2:
            raise ValueError("flow_channels and layers must be at least 1, and iterations at least 2")
        widths = [channels, *[2 * flow_channels] * (layers - 1), channels]
        self.layers = nn.Sequential(
            *(
                nn.Sequential(
                    Conv(reads, flow_channels, 1, (1, 1, 1)),
                    FeatureFlow(flow_channels, iterations),
                    Conv(2 * flow_channels, writes, 3, (1, 1, 1)),
                )
                for reads, writes in pairwise(widths)
            )
        )
        self.norm = BatchNorm(channels)
        nn.init.zeros_(self.norm.weight)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Fewer channels and steps."""
        return {"flow_channels": 8, "iterations": 3} if scale == "tiny" else {"flow_channels": 16, "iterations": 5}

    def forward(self, clip: Tensor) -> Tensor:
        lost, (frames, *sides) = len(self.layers), clip.shape[2:]
        if frames <= lost or min(sides) < 2:
            raise ArnetError(
                f"Representation flow needs {lost + 1} frames of 2x2 features, but gets {frames} of "
                f"{sides[0]}x{sides[1]}: raise {option('data.frames')} or {option('data.size')}."
            )
        motion = self.norm(self.layers(clip))
        # Each flow layer gives a frame fewer than it reads, so the ends are repeated.
        ends = [motion[:, :, :1]] * (lost // 2), [motion[:, :, -1:]] * (lost - lost // 2)
        return (clip + torch.cat([*ends[0], motion, *ends[1]], 2)).relu()
