"""Learnable pooling with context gating."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from arnet.models.heads.base import Head
from arnet.models.heads.clusters import ClusterPooling, Encoding
from arnet.models.layers import VideoNorm
from arnet.models.ops.precision import without_autocast


class ContextGate(nn.Module):
    """``sigmoid(Wx + b) * x`` on ``(batch, width)`` vectors. A batch norm supplies ``b``, as in the authors' code."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weights = nn.Linear(width, width, bias=False)
        self.norm = VideoNorm(width)
        nn.init.normal_(self.weights.weight, std=width**-0.5)

    def forward(self, vectors: Tensor) -> Tensor:
        return self.norm(self.weights(vectors)).sigmoid() * vectors


class GatedExperts(nn.Module):
    """A mixture of logistic experts for each class, whose probabilities pass through a context gate.

    Each class also has an expert that always says no.

    Shape:
        ``(batch, width)`` to the ``(batch, classes)`` log-odds of the gated probabilities.
    """

    def __init__(self, width: int, classes: int, experts: int) -> None:
        super().__init__()
        self.experts = nn.Linear(width, classes * experts)
        self.mixing = nn.Linear(width, classes * (experts + 1), bias=False)
        self.gate = ContextGate(classes)
        self.classes = classes

    def forward(self, vectors: Tensor) -> Tensor:
        # bf16 cannot tell probabilities near 1 apart.
        with without_autocast(vectors.device):
            said, trust = (
                layer(vectors.float()).unflatten(1, (self.classes, -1)) for layer in (self.experts, self.mixing)
            )
            probabilities = self.gate((trust.softmax(2)[..., :-1] * said.sigmoid()).sum(2))
            return (probabilities + 1e-12).log() - (1 - probabilities).clamp_min(1e-7).log()


class Loupe(Head):
    """Pool pictures and sound apart by learnable clusters, then gate, mix experts and gate again (Miech et al., 2017).

    Args:
        channels: Channels of the features.
        classes: Number of classes.
        audio: How many of the last channels are sound.
        encoding: NetVLAD, NetRVLAD, NetFV, or the soft bag of words.
        clusters: For the pictures.
        audio_clusters: For the sound.
        visual_width: Wider picture features are first projected to this width.
        hidden: Width of the video's vector.
        experts: For each class.
    """

    def __init__(
        self,
        channels: int,
        classes: int,
        audio: int = 0,
        encoding: Encoding = "vlad",
        clusters: int = 256,
        audio_clusters: int = 128,
        visual_width: int = 1024,
        hidden: int = 1024,
        experts: int = 2,
    ) -> None:
        if min(clusters, audio_clusters) < 2 or min(visual_width, hidden, experts) < 1 or not 0 <= audio < channels:
            raise ValueError("there must be at least 2 clusters, 1 expert, and some channels that are not sound")
        super().__init__(hidden, classes, dropout=0.0)
        self.seen = channels - audio
        visual = min(self.seen, visual_width)
        self.project = nn.Linear(self.seen, visual, bias=False) if visual < self.seen else nn.Identity()
        self.widths = [visual, audio] if audio else [visual]
        # A bag of words only assigns, and the assignment's own batch norm would undo a scale and a shift here.
        self.norm = nn.BatchNorm1d(sum(self.widths), affine=encoding != "words")
        counts = zip(self.widths, (clusters, audio_clusters), strict=False)
        poolings = [ClusterPooling(width, count, encoding) for width, count in counts]
        self.poolings = nn.ModuleList(poolings)
        self.reduce = nn.Linear(sum(pooling.width for pooling in poolings), hidden)
        nn.init.normal_(self.reduce.weight, std=clusters**-0.5)
        self.gate = ContextGate(hidden)
        self.classifier = GatedExperts(hidden, classes, experts)  # type: ignore[assignment]

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Fewer clusters suit clips of a few frames. A bag of words has only its counts, so it keeps more."""
        clusters, hidden = (4, 32) if scale == "tiny" else (8, 256)
        clusters *= 8 if arguments.get("encoding") == "words" else 1
        return {"clusters": clusters, "audio_clusters": clusters // 2, "hidden": hidden}

    def forward(self, features: Tensor) -> Tensor:
        descriptors = features.flatten(2).mT  # (batch, steps and places, channels)
        descriptors = torch.cat([self.project(descriptors[..., : self.seen]), descriptors[..., self.seen :]], 2)
        parts = self.norm(normalize(descriptors.float(), dim=2).mT).mT.split(self.widths, 2)
        pooled = torch.cat([pooling(part) for pooling, part in zip(self.poolings, parts, strict=True)], 1)
        return self.classifier(self.gate(self.reduce(pooled)))
