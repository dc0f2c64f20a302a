"""The classes that a network scores."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor


@dataclass(frozen=True)
class LabelSpace:
    """Class names in the order of a network's outputs.

    Args:
        classes: The names.
        multi_label: Whether a video can have several classes, each scored on its own.
    """

    classes: tuple[str, ...]
    multi_label: bool = False

    def __len__(self) -> int:
        return len(self.classes)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each class name's place."""
        return {name: place for place, name in enumerate(self.classes)}

    def one_hot(self, labels: Tensor) -> Tensor:
        """A batch's labels as ``(videos, classes)`` zeros and ones."""
        return labels if self.multi_label else torch.nn.functional.one_hot(labels, len(self))

    def probabilities(self, logits: Tensor) -> Tensor:
        """Turn ``(..., classes)`` logits into probabilities, in fp32 because bf16 creates ties."""
        return logits.float().sigmoid() if self.multi_label else logits.float().softmax(-1)

    def logits(self, probabilities: Tensor) -> Tensor:
        """The inverse of :meth:`probabilities`."""
        limits = torch.finfo(probabilities.dtype)
        positive = probabilities.clamp_min(limits.tiny).log()
        if not self.multi_label:
            return positive
        return positive - (1 - probabilities).clamp_min(limits.eps / 2).log()
