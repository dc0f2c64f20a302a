"""``arnet test``."""

from collections.abc import Sequence

from arnet.training.evaluation import evaluate_checkpoint


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    evaluate_checkpoint("test", arguments)
