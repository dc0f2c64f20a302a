"""Passes that have shapes but no values."""

import torch
from torch import Tensor


def is_symbolic(tensor: Tensor) -> bool:
    """Whether this pass is being counted or exported, so that it cannot branch on values or loop over the batch."""
    return tensor.is_meta or torch.compiler.is_exporting()
