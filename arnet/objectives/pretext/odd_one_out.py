"""Odd-one-out networks."""

from typing import Any

import torch
from torch import Tensor, nn

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError, option
from arnet.models import Stream
from arnet.objectives.pretext.base import repeated_frames
from arnet.objectives.pretext.questions import MultipleChoice, below, embed, shuffled_in_time, uniform


class OddOneOut(MultipleChoice):
    """Which of several subsequences of a clip has its frames out of order? (Fernando et al., 2017).

    Every subsequence takes its frames at random from the whole clip, so only their order marks the odd one.
    The control shuffles the clip first, which leaves no true order.

    Args:
        choices: Subsequences in a question.
        length: Frames in each.
        hidden: Units of the layer that reads the fused branches.
    """

    def __init__(self, choices: int = 6, length: int = 6, hidden: int = 128, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if choices < 2 or length < 2 or hidden < 1:
            raise ValueError(f"choices and length must be at least 2, and hidden 1, got {choices}, {length}, {hidden}")
        self.choices = choices
        self.length = length
        self.hidden = hidden

    def prepare(self, network: Stream) -> None:  # type: ignore[override]
        self.layers = nn.Sequential(
            nn.Linear(network.backbone.channels, self.hidden), nn.ReLU(), nn.Linear(self.hidden, self.choices)
        )

    def pose(self, clips: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """``(videos, questions, choices, 3, length, height, width)`` subsequences, and the odd ones' places.

        Last comes whether each video has enough different frames.
        """
        videos, _, frames = clips.shape[:3]
        if frames < self.length:
            raise ArnetError(
                f"A subsequence has {self.length} frames, so {option('data.frames')} must be at least that."
            )
        clips = shuffled_in_time(clips) if self.control else clips
        # Swapping two copies of a frame would leave the odd one in order, so copies are drawn last.
        repeated = repeated_frames(clips)
        shape = (videos, self.questions)
        drawn = uniform(clips, *shape, self.choices, frames) + repeated[:, None, None]
        in_order = drawn.argsort(3)[..., : self.length].sort(3).values
        answers = below(self.choices, clips, *shape)
        is_odd = answers[..., None] == torch.arange(self.choices, device=clips.device)
        shuffled = in_order.take_along_dim(self._wrong_orders(shape).to(clips.device)[:, :, None], 3)
        numbers = shuffled.where(is_odd[..., None], in_order)
        rows = torch.arange(videos, device=clips.device).view(-1, 1, 1, 1)
        return clips.transpose(1, 2)[rows, numbers].transpose(3, 4), answers, (~repeated).sum(1) >= self.length

    def _wrong_orders(self, shape: tuple[int, int]) -> Tensor:
        orders = torch.rand(*shape, self.length).argsort(2)
        return orders.flip(2).where((orders.diff() > 0).all(2, keepdim=True), orders)

    def fuse(self, features: Tensor) -> Tensor:
        """The sum of ``v[j] - v[i]`` over all ``j > i``, of ``(..., choices, channels)`` features."""
        weights = 2 * torch.arange(self.choices, device=features.device) - (self.choices - 1)
        return (features * weights[:, None]).sum(-2)

    def outcomes(self, network: Stream, batch: Batch) -> dict[str, Tensor]:
        subsequences, answers, answerable = self.pose(batch.clips)
        return self.marked(self.layers(self.fuse(embed(network, subsequences))), answers, answerable)
