"""The networks that cannot be exported, though neither their task nor an input says so."""

from torch import nn

from arnet.core.errors import option
from arnet.data.inputs.base import ONLY_FRAMES
from arnet.data.loading.pipelines import EvaluationPipeline
from arnet.models.front_ends.tvl1 import TvL1
from arnet.models.fusions import LateFusion
from arnet.models.network import Network


def refusal(network: Network, pipeline: EvaluationPipeline) -> str | None:
    """Why `network` cannot be exported with this preprocessing, if that is known before trying."""
    if "export" in pipeline.refusals:
        return pipeline.refusals["export"]
    if not _needs_flow(network):
        return None
    if pipeline.inputs.in_channels:
        reason = f"it reads stored optical flow, {ONLY_FRAMES}"
    else:
        reason = "it computes TV-L1 optical flow, whose solver would unroll into thousands of operations"
    streams = network.streams.items() if isinstance(network, LateFusion) else ()
    others = [name for name, stream in streams if not _needs_flow(stream)]
    return f"{reason}. {option('stream', others[0])} exports that stream alone" if others else reason


def _needs_flow(network: nn.Module) -> bool:
    return any(isinstance(layer, TvL1) for layer in network.modules())
