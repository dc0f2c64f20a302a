"""Moved."""

from arnet.comparison.results import Result

__all__ = ["Result"]
