"""Reading a long-term feature bank."""

from typing import Any, Literal

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from arnet.models.heads.base import Head


class BankAttention(nn.Module):
    """A non-local block in which one vector queries the bank. It starts by adding nothing.

    Args:
        width: Of the query, the entries and the embeddings.
        dropout: On what is added to the query.
        pre_activation: Layer norm and ReLU come before the output's projection, rather than after it and the sum.

    Shape:
        A ``(batch, width)`` query, ``(batch, slots, width)`` entries and a ``(batch, slots)`` mask to a new query.
    """

    def __init__(self, width: int, dropout: float, pre_activation: bool) -> None:
        super().__init__()
        self.query, self.value, self.project = (nn.Linear(width, width) for _ in range(3))
        self.key = nn.Linear(width, width, bias=False)  # a softmax ignores what all keys share
        self.dropout = nn.Dropout(dropout)
        self.pre_activation = pre_activation
        for layer in (self.query, self.key, self.value):
            nn.init.normal_(layer.weight, std=0.01)
        for zeros in (self.query.bias, self.value.bias, self.project.weight, self.project.bias):
            nn.init.zeros_(zeros)

    def forward(self, query: Tensor, entries: Tensor, mask: Tensor) -> Tensor:
        affinities = (self.query(query)[:, None] @ self.key(entries).mT).float() * query.shape[1] ** -0.5
        # The product with the mask leaves nothing of a bank that is wholly empty.
        weights = affinities.masked_fill(~mask[:, None], torch.finfo(torch.float32).min).softmax(2) * mask[:, None]
        values = self.value(entries)
        gathered = (weights.type_as(values) @ values)[:, 0]
        if self.pre_activation:
            return query + self.dropout(self.project(layer_norm(gathered, gathered.shape[1:]).relu()))
        return (query + self.dropout(layer_norm(self.project(gathered), gathered.shape[1:]))).relu()


class FeatureBankHead(Head):
    """Score a clip's pooled features together with what they find in a bank (Wu et al., 2019).

    Args:
        channels: Channels of the clip's features.
        classes: Number of classes.
        bank_width: Channels of the bank's entries.
        operator: Non-local blocks in which the clip queries the bank, or the bank's mean or maximum.
        layers: Non-local blocks.
        width: What the clip and the bank are reduced to for those.
        pre_activation: Their layer norm and ReLU come before the output's projection, rather than after.
        operator_dropout: After each reduction and each block.
        dropout: Before the classifier.
        init_std: Standard deviation of the classifier's starting weights.
    """

    def __init__(
        self,
        channels: int,
        classes: int,
        bank_width: int,
        operator: Literal["non_local", "mean", "max"] = "non_local",
        layers: int = 2,
        width: int = 512,
        pre_activation: bool = True,
        operator_dropout: float = 0.2,
        dropout: float = 0.3,
        init_std: float = 0.01,
    ) -> None:
        if min(layers, width) < 1:
            raise ValueError(f"layers and width must be at least 1, got {layers} and {width}")
        super().__init__(channels + (width if operator == "non_local" else bank_width), classes, dropout, init_std)
        self.operator = operator
        if operator == "non_local":
            self.reduce_clip, self.reduce_bank = (
                nn.Sequential(nn.Linear(each, width), nn.Dropout(operator_dropout)) for each in (channels, bank_width)
            )
            self.blocks = nn.ModuleList(BankAttention(width, operator_dropout, pre_activation) for _ in range(layers))

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """The blocks stay a quarter as wide as a ResNet's features."""
        own = {"width": 16, "operator_dropout": 0.0} if scale == "tiny" else {"width": 128}
        return Head.shrink(scale, arguments) | own

    def forward(self, features: Tensor, bank: Tensor, mask: Tensor) -> Tensor:
        """`bank` is ``(batch, slots, bank_width)``, and `mask` marks its filled slots."""
        clip = features.mean((2, 3, 4))
        is_filled = mask[..., None]
        bank = bank.detach().where(is_filled, 0)
        if self.operator == "mean":
            found = bank.sum(1) / is_filled.sum(1).clamp_min(1)
        elif self.operator == "max":
            found = bank.where(is_filled, -torch.inf).amax(1).where(is_filled.any(1), 0)
        else:
            found = self.reduce_clip(clip)
            entries = self.reduce_bank(bank)
            for block in self.blocks:
                found = block(found, entries, mask)
        return self.classifier(self.dropout(torch.cat([clip, found.type_as(clip)], 1)))
