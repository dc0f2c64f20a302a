"""One video that a checkpoint is given: a file, a folder of frames, a stream, or frames in memory."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

import numpy as np
from torch import Tensor

from arnet.core.files import digest_of
from arnet.data.inputs.collection import Inputs
from arnet.data.pack.attachments import pack_array, pack_in_memory, pack_played
from arnet.data.sources.given import is_dataset
from arnet.data.sources.lossless.base import ArrayFootage
from arnet.data.store.packing import Packing
from arnet.data.store.shards import Sample
from arnet.data.video.footage import Footage
from arnet.data.video.long_playback import ArrayPlayback, EvenPlayback, LongPlayback, play_long
from arnet.data.video.rgb_frames import RgbFrames
from arnet.data.video.sliding import Window
from arnet.data.video.streams import is_stream
from arnet.inference.names import shown_name

Video = str | Path | np.ndarray | Tensor
"""A path or a URL, or ``(time, height, width, 3)`` uint8 RGB frames."""
Videos = Video | Sequence[str | Path]
"""Also a folder or a glob, or a list of paths."""


class Source(ABC):
    """Can be packed whole, as the training videos were, or played for a window to slide over.

    Reading one that cannot be used raises :class:`UnusableVideoError`.

    Args:
        name: As the user gave it.
        packing: The training videos'.

    Attributes:
        id: Tells a file's results from those of another with its name. A stream can show anything, so it has none.
    """

    id: str | None = None
    is_stream = False
    is_dataset = False

    def __init__(self, name: str, packing: Packing) -> None:
        self.name = name
        self.shown_name = shown_name(name)
        self._packing = packing

    @abstractmethod
    def pack(self, inputs: Inputs) -> Sample:
        """All of it, with what a network with these inputs reads."""

    @abstractmethod
    def play(self, live: bool | None = None, timeout: float = 10.0) -> AbstractContextManager[LongPlayback]:
        """Open it. The arguments are a stream's."""

    def pack_window(self, window: Window, inputs: Inputs) -> Sample:
        """One of its windows, as ``pack`` would store that span."""
        return pack_played(self.shown_name, window, self._packing, inputs)


class VideoSource(Source):
    """A video file, a folder of frames or a stream."""

    def __init__(self, name: str, packing: Packing, footage: Footage) -> None:
        super().__init__(name, packing)
        self.footage = footage
        self.is_stream = is_stream(name)
        self.is_dataset = is_dataset(name)
        self.id = None if self.is_stream else digest_of(os.path.realpath(name))

    def pack(self, inputs: Inputs) -> Sample:
        return pack_in_memory(self.name, self._packing, inputs, self.footage)

    def play(self, live: bool | None = None, timeout: float = 10.0) -> AbstractContextManager[LongPlayback]:
        return play_long(self.name, live, timeout, self.footage.frame_rate, self.footage.raw_rate)


class ArraySource(VideoSource):
    """A file or folder that is read whole, as depth, silhouettes and skeletons are."""

    footage: ArrayFootage

    @contextmanager
    def play(self, live: bool | None = None, timeout: float = 10.0) -> Iterator[LongPlayback]:
        yield ArrayPlayback(self.footage.read_for(self._packing), self.footage.frame_rate)

    def pack_window(self, window: Window, inputs: Inputs) -> Sample:
        return pack_array(self.name, np.stack(window.frames), self.footage.frame_rate, self._packing, inputs)


class FramesSource(Source):
    """RGB frames in memory. They are encoded as a file's would be, so the network meets the noise that it knows."""

    def __init__(self, frames: np.ndarray | Tensor, fps: float, packing: Packing) -> None:
        super().__init__("frames", packing)
        self._frames = RgbFrames(frames, fps)
        self._fps = fps

    def pack(self, inputs: Inputs) -> Sample:
        return pack_played(self.name, self._frames, self._packing, inputs)

    def play(self, live: bool | None = None, timeout: float = 10.0) -> AbstractContextManager[LongPlayback]:
        return nullcontext(EvenPlayback(self._frames, self._fps))
