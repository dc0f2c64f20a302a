"""Learning actions without leaning on their scenery."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from arnet.core.batch import Batch
from arnet.core.channels import RGB
from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.models import Network
from arnet.models.backbones.scenes import SceneClassifier
from arnet.models.layers import VideoNorm
from arnet.objectives.distillation import features_and_logits
from arnet.objectives.supervised import Supervised


class SceneDebiasing(Supervised):
    """Add a scene adversary, and confusion on clips whose people are hidden (Choi et al., 2019).

    Args:
        scenes: The frozen classifier that gives each clip its soft scene label. Null leaves the adversary out.
        reversal: Lambda: the trunk gets the adversary's gradient times minus this.
        entropy_weight: Multiplies the term of the masked clips, which need ``--data.people``.
        hidden_layers: Of the adversary, each as wide as the features.
    """

    def __init__(
        self,
        scenes: Callable[[int], SceneClassifier] | None = None,
        reversal: float = 0.5,
        entropy_weight: float = 0.5,
        hidden_layers: int = 3,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if min(reversal, entropy_weight, hidden_layers) < 0:
            raise ValueError("reversal, entropy_weight and hidden_layers must be 0 or more")
        self.scenes = scenes(3) if scenes else None
        self.reversal = reversal
        self.entropy_weight = entropy_weight
        self.hidden_layers = hidden_layers

    def prepare(self, network: Network) -> None:
        if not isinstance(classifier := getattr(getattr(network, "head", None), "classifier", None), nn.Linear):
            raise ArnetError(
                f"SceneDebiasing needs a network with one linear classifier, not {type(network).__name__}."
            )
        if self.scenes:
            width = classifier.in_features
            hidden = (
                nn.Sequential(nn.Linear(width, width, bias=False), VideoNorm(width), nn.ReLU())
                for _ in range(self.hidden_layers)
            )
            self.adversary = nn.Sequential(*hidden, nn.Linear(width, self.scenes.channels))

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        features, logits = features_and_logits(network, batch.clips)
        terms = {"loss_labels": self.loss(logits, batch.labels, network.labels)}
        loss = terms["loss_labels"]
        if self.scenes:
            guessed = self.adversary(reverse_gradient(features, self.reversal)).float()
            terms["loss_scenes"] = functional.cross_entropy(guessed, self.scenes.soft_labels(batch.clips))
            loss = loss + terms["loss_scenes"]
        if "people" in batch.aids and self.entropy_weight:
            people = batch.aids["people"]
            sureness = certainty(network(mask_people(batch.clips, people)), network.labels)
            # Where nobody was found, nothing is hidden, and the network is right to be sure.
            counts = people.flatten(1).any(1).float()
            terms["loss_masked"] = (sureness * counts).sum() / counts.sum().clamp(min=1)
            loss = loss + self.entropy_weight * terms["loss_masked"]
        return {"loss": loss, **terms}


def reverse_gradient(features: Tensor, weight: float) -> Tensor:
    """The same values, whose gradient is multiplied by minus `weight` on its way back."""
    fixed = features.detach()
    return fixed - weight * (features - fixed)


def mask_people(clips: Tensor, boxes: Tensor) -> Tensor:
    """Fill each box with its frame's mean colour, and any further channels, such as flow, with zeros.

    Shape:
        ``(batch, channels, time, height, width)``, and ``(batch, time, boxes, 4)`` shares of the frame.
    """

    def within(side: int, start: Tensor, end: Tensor) -> Tensor:
        centres = (torch.arange(side, device=clips.device) + 0.5) / side
        return ((start[..., None] <= centres) & (centres < end[..., None])).float()  # (batch, time, boxes, side)

    x1, y1, x2, y2 = boxes.unbind(-1)
    is_covered = within(clips.shape[3], y1, y2).mT @ within(clips.shape[4], x1, x2) > 0
    fill = functional.pad(clips[:, RGB].mean((3, 4)), (0, 0, 0, clips.shape[1] - RGB.stop))
    return fill[..., None, None].where(is_covered[:, None], clips)


def certainty(logits: Tensor, space: LabelSpace) -> Tensor:
    """How far each of ``(batch, classes)`` predictions' entropy lies below that of a uniform one."""
    logits = logits.float()
    if space.independent:
        parts = [torch.stack([logits, torch.zeros_like(logits)], -1)]
    else:
        parts = [part[:, None] for part in logits.split(space.part_sizes, -1)]
    shares = [part.log_softmax(-1) for part in parts]  # (batch, choices, outcomes)
    gaps = [(each.exp() * (each - torch.zeros_like(each).log_softmax(-1))).sum(-1).mean(1) for each in shares]
    return torch.stack(gaps).sum(0)
