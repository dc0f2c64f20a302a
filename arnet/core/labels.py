"""The classes that a network scores."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from arnet.core.devices import at_places
from arnet.core.directions import mirror_classes


@dataclass(frozen=True)
class LabelSpace:
    """Class names in the order of a network's outputs.

    Args:
        classes: The names.
        multi_label: Whether a video can have several classes, each scored on its own.
        parts: For example ``verb`` and ``noun``, where a video has exactly one class of each part instead. The
            classes are then named ``verb/take`` and ordered by part, and labels have the multi-label form.
    """

    classes: tuple[str, ...]
    multi_label: bool = False
    parts: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.classes)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each class name's place."""
        return {name: place for place, name in enumerate(self.classes)}

    @cached_property
    def part_sizes(self) -> list[int]:
        """How many classes each part has. Without parts, all classes are one."""
        return [sum(name.startswith(f"{part}/") for name in self.classes) for part in self.parts] or [len(self)]

    @property
    def independent(self) -> bool:
        """Whether each class has a sigmoid of its own, rather than a share of a softmax."""
        return self.multi_label and not self.parts

    @property
    def usual_threshold(self) -> float:
        """The least probability that names a class, unless the user says. A softmax always names its best."""
        return 0.5 if self.independent else 0.0

    def found(self, probabilities: np.ndarray, threshold: float) -> list[int]:
        """The places of the classes that reach `threshold`: any if they are independent, or each part's best."""
        if self.independent:
            return np.flatnonzero(probabilities >= threshold).tolist()
        edges = np.cumsum([0, *self.part_sizes]).tolist()
        best = (first + int(probabilities[first:stop].argmax()) for first, stop in pairwise(edges))
        return [place for place in best if probabilities[place] >= threshold]

    @cached_property
    def mirrors(self) -> list[int | None]:
        """The place of the class that each becomes in a mirror: itself, its left-right twin, or None."""
        return mirror_classes(self.classes)

    def mirrored(self, values: Tensor) -> Tensor:
        """``(..., classes)`` values with those of left-right twins exchanged."""
        return at_places(values, -1, [place if twin is None else twin for place, twin in enumerate(self.mirrors)])

    def one_hot(self, labels: Tensor) -> Tensor:
        """A batch's labels as ``(videos, classes)`` zeros and ones."""
        return labels if self.multi_label else torch.nn.functional.one_hot(labels, len(self))

    def probabilities(self, logits: Tensor) -> Tensor:
        """Turn ``(..., classes)`` logits into probabilities, in fp32 because bf16 creates ties."""
        if self.independent:
            return logits.float().sigmoid()
        return torch.cat([part.softmax(-1) for part in logits.float().split(self.part_sizes, -1)], -1)

    def logits(self, probabilities: Tensor) -> Tensor:
        """The inverse of :meth:`probabilities`."""
        limits = torch.finfo(probabilities.dtype)
        positive = probabilities.clamp_min(limits.tiny).log()
        if not self.independent:
            return positive
        return positive - (1 - probabilities).clamp_min(limits.eps / 2).log()
