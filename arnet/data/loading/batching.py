"""From samples to a decoded batch, in a loader's worker."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
import torch

from arnet.core.batch import DecodedBatch, Layout
from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.core.recording import Described
from arnet.data.inputs import arrays
from arnet.data.inputs.compressed import predicted_frames
from arnet.data.inputs.features import read_features
from arnet.data.inputs.reading import ExtraReader, Inputs
from arnet.data.loading.plan import Step
from arnet.data.store.shards import Sample
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.decode import decode_frames
from arnet.data.video.sampling import Sampling

_Clips = Sequence[tuple[Sample, np.ndarray]]
"""Samples, each with its ``(clips, time)`` frame numbers."""
_Memory = Callable[[int], torch.Tensor]
"""Gives this many bytes for a batch's pixels."""


def _own_memory(size: int) -> torch.Tensor:
    return torch.empty(size, dtype=torch.uint8)


@dataclass
class BatchDecoder:
    """Turns samples into a :class:`DecodedBatch`.

    Args:
        sampling: Which frames make a clip.
        clips: Evenly spread clips for each video in evaluation; None draws one at random for training.
        labels: The network's classes, which number the samples' labels.
        seed: With the epoch and a sample's position, fixes all of its randomness.
        flip: Mark half of the training clips for mirroring, apart from those that it would mislabel.
        inputs: What is read besides colour.
        readers: Give the batch's extras.
        describe: Gives what takes the place of a sample's clips.
    """

    sampling: Sampling
    clips: int | None
    labels: LabelSpace
    seed: int = 0
    flip: bool = False
    inputs: Inputs = field(default_factory=Inputs)
    readers: Sequence[ExtraReader] = ()
    describe: Callable[[Sample], Described] | None = None

    def __call__(self, samples: Sequence[Sample], step: Step, memory: _Memory = _own_memory) -> DecodedBatch:
        """Decode the samples of one step."""
        if self.describe:
            described, positions = list(map(self.describe, samples)), torch.tensor(step.positions)
            return DecodedBatch(torch.empty(0), [], self._labels(samples), positions, None, described=described)
        chosen, seeds, mirror = [], [], []
        repeats = [0] * len(samples) if step.repeats is None else step.repeats.tolist()
        for sample, position, repeat in zip(samples, step.positions.tolist(), repeats, strict=True):
            facts = sample.facts
            if self.clips is None:
                rng = np.random.default_rng([self.seed, step.epoch, position, repeat])
                chosen.append(self.sampling.draw(facts.frames, facts.fps, rng, facts.times))
                seeds.append(int(rng.integers(2**63)))
                mirror.append(self.flip and rng.random() < 0.5 and self._has_mirror_image(sample))
            else:
                chosen.append(self.sampling.spread(facts.frames, facts.fps, self.clips, facts.times))
            if self.inputs.key_frame:
                chosen[-1] = self.sampling.centred(facts.frames, facts.fps)
        batch = self.of_frames(list(zip(samples, chosen, strict=True)), torch.tensor(step.positions), memory)
        return batch._replace(seeds=seeds or None, mirror=mirror or None)

    def of_frames(self, clips: _Clips, positions: torch.Tensor, memory: _Memory = _own_memory) -> DecodedBatch:
        """An evaluation batch of exactly these frames, or for motion vectors of their nearest predicted ones."""
        if self.inputs.compressed:
            clips = [(each, predicted_frames(numbers, each.facts, self.sampling.snippet)) for each, numbers in clips]
        layouts: list[Layout] = []
        if clips[0][0].suffix == "npy":
            pixels = torch.from_numpy(np.concatenate([read_features(*clip) for clip in clips]))
        elif self.inputs.skeleton:
            pixels = torch.from_numpy(np.concatenate([arrays.read_joints(*clip) for clip in clips]))
        else:
            pixels, layouts = _decode(clips, memory)
        labels = self._labels([sample for sample, _ in clips])
        return DecodedBatch(pixels, layouts, labels, positions, None, None, self._fields(clips), self._extras(clips))

    def _fields(self, clips: _Clips) -> torch.Tensor | None:
        values = []
        for sample, numbers in clips if self.inputs.fields else ():
            with _naming(sample):
                values.append(self.inputs.read_fields(sample, numbers).ravel())
        return torch.from_numpy(np.concatenate(values)) if values else None

    def _extras(self, clips: _Clips) -> dict[str, torch.Tensor] | None:
        read = [{name: each for reader in self.readers for name, each in reader(*clip).items()} for clip in clips]
        return {name: torch.from_numpy(np.concatenate([each[name] for each in read])) for name in read[0]} or None

    def _has_mirror_image(self, sample: Sample) -> bool:
        twins = (self.labels.mirrors[self.labels.numbers[label]] for label in sample.labels if len(self.labels))
        return sample.suffix != "npy" and not self.inputs.skeleton and None not in twins

    def _labels(self, samples: Sequence[Sample]) -> torch.Tensor:
        if not len(self.labels):
            return torch.zeros(len(samples), dtype=torch.long)
        rows = torch.zeros(len(samples), len(self.labels), dtype=torch.long)
        for row, sample in zip(rows, samples, strict=True):
            row[[self.labels.numbers[label] for label in sample.labels]] = 1
        return rows if self.labels.multi_label else rows.argmax(1)


def _decode(clips: _Clips, memory: _Memory) -> tuple[torch.Tensor, list[Layout]]:
    layouts = [
        Layout(len(numbers), numbers.shape[1], each.facts.height // 2 * 2, each.facts.width // 2 * 2)
        for each, numbers in clips
    ]
    sizes = [layout.values for layout in layouts]
    pixels = memory(sum(sizes))
    for place, ((sample, numbers), share) in enumerate(zip(clips, pixels.split(sizes), strict=True)):
        out = share.view(numbers.size, -1, layouts[place].width).numpy()
        if sample.suffix == arrays.SUFFIX:
            arrays.write_grey(sample, numbers, out)
            continue
        with _naming(sample):
            colourspace = decode_frames(sample.video, sample.facts, numbers.ravel().tolist(), out)
        layouts[place] = layouts[place]._replace(colourspace=colourspace)
    return pixels, layouts


@contextmanager
def _naming(sample: Sample) -> Iterator[None]:
    try:
        yield
    except UnusableVideoError as error:
        raise ArnetError(f"The stored video {sample.name} cannot be used: {error}.") from error
