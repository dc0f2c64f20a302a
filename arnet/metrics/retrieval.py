"""Nearest-neighbour retrieval."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

NEAREST = (1, 5, 10, 20, 50)
_QUERIES_AT_ONCE = 128


class Retrieved(NamedTuple):
    """What each query found in a gallery of `size` videos."""

    hits: Tensor
    """``(queries, nearest)`` whether each of its nearest videos is of its class."""
    relevant: Tensor
    """``(queries,)`` how many of the gallery's are."""
    size: int

    def recalls(self, rows: Tensor | slice = slice(None)) -> dict[str, float]:
        """The share of these queries with a hit among their nearest 1, 5 and so on."""
        return {f"recall{count}": float(self.hits[rows, :count].any(1).double().mean()) for count in NEAREST}

    def chance(self) -> dict[str, float]:
        """What a gallery in random order would give."""
        left = self.size - torch.arange(self.hits.shape[1], dtype=torch.double)
        misses = (1 - self.relevant[:, None] / left).clamp(min=0)
        return {f"recall{count}": 1 - float(misses[:, :count].prod(1).mean()) for count in NEAREST}


def retrieve(
    queries: Tensor, gallery: Tensor, query_marks: Tensor, gallery_marks: Tensor, shared: int = 1
) -> Retrieved:
    """Rank ``(videos, width)`` features by cosine. A hit has `shared` of the query's ``(videos, classes)`` marks."""
    queries = functional.normalize(queries)
    gallery = functional.normalize(gallery)
    hits = []
    relevant = []
    classes = gallery_marks.T.float()
    for features, marks in zip(queries.split(_QUERIES_AT_ONCE), query_marks.split(_QUERIES_AT_ONCE), strict=True):
        matches = marks.float() @ classes >= shared
        hits.append(matches.gather(1, (features @ gallery.T).topk(min(max(NEAREST), len(gallery))).indices))
        relevant.append(matches.sum(1))
    return Retrieved(torch.cat(hits), torch.cat(relevant), len(gallery))
