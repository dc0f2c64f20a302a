"""Fusions join streams into one network."""

from arnet.models.fusions.late import LateFusion

__all__ = ["LateFusion"]
