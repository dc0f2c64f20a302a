"""Leaving the same leaks out of all results on one dataset, so that they are compared on the same videos."""

from collections import defaultdict
from collections.abc import Sequence

from arnet.reports.results import Result, same_footage


def is_official(results: Sequence[Result]) -> bool:
    """Whether these are a benchmark's figures, whose only leaks are the official split's."""
    return all(result.report.benchmark and not result.report.with_leaks for result in results)


def without_shared_leaks(results: Sequence[Result]) -> list[Result]:
    """Each result without the videos that leak for any result on its data."""
    data, together = same_footage(list(results)), defaultdict(list)
    for result in results:
        together[data[result.report.dataset_fingerprint]].append(result)
    cleaned: dict[Result, Result] = {}
    for group in together.values():
        leaks = {name for result in group for name in result.report.leaks or []}
        if leaks and not is_official(group):
            cleaned |= {result: result.without(leaks) for result in group}
    return [cleaned.get(result, result) for result in results]
