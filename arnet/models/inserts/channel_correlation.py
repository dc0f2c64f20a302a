"""The spatio-temporal channel correlation block."""

from torch import Tensor, nn

from arnet.models.inserts.positions import narrowed
from arnet.models.ops.grids import pool_to_bins

_NARROWEST = 8


class ChannelCorrelation(nn.Module):
    """Scale each channel by the mean of two squeeze-and-excitation gates (STC, Diba et al., 2018).

    The spatial branch pools over space alone, so its gate depends on the order of the frames. The temporal branch
    pools over time as well.

    Args:
        channels: Channels of the input.
        frames: Time steps that the spatial branch reads. Features of another length are averaged into this many.
        reduction: Divides each branch's descriptor, to give its bottleneck, which is at least 8 wide.
    """

    def __init__(self, channels: int, frames: int = 4, reduction: int = 16) -> None:
        super().__init__()
        if frames < 1:
            raise ValueError(f"frames must be at least 1, got {frames}")
        self.frames = frames
        self.spatial, self.temporal = (_gate(steps * channels, channels, reduction) for steps in (frames, 1))

    def gates(self, clip: Tensor) -> tuple[Tensor, Tensor]:
        """The ``(batch, channels)`` gates of the spatial and the temporal branch."""
        steps = clip.mean((3, 4), keepdim=True)
        return self.spatial(pool_to_bins(steps, (self.frames, 1, 1)).flatten(1)), self.temporal(steps.mean((2, 3, 4)))

    def forward(self, clip: Tensor) -> Tensor:
        spatial, temporal = self.gates(clip)
        return clip * ((spatial + temporal) / 2)[..., None, None, None]


def _gate(descriptor: int, channels: int, reduction: int) -> nn.Sequential:
    width = max(_NARROWEST, narrowed(descriptor, reduction))
    return nn.Sequential(nn.Linear(descriptor, width), nn.ReLU(), nn.Linear(width, channels), nn.Sigmoid())
