"""Graph convolutions over the objects in a clip."""

from typing import Any

import torch
from torch import Tensor, nn

from arnet.models.heads.base import Head
from arnet.models.ops.roi import box_iou, is_present, roi_align


def overlap_graphs(boxes: Tensor) -> Tensor:
    """The forward and the backward graph, which link each box to those of the next or the last frame by their IoU.

    Shape:
        ``(batch, time, boxes, 4)`` to ``(batch, 2, nodes, nodes)``. A row sums to 1, or to 0 if it overlaps nothing.
    """
    nodes = boxes.float().flatten(1, 2)
    frame = torch.arange(nodes.shape[1], device=boxes.device) // boxes.shape[2]
    forward = box_iou(nodes, nodes) * (frame == frame[:, None] + 1)
    return nn.functional.normalize(torch.stack([forward, forward.mT], 1), p=1, dim=-1)


class GraphConvolution(nn.Module):
    """Add to each node what each graph brings it, through that graph's own weights, which start at zero.

    Shape:
        ``(batch, nodes, width)`` and ``(batch, graphs, nodes, nodes)`` to ``(batch, nodes, width)``.
    """

    def __init__(self, width: int, graphs: int) -> None:
        super().__init__()
        self.mix = nn.Linear(graphs * width, width, bias=False)
        self.norm = nn.LayerNorm(width)
        nn.init.zeros_(self.mix.weight)

    def forward(self, nodes: Tensor, graphs: Tensor) -> Tensor:
        return self.norm(nodes + self.mix((graphs @ nodes[:, None]).transpose(1, 2).flatten(2))).relu()


class RegionGraph(Head):
    """Space-time region graphs (Wang and Gupta, 2018).

    Each box is a node. One branch convolves over their learned similarity, and one over their overlaps in time.
    The mean of the two branches' summed nodes is scored beside the mean of the whole clip.

    Args:
        channels: Channels of the features.
        classes: Number of classes.
        width: Of the nodes.
        layers: Graph convolutions in each branch.
        size: Side of the grid that a box is cut to before its maximum is taken.

    Shape:
        Features and ``(batch, time, boxes, 4)`` boxes, one row for each of their frames, to ``(batch, classes)``.
    """

    def __init__(
        self, channels: int, classes: int, width: int = 512, layers: int = 3, size: int = 7, **kwargs: Any
    ) -> None:
        if min(width, layers, size) < 1:
            raise ValueError("width, layers and size must be at least 1")
        super().__init__(2 * width, classes, **kwargs)
        self.size = size
        self.reduce = nn.Linear(channels, width)
        self.query = nn.Linear(width, width, bias=False)
        self.key = nn.Linear(width, width, bias=False)
        for layer in (self.query, self.key):
            nn.init.normal_(layer.weight, std=0.01)
        self.by_similarity = nn.ModuleList(GraphConvolution(width, 1) for _ in range(layers))
        self.by_overlap = nn.ModuleList(GraphConvolution(width, 2) for _ in range(layers))

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Narrower nodes, cut from coarser maps."""
        return Head.shrink(scale, arguments) | ({"width": 32, "size": 2} if scale == "tiny" else {"width": 256})

    def similarity_graph(self, nodes: Tensor, present: Tensor) -> Tensor:
        """``(batch, nodes, nodes)``: each row is a softmax over the nodes that are `present`."""
        products = (self.query(nodes) @ self.key(nodes).mT).float()
        return products.masked_fill(~present[:, None], torch.finfo(products.dtype).min).softmax(-1)

    def forward(self, features: Tensor, boxes: Tensor) -> Tensor:
        features = self.reduce(features.movedim(1, -1)).movedim(-1, 1)
        nodes = roi_align(features, boxes, self.size).amax((4, 5)).flatten(1, 2)
        present = is_present(boxes).flatten(1)
        similarity = self.similarity_graph(nodes, present)[:, None]
        overlaps = overlap_graphs(boxes)
        similar = overlapping = nodes
        for by_similarity, by_overlap in zip(self.by_similarity, self.by_overlap, strict=True):
            similar = by_similarity(similar, similarity)
            overlapping = by_overlap(overlapping, overlaps)
        objects = ((similar + overlapping) * present[..., None]).sum(1) / present.sum(1, keepdim=True).clamp(min=1)
        return self.classifier(self.dropout(torch.cat([objects, features.mean((2, 3, 4))], 1)))
