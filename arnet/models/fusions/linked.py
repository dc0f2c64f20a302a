"""Two ResNets, of which one feeds the other's residual branches."""

from collections.abc import Callable
from typing import Literal

import torch
from torch import Tensor, nn

from arnet.core.labels import LabelSpace
from arnet.models.backbones import ResNet
from arnet.models.network import Network, Stream


class LinkedResNets(Network):
    """Feed the motion stream into the second residual unit of each stage of the appearance stream.

    That unit gives ``x_a + F(x_a + x_m)`` in ST-ResNet, and ``x_a + F(x_a * x_m)`` in the multiplier network
    (Feichtenhofer, Pinz and Wildes, 2016 and 2017). Nothing flows back. The streams' logits are averaged.

    Args:
        labels: The classes to score.
        rgb: The appearance stream, on a ResNet.
        flow: The motion stream, on a ResNet of the same width, which may be deeper.
        link: How the motion features meet the appearance features.
    """

    def __init__(
        self,
        labels: LabelSpace,
        rgb: Callable[[LabelSpace], Stream],
        flow: Callable[[LabelSpace], Stream],
        link: Literal["add", "multiply"] = "add",
    ) -> None:
        super().__init__(labels)
        self.rgb = rgb(labels)
        self.flow = flow(labels)
        self.link = link
        if _resnet(self.rgb).channels != _resnet(self.flow).channels:
            raise ValueError("the rgb and flow ResNets must have the same width and the same kind of block")

    def linked_stage(self, stage: nn.Sequential, appearance: Tensor, motion: Tensor) -> Tensor:
        """Run an appearance stage, where `motion` is what the second unit of the motion stream's stage reads."""
        join = torch.add if self.link == "add" else torch.mul
        for number, unit in enumerate(stage):
            appearance = unit(appearance, join(appearance, motion) if number == 1 else None)
        return appearance

    def stream_logits(self, clips: Tensor) -> dict[str, Tensor]:
        """Each stream's ``(batch, classes)`` logits."""
        rgb = _resnet(self.rgb)
        flow = _resnet(self.flow)
        appearance = rgb.stem(self.rgb.front_end(clips))
        motion = flow.stem(self.flow.front_end(clips))
        for appearance_stage, (first_unit, *other_units) in zip(rgb.stages, flow.stages, strict=True):
            motion = first_unit(motion)
            appearance = self.linked_stage(appearance_stage, appearance, motion)
            for unit in other_units:
                motion = unit(motion)
        return {"rgb": self.rgb.head(appearance), "flow": self.flow.head(motion)}

    def forward(self, clips: Tensor) -> Tensor:
        return torch.stack(list(self.stream_logits(clips).values())).mean(0)


def _resnet(stream: Stream) -> ResNet:
    trunk = stream.backbone
    if not isinstance(trunk, ResNet) or trunk.halve_time_after or not isinstance(trunk.pool2, nn.Identity):
        raise ValueError("a linked stream's backbone must be a ResNet with no pooling between its stages")
    return trunk
