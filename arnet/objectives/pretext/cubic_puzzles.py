"""Space-time cubic puzzles."""

from itertools import permutations
from typing import Any

import torch
from torch import Tensor, nn

from arnet.core.batch import Batch
from arnet.models import Stream
from arnet.objectives.pretext.base import repeated_frames
from arnet.objectives.pretext.questions import MultipleChoice, below, embed, equal_parts, uniform

_PIECES = 4
_ORDERS = 24


class CubicPuzzles(MultipleChoice):
    """How were four crops of a clip shuffled, and are they upside down? (Kim, Cho and Kweon, 2019).

    A clip has 2x2 cells in each of four time slots. A puzzle takes those of one slot, or those of one place.
    Each crop lies at random in its cell and shows one colour channel, so neither continuing edges nor lens
    fringes solve it. The control first deals the cells out at random, and turns half of the puzzles over.

    Args:
        side: A crop's side, as a share of its cell's.
        length: A crop's frames, as a share of its cell's.
        hidden: Units of the layer that reads the four crops.
        shuffles: Orders in which each puzzle is shown. Each crop is encoded alone, so more cost the trunk nothing.
    """

    orders: Tensor

    def __init__(
        self, side: float = 80 / 112, length: float = 0.5, hidden: int = 512, shuffles: int = 1, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        if not 0 < side <= 1 or not 0 < length <= 1:
            raise ValueError(f"side and length must be in (0, 1], got {side} and {length}")
        if min(hidden, shuffles) < 1:
            raise ValueError(f"hidden and shuffles must be at least 1, got {hidden} and {shuffles}")
        self.side = side
        self.length = length
        self.hidden = hidden
        self.shuffles = shuffles
        self.register_buffer("orders", torch.tensor(list(permutations(range(_PIECES)))), persistent=False)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """A puzzle shows a sixteenth of a decoded clip, so few steps take several."""
        return {"questions": 2, "shuffles": 24, "hidden": 128 if scale == "tiny" else 256}

    def prepare(self, network: Stream) -> None:  # type: ignore[override]
        width = _PIECES * network.backbone.channels
        self.layers = nn.Sequential(nn.Linear(width, self.hidden), nn.ReLU(), nn.Linear(self.hidden, 2 * _ORDERS))

    def pose(self, clips: Tensor) -> tuple[Tensor, Tensor]:
        """``(videos, questions, 4, 3, time, side, side)`` crops, and answers: the order, plus 24 if upside down."""
        shape = len(clips), self.questions
        answers = below(2 * _ORDERS, clips, *shape)
        cells = self._cells(clips)
        upside_down = answers >= _ORDERS
        if self.control:
            cells = uniform(clips, *shape, 4 * _PIECES).argsort(2).gather(2, cells)
            upside_down = upside_down ^ (uniform(clips, *shape) < 0.5)
        cells = cells.gather(2, self.orders[answers % _ORDERS])

        def span(cell: Tensor, extent: int, share: float) -> Tensor:
            taken = max(1, round(share * extent))
            start = cell * extent + below(extent - taken + 1, clips, *cell.shape)
            return start[..., None] + torch.arange(taken, device=clips.device)

        frames = span(cells // 4, equal_parts(clips.shape[2], 4), self.length)
        rows = span(cells // 2 % 2, clips.shape[3] // 2, self.side)
        columns = span(cells % 2, clips.shape[4] // 2, self.side)
        rows = rows.flip(3).where(upside_down[..., None, None], rows)
        videos = torch.arange(len(clips), device=clips.device).view(-1, 1, 1, 1, 1, 1)
        colours = below(3, clips, *cells.shape, 1, 1, 1)
        crops = clips[videos, colours, frames[..., None, None], rows[..., None, :, None], columns[..., None, None, :]]
        return crops.unsqueeze(3).expand(-1, -1, -1, 3, -1, -1, -1), answers

    def _cells(self, clips: Tensor) -> Tensor:
        """``(videos, questions, 4)`` cells in their true order, numbered by slot, then row, then column."""
        shape = (len(clips), self.questions, 1)
        steps = torch.arange(_PIECES, device=clips.device)
        # A video that ends too soon holds its last frame. It gets only spatial puzzles, from the slots that it fills.
        held = repeated_frames(clips).flip(1).long().cumprod(1).sum(1)
        slots = (4 * (clips.shape[2] - held) // clips.shape[2]).view(-1, 1, 1)
        spatial = 4 * (uniform(clips, *shape) * slots).long() + steps
        temporal = 4 * steps + below(4, clips, *shape)
        return temporal.where((uniform(clips, *shape) < 0.5) & (slots == 4), spatial)

    def reshuffled(self, features: Tensor, answers: Tensor) -> tuple[Tensor, Tensor]:
        """``(videos, questions, 4, channels)`` features and their answers, each in `shuffles` random orders."""
        in_order = features.take_along_dim(self.orders[answers % _ORDERS].argsort(2)[..., None], 2)
        drawn = below(_ORDERS, features, *answers.shape, self.shuffles)
        shown = in_order[:, :, None].take_along_dim(self.orders[drawn][..., None], 3)
        return shown.flatten(1, 2), (drawn + (answers - answers % _ORDERS)[..., None]).flatten(1)

    def outcomes(self, network: Stream, batch: Batch) -> dict[str, Tensor]:
        crops, answers = self.pose(batch.clips)
        features, answers = self.reshuffled(embed(network, crops), answers)
        logits = self.layers(features.flatten(2))
        # Knowing only which way is up already doubles the accuracy, so the order is also marked alone.
        in_order = logits.argmax(2) % _ORDERS == answers % _ORDERS
        return self.marked(logits, answers) | {"order_accuracy": in_order.float().mean(1)}
