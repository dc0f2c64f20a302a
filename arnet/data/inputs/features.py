"""Samples that hold features instead of a video: an array of ``(steps, width, grid, grid)`` in ``KEY.npy``."""

import io
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from numpy.lib import format as npy
from torch import Tensor

from arnet.core import experiments
from arnet.core.errors import ArnetError, listed, option
from arnet.core.recording import Modality
from arnet.data.inputs.base import ONLY_FRAMES, DatasetContent, Input, RunSettings
from arnet.data.store.dataset import Description
from arnet.data.store.packing import Features
from arnet.data.store.remote import Root
from arnet.data.store.shards import Sample
from arnet.data.video.encode import VideoFacts
from arnet.models import backbones

# Bytes are YouTube-8M's quantised values, which its starter code spreads over [-2, 2] in this way.
_QUANTUM = np.float32(4 / 255)
_LOWEST = np.float32(4 / 512 - 2)


@dataclass(frozen=True)
class StoredFeatures(DatasetContent):
    """``(clips, width, time, grid, grid)`` floats, which ``arnet extract`` or a benchmark's authors computed.

    Args:
        features: What they are.
        modality: That of the samples which they were computed from.
    """

    features: Features = field()  # or the base class's None would be its default
    modality: Modality = "video"

    name = "features"
    unit = "features"

    def method_layers(self, section: dict[str, Any] | None) -> list[dict[str, Any]]:
        """They take the place of the trunk."""
        if section is None:
            able = [slug for slug in experiments.names("method") if "on_features" in experiments.read("method", slug)]
            raise ArnetError(
                f"The dataset holds features, but this method reads videos: choose from {listed(able, 12)}."
            )
        trunk = {
            "front_end": {"class_path": "arnet.models.front_ends.Unchanged", "channels": self.features.width},
            "backbone": {"class_path": "arnet.models.backbones.StoredFeatures", "audio": self.features.audio},
        }
        return [{"model.network": trunk, "data.snippet": 1}, section]

    @classmethod
    def fit_settings(cls, run: RunSettings) -> dict[str, Any]:
        """A run's config.yaml may meet other data than it was made for."""
        if not run.dataset or backbones.StoredFeatures not in run.components:
            return {}
        features = run.dataset.features
        if features is None:
            root = run.values["data.root"]
            raise ArnetError(f"{root} holds videos, but these settings are for a dataset of features.")
        return {"model.network": {"front_end.channels": features.width, "backbone.audio": features.audio}}

    def check_dataset(self, root: Root, description: Description, training: bool = False) -> None:
        if not description.features or description.features.meaning != self.features.meaning:
            raise ArnetError(f"{root} does not hold the features that the network was trained on.")

    def check_beside(self, other: Input, root: Root) -> None:
        if other.is_packed:
            raise ArnetError(f"{root} holds features, which have no {other.name} ({option(f'data.{other.setting}')}).")

    def refusals(self) -> Mapping[str, str]:
        return {
            "export": f"it reads stored features, {ONLY_FRAMES}",
            "explain": (
                "it reads stored features, which have no pixels to draw on: explain the checkpoint that extracted them"
            ),
            "probe": "it reads stored features, not frames. Probe the checkpoint that extracted them",
        }

    def read(self, sample: Sample, numbers: np.ndarray) -> dict[str, np.ndarray]:
        return {self.name: read_features(sample, numbers)}

    def example(self, batch: int, time: int) -> dict[str, Tensor]:
        return {self.name: torch.rand(batch, self.features.width, time, self.features.grid, self.features.grid)}

    def not_counted(self, description: Description) -> Iterator[str]:
        yield "the features' extractor"

    def result_settings(self) -> dict[str, Any]:
        # Each official split has an extractor of its own, so the weights' digest would keep them apart.
        return {f"extractor.{key}": value for key, value in (self.features.extractor or {}).items() if key != "digest"}

    def with_features(self, extracted: Sample, pack: Callable[[], Sample]) -> Sample:
        return extracted


def npy_header(steps: int, rows: np.ndarray) -> bytes:
    """What precedes the values of an array that has `steps` rows like these."""
    header = io.BytesIO()
    npy.write_array_header_1_0(
        header, {"descr": rows.dtype.str, "fortran_order": False, "shape": (steps, *rows.shape[1:])}
    )
    return header.getvalue()


def read_features(sample: Sample, numbers: np.ndarray) -> np.ndarray:
    """From ``(clips, frames)`` step numbers to ``(clips, width, frames, grid, grid)`` floats."""
    try:
        file = io.BytesIO(sample.video)
        npy.read_magic(file)
        shape, is_fortran, dtype = npy.read_array_header_1_0(file)
        if is_fortran or len(shape) != 4 or not (dtype == np.uint8 or dtype.kind == "f"):
            raise ValueError(dtype)
        steps = np.frombuffer(sample.video, dtype, offset=file.tell()).reshape(shape)[numbers]
    except (ValueError, IndexError) as error:
        raise ArnetError(f"The stored sample {sample.name} is not an array of features.") from error
    values = steps * _QUANTUM + _LOWEST if dtype == np.uint8 else steps
    return np.ascontiguousarray(values.swapaxes(1, 2), np.float32)


def start_in_source(facts: VideoFacts) -> float:
    """The second of its source recording at which a sample starts."""
    return facts.span[0] if facts.span else 0.0
