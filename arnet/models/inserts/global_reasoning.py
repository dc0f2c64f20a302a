"""The global reasoning unit."""

from torch import Tensor, nn

from arnet.models.inserts.positions import ToClip, narrowed, positions


class GlobalReasoning(nn.Module):
    """Pool a clip into a graph's nodes, convolve the graph, and spread the nodes back (GloRe, Chen et al., 2019).

    Args:
        channels: Channels of the input.
        reduction: Divides them, to give the number of nodes. A node's state is twice that long.

    Attributes:
        adjacency: Its ``(nodes, nodes)`` weight is the paper's A.
    """

    def __init__(self, channels: int, reduction: int = 4) -> None:
        super().__init__()
        nodes = narrowed(channels, reduction)
        self.reduce = nn.Linear(channels, 2 * nodes)
        self.projection = nn.Linear(channels, nodes)
        self.adjacency = nn.Linear(nodes, nodes)
        self.update = nn.Linear(2 * nodes, 2 * nodes, bias=False)
        self.output = ToClip(2 * nodes, channels)

    def reason(self, nodes: Tensor) -> Tensor:
        """``relu((I - A) V) W`` for ``(batch, nodes, state)`` V."""
        return self.update((nodes - self.adjacency(nodes.mT).mT).relu())

    def forward(self, clip: Tensor) -> Tensor:
        rows = positions(clip)
        maps = self.projection(rows)  # (batch, positions, nodes)
        # Dividing first keeps the sum within half precision's range.
        nodes = (maps.mT / rows.shape[1]) @ self.reduce(rows)
        return clip + self.output(maps @ self.reason(nodes), clip.shape[2:])
