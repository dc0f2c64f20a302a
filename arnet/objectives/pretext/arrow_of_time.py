"""Telling whether a clip plays forwards or backwards."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from arnet.core.batch import Batch
from arnet.core.channels import RGB
from arnet.core.errors import ArnetError, option
from arnet.models import Stream
from arnet.models.ops.grids import pool_to_bins
from arnet.objectives.pretext.base import ANSWERABLE, Pretext, repeated_frames
from arnet.objectives.pretext.borders import without_borders


class TemporalCam(nn.Module):
    """T-CAM's layers after the trunk: the groups' maps side by side, convolutions, an average and a logistic unit.

    Args:
        channels: Channels of the features.
        groups: The features' time steps. Any other number is averaged to it.
        width: Channels of the three convolutions.
        dropout: After each of them.

    Shape:
        ``(batch, channels, time, height, width)`` to ``(batch,)`` logits, positive for forwards.
    """

    def __init__(self, channels: int, groups: int, width: int, dropout: float) -> None:
        super().__init__()
        self.groups = groups
        self.convs = nn.Sequential()
        self.unit = nn.Linear(width, 1)
        for inputs in (groups * channels, width, width):
            conv = nn.Conv2d(inputs, width, 3, padding=1, bias=False)
            self.convs.append(nn.Sequential(conv, nn.BatchNorm2d(width), nn.ReLU(), nn.Dropout(dropout)))

    def activation_map(self, features: Tensor) -> Tensor:
        """``(batch, height, width)``: each place's evidence for forwards."""
        return torch.einsum("bchw,c->bhw", self._maps(features), self.unit.weight[0])

    def forward(self, features: Tensor) -> Tensor:
        return self.unit(self._maps(features).mean((2, 3)))[:, 0]

    def _maps(self, features: Tensor) -> Tensor:
        groups = pool_to_bins(features, (self.groups, *features.shape[3:]))  # type: ignore[arg-type]
        return self.convs(groups.transpose(1, 2).flatten(1, 2))


class ArrowOfTime(Pretext):
    """Show every clip both ways, and ask which way each plays (Wei et al., 2018).

    The frames are reversed before the front end, so flow is computed afresh. Negated flow would lie where things
    arrive, not where they start, and so give the answer away. The camera's motion is for the front end to remove, as
    ``FlowStack``'s ``subtract_camera`` does. The control first reverses half of the videos, at random.

    Args:
        groups: Temporal groups, whose maps are concatenated in order.
        width: Channels of the convolutions that follow.
        dropout: After each of them.
        remove_borders: Cut off black bars, in which a codec's traces show the direction.
    """

    def __init__(
        self, groups: int = 2, width: int = 1024, dropout: float = 0.5, remove_borders: bool = True, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        if min(groups, width) < 1:
            raise ValueError(f"groups and width must be at least 1, got {groups} and {width}")
        self.groups = groups
        self.width = width
        self.dropout = dropout
        self.remove_borders = remove_borders

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Narrower, and without dropout."""
        return {"width": 32 if scale == "tiny" else 128, "dropout": 0.0}

    def prepare(self, network: Stream) -> None:  # type: ignore[override]
        self.cam = TemporalCam(network.backbone.channels, self.groups, self.width, self.dropout)

    def questions(self, clips: Tensor) -> tuple[Tensor, Tensor]:
        """Each clip and then its reverse, ``(2 * batch, 3, time, height, width)``, and which of them play forwards."""
        clips = without_borders(clips[:, RGB]) if self.remove_borders else clips[:, RGB]
        if self.control:
            clips = clips.where(torch.rand(len(clips), 1, 1, 1, 1, device=clips.device) < 0.5, clips.flip(2))
        shown = torch.stack([clips, clips.flip(2)], 1).flatten(0, 1)
        return shown, torch.arange(len(shown), device=clips.device) % 2 == 0

    def outcomes(self, network: Stream, batch: Batch) -> dict[str, Tensor]:
        if batch.clips.shape[2] < 2:
            raise ArnetError(f"The arrow of time needs clips of at least 2 frames: raise {option('data.frames')}.")
        shown, is_forwards = self.questions(batch.clips)
        logits = self.cam(network.forward_features(shown)).float()
        loss = functional.binary_cross_entropy_with_logits(logits, is_forwards.float(), reduction="none")
        outcomes = {"loss": loss, "accuracy": (logits > 0) == is_forwards, "baseline": torch.full_like(loss, 0.5)}
        means = {name: values.float().view(-1, 2).mean(1) for name, values in outcomes.items()}
        # A short video holds its last frame. Leaving out only such clips would make a held first frame a clue.
        is_held = repeated_frames(batch.clips)
        return means | {ANSWERABLE: ~(is_held[:, 1] | is_held[:, -1])}
