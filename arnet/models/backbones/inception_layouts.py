"""The layers of Inception-v1, BN-Inception and Inception-v3, as tables.

Layers are named as in the image models whose weights they take: torchvision's GoogLeNet and timm's Inception-v3.
"""

from dataclasses import dataclass, replace
from typing import Literal

Layout = Literal["v1", "bn", "v3"]
Edges = Literal["partial", "padded", "whole"]


@dataclass(frozen=True)
class Filters:
    """A convolution with its batch norm and ReLU. With `twin`, a transposed kernel of that name runs beside it."""

    name: str
    channels: int
    kernel: tuple[int, int] = (1, 1)
    stride: int = 1
    padded: bool = True
    twin: str | None = None


@dataclass(frozen=True)
class Pooling:
    """A square pool. One that runs beside convolutions states its `edges`, to give a map of their size."""

    kind: Literal["max", "mean"] = "max"
    size: int = 3
    stride: int = 1
    edges: Edges | None = "padded"


Branch = list[Filters | Pooling]


@dataclass(frozen=True)
class Block:
    """Branches whose outputs are concatenated, after `pooling` if there is one."""

    name: str
    branches: list[Branch]
    pooling: Pooling | None = None


_3X3 = (3, 3)
_ROW = (1, 7)
_COLUMN = (7, 1)
_HALVE = Pooling(stride=2, edges=None)
_MEAN = Pooling("mean")


def _chain(name: str, *layers: tuple[int, tuple[int, int]], halve: bool = False, padded: bool = True) -> Branch:
    """Numbered convolutions in series. With `halve`, the last has stride 2."""
    *early, (channels, kernel) = layers
    last = Filters(name.format(len(layers)), channels, kernel, 2 if halve else 1, padded)
    return [*(Filters(name.format(number), *layer) for number, layer in enumerate(early, 1)), last]


def _v1(name: str, *widths: int, pooling: Pooling | None = None) -> Block:
    """The published weights have a 3x3 kernel in the branch where the paper has a 5x5."""
    single, reduce2, out2, reduce3, out3, pooled = widths
    branches: list[Branch] = [
        [Filters("branch1", single)],
        [Filters("branch2.0", reduce2), Filters("branch2.1", out2, _3X3)],
        [Filters("branch3.0", reduce3), Filters("branch3.1", out3, _3X3)],
        [Pooling(), Filters("branch4.1", pooled)],
    ]
    return Block(f"inception{name}", branches, pooling)


def _bn(name: str, *widths: int, pool: Pooling = _MEAN) -> Block:
    """A block with no 1x1 branch of its own halves the frame."""
    single, reduce2, out2, reduce3, out3, pooled = widths
    middle = [
        _chain("branch2.{}", (reduce2, (1, 1)), (out2, _3X3), halve=not single),
        _chain("branch3.{}", (reduce3, (1, 1)), (out3, _3X3), (out3, _3X3), halve=not single),
    ]
    if not single:
        return Block(f"inception{name}", [*middle, [Pooling(stride=2)]])
    return Block(f"inception{name}", [[Filters("branch1", single)], *middle, [pool, Filters("branch4", pooled)]])


def _v3(name: str, single: int, pooled: int, *middle: Branch) -> Block:
    return Block(f"Mixed_{name}", [[Filters("branch1x1", single)], *middle, [_MEAN, Filters("branch_pool", pooled)]])


def _v3_fine(name: str, pooled: int) -> Block:
    double = _chain("branch3x3dbl_{}", (64, (1, 1)), (96, _3X3), (96, _3X3))
    return _v3(name, 64, pooled, _chain("branch5x5_{}", (48, (1, 1)), (64, (5, 5))), double)


def _v3_factorised(name: str, inner: int) -> Block:
    start = (inner, (1, 1))
    row = (inner, _ROW)
    column = (inner, _COLUMN)
    double = _chain("branch7x7dbl_{}", start, column, row, column, (192, _ROW))
    return _v3(name, 192, 192, _chain("branch7x7_{}", start, row, (192, _COLUMN)), double)


