"""Turning a source file into the bytes that a shard stores."""

import hashlib
import io
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import ColorRange

from arnet.core.errors import ArnetError
from arnet.data.video import UnusableVideoError, Upright, open_video

_TICK = Fraction(1, 90_000)
# With a key frame every 8 frames, and B-frames that nothing refers to, no frame costs more than 4 to reach.
_X264_OPTIONS = {
    "preset": "veryfast",
    "tune": "fastdecode",
    "crf": "23",
    "x264-params": "keyint=8:scenecut=0:bframes=3:b-adapt=0:b-pyramid=none",
}
# In these, decoding from a key frame gives the same pictures as decoding from the start.
_SEEKABLE_CODECS = {"h264", "hevc", "vp8", "vp9", "av1"}


@dataclass(frozen=True)
class Packing:
    """How videos are stored.

    Args:
        short_side: Frames with a longer short side are scaled down to this.
        keep_original: Store the source's bytes instead.
    """

    short_side: int = 256
    keep_original: bool = False

    def __post_init__(self) -> None:
        if self.short_side < 2:
            raise ArnetError(f"--short_side must be at least 2, not {self.short_side}.")


@dataclass(frozen=True)
class VideoFacts:
    """What a full decode showed about a stored video.

    Args:
        frames: How many frames decode, whatever the header says.
        fps: Their mean rate.
        width: Upright width.
        height: Upright height.
        shrunk: Whether packing scaled it down.
        seekable: Whether packet timestamps identify the frames, so that some can be decoded alone.
        source_sha256: Digest of the source file.
        packets: For arnet's own encoding, what is needed to decode without the container: the decoder's
            ``extradata`` in hex, each packet's ``offsets``, ``sizes`` and ``frames`` (its number in display
            order), and the places of the ``keys``.
    """

    frames: int
    fps: float
    width: int
    height: int
    shrunk: bool
    seekable: bool
    source_sha256: str
    packets: dict[str, Any] | None = None


def encode_video(path: Path, packing: Packing) -> tuple[bytes, VideoFacts]:
    """Decode a whole file, and give the bytes to store for it.

    Raises:
        UnusableVideoError: With the reason why the file cannot be used.
    """
    try:
        if not path.is_file():
            raise UnusableVideoError("not a video file" if path.exists() else "file not found")
        if path.stat().st_size == 0:
            raise UnusableVideoError("empty file")
        with path.open("rb") as file:
            return _encode_file(file, packing)
    except OSError as error:
        raise UnusableVideoError(f"cannot be read ({error.strerror})") from error


def _encode_file(file: io.BufferedReader, packing: Packing) -> tuple[bytes, VideoFacts]:
    digest = hashlib.file_digest(file, "sha256").hexdigest()
    file.seek(0)
    with open_video(file) as (container, stream):
        source = _Source(container, stream)
        frames = iter(source)
        first = next(frames, None)
        if first is None:
            raise UnusableVideoError("has no frame that decodes")
        upright = Upright(first, stream.sample_aspect_ratio, None if packing.keep_original else packing.short_side)
        stored = io.BytesIO()
        if packing.keep_original:
            for _ in frames:
                pass
            file.seek(0)
            stored.write(file.read())
        else:
            _write_h264(stored, source, chain([first], frames), upright)
        seekable = source.seekable or not packing.keep_original
    table = None if packing.keep_original else _packet_table(stored)
    size = upright.width, upright.height
    return stored.getvalue(), VideoFacts(len(source.ticks), source.fps, *size, upright.shrunk, seekable, digest, table)


def _packet_table(stored: BinaryIO) -> dict[str, Any]:
    stored.seek(0)
    with open_video(stored) as (container, stream):
        rows = [(each.pos, each.size, each.pts, each.is_keyframe) for each in container.demux(stream) if each.size]
        extradata = stream.codec_context.extradata or b""
    offsets, sizes, stamps, is_key = np.array(rows, np.int64).T
    columns = {"offsets": offsets, "sizes": sizes, "frames": stamps.argsort().argsort(), "keys": is_key.nonzero()[0]}
    return {"extradata": extradata.hex(), **{name: column.tolist() for name, column in columns.items()}}


class _Source:
    """Decodes a stream from start to end, and notes when each frame is shown."""

    def __init__(self, container: InputContainer, stream: av.VideoStream) -> None:
        self._container, self._stream = container, stream
        self.rate = stream.average_rate or stream.guessed_rate or Fraction(30)
        self.ticks: list[int] = []
        self._packet_stamps: list[int | None] = []
        self._frame_stamps: list[int | None] = []
        # AVI stores a rate and no display times, so its timestamps come out of order.
        self._timed = container.format.name != "avi"

    def __iter__(self) -> Iterator[av.VideoFrame]:
        for packet in self._container.demux(self._stream):
            if packet.size and not packet.is_discard:
                self._packet_stamps.append(packet.pts)
            for frame in packet.decode():
                self.ticks.append(self.ticks[-1] + self._ticks_since_last(frame) if self.ticks else 0)
                self._frame_stamps.append(frame.pts)
                yield frame

    def _ticks_since_last(self, frame: av.VideoFrame) -> int:
        last, unit = self._frame_stamps[-1], self._stream.time_base
        if self._timed and unit and last is not None and frame.pts is not None and frame.pts > last:
            return max(1, round((frame.pts - last) * unit / _TICK))
        return max(1, round(1 / self.rate / _TICK))

    @property
    def fps(self) -> float:
        return float((len(self.ticks) - 1) / (self.ticks[-1] * _TICK) if self.ticks[-1] else self.rate)

    @property
    def seekable(self) -> bool:
        stamps = sorted({stamp for stamp in self._packet_stamps if stamp is not None})
        one_each = len(stamps) == len(self._packet_stamps) and stamps == self._frame_stamps
        codec = self._stream.codec_context.codec.canonical_name
        return self._timed and one_each and codec in _SEEKABLE_CODECS


def _write_h264(out: BinaryIO, source: _Source, frames: Iterator[av.VideoFrame], upright: Upright) -> None:
    with av.open(out, "w", format="mp4") as container:
        stream = container.add_stream("libx264", source.rate.limit_denominator(1001), _X264_OPTIONS)
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = upright.width, upright.height, "yuv420p"
        encoder.time_base = _TICK
        # One thread gives the same bytes on every run, so `predict` sees the pixels that `test` saw.
        encoder.thread_count = 1
        for frame in frames:
            if not encoder.is_open:
                encoder.colorspace, encoder.color_range = upright.colourspace, ColorRange.MPEG
                encoder.color_primaries, encoder.color_trc = frame.color_primaries, frame.color_trc
            planes = np.empty(upright.shape, np.uint8)
            upright.write(frame, planes)
            picture = av.VideoFrame.from_numpy_buffer(planes, format="yuv420p")
            picture.pts, picture.time_base = source.ticks[-1], _TICK
            container.mux(stream.encode(picture))
        container.mux(stream.encode(None))
