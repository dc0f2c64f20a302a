"""The costly network that a selector uses sparingly, and the cheap one that helps it choose."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from arnet.core.channels import RGB
from arnet.core.devices import to_device_async
from arnet.core.errors import ArnetError, option
from arnet.core.labels import LabelSpace
from arnet.models.backbones import Backbone
from arnet.models.front_ends.base import snippets
from arnet.models.front_ends.rgb import Rgb
from arnet.models.network import Network, Stream
from arnet.models.ops.chunks import in_chunks
from arnet.models.ops.symbolic import is_symbolic
from arnet.models.selectors.base import Selector


def spaced(videos: int, length: int, count: int, at_random: bool = False) -> Tensor:
    """``(videos, count)`` places below `length`: the middle of each equal segment, or anywhere in it."""
    count = min(count, length)
    offsets = torch.rand(videos, count) if at_random else torch.full((videos, count), 0.5)
    return ((torch.arange(count) + offsets) * length / count).long().clamp_max(length - 1)


def take(candidates: Tensor, places: Tensor) -> Tensor:
    """Each video's own ``(videos, count)`` places among its ``(videos, length, ...)`` candidates."""
    return candidates[
        torch.arange(places.shape[0], device=candidates.device)[:, None], to_device_async(places, candidates)
    ]


class CostlySelector(Selector):
    """Divides a video into candidates, and runs a costly network on some of them.

    Args:
        labels: The classes to score.
        costly: Built from the classes. Where it is itself a selector, only its own costly network runs.
        snippet: Frames in a candidate.
        frames_at_once: The most frames whose activations a backbone holds.
    """

    def __init__(
        self, labels: LabelSpace, costly: Callable[[LabelSpace], Network], snippet: int = 1, frames_at_once: int = 64
    ) -> None:
        super().__init__(labels)
        if min(snippet, frames_at_once) < 1:
            raise ValueError(f"snippet and frames_at_once must be at least 1, got {snippet} and {frames_at_once}")
        self.costly = costly(labels)
        self.snippet = snippet
        self.frames_at_once = frames_at_once

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """``tiny`` needs no chunks."""
        return {"frames_at_once": 512} if scale == "tiny" else {}

    @property
    def recogniser(self) -> Network:
        """The network that reads a chosen candidate."""
        return self.costly.recogniser if isinstance(self.costly, CostlySelector) else self.costly

    @property
    def stream(self) -> Stream:
        """The recogniser, for a selector that reads its features."""
        if not isinstance(recogniser := self.recogniser, Stream):
            raise ArnetError(
                f"{type(self).__name__} reads one backbone's features, so its {option('teacher')} or "
                f"{option('model.network.costly')} "
                f"must be a Stream, not a {type(recogniser).__name__}."
            )
        return recogniser

    def candidates(self, clips: Tensor) -> Tensor:
        """``(videos, candidates, channels, snippet, height, width)``."""
        return snippets(clips, self.snippet).transpose(1, 2)

    def costly_logits(self, chosen: Tensor) -> Tensor:
        """``(videos, count, ...)`` candidates to ``(videos, count, classes)``."""
        return self._each(self.recogniser, chosen)

    def costly_features(self, chosen: Tensor) -> Tensor:
        """``(videos, count, ...)`` candidates to ``(videos, count, channels)``."""
        return self._each(lambda clips: self.stream.forward_features(clips).mean((2, 3, 4)), chosen).float()

    def features_where(self, wanted: Tensor, chosen: Tensor) -> Tensor:
        """One candidate of each video to ``(videos, channels)``, with zeros and no work where it is not `wanted`."""
        if is_symbolic(wanted) or wanted.all():
            return self.costly_features(chosen[:, None])[:, 0]
        read = self.costly_features(chosen[wanted, None])[:, 0]
        return read.new_zeros(len(wanted), read.shape[1]).index_put((wanted,), read)

    def averaged(self, chosen: Tensor) -> Tensor:
        """The ``(videos, classes)`` logits of the mean of the costly network's probabilities."""
        return self.labels.logits(self.labels.probabilities(self.costly_logits(chosen)).mean(1))

    def _each(self, function: Callable[[Tensor], Tensor], chosen: Tensor) -> Tensor:
        at_once = max(1, self.frames_at_once // self.snippet)
        return in_chunks(function, chosen.flatten(0, 1), at_once).unflatten(0, chosen.shape[:2])


class Glance(nn.Module):
    """A cheap backbone's features of each candidate's middle frame, scaled down.

    Args:
        backbone: Built from 3 channels.
        size: Side of the frames that it sees.
        frames_at_once: The most frames whose activations it holds.

    Shape:
        ``(videos, candidates, channels, snippet, height, width)`` to ``(videos, candidates, features)``.
    """

    def __init__(self, backbone: Callable[[int], Backbone], size: int, frames_at_once: int) -> None:
        super().__init__()
        if size < 1:
            raise ValueError(f"cheap_size must be at least 1, got {size}")
        self.front_end = Rgb()
        self.backbone = backbone(3)
        self.channels = self.backbone.channels
        self.size = size
        self.frames_at_once = frames_at_once

    @staticmethod
    def shrunk(scale: str) -> dict[str, Any]:
        """A selector's ``cheap`` and ``cheap_size`` at `scale`, which keep it far below the costly network."""
        if scale != "tiny":
            return {"cheap_size": 48}
        return {"cheap_size": 24, "cheap": {"class_path": "arnet.models.backbones.ResNet", "depth": 18, "width": 4}}

    def forward(self, candidates: Tensor) -> Tensor:
        middles = candidates[:, :, RGB, candidates.shape[3] // 2]
        videos = [middles.flatten(0, 1)] if is_symbolic(middles) else middles  # one by one, nothing is copied
        frames = torch.cat([functional.interpolate(video, self.size, mode="area") for video in videos])
        features = in_chunks(self._encode, frames[:, :, None], self.frames_at_once)
        return features.unflatten(0, candidates.shape[:2]).float()

    def _encode(self, frames: Tensor) -> Tensor:
        return self.backbone(self.front_end(frames)).mean((2, 3, 4))
