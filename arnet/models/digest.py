"""Telling one trained network from another, wherever its checkpoint lies."""

import hashlib

from torch import nn


def digest_of_weights(network: nn.Module) -> str:
    """Sixteen hex digits that depend on every weight's name and values."""
    digest = hashlib.sha256()
    for name, weights in sorted(network.state_dict().items()):
        digest.update(name.encode() + weights.cpu().numpy().tobytes())
    return digest.hexdigest()[:16]
