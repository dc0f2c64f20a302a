"""Running a network on many items within bounded memory."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from arnet.models.ops.symbolic import is_symbolic


def in_chunks(function: Callable[[Tensor], Tensor], items: Tensor, size: int) -> Tensor:
    """Apply `function` to at most `size` items at a time, in nearly equal chunks.

    With several chunks in training, only their results are kept, and each runs again for its gradient. Batch norm
    then takes its statistics from one chunk at a time.
    """
    if is_symbolic(items) or (count := -(-len(items) // size)) <= 1:
        return function(items)
    # Interleaved, every chunk holds items of all videos, so its statistics say nothing of one video's class.
    order = torch.cat([torch.arange(first, len(items), count, device=items.device) for first in range(count)])
    chunks = (items[first::count] for first in range(count))
    if torch.is_grad_enabled():
        results = [checkpoint(function, chunk, use_reentrant=False) for chunk in chunks]
    else:
        results = [function(chunk) for chunk in chunks]
    return torch.cat(results)[order.argsort()]
