"""Whole networks: clips in, logits out."""

from collections.abc import Callable

from torch import Tensor, nn

from arnet.core.labels import LabelSpace
from arnet.models.backbones import Backbone
from arnet.models.front_ends import FrontEnd, Rgb
from arnet.models.heads import Head
from arnet.models.plain import build_backbone, build_head


class Network(nn.Module):
    """Scores clips. It returns logits in training and evaluation alike.

    Args:
        labels: The classes to score.

    Shape:
        ``(batch, 3, time, height, width)`` RGB in [0, 1] to ``(batch, classes)``.
    """

    def __init__(self, labels: LabelSpace) -> None:
        super().__init__()
        self.labels = labels


class Stream(Network):
    """A front end, a backbone and a head. The last two may be any ``nn.Module``.

    Args:
        labels: The classes to score.
        backbone: Built from the front end's channel count.
        head: Built from the backbone's channel count and the number of classes.
        front_end: What the backbone sees; normalised RGB by default.
    """

    def __init__(
        self,
        labels: LabelSpace,
        backbone: Callable[[int], Backbone | nn.Module],
        head: Callable[[int, int], Head | nn.Module],
        front_end: FrontEnd | None = None,
    ) -> None:
        super().__init__(labels)
        self.front_end = front_end or Rgb()
        self.backbone = build_backbone(backbone, self.front_end.channels)
        self.head = build_head(head, self.backbone.channels, len(labels))

    def forward_features(self, clips: Tensor) -> Tensor:
        """The backbone's ``(batch, channels, time, height, width)`` features."""
        return self.backbone(self.front_end(clips))

    def forward(self, clips: Tensor) -> Tensor:
        return self.head(self.forward_features(clips))
