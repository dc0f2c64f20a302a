"""V4D's network, which is tested on more clips than it is trained on."""

from itertools import pairwise, product
from math import prod
from typing import Any

import torch
from torch import Tensor

from arnet.core.errors import ArnetError, option
from arnet.core.labels import LabelSpace
from arnet.models.streams.clipwise import Clipwise

_MOST_COMBINATIONS = 1000


class ActionUnits(Clipwise):
    """Scores one short clip, or unit, from each section of a video (V4D, Zhang et al., 2020).

    Evaluation may give it more units. It shares them among the sections, and averages the probabilities of every
    combination that takes one from each.

    Args:
        labels: The classes to score.
        sections: Units that are seen together.
    """

    def __init__(self, labels: LabelSpace, sections: int = 4, **kwargs: Any) -> None:
        super().__init__(labels, **kwargs)
        if sections < 1:
            raise ValueError(f"sections must be at least 1, got {sections}")
        self.sections = sections

    def forward(self, clips: Tensor) -> Tensor:
        units = self.cut(clips)
        count = units.shape[1]
        if count == self.sections:
            return self.head(self.joint_features(units))
        if self.training or count < self.sections:
            raise ArnetError(
                f"This network reads {self.sections} units, but a clip has {count}: "
                f"set {option('data.frames', self.sections)}, or change {option('model.network.sections')}."
            )
        edges = [section * count // self.sections for section in range(self.sections + 1)]
        choices = [range(start, end) for start, end in pairwise(edges)]
        if (combinations := prod(map(len, choices))) > _MOST_COMBINATIONS:
            raise ArnetError(
                f"{count} units make {combinations} combinations, and at most {_MOST_COMBINATIONS} are scored: "
                f"choose another {option('protocol')}, or lower {option('data.eval_frames')}."
            )
        logits = torch.stack([self.head(self.joint_features(units[:, list(chosen)])) for chosen in product(*choices)])
        return self.labels.logits(self.labels.probabilities(logits.float()).mean(0))
