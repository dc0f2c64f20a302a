"""The one ResNet. Operators, inserts and temporal strides make it 2D, inflated or factorised."""

from itertools import pairwise
from typing import Any, Literal

import torch
from torch import Tensor, nn

from arnet.models.backbones.base import Backbone
from arnet.models.backbones.slots import Insert, Operator, Site, Target
from arnet.models.layers import BatchNorm, Size3
from arnet.models.operators import Conv

_BLOCKS = {18: (2, 2, 2, 2), 34: (3, 4, 6, 3), 50: (3, 4, 6, 3), 101: (3, 4, 23, 3), 152: (3, 8, 36, 3)}
_NO_STRIDE = (1, 1, 1)


class ResidualBlock(nn.Module):
    """A basic or bottleneck block, with timm's layer names so that its weights load as they are."""

    def __init__(self, site: Site, in_channels: int, width: int, stride: Size3, bottleneck: bool) -> None:
        super().__init__()
        self.channels = 4 * width if bottleneck else width
        convs: list[tuple[set[Target], int, Size3]]
        if bottleneck:
            convs = [({"first"}, 1, _NO_STRIDE), ({"spatial"}, 3, stride), (set(), 1, _NO_STRIDE)]
        else:
            convs = [({"first", "spatial"}, 3, stride), ({"spatial"}, 3, _NO_STRIDE)]
        self.length = len(convs)
        widths = pairwise([in_channels, *[width] * (self.length - 1), self.channels])

        self.before = site.inserts_at("branch_input", in_channels)
        for number, ((roles, kernel, step), channels) in enumerate(zip(convs, widths, strict=True), 1):
            self.add_module(f"conv{number}", site.conv(roles, *channels, kernel, step))
            self.add_module(f"bn{number}", BatchNorm(channels[1]))
        self.downsample: nn.Module = nn.Identity()
        if stride != _NO_STRIDE or in_channels != self.channels:
            self.downsample = nn.Sequential(Conv(in_channels, self.channels, 1, stride), BatchNorm(self.channels))
        self.after = site.inserts_at("block_output", self.channels)

    def forward(self, clip: Tensor) -> Tensor:
        branch = self.before(clip)
        for number in range(1, self.length + 1):
            branch = getattr(self, f"bn{number}")(getattr(self, f"conv{number}")(branch))
            if number < self.length:
                branch = branch.relu()
        return self.after((branch + self.downsample(clip)).relu_())


class ResNet(Backbone):
    """ResNet (He et al., 2016) over clips. As it comes, it treats each frame alone.

    Args:
        in_channels: Channels of the input.
        depth: Layers.
        width: Channels of the stem and the first stage.
        weights: A timm name or a file; 2D kernels are inflated. Null starts from random weights.
        operators: Replacements for convolutions, by name. Null removes one.
        inserts: Added blocks, by name. Null removes one.
        stem_stride: Temporal stride of the stem.
        pool: Temporal size and stride of the stem's max pool; null has no such pool.
        stage_strides: Temporal stride of each stage.
        pool_after_first_stage: Halve time with a 3x1x1 max pool after stage 1.
        frozen_stages: Keep the stem and this many stages as they start.
    """

    def __init__(
        self,
        in_channels: int,
        depth: Literal[18, 34, 50, 101, 152] = 50,
        width: int = 64,
        weights: str | None = None,
        operators: dict[str, Operator | None] | None = None,
        inserts: dict[str, Insert | None] | None = None,
        stem_stride: int = 1,
        pool: tuple[int, int] | None = (1, 1),
        stage_strides: tuple[int, int, int, int] = (1, 1, 1, 1),
        pool_after_first_stage: bool = False,
        frozen_stages: Literal[0, 1, 2, 3, 4] = 0,
    ) -> None:
        super().__init__()
        self.weights = weights
        slots = operators or {}, inserts or {}
        self.conv1 = Site(0, 0, *slots).conv({"stem"}, in_channels, width, 7, (stem_stride, 2, 2))
        self.bn1 = BatchNorm(width)
        self.pool1 = nn.MaxPool3d((pool[0], 3, 3), (pool[1], 2, 2), (pool[0] // 2, 1, 1)) if pool else nn.Identity()
        self.pool2 = nn.MaxPool3d((3, 1, 1), (2, 1, 1), (1, 0, 0)) if pool_after_first_stage else nn.Identity()

        self.channels = width
        stages = []
        for stage, (count, time_stride) in enumerate(zip(_BLOCKS[depth], stage_strides, strict=True), 1):
            space_stride = 1 if stage == 1 else 2
            blocks = []
            for block in range(count):
                stride = (time_stride, space_stride, space_stride) if block == 0 else _NO_STRIDE
                site = Site(stage, block, *slots)
                blocks.append(ResidualBlock(site, self.channels, width * 2 ** (stage - 1), stride, depth >= 50))
                self.channels = blocks[-1].channels
            stages.append(nn.Sequential(*blocks))
        self.layer1, self.layer2, self.layer3, self.layer4 = stages

        if frozen_stages:
            self.freeze_trunk(("conv1", "bn1", *(f"layer{stage}" for stage in range(1, frozen_stages + 1))))

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """``small`` is ResNet-18, or half its width where it starts from scratch. ``tiny`` is narrower still."""
        if scale == "tiny":
            return {"depth": 18, "width": 8, "weights": None, "frozen_stages": 0}
        return {"depth": 18, **({"weights": "resnet18.a1_in1k"} if arguments.get("weights") else {"width": 32})}

    def forward(self, clip: Tensor) -> Tensor:
        clip = clip.contiguous(memory_format=torch.channels_last_3d)
        features = self.layer1(self.pool1(self.bn1(self.conv1(clip))).relu())
        return self.layer4(self.layer3(self.layer2(self.pool2(features))))
