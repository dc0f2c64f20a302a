"""Where operators and inserts go in a backbone."""

from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from torch import nn

from arnet.models.layers import Size3
from arnet.models.operators import Conv

Target = Literal["stem", "first", "spatial", "last"]
Position = Literal[
    "branch_input", "after_spatial", "before_last_norm", "after_last_norm", "before_last_relu", "block_output"
]

# Only a ResNet's block has these places. Other blocks use the nearest that they have.
_NEAREST: dict[Position, Position] = {"after_last_norm": "before_last_norm", "before_last_relu": "block_output"}


@dataclass(kw_only=True)
class Placement:
    """A choice of blocks.

    Args:
        stages: The stages, from 1. In a ResNet, stage 1 is res2.
        every: Take every Nth block of each stage.
        start: The first block taken in each stage, from 0.
        across_stages: Number the blocks through the whole backbone, instead of anew in each stage.
        blocks: Take only these blocks of each stage, from 0; -1 is its last.
    """

    stages: tuple[int, ...] = (1, 2, 3, 4)
    every: int = 1
    start: int = 0
    across_stages: bool = False
    blocks: tuple[int, ...] | None = None

    def __post_init__(self) -> None:
        if self.every < 1 or self.start < 0:
            raise ValueError(f"every must be at least 1 and start at least 0, got {self.every} and {self.start}")

    def covers(self, site: "Site") -> bool:
        """Whether this block is chosen."""
        if self.blocks is not None and not {site.block, site.block - site.stage_blocks} & set(self.blocks):
            return False
        block = site.block + site.earlier_blocks * self.across_stages
        return site.stage in self.stages and block >= self.start and (block - self.start) % self.every == 0


@dataclass(kw_only=True)
class Operator(Placement):
    """A convolution that replaces some of the backbone's.

    Args:
        conv: Built from the input and output channels, the spatial kernel size and the stride.
        target: The stem, each chosen block's first or last convolution, or its 3x3 ones.
    """

    conv: Callable[[int, int, int, Size3], nn.Module]
    target: Target = "spatial"


@dataclass(kw_only=True)
class Insert(Placement):
    """A block that is added to the backbone.

    Args:
        block: Built from a channel count.
        position: Before the residual branch, leaving the skip path alone; after its first 3x3 convolution's norm and
            ReLU; before or after its last norm; on the sum of the two paths, before the ReLU; or after the whole block.
    """

    block: Callable[[int], nn.Module]
    position: Position = "block_output"


class Inserts(nn.Sequential):
    """The inserts at one place, by name. They are new layers, which image weights and freezing pass over."""


@dataclass(frozen=True)
class Site:
    """One block of a backbone, which builds whatever is placed there. The stem is stage 0."""

    stage: int
    block: int
    operators: Mapping[str, Operator | None]
    inserts: Mapping[str, Insert | None]
    earlier_blocks: int = 0
    """How many blocks the stages before this one have."""
    stage_blocks: int = 1

    def conv(self, roles: set[Target], in_channels: int, out_channels: int, kernel: int, stride: Size3) -> nn.Module:
        """The operator that targets one of this convolution's `roles`, or else a 2D convolution."""
        placed = {
            name: operator.conv
            for name, operator in self.operators.items()
            if operator and operator.target in roles and (self.stage == 0 or operator.covers(self))
        }
        if len(placed) > 1:
            raise ValueError(f"the operators {' and '.join(placed)} replace the same convolution")
        return next(iter(placed.values()), Conv)(in_channels, out_channels, kernel, stride)

    def inserts_at(self, position: Position, channels: int, exact: bool = False) -> Inserts:
        """The inserts for one position in this block and, unless `exact`, for those that it stands in for."""
        taken = {position} | {other for other, nearest in _NEAREST.items() if nearest == position and not exact}
        return Inserts(
            OrderedDict(
                (name, insert.block(channels))
                for name, insert in self.inserts.items()
                if insert and insert.position in taken and insert.covers(self)
            )
        )