def _v3_forked(name: str) -> Block:
    single: Branch = [Filters("branch3x3_1", 384), Filters("branch3x3_2a", 384, (1, 3), twin="branch3x3_2b")]
    fork = Filters("branch3x3dbl_3a", 384, (1, 3), twin="branch3x3dbl_3b")
    return _v3(name, 320, 192, single, [*_chain("branch3x3dbl_{}", (448, (1, 1)), (384, _3X3)), fork])


def _v3_halving(name: str, *chains: tuple[str, list[tuple[int, tuple[int, int]]]]) -> Block:
    branches = [_chain(names, *layers, halve=True, padded=False) for names, layers in chains]
    return Block(f"Mixed_{name}", [*branches, [Pooling(stride=2, edges="whole")]])


_START = [
    [Block("", [[Filters("conv1", 64, (7, 7), 2), _HALVE]])],
    [Block("", [[Filters("conv2", 64), Filters("conv3", 192, _3X3)]])],
]
_V3_STEM: Branch = [
    Filters("Conv2d_1a_3x3", 32, _3X3, 2, padded=False),
    Filters("Conv2d_2a_3x3", 32, _3X3, padded=False),
    Filters("Conv2d_2b_3x3", 64, _3X3),
    _HALVE,
]

LAYOUTS: dict[Layout, list[list[Block]]] = {
    "v1": [
        *_START,
        [_v1("3a", 64, 96, 128, 16, 32, 32, pooling=_HALVE), _v1("3b", 128, 128, 192, 32, 96, 64)],
        [
            _v1("4a", 192, 96, 208, 16, 48, 64, pooling=_HALVE),
            _v1("4b", 160, 112, 224, 24, 64, 64),
            _v1("4c", 128, 128, 256, 24, 64, 64),
            _v1("4d", 112, 144, 288, 32, 64, 64),
            _v1("4e", 256, 160, 320, 32, 128, 128),
        ],
        [
            _v1("5a", 256, 160, 320, 32, 128, 128, pooling=replace(_HALVE, size=2)),
            _v1("5b", 384, 192, 384, 48, 128, 128),
        ],
    ],
    "bn": [
        *_START,
        [replace(_bn("3a", 64, 64, 64, 64, 96, 32), pooling=_HALVE), _bn("3b", 64, 64, 96, 64, 96, 64)],
        [
            _bn("3c", 0, 128, 160, 64, 96, 0),
            _bn("4a", 224, 64, 96, 96, 128, 128),
            _bn("4b", 192, 96, 128, 96, 128, 128),
            _bn("4c", 160, 128, 160, 128, 160, 128),
            _bn("4d", 96, 128, 192, 160, 192, 128),
        ],
        [
            _bn("4e", 0, 128, 192, 192, 256, 0),
            _bn("5a", 352, 192, 320, 160, 224, 128),
            _bn("5b", 352, 192, 320, 192, 224, 128, pool=Pooling()),
        ],
    ],
    "v3": [
        [Block("", [_V3_STEM])],
        [Block("", [[Filters("Conv2d_3b_1x1", 80), Filters("Conv2d_4a_3x3", 192, _3X3, padded=False)]])],
        [replace(_v3_fine("5b", 32), pooling=_HALVE), _v3_fine("5c", 64), _v3_fine("5d", 64)],
        [
            _v3_halving(
                "6a", ("branch3x3", [(384, _3X3)]), ("branch3x3dbl_{}", [(64, (1, 1)), (96, _3X3), (96, _3X3)])
            ),
            *map(_v3_factorised, ("6b", "6c", "6d", "6e"), (128, 160, 160, 192)),
        ],
        [
            _v3_halving(
                "7a",
                ("branch3x3_{}", [(192, (1, 1)), (320, _3X3)]),
                ("branch7x7x3_{}", [(192, (1, 1)), (192, _ROW), (192, _COLUMN), (192, _3X3)]),
            ),
            _v3_forked("7b"),
            _v3_forked("7c"),
        ],
    ],
}
"""The stem, then the blocks of four stages. As in a ResNet, each stage after the first starts by halving the frame."""
