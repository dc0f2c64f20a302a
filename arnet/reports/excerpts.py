"""Superseded by :mod:`arnet.data.loading.excerpts`."""

from arnet.data.loading.excerpts import excerpt, excerpts

__all__ = ["excerpt", "excerpts"]
