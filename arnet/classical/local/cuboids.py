"""HOG and HOF around space-time interest points."""

from typing import Any

import numpy as np

from arnet.classical.base import Descriptor
from arnet.classical.local import harris
from arnet.classical.local.histograms import cell_sums, gradient, vote
from arnet.classical.local.motion import flows_between, shrunk
from arnet.core.recording import Described, Recording

_DIRECTIONS = 4
_BINS = 9
_REACH = 9
"""Half a cuboid's side, over its point's scale."""


class Cuboids(Descriptor):
    """The local features of Laptev et al. (2008), on 3 x 3 x 2 cells around each event.

    Each event gives a row of ``hog`` (72) and ``hof`` (90), which ends with its x, y and time as shares of the video.

    Args:
        sigmas: The scales in pixels at which events are looked for.
        taus: Those in frames.
        k: The weight of the trace in the response.
        most_points: Keep only this many of the strongest.
        short_side: Shrink larger frames to this.
        most_frames: Describe only this many frames, from the middle of a longer video.
    """

    reads = ("video", "depth", "silhouette")

    def __init__(
        self,
        sigmas: tuple[float, ...] = (2.0, 2.828, 4.0, 5.657, 8.0, 11.314),
        taus: tuple[float, ...] = (1.414, 2.0),
        k: float = 0.0005,
        most_points: int = 10_000,
        short_side: int | None = None,
        most_frames: int | None = None,
    ) -> None:
        super().__init__(most_frames)
        harris.check_settings(sigmas, taus, k, most_points, short_side)
        self.sigmas = sigmas
        self.taus = taus
        self.k = k
        self.most_points = most_points
        self.short_side = short_side

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Fewer scales, pixels and frames."""
        if scale == "small":
            return {"sigmas": [2.0, 2.828, 4.0], "taus": [1.414], "short_side": 120, "most_frames": 60}
        return {"sigmas": [2.0], "taus": [1.414], "short_side": 48, "most_frames": 32}

    def forward(self, recording: Recording) -> Described:
        grey = shrunk(recording.grey(), self.short_side)
        found = harris.events(grey, self.sigmas, self.taus, self.k, self.most_points)
        _, times, rows, columns, sigmas, taus = np.reshape(found, (-1, len(harris.Event._fields))).T
        offsets = _REACH * sigmas[:, None] * np.linspace(-1, 1, 4) + 0.5
        row_edges, column_edges = (
            (centres[:, None] + offsets).round().clip(0, side).astype(int)
            for centres, side in zip((rows, columns), grey.shape[1:], strict=True)
        )
        cells = np.zeros((len(found), 2, 3, 3, _BINS), np.float32)
        for number in range(len(grey) - 1):
            if len(near := np.flatnonzero(abs(number + 0.5 - times) < _REACH * taus)):
                sums = cell_sums(_votes(grey[number], grey[number + 1]), row_edges[near], column_edges[near])
                cells[near, (number >= times[near]).astype(int)] += sums
        places = (np.column_stack([columns, rows, times]) + 0.5) / grey.shape[::-1]
        described = {}
        for name, bins in zip(("hog", "hof"), np.split(cells, [_DIRECTIONS], -1), strict=True):
            # A cell with less than one vote in all is empty, apart from rounding.
            unit = bins / np.maximum(np.linalg.norm(bins, axis=-1, keepdims=True), 1)
            described[name] = np.hstack([unit.reshape(len(found), np.prod(bins.shape[1:])), places], dtype=np.float32)
        return described


def _votes(frame: np.ndarray, following: np.ndarray) -> np.ndarray:
    planes, (flow,) = np.zeros((*frame.shape, _BINS), np.float32), flows_between([frame], [following])
    vote(planes, 0, _DIRECTIONS, *gradient(frame))
    vote(planes, _DIRECTIONS, _DIRECTIONS, flow[..., 0], flow[..., 1], still=True)
    return planes
