"""Moved."""

from arnet.training.results_folder import results_folder

__all__ = ["results_folder"]
