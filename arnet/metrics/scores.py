"""Collecting each video's scores across ranks."""

from typing import NamedTuple

import torch
from torch import Tensor
from torchmetrics import Metric
from torchmetrics.utilities import dim_zero_cat


class Scores(NamedTuple):
    """One row for each evaluated video, in the order of its split, on the CPU."""

    positions: Tensor
    probabilities: Tensor
    labels: Tensor
    clip_hits: Tensor
    """The share of each video's views whose own top class is a true one."""
    details: Tensor = torch.zeros(0, 1)
    """``(videos, values)`` whatever else the module needs for its metrics."""

    @classmethod
    def of_details(cls, positions: Tensor, details: Tensor) -> "Scores":
        """The rows of a task that scores no classes."""
        unused = details.new_zeros(len(positions))
        return cls(positions, unused[:, None], unused, unused, details)

    def only(self, rows: Tensor) -> "Scores":
        """The rows that these numbers or marks pick."""
        return Scores(*(column[rows] if len(column) else column for column in self))


class VideoScores(Metric):
    """Gathers every rank's rows once, when computed, and keeps one for each video."""

    full_state_update = False
    positions: list[Tensor]
    probabilities: list[Tensor]
    labels: list[Tensor]
    clip_hits: list[Tensor]
    details: list[Tensor]

    def __init__(self) -> None:
        super().__init__()
        for state in Scores._fields:
            self.add_state(state, default=[], dist_reduce_fx="cat")

    def update(
        self, positions: Tensor, probabilities: Tensor, labels: Tensor, clip_hits: Tensor, details: Tensor | None = None
    ) -> None:
        self.positions.append(positions)
        self.probabilities.append(probabilities)
        self.labels.append(labels)
        self.clip_hits.append(clip_hits)
        self.details.append(probabilities.new_zeros(len(positions), 1) if details is None else details)

    def compute(self) -> dict[str, Tensor]:
        """The fields of :class:`Scores`, each with a leading dimension of videos."""
        positions, order = dim_zero_cat(self.positions).cpu().sort(stable=True)
        is_first = torch.cat([torch.tensor([True]), positions.diff() > 0])
        return {state: dim_zero_cat(getattr(self, state)).cpu()[order[is_first]] for state in Scores._fields}

    def collect(self) -> Scores:
        """Compute, and start afresh."""
        computed = self.compute()
        self.reset()
        # torchmetrics squeezes a tensor of one element, which would drop a lone video's dimension.
        positions = computed["positions"].view(-1)
        labels = computed["labels"] if computed["labels"].ndim else computed["labels"].view(1)
        probabilities, details = (computed[name].view(len(positions), -1) for name in ("probabilities", "details"))
        return Scores(positions, probabilities, labels, computed["clip_hits"].view(-1), details)
