"""Bags of words on space-time grids, and the SVM that chooses among them (Laptev et al., 2008)."""

from collections.abc import Sequence
from itertools import product
from typing import Any, Literal

import numpy as np
from scipy.sparse import csc_array

from arnet.classical.base import State, held_out_folds
from arnet.classical.codebook import BagOfWords, cluster, nearest_words, sample_rows
from arnet.classical.kernels import mean_distance
from arnet.classical.local.set_svm import SetSvm
from arnet.classical.svm import fit_machines
from arnet.core.messages import say
from arnet.core.recording import Described

Space = Literal["1x1", "2x2", "3x3", "h3x1", "v1x3", "o2x2"]
Time = Literal["t1", "t2", "t3", "ot2"]
Channel = tuple[str, Space, Time]

_WHOLE, _HALVES, _THIRDS = ([(part / parts, (part + 1) / parts) for part in range(parts)] for parts in (1, 2, 3))
_OVERLAPPING = [(0.125, 0.625), (0.375, 0.875)]
_ACROSS = {"1x1": _WHOLE, "2x2": _HALVES, "3x3": _THIRDS, "h3x1": _WHOLE, "v1x3": _THIRDS, "o2x2": _OVERLAPPING}
_DOWN = _ACROSS | {"h3x1": _THIRDS, "v1x3": _WHOLE}
_ALONG = {"t1": _WHOLE, "t2": _HALVES, "t3": _THIRDS, "ot2": _OVERLAPPING}
_MOST_CELLS = 27


