"""Side outputs of a timm image model, frame by frame."""

from typing import Any

import torch
from torch import Tensor, nn

from arnet.models.backbones.base import Backbone
from arnet.models.backbones.timm_frames import TimmFrames, create_timm_model
from arnet.models.ops.grids import pool_to_bins


class TimmStages(Backbone):
    """Gives the last maps of several stages of a timm model, pooled to one grid and stacked as channels.

    Args:
        in_channels: Channels of the input.
        architecture: A convolutional network that ``timm.list_models()`` has.
        weights: A timm name or a file. Null starts from random weights.
        stages: timm's numbers for the maps. The default is stages 3 to 5 of VGG, or res3 to res5 of a ResNet.
        grid: Side of the features.

    Attributes:
        stage_channels: How many of the channels each stage gives.
    """

    left_out = ("pre_logits",)

    def __init__(
        self,
        in_channels: int,
        architecture: str,
        weights: str | None = None,
        stages: tuple[int, ...] = (2, 3, 4),
        grid: int = 7,
    ) -> None:
        super().__init__()
        if grid < 1:
            raise ValueError(f"grid must be at least 1, got {grid}")
        model = create_timm_model(architecture, in_chans=in_channels, features_only=True, out_indices=stages)
        self.model = model
        self.weights = weights
        self.grid = grid
        self.stage_channels: list[int] = model.feature_info.channels()
        self.channels = sum(self.stage_channels)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """ResNet-18, or timm's smallest ResNet, with the grid of its last map."""
        smaller = TimmFrames.shrink(scale, arguments)
        return {key: smaller[key] for key in ("architecture", "weights")} | {"grid": 2 if scale == "tiny" else 4}

    def image_layers(self) -> dict[str, nn.Module]:
        # timm flattens VGG's list of layers, which renames them.
        return {name.replace("features_", "features."): layer for name, layer in self.model.named_modules()}

    def forward(self, clip: Tensor) -> Tensor:
        sides = [side.unflatten(0, (clip.shape[0], -1)) for side in self.model(clip.transpose(1, 2).flatten(0, 1))]
        bins = (clip.shape[2], self.grid, self.grid)
        return torch.cat([pool_to_bins(side.transpose(1, 2), bins) for side in sides], 1)
