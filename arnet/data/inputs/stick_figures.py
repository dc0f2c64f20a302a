"""Superseded by :mod:`arnet.data.inputs.joints`."""

from arnet.data.inputs.joints import draw_skeletons

__all__ = ["draw_skeletons"]
