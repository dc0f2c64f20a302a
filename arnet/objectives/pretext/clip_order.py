"""Video clip order prediction."""

from itertools import combinations, permutations
from typing import Any

import torch
from torch import Tensor, nn

from arnet.core.batch import Batch
from arnet.models import Stream
from arnet.objectives.pretext.base import repeated_frames
from arnet.objectives.pretext.questions import MultipleChoice, below, embed, equal_parts, shuffled_in_time


class ClipOrder(MultipleChoice):
    """In which order were these clips shown? (Xu et al., 2019).

    The clips are the equal parts of what is sampled: ``--data.frames`` snippets, ``--data.stride`` apart.
    The control shuffles all of their frames first.

    Args:
        clips: In a question.
        crop: Each clip's side, as a share of the sampled one. In training each is cut from a place of its own,
            so that matching pixels do not give neighbours away.
        hidden: Units of the layer that reads each pair.
        dropout: Before the last layer.
    """

    orders: Tensor
    pairs: Tensor

    def __init__(
        self, clips: int = 3, crop: float = 0.875, hidden: int = 512, dropout: float = 0.5, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        if not 2 <= clips <= 6 or not 0 < crop <= 1 or hidden < 1:
            raise ValueError(f"clips must be 2 to 6, crop in (0, 1] and hidden above 0, got {clips}, {crop}, {hidden}")
        self.clips = clips
        self.crop = crop
        self.hidden = hidden
        self.dropout = nn.Dropout(dropout)
        self.register_buffer("orders", torch.tensor(list(permutations(range(clips)))), persistent=False)
        self.register_buffer("pairs", torch.tensor(list(combinations(range(clips), 2))), persistent=False)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Further orders of the same clips cost the trunk nothing, and make up for few steps."""
        return {"questions": 12} | ({"hidden": 128, "dropout": 0.0} if scale == "tiny" else {"hidden": 256})

    def prepare(self, network: Stream) -> None:  # type: ignore[override]
        self.pairwise = nn.Linear(2 * network.backbone.channels, self.hidden)
        self.choose = nn.Linear(len(self.pairs) * self.hidden, len(self.orders))
        # A video's clips differ far less than videos do. Starting as a difference, the layer sees that at once.
        with torch.no_grad():
            first, second = self.pairwise.weight.chunk(2, 1)
            nn.init.kaiming_normal_(first)
            second.copy_(-first)
            self.pairwise.bias.zero_()

    def cut(self, sampled: Tensor) -> Tensor:
        """``(videos, clips, 3, time, side, side)``, in their true order."""
        parts = (
            sampled.unflatten(2, (self.clips, equal_parts(sampled.shape[2], self.clips))).movedim(2, 1).flatten(0, 1)
        )
        side = max(1, round(self.crop * (size := parts.shape[-1])))
        shares = torch.rand(len(parts), 2) if self.training else torch.full((len(parts), 2), 0.5)
        corners = (shares * (size - side + 1)).long().tolist()
        crops = [
            part[..., top : top + side, left : left + side] for part, (top, left) in zip(parts, corners, strict=True)
        ]
        return torch.stack(crops).unflatten(0, (-1, self.clips))

    def outcomes(self, network: Stream, batch: Batch) -> dict[str, Tensor]:
        # A video that ends too soon holds its last frame, which would give the last clip away, or make two alike.
        answerable = ~repeated_frames(batch.clips[:, :, -2:])[:, 1]
        features = embed(network, self.cut(shuffled_in_time(batch.clips) if self.control else batch.clips))
        # Each clip is encoded alone, so shuffling their features is shuffling them.
        answers = below(len(self.orders), features, len(features), self.questions)
        shown = features[:, None].take_along_dim(self.orders[answers][..., None], 2)
        codes = self.pairwise(shown[:, :, self.pairs].flatten(3)).relu()  # (videos, questions, pairs, hidden)
        return self.marked(self.choose(self.dropout(codes.flatten(2))), answers, answerable)
