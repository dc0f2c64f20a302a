"""The graph that describes an AssembleNet."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

LEVELS = 4
DILATIONS = (1, 2, 4, 8)


@dataclass(frozen=True)
class Node:
    """A stem, or a run of residual modules.

    Args:
        level: 0 for a stem, and otherwise the ResNet stage, from 1 to 4, whose depth and resolution it has.
        channels: A stem's output, or a quarter of a block's, at a width of 64.
        dilation: Frames between the taps of its temporal convolutions. A flow stem has none.
        reads: What a stem reads.
        inputs: The list indices of the nodes that a block sums, all of lower levels.
        strengths: Where the weights of those edges start, between 0 and 1; at a half by default.
    """

    level: int
    channels: int
    dilation: int = 1
    reads: Literal["rgb", "flow"] | None = None
    inputs: tuple[int, ...] = ()
    strengths: tuple[float, ...] = ()


def check_graph(graph: Sequence[Node]) -> None:
    """Refuse one that cannot run, or that has a node which no score depends on."""
    if not any(node.level == LEVELS for node in graph):
        raise ValueError(f"the graph needs a node of level {LEVELS}")
    read = {source for node in graph for source in node.inputs}
    for place, node in enumerate(graph):
        faults = {
            f"a level from 0 to {LEVELS}": not 0 <= node.level <= LEVELS,
            "channels and a dilation of at least 1": min(node.channels, node.dilation) < 1,
            "`reads` and no inputs, as a stem": node.level == 0 and (not node.reads or node.inputs),
            "inputs and no `reads`, as a block": node.level > 0 and (node.reads or not node.inputs),
            "distinct inputs that stand before it, on lower levels": len(set(node.inputs)) < len(node.inputs)
            or not all(0 <= source < place and graph[source].level < node.level for source in node.inputs),
            "a strength between 0 and 1 for each input, or none": len(node.strengths) not in (0, len(node.inputs))
            or not all(0 < strength < 1 for strength in node.strengths),
            "a later node that reads it": node.level < LEVELS and place not in read,
        }
        for need, is_unmet in faults.items():
            if is_unmet:
                raise ValueError(f"node {place} of the graph needs {need}")
