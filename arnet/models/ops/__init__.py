"""Tensor operations that many networks share."""
