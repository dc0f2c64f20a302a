"""The public benchmarks, listed from their official annotation files."""

from arnet.data.sources.benchmarks.catalogue import ALIASES, BENCHMARKS, read_benchmark, recognise

__all__ = ["ALIASES", "BENCHMARKS", "read_benchmark", "recognise"]
