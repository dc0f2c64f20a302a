"""Where a sample's frames come from: a video file, a folder of images or a member of a tar, and a span of it."""

import hashlib
import io
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO

from arnet.data.video.container import UnusableVideoError

VIDEO_SUFFIXES = frozenset(
    ".264 .265 .266 .360 .3g2 .3gp .asf .avi .dav .divx .dv .f4v .flv .gif .gxf .h261 .h263 .h264 .h265 .h266 .hevc "
    ".ifv .insv .ivf .m1v .m2t .m2ts .m2v .m4v .mjpeg .mjpg .mkv .mod .mov .mp4 .mpeg .mpg .mts .mxf .mxg .nut .obu "
    ".ogm .ogv .qt .rm .rmvb .tod .ts .vc1 .vob .vro .vvc .webm .wmv .wtv .y4m".split()
)
IMAGE_SUFFIXES = frozenset(".bmp .jpeg .jpg .pgm .png .ppm .tif .tiff .webp".split())
USUAL_FRAME_RATE = 30.0

# mmaction2 and TSN extract optical flow into the folder that holds the frames.
_FLOW_IMAGES = re.compile(r"(flow_?)?[xyuv]_?#\.\w+")


@dataclass(frozen=True, slots=True)
class Span:
    """The frames from `start` up to, but not including, `end`.

    Args:
        start: Seconds after the first frame.
        end: Likewise; infinity takes the rest.
        in_frames: Both are frame numbers instead, counted from 0.
    """

    start: float
    end: float
    in_frames: bool = False

    def __str__(self) -> str:
        bounds = (f"{bound:.6f}".rstrip("0").rstrip(".").replace("inf", "") for bound in (self.start, self.end))
        return f"{'frames' if self.in_frames else 't'}={','.join(bounds)}"


@dataclass(frozen=True, slots=True)
class Footage:
    """A source of frames.

    Args:
        path: A video file, a folder of numbered images, or a tar.
        frame_rate: Of a folder of images.
        member: In a tar, the video's offset, size and file extension.
        raw_rate: The frame rate of a raw stream, such as an .h264 file, in place of any that it states.
    """

    path: Path
    frame_rate: float = USUAL_FRAME_RATE
    member: tuple[int, int, str] | None = None
    raw_rate: float | None = field(default=None, kw_only=True)

    @property
    def is_folder(self) -> bool:
        """Whether it is a folder of images. One that cannot be reached is not."""
        return os.path.isdir(self.path)  # noqa: PTH112 (Path's can raise)

    @property
    def suffix(self) -> str:
        """The video's file extension, in lower case."""
        return self.member[2] if self.member else self.path.suffix.lower()

    def stamp(self) -> tuple[int, int]:
        """The size and modification time, which tell whether it has changed; zeros if it cannot be reached."""
        try:
            statuses = [path.stat() for path in (self.images() if self.path.is_dir() else [self.path])]
        except (OSError, ValueError, UnusableVideoError):
            return 0, 0
        return sum(status.st_size for status in statuses), max(status.st_mtime_ns for status in statuses)

    def sha256(self) -> str:
        """A digest of the video's bytes, or of its images' in order."""
        if self.path.is_dir():
            digests = (Footage(image).sha256() for image in self.images())
            return hashlib.sha256("".join(digests).encode()).hexdigest()
        with self.open() as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        """The video's bytes."""
        if not self.path.is_file():
            raise UnusableVideoError("not a video file" if self.path.exists() else "file not found")
        try:
            file = self.path.open("rb")
        except OSError as error:
            raise UnusableVideoError(f"cannot be read ({error.strerror})") from error
        with file:
            yield io.BufferedReader(_Window(file, *self.member[:2])) if self.member else file

    def images(self) -> list[Path]:
        """A folder's frames, in the order of the numbers in their names."""
        try:
            names = [name for name in os.listdir(self.path) if is_frame_name(name)]  # noqa: PTH208 (far faster)
        except OSError as error:
            raise UnusableVideoError(f"cannot be read ({error.strerror})") from error
        sequences = defaultdict(list)
        for name in names:
            sequences[re.sub(r"\d+", "#", name.lower())].append(name)
        kept = [found for pattern, found in sorted(sequences.items()) if not _FLOW_IMAGES.fullmatch(pattern)]
        if not kept:
            raise UnusableVideoError("a folder without numbered images")
        frames = sorted(kept[0], key=lambda name: (numbers_in(name), name))
        if other := min(kept[1]) if kept[1:] else _second_camera(frames):
            raise UnusableVideoError(f"holds several sequences of images ({frames[0]} and {other})")
        return [self.path / name for name in frames]


def without_span(name: str) -> str:
    """A sample's name without the span that ends it."""
    return re.sub(r"#(t|frames)=[\d.]*,[\d.]*$", "", name)


def is_frame_name(name: str) -> bool:
    """Whether a file of this name can be one frame of a video."""
    stem, _, extension = name.rpartition(".")
    return f".{extension.lower()}" in IMAGE_SUFFIXES and not name.startswith(".") and bool(re.search(r"\d", stem))


def numbers_in(name: str) -> tuple[float, ...]:
    """A name that is only a decimal number is a time. In any other, a dot parts two numbers."""
    stem = name.rpartition(".")[0]
    return (float(stem),) if re.fullmatch(r"\d+\.\d+", stem) else tuple(map(int, re.findall(r"\d+", stem)))


def _second_camera(frames: list[str]) -> str | None:
    """The first image of a second run through the very same numbers, as in cam0_000.png and cam1_000.png."""
    runs = [list(run) for _, run in groupby(frames, key=lambda name: numbers_in(name)[:-1])]
    counters = {tuple(numbers_in(name)[-1] for name in run) for run in runs}
    return runs[1][0] if len(runs) > 1 and len(runs[0]) > 1 and len(counters) == 1 else None


class _Window(io.RawIOBase):
    """A part of a file, as a file."""

    def __init__(self, file: BinaryIO, offset: int, size: int) -> None:
        self._file = file
        self._offset = offset
        self._size = size
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, distance: int, whence: int = os.SEEK_SET) -> int:
        self._position = max(0, (0, self._position, self._size)[whence] + distance)
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._offset + self._position)
        content = self._file.read(max(0, min(len(buffer), self._size - self._position)))
        buffer[: len(content)] = content
        self._position += len(content)
        return len(content)
