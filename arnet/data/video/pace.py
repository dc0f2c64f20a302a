"""Telling a live feed from a recording by how fast its video comes."""

_TOLERANCE = 0.1
_MEASURED_SECONDS = 2.0


class Pace:
    """Compares the seconds of video that a stream has given with the seconds that it took to give them.

    A live feed may start with a backlog, and so stay ahead of the clock for long. It shows itself sooner by then
    coming at the clock's own speed.
    """

    def __init__(self) -> None:
        self._video = self._waited = 0.0
        self._recent_video = self._recent_waited = 0.0
        self._steady_seconds = 0.0  # the length of the last measurement, if the video kept time in it

    @property
    def is_ahead(self) -> bool:
        """Whether the video comes faster than it plays, as only a recording can."""
        return not self._steady_seconds and self._video >= (1 + _TOLERANCE) * self._waited

    def add(self, video: float, waited: float) -> None:
        """Count `video` more seconds, which came after a wait of `waited` seconds."""
        self._video += video
        self._waited += waited
        self._recent_video += video
        self._recent_waited += waited
        lead = self._recent_video - self._recent_waited
        if self._recent_waited >= _MEASURED_SECONDS:
            keeps_time = abs(lead) <= _TOLERANCE * self._recent_waited
            self._steady_seconds = self._recent_waited if keeps_time else 0.0
            self._recent_video = self._recent_waited = 0.0
        elif lead > (1 + _TOLERANCE) * self._steady_seconds:  # more than a feed that comes in segments sends at once
            self._steady_seconds = 0.0
