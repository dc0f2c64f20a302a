"""Training on short and long spans of each clip."""

from typing import Any

import torch
from torch import Tensor

from arnet.core.batch import Batch
from arnet.core.devices import to_device_async
from arnet.core.errors import ArnetError, option
from arnet.models import Network
from arnet.models.front_ends.base import snippets
from arnet.objectives.supervised import SeparateStreams


class VariedStrides(SeparateStreams):
    """Train each stream on a few of a clip's snippets, at a random start and stride (L2STM, Sun et al., 2017).

    Args:
        steps: Snippets that the network reads. The stride is any that fits them into the clip.
        snippet: Frames in a snippet.
    """

    def __init__(self, steps: int = 8, snippet: int = 1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if steps < 2 or snippet < 1:
            raise ValueError(f"steps must be at least 2 and snippet at least 1, got {steps} and {snippet}")
        self.steps = steps
        self.snippet = snippet

    def sample(self, clips: Tensor) -> Tensor:
        """``(batch, 3, steps * snippet, height, width)``, with its own draw for each clip."""
        runs = snippets(clips, self.snippet).transpose(1, 2)
        videos, length = runs.shape[:2]
        if length < self.steps:
            raise ArnetError(
                f"Training draws {self.steps} snippets from a clip: set {option('data.frames')} to at least that."
            )
        stride = 1 + torch.randint((length - 1) // (self.steps - 1), (videos, 1))
        start = (torch.rand(videos, 1) * (length - stride * (self.steps - 1))).long()
        places = to_device_async(start + stride * torch.arange(self.steps), runs)
        chosen = runs[torch.arange(videos, device=runs.device)[:, None], places]
        return chosen.transpose(1, 2).flatten(2, 3)

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        return super().forward(network, batch._replace(clips=self.sample(batch.clips)))
