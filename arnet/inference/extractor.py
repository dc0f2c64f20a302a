"""A checkpoint that turns videos into features, for ``extract`` and again for ``predict``."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, replace
from itertools import chain, groupby
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch

from arnet.config.checkpoints import keep_one_stream, load
from arnet.core.batch import DecodedBatch
from arnet.core.errors import ArnetError, option
from arnet.core.machine import usable_cores
from arnet.data.inputs.feature_windows import Windows
from arnet.data.inputs.features import npy_header
from arnet.data.loading.datamodule import VideoDataModule
from arnet.data.store.dataset import Split
from arnet.data.store.packing import Features
from arnet.data.store.shards import Sample
from arnet.data.video.encode import VideoFacts
from arnet.models.digest import digest_of_weights
from arnet.models.embedding import Embedder
from arnet.modules import VideoModule
from arnet.published import catalogue

_In = TypeVar("_In")
_Out = TypeVar("_Out")
_DATA_ARGUMENTS = (
    "frames",
    "stride",
    "snippet",
    "native_stride",
    "snippet_stride",
    "whole_segments",
    "size",
    "fields",
    "boxes",
)
# Records from before these settings must equal those that leave them off.
_OFF_UNLESS_RECORDED = ("whole_frame", "adaptive_stride")


class Extractor:
    """Gives one vector, or map, for each window of a video: one view, as in a test, in fp32.

    Args:
        module: The checkpoint's.
        data: Preprocesses as its protocol says.
        device: Where to compute.
        rate: Windows a second.
        window: Their least length in seconds.
        grid: The side of the maps.
    """

    def __init__(
        self, module: VideoModule, data: VideoDataModule, device: torch.device, rate: float, window: float, grid: int
    ) -> None:
        self.data, self._device, self._digest = data, device, digest_of_weights(module.network)
        self.rate = rate
        data.labels, data.protocol = module.labels, replace(data.protocol, clips=1, crops=1)
        # A classifier of people reads a key frame's boxes, which other windows lack, so its trunk speaks instead.
        if scores_people := data.inputs.key_frame:
            data.inputs = replace(data.inputs, boxes=0)
        self._windows = Windows(replace(data.sampling, frames=data.protocol.frames), rate, window)
        with torch.random.fork_rng([]), _exactly():
            torch.default_generator.manual_seed(0)
            clips, extras = data.example(2, data.protocol.frames, data.protocol.size)
            if read := module.origin and module.origin.features:  # whose dataset need not be here
                clips = torch.rand(2, read["width"], clips.shape[2], read["grid"], read["grid"])
            clips[1] /= 3
            example = clips.to(device), {name: each.to(device) for name, each in extras.items()}
            self._embed = Embedder(module.network.to(device), example, grid if grid > 1 or scores_people else None)

    @classmethod
    def recorded(cls, features: Features, moved: str | None, trust: Sequence[str], device: torch.device) -> "Extractor":
        """The extractor that made `features`, from where it lay then, or from `moved`."""
        if not (made := features.extractor):
            raise ArnetError(
                "The checkpoint reads features that arnet cannot compute from a video: pass a dataset of them."
            )
        source = moved or str(made.get("checkpoint"))
        # What a checkpoint or a dataset names is never fetched, unless it is one of arnet's own catalogue.
        known = [spelling for name in catalogue.entries() for spelling in (name, name.partition("/")[2])]
        if not (moved or Path(source).exists() or source in known):
            raise ArnetError(
                f"The checkpoint reads the features of {source}, which is not here: pass it as {option('extractor')}."
            )
        module = load(source, trust)
        if made.get("stream") is not None:
            keep_one_stream(module, str(made["stream"]))
        if digest_of_weights(module.network) != made.get("digest"):
            raise ArnetError(
                f"{source} has other weights than made the checkpoint's features: pass {option('extractor')}."
            )
        if module.origin and (module.origin.features or module.origin.bank):
            raise ArnetError(f"{source} reads stored features itself: run `arnet extract`, and pass its dataset.")
        try:
            arguments = {key: made[key] for key in _DATA_ARGUMENTS}
            arguments |= {key: made.get(key, False) for key in _OFF_UNLESS_RECORDED}
            data = module.datamodule(Path(source), protocol="1x1", eval_frames=None, **arguments)
            data.protocol = replace(data.protocol, short_side=made["short_side"])
            return cls(module, data, device, made["rate"], made["window"], features.grid)
        except (KeyError, TypeError) as error:
            raise ArnetError(f"The checkpoint's record of its extractor {source} is damaged.") from error

    def features(self, checkpoint: str, stream: str | None) -> Features:
        """What a dataset records, from which :meth:`recorded` rebuilds this."""
        protocol, windows, inputs = self.data.protocol, self._windows, self.data.inputs
        made = {"checkpoint": checkpoint, "digest": self._digest, "rate": windows.rate, "window": windows.seconds}
        made |= asdict(windows.sampling) | {"size": protocol.size, "short_side": protocol.short_side}
        made |= {"fields": inputs.fields, "boxes": inputs.boxes, "stream": stream, "whole_frame": protocol.whole_frame}
        made = {key: value for key, value in made.items() if value or key not in _OFF_UNLESS_RECORDED}
        return Features(self._embed.width, self._embed.grid, extractor=made)

    def stream(self, samples: Iterable[Sample], split: Split | None) -> Iterator[tuple[VideoFacts, Iterator[Any]]]:
        """Each sample's new facts, and its features in chunks, which must be read before the next sample's."""
        decoder = self.data.evaluation_decoder(split)

        def jobs() -> Iterator[tuple[int, Sample, VideoFacts, np.ndarray]]:
            for place, sample in enumerate(samples):
                numbers, facts = self._windows(sample.facts)
                for start in range(0, len(numbers), self.data.batch_size):
                    # The dataset's classes need not be the network's.
                    yield place, replace(sample, labels=()), facts, numbers[start : start + self.data.batch_size]

        def decode(job: tuple[int, Sample, VideoFacts, np.ndarray]) -> tuple[int, str, VideoFacts, DecodedBatch]:
            place, sample, facts, numbers = job
            return place, sample.name, facts, decoder.of_frames([(sample, numbers)], torch.tensor([place]))

        suited = 1 if self._device.type == "cpu" else min(12, usable_cores())
        threads = suited if self.data.num_workers == "auto" else max(1, self.data.num_workers)
        for _, group in groupby(_ahead(decode, jobs(), threads), key=lambda each: each[0]):
            _, name, facts, first = next(group)
            batches = chain([first], (batch for *_, batch in group))  # noqa: B031
            yield facts, (self.of_batch(name, batch) for batch in batches)

    def __call__(self, sample: Sample) -> Sample:
        """The sample as ``extract`` would store it."""
        stream = self.stream([sample], None)
        facts, chunks = next(stream)
        array = np.concatenate(list(chunks))
        return Sample(npy_header(len(array), array) + array.tobytes(), sample.name, sample.labels, facts, suffix="npy")

    def of_batch(self, name: str, decoded: DecodedBatch) -> np.ndarray:
        """``(windows, width, grid, grid)`` for decoded windows of the video with this name."""
        with _exactly():
            batch = self.data.on_after_batch_transfer(self.data.transfer_batch_to_device(decoded, self._device, 0))
            features = self._embed(batch.clips, batch.extras)
        if not features.isfinite().all():
            raise ArnetError(f"The network's features of {name} are not finite, so its training diverged.")
        return features.cpu().numpy()


def _exactly() -> Any:
    """A context in which a GPU repeats itself, and does not round fp32 convolutions to 10 bits."""
    return torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=False)


def _ahead(function: Callable[[_In], _Out], items: Iterable[_In], threads: int) -> Iterator[_Out]:
    """``map``, a few items ahead. Threads suffice, because PyAV releases the GIL."""
    with ThreadPoolExecutor(threads) as pool:
        waiting = deque[Future[_Out]]()
        for item in items:
            waiting.append(pool.submit(function, item))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
