"""Learning to guess flow from a still image, and then to classify by the guess."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.models import Network, Stream
from arnet.models.backbones import Backbone, ResNet
from arnet.models.front_ends.hallucination import EncodedFlow, HallucinatedFlow
from arnet.models.heads import Head
from arnet.objectives.base import TEACHER, Stage
from arnet.objectives.supervised import SeparateStreams


class FlowHallucination(SeparateStreams):
    """The three stages of Im2Flow (Gao, Xiong and Grauman, 2018).

    A teacher learns the classes from true flow. The network's ``HallucinatedFlow`` then learns, without labels, to
    match that flow in its pixels and in the teacher's features after its second stage. Last, the streams learn.

    Args:
        teacher: An ``EncodedFlow`` and a ``ResNet``, built from the classes.
        content_weight: Multiplies the error in the teacher's features.
        lengths: Of the three stages, as shares of their sum.
    """

    teacher_at = "objective.teacher"

    def __init__(
        self,
        teacher: Callable[[LabelSpace], Stream],
        content_weight: float = 0.02,
        lengths: tuple[float, float, float] = (1.0, 1.0, 1.0),
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if content_weight < 0 or min(lengths) <= 0:
            raise ValueError(f"content_weight must be from 0 and lengths above 0, got {content_weight} and {lengths}")
        self.make_teacher = teacher
        self.content_weight = content_weight
        self.lengths = lengths

    def prepare(self, network: Network) -> None:
        self.teacher = self.make_teacher(network.labels)
        if not (isinstance(self.teacher.front_end, EncodedFlow) and isinstance(self.teacher.backbone, ResNet)):
            raise ArnetError("FlowHallucination needs a teacher that is a ResNet on an EncodedFlow front end.")
        if (own := _generator(network).snippet) != self.teacher.front_end.snippet:
            raise ArnetError(f"The teacher reads snippets of {self.teacher.front_end.snippet} frames, not {own}.")

    def stages(self, network: Network) -> list[Stage]:
        classifiers: list[nn.Module] = [layer for layer in network.modules() if isinstance(layer, Backbone | Head)]
        teacher, hallucination, streams = self.lengths
        return [
            Stage(TEACHER, teacher, [self.teacher]),
            Stage("hallucination", hallucination, [_generator(network)]),
            Stage("streams", streams, classifiers),
        ]

    def content(self, code: Tensor) -> Tensor:
        """The teacher's features of encoded flow."""
        trunk = self.teacher.backbone
        assert isinstance(trunk, ResNet)
        first, second, *_ = trunk.stages
        return second(first(trunk.stem(code))).float()

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        if self.stage == TEACHER:
            return {"loss": self.loss(self.teacher(batch.clips), batch.labels, network.labels)}
        if self.stage == "streams":
            return super().forward(network, batch)
        guess = _generator(network)(batch.clips)
        with torch.no_grad():
            true = self.teacher.front_end(batch.clips)
            true_content = self.content(true)
        pixels = pixel_loss(guess, true)
        content = functional.mse_loss(self.content(guess), true_content)
        return {"loss": pixels + self.content_weight * content, "loss_pixels": pixels, "loss_content": content}


def pixel_loss(guess: Tensor, true: Tensor) -> Tensor:
    """The mean squared error of encoded flow, in which the direction counts in proportion to the true speed."""
    speed = (true[:, 2:] + 1) / 2
    return ((guess.float() - true).square() * torch.cat([speed, speed, torch.ones_like(speed)], 1)).mean()


def _generator(network: Network) -> HallucinatedFlow:
    found = [layer for layer in network.modules() if isinstance(layer, HallucinatedFlow)]
    if len(found) != 1:
        raise ArnetError(f"FlowHallucination needs a network with one HallucinatedFlow front end, not {len(found)}.")
    return found[0]
