"""MiCT-Net: an image network with a few 3D convolutions beside it."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn

from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.models.backbones import Backbone, ResNet
from arnet.models.backbones.inception import Inception
from arnet.models.front_ends import FrontEnd
from arnet.models.heads import Head
from arnet.models.layers import BatchNorm, per_frame
from arnet.models.network import Stream
from arnet.models.operators import Conv


class MixedTubes(Stream):
    """Four mixed 3D/2D convolutional tubes (MiCT, Zhou et al., 2018).

    In each tube a 3D convolution and a 2D block read the same input, and their sum goes through deeper 2D layers.
    The 2D blocks are the backbone's stem and the first blocks of its stages 2 to 4.

    Args:
        labels: The classes to score.
        backbone: An Inception or a ResNet that keeps every frame.
        head: Built from the backbone's channel count and the number of classes.
        front_end: What the backbone sees; normalised RGB by default.
        time: Temporal size of the 3D convolutions, which is odd.
        time_strides: Of each tube. Its 2D block reads the frames at the centres of the 3D windows.
        residue_scale: The starting scale of each 3D path's batch norm. A small one spares the image weights.
    """

    backbone: Inception | ResNet

    def __init__(
        self,
        labels: LabelSpace,
        backbone: Callable[[int], Backbone],
        head: Callable[[int, int], Head],
        front_end: FrontEnd | None = None,
        time: int = 3,
        time_strides: tuple[int, int, int, int] = (1, 2, 2, 2),
        residue_scale: float = 0.1,
    ) -> None:
        super().__init__(labels, backbone, head, front_end)
        if not isinstance(self.backbone, Inception | ResNet):
            raise ValueError(f"the tubes need an Inception or a ResNet, not a {type(self.backbone).__name__}")
        if time < 1 or time % 2 == 0 or min(time_strides) < 1:
            raise ValueError(f"time must be odd and positive, and strides at least 1, got {time} and {time_strides}")
        self.time_strides = time_strides
        stem = self.backbone.bn1.num_features if isinstance(self.backbone, ResNet) else self.backbone.layer0[0].channels
        stages = self.backbone.stages
        shapes: list[tuple[Any, Any, int]] = [(self.front_end.channels, stem, 7)]
        shapes += [(earlier[-1].channels, stage[0].channels, 3) for earlier, stage in pairwise(stages)]
        self.residues = nn.ModuleList()
        for (in_channels, channels, kernel), stride in zip(shapes, time_strides, strict=True):
            norm = BatchNorm(channels)
            nn.init.constant_(norm.weight, residue_scale)
            self.residues.append(nn.Sequential(Conv(in_channels, channels, kernel, (stride, 2, 2), time), norm))

    def mix(self, tube: int, block: Callable[[Tensor], Tensor], clip: Tensor) -> Tensor:
        """The sum of a tube's 3D path and its 2D `block`."""
        frames = block(clip[:, :, :: self.time_strides[tube]])
        residue = self.residues[tube](clip)
        if frames.shape[2] != residue.shape[2]:
            raise ArnetError("The tubes' backbone must not stride or pool in time: set the network's time_strides.")
        # A stem that ends in a pool has halved the frame twice.
        if tube == 0 and 3 * frames.shape[3] <= 2 * residue.shape[3]:
            residue = per_frame(nn.MaxPool2d(3, 2, 1), residue)
        # An unpadded pool drops the last row and column of an odd frame.
        return frames + residue[..., : frames.shape[3], : frames.shape[4]]

    def forward_features(self, clips: Tensor) -> Tensor:
        first, *later = self.backbone.stages
        clip = self.front_end(clips).contiguous(memory_format=torch.channels_last_3d)
        features = first(self.mix(0, self.backbone.stem, clip))
        for tube, (block, *deeper) in enumerate(later, 1):
            features = nn.Sequential(*deeper)(self.mix(tube, block, features))
        return features
