"""Objectives call the network and give the loss."""

from arnet.objectives.base import Objective
from arnet.objectives.supervised import SeparateStreams, Supervised

__all__ = ["Objective", "SeparateStreams", "Supervised"]
