"""StNet's head."""

from typing import Any

from torch import Tensor, nn

from arnet.models.heads.base import Head


class TemporalXception(Head):
    """Two separable 1D convolutions beside a shortcut, then the maximum over time (StNet, He et al., 2019).

    Args:
        channels: Of the features, which are averaged over space.
        classes: Number of classes.
        width: Channels inside the block.
    """

    def __init__(self, channels: int, classes: int, width: int = 1024, **kwargs: Any) -> None:
        super().__init__(width, classes, **kwargs)
        self.input_norm = nn.BatchNorm1d(channels)
        self.output_norm = nn.BatchNorm1d(width)
        self.branch = nn.Sequential(
            *_separable(channels, width), nn.BatchNorm1d(width), nn.ReLU(), *_separable(width, width)
        )
        self.shortcut = nn.Conv1d(channels, width, 1, bias=False)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Narrower."""
        return Head.shrink(scale, arguments) | {"width": 32 if scale == "tiny" else 256}

    def forward(self, features: Tensor) -> Tensor:
        sequence = self.input_norm(features.mean((3, 4)))
        sequence = self.output_norm(self.branch(sequence) + self.shortcut(sequence)).relu()
        return self.classifier(self.dropout(sequence.amax(2)))


def _separable(channels: int, width: int) -> tuple[nn.Module, nn.Module]:
    channel_wise = nn.Conv1d(channels, channels, 3, padding=1, groups=channels, bias=False)
    return channel_wise, nn.Conv1d(channels, width, 1, bias=False)
