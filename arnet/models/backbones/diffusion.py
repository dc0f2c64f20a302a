"""The ResNet with a global path beside its local one."""

from typing import Any

from torch import Tensor, nn

from arnet.models.backbones.residual import ResidualBlock
from arnet.models.backbones.resnet import ResNet
from arnet.models.backbones.slots import Inserts
from arnet.models.ops.two_paths import join_paths

_LOWEST_RANK = 4


class Diffusion(nn.Module):
    """The low-rank projections that join one block's local map and global vector.

    The one into the local path starts at zero, so that path starts as the plain ResNet.

    Args:
        in_channels: Of the map and the vector before the block.
        channels: Of both after it.
        rank: Of each projection.
    """

    def __init__(self, in_channels: int, channels: int, rank: int) -> None:
        super().__init__()
        self.global_to_local, self.local_to_global, self.global_to_global = (
            nn.Sequential(nn.Linear(width, rank, bias=False), nn.Linear(rank, channels, bias=False))
            for width in (in_channels, channels, in_channels)
        )
        for weight in self.parameters():
            nn.init.xavier_normal_(weight)
        nn.init.zeros_(self.global_to_local.get_parameter("1.weight"))

    def forward(self, block: ResidualBlock, local: Tensor, vector: Tensor) -> tuple[Tensor, Tensor]:
        """The ``(batch, channels, time, height, width)`` map and the ``(batch, channels)`` vector after `block`."""
        local = block(local, offset=self.global_to_local(vector)[..., None, None, None])
        return local, (self.local_to_global(local.mean((2, 3, 4))) + self.global_to_global(vector)).relu()


class DiffusionResNet(ResNet):
    """A ResNet whose blocks also carry a global vector, and update each from the other (LGD, Qiu et al., 2019).

    The vector starts as the mean of the stem's map. The features are the last map, and then the last vector at every
    position, so they have twice a ResNet's channels.

    Args:
        in_channels: Channels of the input.
        reduction: Divides a block's channels, to give its projections' rank, which is at least 4.
    """

    def __init__(self, in_channels: int, reduction: int = 16, **kwargs: Any) -> None:
        super().__init__(in_channels, **kwargs)
        if reduction < 1:
            raise ValueError(f"reduction must be at least 1, got {reduction}")
        self.diffusions = Inserts()
        for block in (block for stage in self.stages for block in stage if isinstance(block, ResidualBlock)):
            rank = max(_LOWEST_RANK, block.channels // reduction)
            self.diffusions.append(Diffusion(block.in_channels, block.channels, rank))
        self.channels *= 2

    def forward(self, clip: Tensor) -> Tensor:
        local = self.stem(clip)
        vector = local.mean((2, 3, 4))
        diffusions = iter(self.diffusions)
        for number, stage in enumerate(self.stages, 1):
            for block in stage:
                local, vector = next(diffusions)(block, local, vector)
            local = self.pool_after(number, local)
        return join_paths(local, vector)
