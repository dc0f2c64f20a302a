"""Pooling by learnable clusters."""

from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from arnet.models.heads.vlad import intra_normalised
from arnet.models.ops.precision import without_autocast

Encoding = Literal["vlad", "rvlad", "fisher", "words"]


class ClusterPooling(nn.Module):
    """Softly assign descriptors to clusters, and sum them up for each (Miech, Laptev and Sivic, 2017).

    Args:
        channels: Of a descriptor.
        clusters: How many.
        encoding: NetVLAD sums the residuals to each cluster's centre, and NetRVLAD the descriptors themselves. NetFV
            adds second moments, with learned spreads. The soft bag of words sums only the assignments.

    Shape:
        ``(batch, descriptors, channels)`` to ``(batch, width)``.
    """

    def __init__(self, channels: int, clusters: int, encoding: Encoding = "vlad") -> None:
        super().__init__()
        self.encoding = encoding
        self.width = clusters * {"words": 1, "fisher": 2 * channels}.get(encoding, channels)
        self.assignment = nn.Linear(channels, clusters, bias=False)
        self.norm = nn.BatchNorm1d(clusters)
        nn.init.normal_(self.assignment.weight, std=channels**-0.5)
        if encoding in ("vlad", "fisher"):
            self.centres = nn.Parameter(torch.randn(clusters, channels) * channels**-0.5)
        if encoding == "fisher":
            self.root_spreads = nn.Parameter(1 + torch.randn(clusters, channels) * channels**-0.5)

    def forward(self, descriptors: Tensor) -> Tensor:
        # Residuals are small differences of large sums.
        with without_autocast(descriptors.device):
            descriptors = descriptors.float()
            shares = self.norm(self.assignment(descriptors).mT).softmax(1)  # (batch, clusters, descriptors)
            counts = shares.sum(2, keepdim=True)
            if self.encoding == "words":
                return normalize(counts.flatten(1))
            sums = shares @ descriptors  # (batch, clusters, channels)
            if self.encoding == "rvlad":
                return intra_normalised(sums)
            residuals = sums - counts * self.centres
            if self.encoding == "vlad":
                return intra_normalised(residuals)
            squares = shares @ descriptors.square() - 2 * sums * self.centres + counts * self.centres.square()
            spreads = self.root_spreads.square() + 1e-6
            second = normalize((squares / spreads.square() - counts).flatten(1))
            return torch.cat([intra_normalised(residuals / spreads), second], 1)
