"""Telling the user what is happening."""

import sys

from lightning.pytorch.utilities import rank_zero_only


@rank_zero_only
def say(message: str) -> None:
    """Print once for all ranks, to standard error, which leaves standard output to results."""
    print(message, file=sys.stderr, flush=True)
