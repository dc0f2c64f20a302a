"""Comparing, averaging and fusing results, with confidence intervals."""
