"""Features that hold a local map and a global vector, as the two halves of their channels."""

import torch
from torch import Tensor


def join_paths(local: Tensor, vector: Tensor) -> Tensor:
    """Repeat a ``(batch, channels)`` vector at every position of a map of as many channels, after the map's own."""
    return torch.cat([local, vector.to(local.dtype)[..., None, None, None].expand_as(local)], 1)


def split_paths(features: Tensor) -> tuple[Tensor, Tensor]:
    """The map and the vector that :func:`join_paths` was given."""
    local, repeated = features.chunk(2, 1)
    return local, repeated.mean((2, 3, 4))
