"""A network over hundreds of frames."""

from typing import Any

from torch import Tensor

from arnet.core.labels import LabelSpace
from arnet.models.backbones.stored import StoredFeatures
from arnet.models.front_ends.base import snippets
from arnet.models.layers import PoolToGrid
from arnet.models.network import Stream
from arnet.models.ops.chunks import in_chunks


class LongStream(Stream):
    """Turns each snippet into one step of the head's input. The trunk's memory does not grow with the clip.

    Stored features are steps already, so they pass as they are.

    Args:
        labels: The classes to score.
        snippet: Frames that the backbone sees together.
        grid: The side that each step's map is pooled to.
        frames_at_once: The most that go through the backbone together.
    """

    def __init__(
        self, labels: LabelSpace, snippet: int = 1, grid: int = 1, frames_at_once: int = 128, **kwargs: Any
    ) -> None:
        super().__init__(labels, **kwargs)
        if min(snippet, grid, frames_at_once) < 1:
            raise ValueError("snippet, grid and frames_at_once must be at least 1")
        self.snippet = snippet
        self.frames_at_once = frames_at_once
        self.pool = PoolToGrid(grid)

    def forward_features(self, clips: Tensor) -> Tensor:
        if isinstance(self.backbone, StoredFeatures):
            return clips
        items = snippets(clips, self.snippet).transpose(1, 2).flatten(0, 1)  # (videos * steps, channels, snippet, ...)
        steps = in_chunks(self._step, items, max(1, self.frames_at_once // self.snippet))
        return steps.unflatten(0, (clips.shape[0], -1)).transpose(1, 2)

    def _step(self, items: Tensor) -> Tensor:
        maps = self.backbone(self.front_end(items)).mean(2)
        return maps.mean((2, 3), keepdim=True) if self.pool.output_size == 1 else self.pool(maps)
