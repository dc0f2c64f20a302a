"""Giving a device small values without waiting for it."""

from typing import Any

import torch
from torch import Tensor


def tensor_like(tensor: Tensor, values: Any, dtype: torch.dtype | None = None) -> Tensor:
    """``tensor.new_tensor(values)``, without its wait."""
    return to_device_async(torch.tensor(values, dtype=dtype or tensor.dtype, device="cpu"), tensor)


def to_device_async(values: Tensor, to: Tensor) -> Tensor:
    """`values` on the device of another tensor. A plain copy from the host would wait for all queued work."""
    return values.to(to.device, non_blocking=not to.is_mps)


def at_places(tensor: Tensor, dim: int, places: Any) -> Tensor:
    """Its slices at these places. Indexing with a list would wait, too."""
    return tensor.index_select(dim, tensor_like(tensor, places, torch.long))
