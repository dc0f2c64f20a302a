"""Interest points that adapt their scale and velocity, and the jets that describe them."""

from functools import cache
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial.hermite_e import hermeval
from scipy.ndimage import map_coordinates

from arnet.classical.base import Descriptor
from arnet.classical.local import harris
from arnet.classical.local.motion import shrunk
from arnet.core.recording import Described, Recording

ORDERS = [orders for orders in product(range(5), repeat=3) if 1 <= sum(orders) <= 4]
"""Of each of a jet's 34 derivatives, by time, row and column."""
_LEVELS = 4
"""Scales in an octave. A level is a scale's logarithm in such steps."""
_SPACE_LEVELS = (2, 14)
_TIME_LEVELS = (1, 8)
_GRID = np.arange(-8, 9) * 2 / 3
"""Where a patch is sampled, in units of its sigma."""
_SHIFT = 1 / 3
_SETTLED = 0.05
_MOST_ROUNDS = 20


class Adapted(NamedTuple):
    """An event with the levels of its scales, and its velocity down and to the right in pixels a frame."""

    time: int
    place: np.ndarray
    space_level: int
    time_level: int
    velocity: np.ndarray

    @property
    def sigma(self) -> float:
        """Its scale in pixels."""
        return 2 ** (self.space_level / _LEVELS)

    @property
    def tau(self) -> float:
        """Its scale in frames."""
        return 2 ** (self.time_level / _LEVELS)

    @property
    def cell(self) -> tuple[int, ...]:
        """Equal for points that are the same event."""
        return self.time, self.space_level, self.time_level, *(self.place / self.sigma / _SHIFT).round().astype(int)


class _Filters(NamedTuple):
    """Gaussian derivatives along one axis of a patch, multiplied by the scale to the power of their order."""

    samples: np.ndarray
    centre: np.ndarray
    """``(3, 5, samples)``: orders 0 to 4 at the centre, at the level below, this one and the one above."""
    along: np.ndarray
    """``(2, samples, samples)``: orders 0 and 1 everywhere."""
    windows: np.ndarray
    """``(3, samples)``: the second moments' window, a step back, at the centre and a step on."""

    @classmethod
    def over(cls, samples: np.ndarray, scale: float, blur: float, step: float) -> "_Filters":
        def weights(places: Any, wanted: float, order: int, done: float = blur) -> np.ndarray:
            deviation = (wanted**2 - done**2) ** 0.5
            offsets = (samples - np.array(places)[..., None]) / deviation
            bell = np.exp(-(offsets**2) / 2)
            bell /= bell.sum(-1, keepdims=True)
            shaped = bell * hermeval(offsets, [0] * order + [1]) * (wanted / deviation) ** order
            return shaped - bell * shaped.sum(-1, keepdims=True) * (order > 0)  # so that a constant gives 0

        centre = [[weights(0, scale * 2 ** (move / _LEVELS), order) for order in range(5)] for move in (-1, 0, 1)]
        along = [weights(samples, scale, order) for order in (0, 1)]
        return cls(samples, np.array(centre), np.array(along), weights([-step, 0, step], harris.WINDOW * scale, 0, 0))


@cache
def _in_space(level: int) -> _Filters:
    sigma = 2 ** (level / _LEVELS)
    return _Filters.over(_GRID * sigma, sigma, _blur_for(level), _SHIFT * sigma)


@cache
def _in_time(level: int) -> _Filters:
    tau = 2 ** (level / _LEVELS)
    return _Filters.over(np.arange(-round(5 * tau), round(5 * tau) + 1), tau, 0, 1)


