"""A checkpoint that scores one window of footage at a time, and the windows that suit it."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from arnet.config.checkpoint_cli import CheckpointCLI
from arnet.core.errors import ArnetError
from arnet.data.sources.lossless.windows import ArrayWindow
from arnet.data.store.dataset import Description
from arnet.data.store.lengths import read_lengths
from arnet.data.video.sampling import STRIDE_FPS
from arnet.data.video.sliding import Sliding, Window
from arnet.inference.feeding import Feeder
from arnet.metrics.evaluation import check_finite
from arnet.modules.checkpoint import CheckpointMetadata
from arnet.modules.detection import DetectionModule

_SHORTEST_SECONDS, _USUAL_SECONDS = 0.5, 2.0


class WindowScorer:
    """Gives the probabilities that ``predict`` gives a video, for its central view unless ``--protocol`` is set.

    It calls the module's step itself: Lightning's loop fetches a batch ahead, which a live result would wait for.
    """

    def __init__(self, cli: CheckpointCLI) -> None:
        self._module, self._data, self._origin = cli.model, cli.datamodule, cli.origin
        self._trainer = trainer = cli.lone_trainer()
        self._device = trainer.strategy.root_device
        self._feeder = Feeder(cli.origin, self._data, cli.config.extractor, cli.config.trust, self._device)
        self._module.trainer, trainer.datamodule = trainer, self._data  # type: ignore[attr-defined]
        self._data.setup("predict")
        if not cli.config.protocol:
            self._data.protocol = replace(self._data.protocol, clips=1, crops=1)
        self._module.setup("predict")
        self._module.to(self._device).eval()

    def __call__(self, name: str, window: Window | ArrayWindow) -> Tensor:
        """``(classes,)``."""
        decoded = self._data.transfer_batch_to_device(self._feeder.of_window(name, window), self._device, 0)
        with torch.inference_mode():
            batch = self._data.on_after_batch_transfer(decoded)
            with self._trainer.precision_plugin.predict_step_context():
                (probabilities,) = self._module.predict_step(batch, 0).cpu()  # type: ignore[arg-type]
        if isinstance(self._module, DetectionModule):
            self._module.people.clear()
        check_finite(probabilities, "scores")
        return probabilities

    def sliding(self, seconds: float | None, step: float | None) -> tuple[Sliding, str]:
        """Windows of these `seconds` or of the default length, and in words where that length comes from."""
        sliding = self._feeder.sliding(seconds or _SHORTEST_SECONDS, step)
        sampling = sliding.sampling
        if sampling.stride is not None:
            return sliding, "never shorter than the network's clip"
        if seconds:
            return sliding, "as asked"
        # A longer window blurs a segment's edges, but in a shorter one than this, the clip would repeat frames.
        filled = sampling.frames * sampling.snippet / (sliding.sampled_fps or STRIDE_FPS)
        usual, typical = max(_USUAL_SECONDS, filled), _median_training_seconds(self._origin)
        if typical is None:
            return replace(sliding, seconds=usual), "the training videos' length is not known here"
        why = f"the median training video lasts {typical:.2f} s"
        return replace(sliding, seconds=round(min(usual, typical), 2)), why


def _median_training_seconds(origin: CheckpointMetadata) -> float | None:
    if origin.median_seconds is not None:
        return origin.median_seconds
    # Before format 5, only the dataset knew.
    root = Path(origin.data["root"])  # never a URL, which a checkpoint could point anywhere
    with suppress(ArnetError, OSError, KeyError):
        dataset = Description.read(root)
        if dataset.splits["train"].fingerprint == origin.dataset_fingerprint:
            return read_lengths(root, "train", dataset).median_seconds
    return None
