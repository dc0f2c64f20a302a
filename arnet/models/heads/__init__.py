"""Heads turn features into logits. Each is built from a channel count and a number of classes."""

from arnet.models.heads.base import Head
from arnet.models.heads.pooling import GlobalPool, SegmentConsensus

__all__ = ["GlobalPool", "Head", "SegmentConsensus"]
