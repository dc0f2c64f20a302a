"""The recordings that several results' videos were cut from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from arnet.reports.results import Result


@dataclass(frozen=True)
class Recordings:
    """Videos that any of the results puts in one recording are in one for all, so old results gain from new ones.

    Args:
        videos: Their names, sorted.
        numbers: Each one's recording, from 0.
        are_known: Whether a result of every official split names its recordings.
    """

    videos: np.ndarray
    numbers: np.ndarray
    are_known: bool

    @classmethod
    def of(cls, results: Sequence[Result]) -> Self:
        """From results that have scores."""
        alike = {(each.videos_digest, each.report.official_split): each for each in results}
        videos = np.unique(np.concatenate([each.videos for each in alike.values()]))
        links, known = [np.empty((2, 0), int)], set()
        for result in results:
            if (names := result.recordings) is not None:
                known.add(result.report.official_split)
                _, firsts, which = np.unique(names, return_index=True, return_inverse=True)
                places = np.searchsorted(videos, result.videos)
                links.append(np.stack([places, places[firsts[which]]]))
        ends = np.hstack(links)
        graph = coo_array((np.ones(ends.shape[1]), tuple(ends)), (len(videos), len(videos)))
        return cls(videos, connected_components(graph, directed=False)[1], known == {split for _, split in alike})

    def __len__(self) -> int:
        return int(self.numbers.max()) + 1

    def numbers_of(self, videos: np.ndarray) -> np.ndarray:
        """These videos' recordings."""
        return self.numbers[np.searchsorted(self.videos, videos)]

    def names_of(self, videos: np.ndarray) -> list[str]:
        """The same, each by its first video."""
        return self.videos[np.unique(self.numbers, return_index=True)[1][self.numbers_of(videos)]].tolist()
