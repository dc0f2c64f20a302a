"""Networks whose heads read boxes."""

from typing import Any

import torch
from torch import Tensor, nn

from arnet.core.devices import at_places
from arnet.core.errors import ArnetError, option
from arnet.core.labels import LabelSpace
from arnet.models.network import Stream
from arnet.models.ops.precision import without_autocast

_GRID = 12
_ANCHOR_SIDES = (3, 5)


def contrast_proposals(clips: Tensor, count: int) -> Tensor:
    """Each frame's squares that differ most from its mean colour, and more than their neighbours of the same size.

    Shape:
        ``(batch, 3, time, height, width)`` to ``(batch, time, count, 4)``.
    """
    with without_autocast(clips.device):
        frames = clips.detach().float().transpose(1, 2).flatten(0, 1)
        cells = nn.functional.adaptive_avg_pool2d(frames, _GRID)
        contrast = (cells - cells.mean((2, 3), keepdim=True)).abs().sum(1, keepdim=True)
        scores = []
        anchors = []
        for side in _ANCHOR_SIDES:
            inside = side * nn.functional.avg_pool2d(contrast, side, 1)  # or the smallest would always win
            scores.append((inside * (inside == nn.functional.max_pool2d(inside, 3, 1, 1))).flatten(1))
            places = torch.arange(_GRID - side + 1, device=clips.device)
            corners = torch.stack(torch.meshgrid(places, places, indexing="xy"), -1).flatten(0, 1)
            anchors.append(torch.cat([corners, corners + side], 1) / _GRID)
        best, chosen = torch.cat(scores, 1).topk(count)
    return (torch.cat(anchors)[chosen] * (best[..., None] > 0)).unflatten(0, (clips.shape[0], -1))


class RegionStream(Stream):
    """Gives the head the boxes of each frame of its features.

    Args:
        labels: The classes to score.
        proposals: Where the data brings no boxes, propose this many in each frame by :func:`contrast_proposals`.

    Shape:
        Clips and ``(batch, time, boxes, 4)`` boxes to ``(batch, classes)``.
    """

    def __init__(self, labels: LabelSpace, proposals: int = 0, **kwargs: Any) -> None:
        super().__init__(labels, **kwargs)
        if not 0 <= proposals <= 100:
            raise ValueError(f"proposals must be from 0 to 100, got {proposals}")
        self.proposals = proposals

    def forward(self, clips: Tensor, boxes: Tensor | None = None) -> Tensor:
        if boxes is None and not self.proposals:
            raise ArnetError(f"This network reads boxes: set {option('data.boxes')} to how many a frame has.")
        boxes = contrast_proposals(clips[:, :3], self.proposals) if boxes is None else boxes
        features = self.forward_features(clips)
        steps = features.shape[2]
        return self.head(features, at_places(boxes, 1, [step * boxes.shape[1] // steps for step in range(steps)]))


class ActorStream(Stream):
    """Scores each person in the clip's middle frame.

    Shape:
        Clips and ``(batch, time, boxes, 4)`` boxes to ``(batch, boxes, classes)``.
    """

    def forward(self, clips: Tensor, boxes: Tensor | None = None, **truth: Tensor) -> Tensor:
        """A batch's other extras are the `truth` about its actors, which is for the loss and the metric alone."""
        if boxes is None:
            raise ArnetError(
                f"This network scores people's boxes: set {option('data.boxes')} and {option('data.key_frame', True)}."
            )
        return self.head(self.forward_features(clips), boxes[:, boxes.shape[1] // 2])
