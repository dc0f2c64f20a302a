"""An LSTM over blocks of frames, and another over the blocks."""

from math import isqrt
from typing import Any

import torch
from torch import Tensor, nn

from arnet.models.heads.base import Head
from arnet.models.heads.lstm import LstmStack
from arnet.models.ops.precision import without_autocast


class HierarchicalLstm(Head):
    """The hierarchical recurrent network of Bhardwaj, Srinivasan and Khapra (2019).

    One stack reads each block of frames from a fresh state, and a second reads the states in which the blocks end.
    Its own last state represents the video. A state is every layer's cells and outputs.

    Args:
        channels: Channels of the features, which are averaged over space and scaled to a mean square of 1.
        classes: Number of classes.
        hidden: Cells in each layer.
        layers: Layers in each stack.
        block: Frames in a block, of which the last may have fewer. By default the square root of the clip's length.
        dropout: Before the classifier.
        init_std: Standard deviation of the classifier's starting weights.
    """

    def __init__(
        self,
        channels: int,
        classes: int,
        hidden: int = 1024,
        layers: int = 2,
        block: int | None = None,
        dropout: float = 0.5,
        init_std: float = 0.01,
    ) -> None:
        if block is not None and block < 1:
            raise ValueError(f"block must be at least 1, got {block}")
        state = 2 * layers * hidden
        super().__init__(state, classes, dropout, init_std)
        self.block = block
        self.lower = LstmStack(channels, hidden, layers)
        self.upper = LstmStack(state, hidden, layers)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Fewer cells in as many layers."""
        return Head.shrink(scale, arguments) | {"hidden": 32 if scale == "tiny" else 128}

    def block_states(self, features: Tensor) -> Tensor:
        """``(batch, blocks, 2 * layers * hidden)``."""
        frames = nn.functional.normalize(features.float().mean((3, 4)).mT, dim=2) * features.shape[1] ** 0.5
        batch, length, channels = frames.shape
        block = min(length, self.block or isqrt(length))
        whole = length - length % block
        states = _last_state(self.lower, frames[:, :whole].reshape(-1, block, channels)).unflatten(0, (batch, -1))
        return (
            states if whole == length else torch.cat([states, _last_state(self.lower, frames[:, whole:])[:, None]], 1)
        )

    def forward(self, features: Tensor) -> Tensor:
        return self.classifier(self.dropout(_last_state(self.upper, self.block_states(features))))


def _last_state(stack: LstmStack, sequence: Tensor) -> Tensor:
    with without_autocast(sequence.device):  # for the reasons of LstmStack.outputs
        _, state = stack(sequence.to(next(stack.parameters()).dtype))
    return torch.cat(state).transpose(0, 1).flatten(1)
