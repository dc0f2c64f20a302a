"""The networks that read more than frames, or whose graph would be of no use."""

from torch import nn

from arnet.core.errors import option
from arnet.data.inputs.reading import Inputs
from arnet.models.front_ends.tvl1 import TvL1
from arnet.models.fusions import LateFusion
from arnet.models.network import Network
from arnet.modules.checkpoint import CheckpointMetadata

_ONLY_FRAMES = "and an exported model takes only frames"


def refusal(network: Network, origin: CheckpointMetadata, inputs: Inputs) -> str | None:
    """Why `network` cannot be exported, if that is known before trying."""
    if origin.features:
        return f"it reads stored features, {_ONLY_FRAMES}"
    if (modality := origin.packing.get("modality", "video")) != "video":
        return f"it reads {modality} data, {_ONLY_FRAMES} in colour"
    if origin.bank or inputs.bank:
        return f"it reads a stored feature bank, {_ONLY_FRAMES}"
    if inputs.boxes or inputs.key_frame:
        return f"it reads boxes, {_ONLY_FRAMES}"
    if inputs.compressed:
        return f"it reads the codec's motion vectors and residuals, {_ONLY_FRAMES}"
    if not _needs_flow(network):
        return None
    streams = network.streams.items() if isinstance(network, LateFusion) else ()
    others = [
        f". {option('stream', name)} exports that stream alone" for name, each in streams if not _needs_flow(each)
    ]
    cause = (
        f"it reads stored optical flow, {_ONLY_FRAMES}"
        if inputs.fields
        else "it computes TV-L1 optical flow, whose solver would unroll into thousands of operations"
    )
    return "".join([cause, *others[:1]])


def _needs_flow(network: nn.Module) -> bool:
    return any(isinstance(layer, TvL1) for layer in network.modules())
