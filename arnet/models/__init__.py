"""Networks and their components, in plain PyTorch.

Features are always ``(batch, channels, time, height, width)``.

A component that has a size defines ``shrink(scale, arguments)``, a static method that gives the
arguments that change at the ``small`` and ``tiny`` scales.
"""

from arnet.models.network import Network, Stream

__all__ = ["Network", "Stream"]