def _blur_for(level: int) -> float:
    """What frames get before a patch is sampled from them, against aliasing."""
    return 2.0 ** (level // _LEVELS - 1)


def _filtered(patch: np.ndarray, by_time: np.ndarray, by_row: np.ndarray, by_column: np.ndarray) -> np.ndarray:
    return np.tensordot(by_time, by_row @ patch @ by_column.T, 1)


class Volume:
    """A video, seen from points that move with their events."""

    def __init__(self, grey: np.ndarray) -> None:
        self._grey = grey
        self._blurred = dict[float, np.ndarray]()

    def patch(self, point: Adapted) -> np.ndarray:
        """``(time, rows, columns)`` around a point, in which what moves at its velocity stands still."""
        if (blur := _blur_for(point.space_level)) not in self._blurred:
            self._blurred[blur] = harris.blurred(self._grey / np.float32(255), blur)
        times = (point.time + _in_time(point.time_level).samples).clip(0, len(self._grey) - 1)
        centres = point.place + (times - point.time)[:, None] * point.velocity
        rows, columns = centres.T[:, :, None] + _in_space(point.space_level).samples
        places = np.broadcast_arrays(times[:, None, None], rows[:, :, None], columns[:, None])
        return map_coordinates(self._blurred[blur], places, float, order=1, mode="nearest")

    def jet(self, point: Adapted) -> np.ndarray:
        """Its scale-normalised derivatives, with a length of 1."""
        space = _in_space(point.space_level).centre[1]
        time = _in_time(point.time_level).centre[1]
        values = _filtered(self.patch(point), time, space, space)[*np.transpose(ORDERS)]
        return values / (np.linalg.norm(values) or 1)

    def adapt(self, point: Adapted, k: float) -> Adapted | None:
        """Step until position, scale and velocity agree, if they ever do at an event inside the video."""
        visited = set()
        for _ in range(_MOST_ROUNDS):
            visited.add(point.cell)
            moved, strength = self._step(point, k)
            change = np.linalg.norm(moved.velocity - point.velocity) * point.tau / point.sigma
            point = moved
            margin = harris.margin(2 ** (_TIME_LEVELS[0] / _LEVELS))
            is_inside = ((point.place >= 0) & (point.place < self._grey.shape[1:])).all()
            if not (is_inside and margin <= point.time < len(self._grey) - margin):
                return None
            if point.cell in visited and change < _SETTLED:
                return point if strength > harris.WEAKEST else None
        return None

    def _step(self, point: Adapted, k: float) -> tuple[Adapted, float]:
        """To the neighbouring position with the best response, and scale with the strongest Laplacian."""
        patch = self.patch(point)
        space = _in_space(point.space_level)
        time = _in_time(point.time_level)
        slopes = [_filtered(patch, time.along[a], space.along[b], space.along[c]) for a, b, c in np.eye(3, dtype=int)]
        pairs = combinations_with_replacement(slopes, 2)
        moments = [_filtered(one * other, time.windows, space.windows, space.windows) for one, other in pairs]
        strengths = harris.response(moments, k)
        later, *across = np.array(np.unravel_index(strengths.argmax(), strengths.shape)) - 1

        # The velocity at which the moments between space and time vanish, as in Lucas and Kanade's flow.
        _, ty, tx, yy, yx, xx = (each[1, 1, 1] for each in moments)
        damping = 1e-3 * (yy + xx) + 1e-20
        left = -np.linalg.solve([[yy + damping, yx], [yx, xx + damping]], [ty, tx]) * point.sigma / point.tau

        laplacians = {}
        for wider, longer in product((0, -1, 1), repeat=2):
            other = point._replace(space_level=point.space_level + wider, time_level=point.time_level + longer)
            if _clamped(other)[2:4] == other[2:4]:
                by_space = space.centre[1 + wider, :3:2]
                by_time = time.centre[1 + longer, :3:2]
                second = _filtered(patch, by_time, by_space, by_space)
                # Laptev's normalisation: sigma^2 tau^(1/2) (Lxx + Lyy) + sigma tau^(3/2) Ltt.
                spatial = second[0, 1, 0] + second[0, 0, 1]
                temporal = second[1, 0, 0]
                laplacians[other[2:4]] = abs(other.tau**0.5 * spatial + other.sigma / other.tau**0.5 * temporal)
        place = point.place + np.array(across) * _SHIFT * point.sigma + later * point.velocity
        levels = max(laplacians, key=laplacians.__getitem__)
        return Adapted(point.time + int(later), place, *levels, point.velocity + left), float(strengths.max())


def _clamped(point: Adapted) -> Adapted:
    space = np.clip(point.space_level, *_SPACE_LEVELS)
    time = np.clip(point.time_level, *_TIME_LEVELS)
    return point._replace(space_level=int(space), time_level=int(time))


class Jets(Descriptor):
    """Local space-time features (Schüldt, Laptev and Caputo, 2004): a row of ``jet`` (34) for each event.

    Args:
        sigmas: The scales in pixels at which events are first looked for.
        taus: Those in frames.
        k: The weight of the trace in the response. The larger, the sharper an event must be.
        adapt: Fit each event's scale and velocity, and drop those that do not settle.
        most_points: Start from only this many of the strongest.
        short_side: Shrink larger frames to this.
        most_frames: Describe only this many frames, from the middle of a longer video.
    """

    reads = ("video", "depth", "silhouette")

    def __init__(
        self,
        sigmas: tuple[float, ...] = (1.414, 2.0, 2.828),
        taus: tuple[float, ...] = (1.414, 2.0),
        k: float = 0.005,
        adapt: bool = True,
        most_points: int = 200,
        short_side: int | None = 120,
        most_frames: int | None = None,
    ) -> None:
        super().__init__(most_frames)
        harris.check_settings(sigmas, taus, k, most_points, short_side)
        self.sigmas = sigmas
        self.taus = taus
        self.k = k
        self.adapt = adapt
        self.most_points = most_points
        self.short_side = short_side

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """One scale to start from, and fewer points and frames."""
        sizes = {"most_points": 60, "most_frames": 60} if scale == "small" else {"most_points": 8, "most_frames": 32}
        return {"sigmas": [2.0], "taus": [1.414]} | sizes

    def points(self, grey: np.ndarray, volume: Volume) -> list[Adapted]:
        """The events of uint8 frames, each once."""
        points = {}
        for event in harris.events(grey, self.sigmas, self.taus, self.k, self.most_points):
            levels = (round(_LEVELS * np.log2(scale)) for scale in (event.sigma, event.tau))
            start = Adapted(event.time, np.array([event.row, event.column]), next(levels), next(levels), np.zeros(2))
            if point := volume.adapt(_clamped(start), self.k) if self.adapt else _clamped(start):
                points[point.cell] = point
        return list(points.values())

    def forward(self, recording: Recording) -> Described:
        volume = Volume(grey := shrunk(recording.grey(), self.short_side))
        jets = [volume.jet(point) for point in self.points(grey, volume)]
        return {"jet": np.array(jets, np.float32).reshape(-1, len(ORDERS))}