class PlacedWords(BagOfWords):
    """Turns rows that end with x, y and time into rows of their word, x, y and time."""

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Fewer words, from fewer samples."""
        return {"words": 500, "samples": 20_000} if scale == "small" else {"words": 8, "samples": 2000}

    def fit(self, videos: Sequence[Described], rng: np.random.Generator) -> None:
        sampled = sample_rows(videos, self.samples, rng)
        self.keep({f"words_{name}": cluster(name, rows[:, :-3], self.words, rng) for name, rows in sampled.items()})

    def forward(self, video: Described) -> Described:
        return {
            name: np.column_stack([nearest_words(rows[:, :-3], self.state[f"words_{name}"]), rows[:, -3:]])
            for name, rows in video.items()
        }


def histograms(videos: Sequence[Described], channel: Channel, words: int) -> csc_array:
    """``(videos, cells * words)``, each row of which sums to 1 or 0. Most entries are 0."""
    name, space, time = channel
    points = np.concatenate([video[name] for video in videos])
    owners = np.repeat(np.arange(len(videos)), [len(video[name]) for video in videos])
    cells = np.array(list(product(_ACROSS[space], _DOWN[space], _ALONG[time])))  # (cells, 3, 2)
    places = points[:, None, 1:].clip(0, 1 - 1e-6)
    which, cell = np.nonzero(((cells[..., 0] <= places) & (places < cells[..., 1])).all(2))
    rows = owners[which]
    columns = points[which, 0].astype(int) * _MOST_CELLS + cell
    return csc_array((1 / np.bincount(rows)[rows], (rows, columns)), (len(videos), words * _MOST_CELLS))


def chi_squared(these: csc_array, those: csc_array) -> np.ndarray:
    """Half the sum of ``(a - b)^2 / (a + b)`` between all rows, from the entries that both have."""
    distances = (these.sum(1)[:, None] + those.sum(1)) / 2
    rows = these.tocsr()
    for place, distance in enumerate(distances):
        entries = slice(*rows.indptr[place : place + 2])
        shared = those[:, rows.indices[entries]]
        ours = np.repeat(rows.data[entries], np.diff(shared.indptr))
        distance -= 2 * np.bincount(shared.indices, ours * shared.data / (ours + shared.data), len(distance))
    return distances.clip(0).round(12)


class PyramidSvm(SetSvm):
    """The kernel ``exp(-sum(D / A))`` over channels, where D is the chi-squared distance and A its training mean.

    A channel is one kind of word on one grid. Starting from none, channels are added and removed one at a time for as
    long as the held-out accuracy rises. Without folds, every kind is used on the first grid.

    Args:
        space: Grids over the frame: whole, 2 x 2, 3 x 3, three horizontal or vertical bands, or four central cells
            that overlap.
        time: Over the video: one, two or three parts, or two central ones that overlap.
    """

    def __init__(
        self,
        space: tuple[Space, ...] = ("1x1", "2x2", "3x3", "h3x1", "v1x3", "o2x2"),
        time: tuple[Time, ...] = ("t1", "t2", "t3", "ot2"),
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not space or not time:
            raise ValueError("space and time need at least one grid each")
        self.space = space
        self.time = time
        self._chosen = State()

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Fewer grids."""
        return {"space": ["1x1", "2x2", "h3x1"] if scale == "small" else ["1x1"], "time": ["t1", "t2"]}

    def _channels(self, video: Described) -> list[Channel]:
        return [(name, space, time) for space, time, name in product(self.space, self.time, sorted(video))]

    def grams(self, videos: Sequence[Described], labels: np.ndarray, groups: Sequence[str]) -> dict[float, np.ndarray]:
        channels = self._channels(videos[0])
        words = 1 + int(max(rows[:, 0].max(initial=0) for video in videos for rows in video.values()))
        scaled = np.zeros((len(channels), len(videos), len(videos)), np.float32)
        means = np.zeros(len(channels))
        for place, channel in enumerate(channels):
            among = chi_squared(*[histograms(videos, channel, words)] * 2)
            means[place] = mean_distance(among)
            scaled[place] = among / means[place]
        folds = held_out_folds(labels, groups, self.folds)
        chosen = choose_channels(scaled, labels, folds, self.costs[0]) if folds else list(range(len(videos[0])))
        say("Channels: " + ", ".join(" ".join(channels[place]) for place in chosen) + ".")
        self._chosen = {"channels": np.array(chosen), "means": means[chosen], "words": np.array(words)}
        return {1.0: np.exp(-scaled[chosen].sum(0, float))}

    def remember(self, videos: Sequence[Described]) -> State:
        state = dict(self._chosen)
        channels = self._channels(videos[0])
        for place in state["channels"]:
            sparse = histograms(videos, channels[place], int(state["words"]))
            state |= {f"{part}_{place}": getattr(sparse, part) for part in ("data", "indices", "indptr")}
        return state

    def kernel(self, state: State, videos: Sequence[Described]) -> np.ndarray:
        channels = self._channels(videos[0])
        words = int(state["words"])
        far = np.zeros((len(videos), len(state["rows"])))
        for place, mean in zip(state["channels"], state["means"], strict=True):
            parts = tuple(state[f"{part}_{place}"] for part in ("data", "indices", "indptr"))
            support = csc_array(parts, (far.shape[1], words * _MOST_CELLS))
            support.check_format()  # SciPy reads wherever a checkpoint's indices point
            most = 1 + int(max(video[channels[place][0]][:, 0].max(initial=words - 1) for video in videos))
            support.resize(far.shape[1], most * _MOST_CELLS)  # for a word that no training video had
            far += chi_squared(histograms(videos, channels[place], most), support) / mean
        return np.exp(-far)


def choose_channels(
    scaled: np.ndarray, labels: np.ndarray, folds: Sequence[tuple[np.ndarray, np.ndarray]], cost: float
) -> list[int]:
    """Greedily, from each one's ``(videos, videos)`` distances over their mean."""

    def hits(chosen: list[int]) -> int:
        gram = np.exp(-scaled[chosen].sum(0, float))
        count = 0
        for kept, out in folds:
            present, compact = np.unique(labels[kept], return_inverse=True)
            duals, bias = fit_machines(gram[np.ix_(kept, kept)], compact, cost, in_pairs=False)
            count += (present[(gram[np.ix_(out, kept)] @ duals.T + bias).argmax(1)] == labels[out]).sum()
        return count

    chosen = list[int]()
    best = -1
    while best < sum(len(out) for _, out in folds):
        trials = [trial for place in range(len(scaled)) if (trial := sorted({*chosen} ^ {place}))]
        scores = list(map(hits, trials))
        if max(scores, default=-1) <= best:
            break
        chosen = trials[int(np.argmax(scores))]
        best = max(scores)
    return chosen
