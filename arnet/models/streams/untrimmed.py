"""UntrimmedNet: recognising and locating actions with only whole videos' labels."""

from itertools import groupby
from typing import Any, Literal, NamedTuple

import torch
from torch import Tensor

from arnet.core.channels import RGB
from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.models.heads.clip_selection import SoftSelection
from arnet.models.heads.pooling import SegmentConsensus
from arnet.models.network import Stream
from arnet.models.ops.chunks import in_chunks
from arnet.models.shots import clips_within_shots, shot_starts


class Detection(NamedTuple):
    """An action in the frames from `start` to before `end`, with its mean probability there."""

    label: str
    start: int
    end: int
    score: float


class UntrimmedNet(Stream):
    """Trains on a few clips proposed from a long video, among which the head selects (Wang et al., 2017).

    In evaluation every frame is a clip of its own.

    Args:
        labels: The classes to score.
        proposals: Draw the clips from within shots, or take equal parts of the video.
        clips: Proposals of each video in a training step.
        segments: Each proposal's features are the mean of one random frame's from this many equal parts of it.
        longest: A shot is divided into proposals of at most this many of the sampled frames.
        cut_threshold: A shot ends where this share of the histograms of gradients moves between two sampled frames.
        frames_at_once: The most frames whose activations the backbone holds.
    """

    def __init__(
        self,
        labels: LabelSpace,
        proposals: Literal["shots", "uniform"] = "shots",
        clips: int = 7,
        segments: int = 3,
        longest: int = 6,
        cut_threshold: float = 0.3,
        frames_at_once: int = 64,
        **kwargs: Any,
    ) -> None:
        super().__init__(labels, **kwargs)
        if min(clips, segments, longest, frames_at_once) < 1 or not 0 < cut_threshold < 1:
            raise ValueError("clips, segments, longest and frames_at_once must be above 0, and cut_threshold in (0, 1)")
        self.proposals = proposals
        self.clips = clips
        self.segments = segments
        self.longest = longest
        self.cut_threshold = cut_threshold
        self.frames_at_once = frames_at_once

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Shorter proposals for fewer sampled frames. ``tiny`` needs no chunks."""
        if scale == "tiny":
            return {"clips": 4, "segments": 2, "longest": 2, "frames_at_once": 512}
        return {"segments": 2, "longest": 3}

    def propose(self, video: Tensor) -> Tensor:
        """``(channels, time, height, width)`` to the ``(clips, 2)`` starts and ends of one step's proposals."""
        frames = video.shape[1]
        if self.proposals == "uniform":
            return torch.linspace(0, frames, self.clips + 1).unfold(0, 2, 1)
        starts = shot_starts(video[RGB].transpose(0, 1), self.cut_threshold)
        spans = torch.tensor(clips_within_shots(starts, frames, self.longest))
        return spans[torch.randperm(len(spans))[torch.arange(self.clips) % len(spans)]]

    def draw_frames(self, videos: Tensor) -> Tensor:
        """``(batch, clips * segments)`` frame numbers, proposal by proposal."""
        start, end = torch.stack([self.propose(video) for video in videos]).split(1, 2)
        shares = (torch.arange(self.segments) + torch.rand(len(videos), self.clips, self.segments)) / self.segments
        return torch.minimum(start + shares * (end - start), end.ceil() - 1).long().flatten(1)

    def forward_features(self, clips: Tensor) -> Tensor:
        """``(batch, channels, time, 1, 1)``: each frame's own."""
        encode = super().forward_features
        frames = clips.transpose(1, 2).flatten(0, 1)[:, :, None]
        vectors = in_chunks(lambda chunk: encode(chunk).mean((2, 3, 4)), frames, self.frames_at_once)
        return vectors.unflatten(0, (clips.shape[0], -1)).mT[..., None, None]

    def forward(self, clips: Tensor) -> Tensor:
        if self.training:
            drawn = clips[torch.arange(len(clips))[:, None], :, self.draw_frames(clips)].transpose(1, 2)
            features = self.forward_features(drawn).unflatten(2, (self.clips, self.segments)).mean(3)
        else:
            features = self.forward_features(clips)
        if not isinstance(self.head, SoftSelection):
            return self.head(features)
        probabilities = self.labels.probabilities(self.head.snippet_logits(features))
        return self.labels.logits((self.head.attention(features) * probabilities).sum(1))

    @torch.no_grad()
    def localise(self, clips: Tensor, min_attention: float = 1e-4, min_score: float = 0.5) -> list[list[Detection]]:
        """Each video's runs of frames that pass both thresholds. Only soft selection has an attention to test."""
        if not isinstance(self.head, SegmentConsensus):
            raise ArnetError(f"Localising needs a head that scores each frame, not a {type(self.head).__name__}.")
        features = self.forward_features(clips)
        scores = self.labels.probabilities(self.head.snippet_logits(features))
        passed = scores > min_score
        if isinstance(self.head, SoftSelection):
            passed &= self.head.attention(features) > min_attention
        return [self._runs(*video) for video in zip(passed.mT.cpu(), scores.mT.cpu(), strict=True)]

    def _runs(self, passed: Tensor, scores: Tensor) -> list[Detection]:
        """From one video's ``(classes, time)`` values, in order of time."""
        found = []
        for label, flags, values in zip(self.labels.classes, passed.tolist(), scores, strict=True):
            end = 0
            for is_action, run in groupby(flags):
                start = end
                end = end + len(list(run))
                if is_action:
                    found.append(Detection(label, start, end, float(values[start:end].mean())))
        return sorted(found, key=lambda detection: detection.start)
