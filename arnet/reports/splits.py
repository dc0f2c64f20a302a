"""How the figures of a benchmark's official splits become one."""

from collections.abc import Sequence


def split_weights(metric: str, videos: Sequence[int], pooled: bool) -> list[float]:
    """Folds count their videos together, which a mean over classes cannot follow. Other splits count alike."""
    return [count if pooled and metric.startswith("top") else 1 for count in videos]


def is_partial(expected: int, evaluated: int, skipped: int) -> bool:
    """Whether an evaluation stopped short of the videos that were packed."""
    return evaluated + skipped < expected
