"""What scoring one video costs a network."""

from typing import Any

import torch
from torch import nn

from arnet.core.errors import first_line
from arnet.core.messages import say
from arnet.data.inputs.flow import has_known_cost
from arnet.data.loading.datamodule import VideoDataModule
from arnet.models import cost
from arnet.models.flow_cost import SOLVERS
from arnet.models.front_ends.flow import FlowFields, FlowStack
from arnet.modules.freezing import evaluation_mode


def video_cost(network: nn.Module, data: VideoDataModule, measured: float | None = None) -> dict[str, Any] | None:
    """A report's ``cost``: billions of multiply-adds over all views, which a selector has `measured` as it ran."""
    description = data.description
    protocol = data.protocol
    left_out = data.inputs.not_counted(description)
    if measured is not None:
        total = measured
        flow = 0.0
        if any(isinstance(each, (*SOLVERS, FlowStack, FlowFields)) for each in network.modules()):
            left_out.append("flow")
    else:
        try:
            with torch.random.fork_rng([]), evaluation_mode(network):
                clips, extras = data.example(1, protocol.frames, protocol.size)
                view = cost.view_cost(network, clips, **extras)
        except Exception as error:  # a user's network can fail in any way, and the scores are worth more than the cost
            say(f"The network's cost could not be counted ({first_line(error)}).")
            return None
        is_counted = has_known_cost(description)
        flow = protocol.views * (view.solved_flow + view.stored_flow * is_counted) / 1e9
        total = protocol.views * view.network / 1e9 + flow
        if view.stored_flow and not is_counted:
            left_out.append("the stored DIS flow")
    return {"gmacs": total, "flow_gmacs": flow, "not_counted": left_out}
