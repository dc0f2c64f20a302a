"""Plain stacks of 3D convolutions: C3D and LTC."""

from typing import Any

import torch
from torch import Tensor, nn

from arnet.models.backbones.base import Backbone
from arnet.models.backbones.plain_layers import FullyConnected, rectified
from arnet.models.layers import Conv3d, Size3
from arnet.models.ops.grids import Halve


class Plain3d(Backbone):
    """3x3x3 convolutions, max pools and fully connected layers. By default, it is C3D (Tran et al., 2015).

    Args:
        in_channels: Channels of the input.
        stages: The channels of each stage's convolutions. A pool ends each stage; the first leaves time alone.
        hidden: Units of each fully connected layer. With none, the features are the last convolution's map.
        grid: Time, height and width of the map that the first connected layer reads. Other sizes are pooled to it.
        round_up: Pools keep the last cell of an odd side, as C3D's do, instead of dropping it, as LTC's do.
        width: Multiplies every layer's channels.
        dropout: Between the connected layers; the head applies the dropout after the last.
    """

    def __init__(
        self,
        in_channels: int,
        stages: tuple[tuple[int, ...], ...] = ((64,), (128,), (256, 256), (512, 512), (512, 512)),
        hidden: tuple[int, ...] = (4096, 4096),
        grid: Size3 = (1, 4, 4),
        round_up: bool = True,
        width: float = 1.0,
        dropout: float = 0.5,
    ) -> None:
        super().__init__()
        if not stages or not all(stage and round(width * min(stage)) > 0 for stage in stages):
            raise ValueError(f"stages must each have convolutions with channels, got {stages} at width {width}")
        self.channels = in_channels
        self.layers = nn.Sequential()
        for number, stage in enumerate(stages, 1):
            for channels in (round(width * size) for size in stage):
                self.layers.append(rectified(Conv3d(self.channels, channels, 3, padding=1)))
                self.channels = channels
            if hidden or number < len(stages):
                self.layers.append(Halve(time=number > 1, round_up=round_up))
        units = [round(width * size) for size in hidden]
        self.connected = FullyConnected(self.channels, grid, units, dropout) if units else None
        self.channels = units[-1] if units else self.channels

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Narrower. Where the features are a map, ``tiny`` has three stages, since five would leave it one cell."""
        if scale != "tiny":
            return {"width": 0.25}
        if arguments.get("hidden") == []:
            return {"width": 0.125, "stages": [[64], [128], [256]]}
        return {"width": 0.125, "grid": [1, 1, 1], "dropout": 0.0}

    def forward(self, clip: Tensor) -> Tensor:
        maps = self.layers(clip.contiguous(memory_format=torch.channels_last_3d))
        return maps if self.connected is None else self.connected(maps)[..., None, None, None]
