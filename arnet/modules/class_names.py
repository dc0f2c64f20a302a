"""Moved to :mod:`arnet.modules.migrations`."""

from arnet.modules.migrations import has_lost_names, respelled, restore_class_names

__all__ = ["has_lost_names", "respelled", "restore_class_names"]
