"""The one DataModule that every family of methods shares."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import torch
from torch import Tensor

from arnet.augment.training import Augmentation
from arnet.core.errors import ArnetError, did_you_mean, option
from arnet.core.inputs import CHANNELS, Fields
from arnet.core.labels import LabelSpace
from arnet.core.protocol import Average, resolve_protocol
from arnet.core.skeletons import SKELETONS
from arnet.data.inputs.reading import Inputs
from arnet.data.loading.second_dataset import SecondDataset
from arnet.data.loading.stage_loaders import StageLoaders
from arnet.data.store.cache import SampleCache
from arnet.data.store.dataset import Description, Split
from arnet.data.store.lengths import Lengths, read_lengths
from arnet.data.store.packing import Features
from arnet.data.store.remote import Url, root_at
from arnet.data.store.unlabelled import split_without_labels
from arnet.data.video.sampling import Sampling


class VideoDataModule(StageLoaders):
    """Streams clips from a packed dataset.

    Loaders give a :class:`DecodedBatch` of uint8 frames. On the device, :meth:`on_after_batch_transfer`
    turns it into the :class:`Batch` that a module's steps receive.

    Args:
        root: The folder that ``arnet pack`` wrote, or the URL of a copy, such as https://... or s3://...
        frames: Frames in a clip, or snippets if those are longer than one frame.
        stride: Frames between a clip's frames, at 30 a second. Null takes one from each equal segment.
        size: Side of the square crop.
        batch_size: Clips in a step on each device.
        num_workers: Decoding processes for each device; auto suits the machine.
        snippet: Consecutive frames at each sampled position, as flow stacks need.
        native_stride: Count the stride in each video's own frames.
        augmentation: What happens to training clips.
        eval_frames: Frames in a validation or test clip, if not as in training.
        protocol: The test's views: CLIPSxCROPS such as 10x3, or a published protocol's name.
        val_protocol: The views in validation.
        average: How views combine, unless the protocol's name says.
        seed: Fixes the order and the augmentation. Null follows ``seed_everything``.
        balance: Draw every class equally often. auto does where one class of your own single-label data has
            three times the videos of another, and never on a benchmark. sqrt draws each by the square root
            of its size.
        cache_dir: A local folder that keeps the samples of a dataset at a URL, and hand-crafted descriptors.
        cache_gb: Its size limit, for all datasets together.
        fields: Add channels to the clip: stored flow, or the codec's motion vectors and residuals.
        boxes: Give up to this many stored boxes for each frame.
        key_frame: Centre clips on a sample's middle frame, and show all of that frame, as scoring its actors needs.
        bank: A folder from ``arnet extract``, whose features around each clip come with it.
        bank_window: How many steps of them.
        snippet_stride: Frames between those of a snippet, in the video's own.
        whole_segments: Keep each snippet inside its segment, where it fits.
        skeleton: The kind of skeleton that takes the place of frames; ``fit`` takes it from the dataset.
        unlabelled: Read no labels, and train on the unlabelled split, unless that may be a test list.
        people: Give the objective up to this many people's boxes in each frame of a training clip.
        sound: Give the objective the second of sound around each clip, and another from elsewhere in its video.
        second_root: The folder of another packed dataset, whose training clips join every batch.
        second_share: Its share of `batch_size`.
        whole_frame: Squeeze the whole frame into the square, instead of cutting one out. ``fit`` does so on your own
            data, unless you name a crop or a published protocol.
        adaptive_stride: Spread a clip over all of a video that is shorter than it. ``fit`` does so, and lowers the
            stride to suit the median training video, unless you state a stride.
        test_split: The split that ``test`` scores. Null takes test, but val where the benchmark's papers do, or where
            there is no test split.
    """

    def __init__(
        self,
        root: str | Path,
        frames: int = 8,
        stride: int | None = None,
        size: int = 224,
        batch_size: int = 8,
        num_workers: int | Literal["auto"] = 4,
        snippet: int = 1,
        native_stride: bool = False,
        augmentation: Augmentation | None = None,
        eval_frames: int | None = None,
        protocol: str = "1x1",
        val_protocol: str = "1x1",
        average: Average = "probabilities",
        seed: int | None = None,
        balance: bool | Literal["auto", "sqrt"] = "auto",
        cache_dir: str | Path | None = None,
        cache_gb: float = 50.0,
        fields: Fields | None = None,
        boxes: int = 0,
        key_frame: bool = False,
        bank: str | Path | None = None,
        bank_window: int = 20,
        snippet_stride: int = 1,
        whole_segments: bool = False,
        skeleton: str | None = None,
        unlabelled: bool = False,
        people: int = 0,
        sound: bool = False,
        second_root: str | Path | None = None,
        second_share: float = 0.0,
        whole_frame: bool = False,
        adaptive_stride: bool = False,
        test_split: Literal["val", "test"] | None = None,
    ) -> None:
        super().__init__()
        counts = {"frames": frames, "stride": stride, "size": size, "batch_size": batch_size, "snippet": snippet}
        counts["snippet_stride"] = snippet_stride
        for name, value in (counts | {"eval_frames": eval_frames}).items():
            if value is not None and value < 1:
                raise ArnetError(f"{option(f'data.{name}')} must be at least 1, not {value}.")
        if num_workers != "auto" and num_workers < 0:
            raise ArnetError(f"{option('data.num_workers')} must be auto, or 0 or more, not {num_workers}.")
        self.root, self.size, self.batch_size, self.num_workers = root_at(root), size, batch_size, num_workers
        if not 0 < cache_gb < math.inf:
            raise ArnetError(f"{option('data.cache_gb')} must be above 0, not {cache_gb}.")
        self.cache_dir, self.cache_bytes = cache_dir and Path(cache_dir).expanduser(), round(cache_gb * 1e9)
        self.unlabelled = unlabelled
        self.test_split = test_split
        self.sampling = Sampling(
            frames, stride, snippet, native_stride, snippet_stride, whole_segments, adaptive_stride
        )
        self.augmentation = augmentation or Augmentation("padded" if whole_frame else "resized")
        if key_frame:
            self.augmentation = replace(self.augmentation, crop="stretched")
        bank = Path(bank).resolve() if bank else None
        self.inputs = Inputs(fields, boxes, key_frame, bank, bank_window, skeleton, people, sound)
        if sound and stride is None:
            raise ArnetError(
                f"{option('data.sound')} needs clips of one moment, not frames of a whole video: set "
                f"{option('data.stride')}."
            )
        self.second = SecondDataset.of(second_root, second_share, batch_size)
        self._second_share = second_share
        self.inputs.check_augmentation(self.augmentation)
        self.test_protocol = resolve_protocol(protocol, eval_frames or frames, size, average, whole_frame)
        self.val_protocol = resolve_protocol(val_protocol, eval_frames or frames, size, average, whole_frame)
        if key_frame and max(self.test_protocol.views, self.val_protocol.views) > 1:
            raise ArnetError("A key frame has one view, so the protocol must be 1x1.")
        self.seed = int(os.environ.get("PL_GLOBAL_SEED", 0)) if seed is None else seed
        self.settings = counts | {
            "root": str(self.root.resolve()),
            "native_stride": native_stride,
            "augmentation": asdict(self.augmentation),
            "eval_frames": eval_frames,
            "protocol": protocol,
            "val_protocol": val_protocol,
            "average": average,
            "balance": balance,
            "whole_segments": whole_segments,
            "unlabelled": unlabelled,
            **asdict(self.inputs),
            "bank": self.inputs.bank and str(self.inputs.bank),
            "second_root": self.second and str(self.second.root),
            "second_share": second_share,
            "whole_frame": whole_frame,
            "adaptive_stride": adaptive_stride,
            "test_split": test_split,
        }
        self.protocol = self.test_protocol

    @classmethod
    def from_settings(cls, settings: dict[str, Any]) -> "VideoDataModule":
        """The DataModule whose :attr:`settings` these are."""
        augmentation = settings["augmentation"]
        if isinstance(augmentation, dict):
            augmentation = Augmentation(**augmentation)
        return cls(**settings | {"augmentation": augmentation})

    def setup(self, stage: str) -> None:
        """Open the splits of `stage`."""
        self.protocol = self.val_protocol if stage in ("fit", "validate") else self.test_protocol
        self._training = self.second_training = self.evaluated = None
        if self.inputs.skeleton:
            self.protocol = replace(self.protocol, crops=1)
        if stage == "predict":
            return
        self.description = Description.read(self.root)
        self.labels = LabelSpace(()) if self.unlabelled else self.description.labels
        if not self.description.classes and not self.unlabelled:
            raise ArnetError(f"{self.root} has no labels: `arnet predict` can name its videos' actions.")
        self.inputs.check_dataset(self.root, self.description, training=stage == "fit")
        self.use_features(self.description.features, compare=False)
        splits = self.description.splits
        cache = None
        if self.cache_dir and isinstance(self.root, Url):
            cache = SampleCache(self.cache_dir, self.cache_bytes, f"{self.root} {self.description.job}")
        if stage == "fit":
            if self.unlabelled:
                self.training_name = split_without_labels(self.root, self.description)
            self._training = Split(self.root, self.training_name, cache)
            if not self.description.features:
                self.description.check_crop(self.size)
            self.evaluated = Split(self.root, "val", cache) if "val" in splits else None
            if self.second:
                self.second_training = self.second.open(self.root, self.inputs, self.size)
            elif self._second_share:
                raise ArnetError(
                    f"This method also trains on a second packed dataset: pass {option('data.second_root')}."
                )
        else:
            name = "val" if stage == "validate" else self.test_split or self.description.tested_split
            self.evaluated = Split(self.root, name, cache)

    @cached_property
    def training_lengths(self) -> Lengths:
        """How long the training videos are. Call ``setup("fit")`` first."""
        return read_lengths(self.root, self.training_name, self.description)

    def training_notes(self) -> Iterator[str]:
        """Also how much of a frame, and of a video, the network sees."""
        yield from super().training_notes()
        if self.describe or self.inputs.skeleton or self.inputs.key_frame:
            return
        if not self.description.benchmark and not self.description.features:
            yield from self._notes_on_frames()
        if self.sampling.stride or self.sampling.snippet_stride > 1 or self.sampling.adaptive_stride:
            yield from self._notes_on_stride()

    def _notes_on_frames(self) -> Iterator[str]:
        if self.test_protocol.whole_frame:
            yield f"The whole frame is squeezed to {self.size} by {self.size} pixels ({option('data.whole_frame')})."
        elif self.test_protocol.crops == 1:
            setting = option("data.whole_frame")
            yield f"With this crop or protocol, a test sees only the centre of the frame ({setting})."

    def _notes_on_stride(self) -> Iterator[str]:
        lengths = self.training_lengths
        sampling = self.sampling
        if sampling.adaptive_stride:
            name = "stride" if sampling.stride else "snippet_stride"
            yield (
                f"{option(f'data.{name}')} is {getattr(sampling, name)}, fitted to training videos whose median "
                "length is "
                f"{lengths.median_seconds:.1f} s."
            )
        if short := lengths.count_shorter_than(sampling):
            outcome = "is spread over each" if sampling.adaptive_stride else "holds their last frame"
            setting = option("data.adaptive_stride")
            yield f"{short} training videos are shorter than a clip, which {outcome} ({setting})."

    def use_labels(self, labels: LabelSpace) -> None:
        """Number the classes as a network does, matching them by name."""
        if self.unlabelled:
            return
        for split in filter(None, [self._training, self.evaluated]):
            for name in sorted(set(split.classes) - set(labels.classes)):
                raise ArnetError(
                    f"{split.folder} has the unknown class '{name}', which the model does not score."
                    + did_you_mean(name, labels.classes)
                )
            if self.description.multi_label and not labels.multi_label:
                raise ArnetError(f"{self.root} has several labels for a video, but the model gives one.")
            if self.description.labels.parts != labels.parts:
                raise ArnetError(f"{self.root} and the model do not both have labels in parts, such as verb and noun.")
        self.labels = labels
        if self.protocol.crops == 10 and None in labels.mirrors:
            self.protocol = replace(self.protocol, crops=5)  # a mirror image would show no known class

    def use_features(self, features: Features | None, compare: bool = True) -> None:
        """Serve a network that reads these features, or frames. Features have no crops."""
        if compare and (self._training or self.evaluated):
            held = self.description.features
            if held and not features:
                raise ArnetError(f"{self.root} holds features, but the network reads videos.")
            if features and features.meaning != (held and held.meaning):
                raise ArnetError(f"{self.root} does not hold the features that the network was trained on.")
        if features:
            self.protocol = replace(self.protocol, crops=1)

    def example(self, batch: int, frames: int, size: int) -> tuple[Tensor, dict[str, Tensor]]:
        """Random clips of `frames` positions and their extras, in the form that a network gets."""
        time, inputs, extras = frames * self.sampling.snippet, self.inputs, {}
        shape = CHANNELS[inputs.fields], time, size, size
        with suppress(ArnetError):  # a network can be counted without a dataset
            if features := Description.read(self.root).features:
                shape = features.width, time, features.grid, features.grid
        if inputs.skeleton:
            shape = 3, time, SKELETONS[inputs.skeleton].joints, SKELETONS[inputs.skeleton].bodies
        if inputs.boxes:
            extras["boxes"] = torch.rand(batch, time, inputs.boxes, 4) / 2 + torch.tensor([0, 0, 0.5, 0.5])
        if inputs.banked:
            extras["bank"] = torch.rand(batch, inputs.bank_window, inputs.banked.width)
            extras["bank_mask"] = torch.ones(batch, inputs.bank_window, dtype=torch.bool)
        return torch.rand(batch, *shape), extras
