"""The stream of CO2FI: features for ever smaller groups of classes, integrated by an LSTM."""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor, nn

from arnet.models.backbones import Backbone
from arnet.models.backbones.timm_stages import TimmStages
from arnet.models.front_ends import FrontEnd
from arnet.models.heads import SegmentConsensus
from arnet.models.layers import BatchNorm
from arnet.models.operators import Conv

GRANULARITIES = 3


class Integrator(nn.LSTMCell):
    """An LSTM over ``(..., width)`` steps, which gives every step's output as ``(..., steps, width)``."""

    def __init__(self, width: int) -> None:
        super().__init__(width, width)

    def over(self, steps: Iterable[Tensor]) -> Tensor:
        """Start from an empty state, and read `steps` in order."""
        state = None
        outputs = []
        for step in steps:
            state = self(step.flatten(0, -2), state)
            outputs.append(state[0].view(step.shape))
        return torch.stack(outputs, -2)


def score_vectors(head: SegmentConsensus, vectors: Tensor) -> Tensor:
    """``(batch, ..., width)`` to ``(batch, ..., classes)``."""
    logits = head.snippet_logits(vectors.flatten(1, -2).mT[..., None, None])
    return logits.unflatten(1, vectors.shape[1:-1])


class CoarseToFine(nn.Module):
    """Describes each frame, or flow stack, at three granularities, and integrates them (Lin et al., 2018).

    Each stage's side output is cut into three slices. A granularity reads its slice of every stage.

    Args:
        classes: Number of classes.
        width: Length of the features.
        front_end: What both backbones see.
        backbone: Gives the side outputs.
        grouper: The separate network whose ranking of the classes forms the groups. It is used only in training.
        head: Builds each classifier.
        side_maps: Channels in a slice.
    """

    def __init__(
        self,
        classes: int,
        width: int,
        front_end: FrontEnd,
        backbone: Callable[[int], TimmStages],
        grouper: Callable[[int], Backbone],
        head: Callable[[int, int], SegmentConsensus] = SegmentConsensus,
        side_maps: int = 32,
    ) -> None:
        super().__init__()
        self.front_end = front_end
        self.backbone = backbone(front_end.channels)
        self.sides = nn.ModuleList(
            nn.Sequential(Conv(channels, GRANULARITIES * side_maps, 1, (1, 1, 1)), BatchNorm(GRANULARITIES * side_maps))
            for channels in self.backbone.stage_channels
        )
        values = len(self.sides) * side_maps * self.backbone.grid**2
        self.describers = nn.ModuleList(nn.Linear(values, width) for _ in range(GRANULARITIES))
        self.group_heads = nn.ModuleList(head(width, classes) for _ in range(GRANULARITIES))
        self.integrator = Integrator(width)
        self.head = head(width, classes)
        self.grouper = grouper(front_end.channels)
        self.grouper_head = head(self.grouper.channels, classes)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Thinner slices for ``tiny``."""
        return {"side_maps": 8} if scale == "tiny" else {}

    def granular_features(self, inputs: Tensor) -> list[Tensor]:
        """The front end's output to three ``(batch, time, width)`` features, coarsest first."""
        stages = self.backbone(inputs).split(self.backbone.stage_channels, 1)
        slices = [side(stage).chunk(GRANULARITIES, 1) for side, stage in zip(self.sides, stages, strict=True)]
        groups = [torch.cat(group, 1).transpose(1, 2).flatten(2) for group in zip(*slices, strict=True)]
        return [describe(group).relu() for describe, group in zip(self.describers, groups, strict=True)]

    def features_and_logits(self, clips: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        """The features, and the logits that only training needs.

        ``groups`` and ``steps`` are ``(batch, time, granularities, classes)``, from before and after the LSTM.
        ``grouper`` is ``(batch, time, classes)``.
        """
        inputs = self.front_end(clips)
        granular = self.granular_features(inputs)
        steps = self.integrator.over(granular)
        heads: Iterable[Any] = self.group_heads
        return steps[:, :, -1], {
            "groups": torch.stack(list(map(score_vectors, heads, granular)), 2),
            "steps": score_vectors(self.head, steps),
            "grouper": self.grouper_head.snippet_logits(self.grouper(inputs)),
        }

    def forward(self, clips: Tensor) -> Tensor:
        """RGB clips to ``(batch, time, width)`` features."""
        return self.integrator.over(self.granular_features(self.front_end(clips)))[:, :, -1]
