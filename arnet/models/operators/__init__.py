"""Operators replace a block's convolution. Each is built from ``(in_channels, out_channels, kernel, stride)``."""

from arnet.models.operators.conv import Conv
from arnet.models.operators.factorised import Factorised

__all__ = ["Conv", "Factorised"]
