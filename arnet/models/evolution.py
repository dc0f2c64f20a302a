"""Drawing and mutating AssembleNet's graphs (Ryoo et al., 2020)."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from random import Random

from arnet.models.backbones.assembly_graph import DILATIONS, LEVELS, Node

_LEVEL_CHANNELS = (128, 128, 256, 512, 512)
"""What the nodes of each level share, from the stems up. No change of a graph alters these totals."""
_FEWEST_CHANNELS = 8
_MOST_FIRST_SPLITS = 5


def random_graph(rng: Random) -> list[Node]:
    """Two or four stems, two nodes on each level but the last, some of them split, and half of all possible edges."""
    stems = rng.choice((1, 2))
    nodes = [Node(0, _LEVEL_CHANNELS[0] // (2 * stems), reads=reads) for reads in ("rgb", "flow") * stems]
    nodes += [Node(level, _LEVEL_CHANNELS[level] // 2) for level in range(1, LEVELS) for _ in range(2)]
    draft = _Draft([*nodes, Node(LEVELS, _LEVEL_CHANNELS[LEVELS])], rng)
    for _ in range(rng.randint(0, _MOST_FIRST_SPLITS)):
        draft.split()
    for name in draft.nodes:
        draft.redraw_dilation(name)
    draft.edges = {edge for edge in draft.possible_edges() if rng.random() < 0.5}
    return draft.finished()


def mutate(parent: Sequence[Node], rng: Random, threshold: float = 0.5, node_changes: int | None = None) -> list[Node]:
    """A child of a trained graph, whose `strengths` say what each edge was worth.

    It keeps the edges above `threshold`, and draws as many new ones, on average, as it drops. Then a node is split,
    two are merged or a dilation changes, `node_changes` times: by default from none to four.
    """
    draft = _Draft(parent, rng)
    strong = {
        (source, place)
        for place, node in enumerate(parent)
        for source, strength in zip(node.inputs, node.strengths or [1.0] * len(node.inputs), strict=True)
        if strength > threshold
    }
    unused = [edge for edge in draft.possible_edges() if edge not in draft.edges]
    dropped = len(draft.edges) - len(strong)
    draft.edges = strong | {edge for edge in unused if rng.random() * len(unused) < dropped}
    for _ in range(rng.randint(0, 4) if node_changes is None else node_changes):
        rng.choice((draft.split, draft.merge, draft.change_a_dilation))()
    return draft.finished()


def tournament(fitness: Sequence[float], population: int, entrants: int, rng: Random) -> int:
    """The parent's place: the fittest of a few who are drawn from the living, who are the fittest so far."""
    living = sorted(range(len(fitness)), key=lambda place: (fitness[place], place))[-population:]
    return max(rng.sample(living, min(entrants, len(living))), key=fitness.__getitem__)


class _Draft:
    """A graph whose nodes keep their names while others come and go."""

    def __init__(self, graph: Sequence[Node], rng: Random) -> None:
        self.nodes = dict(enumerate(graph))
        self.rng = rng
        self.edges = {(source, name) for name, node in self.nodes.items() for source in node.inputs}

    def possible_edges(self) -> list[tuple[int, int]]:
        return [(a, b) for a, b in permutations(self.nodes, 2) if self.nodes[a].level < self.nodes[b].level]

    def redraw_dilation(self, name: int, choices: Sequence[int] = DILATIONS) -> None:
        if self.nodes[name].reads != "flow":
            self.nodes[name] = replace(self.nodes[name], dilation=self.rng.choice(choices))

    def change_a_dilation(self) -> None:
        name = self.rng.choice([name for name, node in self.nodes.items() if node.reads != "flow"])
        self.redraw_dilation(name, [each for each in DILATIONS if each != self.nodes[name].dilation])

    def split(self) -> None:
        """Two nodes, with half the channels each and the same edges, take the place of one."""
        if wide := [name for name, node in self.nodes.items() if node.channels >= 2 * _FEWEST_CHANNELS]:
            name = self.rng.choice(wide)
            twin = max(self.nodes) + 1
            node = self.nodes[name]
            self.nodes[twin] = replace(node, channels=node.channels // 2)
            self.nodes[name] = replace(node, channels=node.channels - node.channels // 2)
            self.edges |= self._edges_with(twin, in_place_of=name)

    def merge(self) -> None:
        """One node takes the channels and the edges of two that are on one level, or that read the same."""
        kinds = {name: (node.level, node.reads) for name, node in self.nodes.items()}
        if pairs := [(a, b) for a, b in permutations(self.nodes, 2) if kinds[a] == kinds[b]]:
            name, other = self.rng.choice(pairs)
            self.nodes[name] = replace(
                self.nodes[name], channels=self.nodes[name].channels + self.nodes[other].channels
            )
            del self.nodes[other]
            self.edges = self._edges_with(name, in_place_of=other)

    def _edges_with(self, name: int, in_place_of: int) -> set[tuple[int, int]]:
        return {(name if a == in_place_of else a, name if b == in_place_of else b) for a, b in self.edges}

    def finished(self) -> list[Node]:
        """In order of level. A node that nothing feeds, or that feeds nothing, gets an edge to the nearest level."""
        for name, node in self.nodes.items():
            for end, is_needed in ((1, node.level > 0), (0, node.level < LEVELS)):
                if is_needed and not any(edge[end] == name for edge in self.edges):
                    spans = {(a, b): self.nodes[b].level - self.nodes[a].level for a, b in self.possible_edges()}
                    own = [edge for edge in spans if edge[end] == name]
                    shortest = min(map(spans.__getitem__, own))
                    self.edges.add(self.rng.choice([edge for edge in own if spans[edge] == shortest]))
        order = sorted(self.nodes, key=lambda name: self.nodes[name].level)
        sources = {name: sorted(order.index(a) for a, b in self.edges if b == name) for name in order}
        return [replace(self.nodes[name], inputs=tuple(sources[name]), strengths=()) for name in order]
