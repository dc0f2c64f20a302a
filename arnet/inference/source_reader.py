"""Reading the files, folders and streams that a checkpoint is given, at the rate of those that it was trained on."""

from contextlib import suppress
from pathlib import Path
from threading import Event

from arnet.core.errors import ArnetError
from arnet.data.sources.frame_rates import check_frame_rate
from arnet.data.sources.lossless.finding import array_footage
from arnet.data.sources.lossless.windows import ArrayWindowReader
from arnet.data.store.dataset import Description
from arnet.data.store.packing import Packing
from arnet.data.video.footage import USUAL_FRAME_RATE, Footage
from arnet.data.video.sliding import Sliding
from arnet.data.video.window_reader import WindowReader
from arnet.modules.checkpoint import CheckpointMetadata

FRAME_RATE_HELP = (
    "Of folders of frames, arrays and keypoints, by default that of the training data's; "
    "and of raw streams such as .h264, by default the one that they state."
)


class SourceReader:
    """Opens sources as a checkpoint's modality.

    Args:
        origin: The checkpoint's.
        frame_rate: The ``--frame_rate`` flag.
    """

    def __init__(self, origin: CheckpointMetadata, frame_rate: float | None = None) -> None:
        check_frame_rate(frame_rate)
        self._packing = Packing(**origin.packing)
        self._frame_rate = frame_rate or _training_rate(origin) or USUAL_FRAME_RATE
        self._raw_rate = frame_rate

    def footage(self, name: str) -> Footage:
        """A file or folder."""
        if self._packing.modality != "video":
            return array_footage(Path(name), self._packing.modality, self._frame_rate)
        return Footage(Path(name), self._frame_rate, raw_rate=self._raw_rate)

    def windows(
        self, name: str, sliding: Sliding, stop: Event | None = None, live: bool | None = None, timeout: float = 10.0
    ) -> WindowReader | ArrayWindowReader:
        """A source's windows. The other arguments are :class:`WindowReader`'s."""
        if self._packing.modality == "video":
            return WindowReader(name, sliding, stop, live, timeout, self._frame_rate, self._raw_rate)
        footage = array_footage(Path(name), self._packing.modality, self._frame_rate)
        return ArrayWindowReader(footage, self._packing, sliding, stop or Event())


def _training_rate(origin: CheckpointMetadata) -> float | None:
    """Checkpoints up to format 4 do not hold it, but their dataset does, if that is still there."""
    if "frame_rate" in origin.packing:
        return origin.packing["frame_rate"]
    with suppress(ArnetError, OSError, KeyError):
        dataset = Description.read(Path(origin.data["root"]))  # never a URL, which a checkpoint could point anywhere
        if any(split.fingerprint == origin.dataset_fingerprint for split in dataset.splits.values()):
            return dataset.packing.frame_rate
    return None
