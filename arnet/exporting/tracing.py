"""From a scorer to a graph that takes any batch and any frame size."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO

import torch
from torch.export import Dim, ExportedProgram

from arnet.exporting.scorer import Scorer


def trace(scorer: Scorer) -> ExportedProgram:
    """Named dimensions make torch fail where the network would fix one, instead of fixing it."""
    side = scorer.protocol.short_side
    example = torch.empty(3, scorer.time, side + 5, 2 * side + 7, 3, dtype=torch.uint8)
    free = {0: Dim("batch"), 2: Dim("height"), 3: Dim("width")}
    with torch.no_grad():
        return torch.export.export(scorer.eval().requires_grad_(False), (example,), dynamic_shapes=(free,))


@contextmanager
def quietly() -> Iterator[None]:
    """The exporters warn, log and print about their own workings, and print a whole graph when they fail."""
    disabled = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            yield
    finally:
        logging.disable(disabled)
