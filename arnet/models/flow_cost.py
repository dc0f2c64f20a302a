"""The arithmetic of optical flow, which is element by element, so that the FLOP counter sees none of it.

Each operation on one value counts once, and so does a multiplication with the addition that follows it.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from torch import Tensor, nn

from arnet.core.channels import VECTORS
from arnet.models.front_ends.flow import FlowFields, FlowStack
from arnet.models.front_ends.tvl1 import SMALLEST_SIDE, TvL1
from arnet.models.front_ends.unrolled_tvl1 import UnrolledTvL1
from arnet.models.inserts.representation_flow import FeatureFlow

SOLVERS = (TvL1, UnrolledTvL1, FeatureFlow)

# For each pixel, in one step of `primal_dual.iterate`: thresholding 6, divergence 8, gradient 4, damping 8 and duals 8.
_STEP = 34
_LEARNED_STEP = _STEP + 8  # whose differences multiply each tap, and whose lengths are kept above zero
# An image and its two slopes are interpolated, and the residual is linearised.
_WARP = {"bilinear": 3 * 4 + 8, "bicubic": 3 * 16 + 8}


def tvl1_operations(solver: TvL1, height: int, width: int) -> int:
    """For one pair of frames."""
    pyramid = [(height, width)]
    while len(pyramid) < solver.levels and min(pyramid[-1]) >= 2 * SMALLEST_SIDE:
        pyramid.append(((pyramid[-1][0] + 1) // 2, (pyramid[-1][1] + 1) // 2))
    pixels = sum(rows * columns for rows, columns in pyramid)
    return pixels * solver.warps * (_WARP[solver.interpolation] + solver.iterations * _STEP)


@contextmanager
def counting_flow(network: nn.Module) -> Iterator[Callable[[], tuple[int, int]]]:
    """Gives a function that tells the solvers' operations so far, and those of TV-L1 for the stored fields read."""
    solved = stored = 0

    def count(layer: nn.Module, inputs: tuple[Tensor, ...], flow: Tensor) -> None:
        nonlocal solved, stored
        vectors, (height, width) = flow.numel() // 2, flow.shape[-2:]
        if isinstance(layer, TvL1):
            solved += len(flow) * tvl1_operations(layer, height, width)
        elif isinstance(layer, UnrolledTvL1):
            solved += vectors * (_WARP["bilinear"] + len(layer.steps) * _LEARNED_STEP)
        elif isinstance(layer, FeatureFlow):
            solved += vectors * layer.iterations * _LEARNED_STEP
        elif inputs[0].shape[1] == VECTORS.stop:
            stored += vectors // (height * width) * tvl1_operations(TvL1(interpolation="bicubic"), height, width)

    with ExitStack() as hooks:
        for layer in network.modules():
            if isinstance(layer, (*SOLVERS, FlowFields, FlowStack)):
                hooks.enter_context(layer.register_forward_hook(count))
        yield lambda: (solved, stored)
