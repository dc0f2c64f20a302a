"""Stopping on NaN or infinity, which would otherwise pass for a result."""

import torch
from torch import Tensor, nn

from arnet.core.errors import ArnetError, option


def check_finite(values: Tensor, what: str) -> None:
    """Refuse a network's `what`, such as its scores, unless all values are finite."""
    if not values.isfinite().all():
        raise ArnetError(f"The network's {what} are not finite, so training diverged: lower {option('optimizer.lr')}.")


def check_weights(network: nn.Module) -> None:
    """With no validation split, nothing else would notice that they are not finite."""
    if sums := [parameter.detach().sum() for parameter in network.parameters()]:
        check_finite(torch.stack(sums), "weights")
