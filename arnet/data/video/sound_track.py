"""Decoding a source's sound once, onto the clock of its frames."""

import io
import tempfile
import wave
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, pairwise
from pathlib import Path
from typing import IO, Self

import av
from av.container import InputContainer

from arnet.data.video.clock import Clock
from arnet.data.video.container import UnusableVideoError, open_video
from arnet.data.video.encode import VideoFacts
from arnet.data.video.footage import Footage
from arnet.data.video.playback import MAX_HOURS

RATE = 16_000
"""Values a second."""

MOST_HOURS = 8
_BYTES = 2
# Containers round times to the millisecond, and following that would put clicks into the sound.
_JITTER = RATE // 200
_LONGEST_OVERLAP = RATE // 2


class SoundTrack:
    """A context that cuts samples' sound out of a source's first sound track.

    Args:
        footage: The source, which is decoded when the first sample is asked for.
        scratch: The folder for the decoded sound, which can last for hours.
    """

    def __init__(self, footage: Footage, scratch: Path | None = None) -> None:
        self._footage = footage
        self._scratch = scratch
        self._decoded: IO[bytes] | None = None
        self._fault: UnusableVideoError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._decoded:
            self._decoded.close()

    def of(self, facts: VideoFacts) -> bytes | None:
        """The member for a sample of this source; None if it has no sound."""
        if self._decoded is None:
            self._decoded = tempfile.TemporaryFile(dir=self._scratch)  # noqa: SIM115
            try:
                _decode(self._footage, self._decoded)
            except UnusableVideoError as error:
                self._fault = error
        if self._fault:
            raise self._fault
        if (seconds := facts.seconds[-1] + 1 / facts.fps) > MOST_HOURS * 3600:
            raise UnusableVideoError(f"its sound lasts over the limit of {MOST_HOURS} hours: give it spans")
        self._decoded.seek(_BYTES * round((facts.span or [0])[0] * RATE))
        values = self._decoded.read(size := _BYTES * round(seconds * RATE))
        return as_wav(values.ljust(size, b"\0")) if values.count(0) < len(values) else None


def _decode(footage: Footage, out: IO[bytes]) -> None:
    """Write each value at its time after the first frame. Gaps stay silent."""
    if footage.path.is_dir():
        return
    with footage.open() as file, open_video(file) as (container, stream):
        if not container.streams.audio:
            return
        first = next(container.decode(stream))
        # AVI stores no display times: its first frame is shown when the stream starts.
        stamp = stream.start_time if container.format.name == "avi" or first.pts is None else first.pts
        origin = float((stamp or 0) * (stream.time_base or 0))
    jumps = _clock_jumps(footage)
    place: int | None = None
    with footage.open() as file, open_video(file) as (container, _):
        for frame in _resampled(container):
            due = place or 0
            if frame.time is not None:
                skipped = sum(seconds for middle, seconds in jumps if frame.time > middle)
                due = round((frame.time - skipped - origin) * RATE)
            if place is not None and place - due > _LONGEST_OVERLAP:
                raise UnusableVideoError("its sound's clock runs backwards, as where two recordings were joined")
            if due > MAX_HOURS * 3600 * RATE:
                break
            place = due if place is None or abs(due - place) > _JITTER else place
            out.seek(_BYTES * max(0, place))
            out.write(frame.to_ndarray()[0, max(0, -place) :].tobytes())
            place += frame.samples


def _clock_jumps(footage: Footage) -> list[tuple[float, float]]:
    """Where the frames' clock jumps forward: the time in the middle of each gap, and the seconds that it skips."""
    with footage.open() as file, open_video(file) as (container, stream):
        clock = Clock(container, stream)
        if not clock.can_jump:
            return []
        times = sorted(float(packet.pts * clock.unit) for packet in container.demux(stream) if packet.pts is not None)
    gaps = ((before, after) for before, after in pairwise(times) if clock.is_jump(after - before))
    return [((before + after) / 2, after - before - float(1 / clock.rate)) for before, after in gaps]


def _resampled(container: InputContainer) -> Iterator[av.AudioFrame]:
    # A broadcast changes its channels or its rate midway, and a resampler takes only one form.
    for _, frames in groupby(_frames(container), lambda frame: (frame.format.name, frame.layout.name, frame.rate)):
        resampler = av.AudioResampler("s16", "mono", RATE)
        for frame in frames:
            yield from resampler.resample(frame)
        yield from resampler.resample(None)


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    """Many a good file starts or ends with a broken packet, so only a track that mostly fails is refused."""
    stream = container.streams.audio[0]
    tried = 0
    decoded = 0
    if stream.codec_context is None:
        raise UnusableVideoError("has a sound codec that FFmpeg cannot decode")
    for packet in container.demux(stream):
        tried = tried + 1
        frames = []
        with suppress(av.FFmpegError):
            frames = packet.decode()
            decoded += 1
        yield from frames
    if 2 * decoded < tried:
        raise UnusableVideoError("its sound is damaged")


def as_wav(values: bytes) -> bytes:
    """The member that holds these 16-bit values."""
    member = io.BytesIO()
    with wave.open(member, "wb") as stored:
        stored.setparams((1, 2, RATE, len(values) // 2, "NONE", ""))
        stored.writeframes(values)
    return member.getvalue()
