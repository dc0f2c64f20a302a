"""What the video transformers have in common: patch tokens, and a start from an image ViT."""

from dataclasses import replace
from math import isqrt
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from arnet.core.errors import ArnetError, option
from arnet.models.backbones.base import Backbone
from arnet.models.backbones.weights import copy_image_weights, inflate, read_image_weights
from arnet.models.layers import Conv3d, Size3
from arnet.models.transformer import Block, BlockSettings, Encoder, Gelu, resize_embeddings

_SMALL_WEIGHTS = "vit_tiny_patch16_224.augreg_in21k_ft_in1k"


class VideoVit(Backbone):
    """A ViT (Dosovitskiy et al., 2021) over a clip's patches. A subclass builds :attr:`encoder`.

    Args:
        in_channels: Channels of the input.
        tubelet: Frames that one token covers. Its filter starts as zeros, apart from the central frame.
        width: Channels of a token.
        depth: Blocks.
        heads: Attention heads.
        patch: Side of a patch. Pixels beyond the last whole patch are not read.
        size: The crop that the position embeddings are stored for. They are interpolated for any other.
        weights: A ViT's timm name or file. Null starts from random weights.
        mlp_ratio: The MLP's hidden channels, as a multiple of `width`.
        gelu: The exact function, or its tanh approximation.
        norm_eps: The layer norms' epsilon.
        drop_path: Stochastic depth's rate at the last block. It rises linearly from 0 at the first.
        embedding_std: Standard deviation of the embeddings that `weights` does not set.
    """

    encoder: Encoder

    def __init__(
        self,
        in_channels: int,
        tubelet: int,
        width: int = 768,
        depth: int = 12,
        heads: int = 12,
        patch: int = 16,
        size: int = 224,
        weights: str | None = None,
        mlp_ratio: float = 4.0,
        gelu: Gelu = "exact",
        norm_eps: float = 1e-6,
        drop_path: float = 0.0,
        embedding_std: float = 0.02,
    ) -> None:
        super().__init__()
        if min(tubelet, width, depth, heads, patch) < 1 or size < patch:
            raise ValueError("tubelet, width, depth, heads and patch must be at least 1, and size at least patch")
        if width % heads:
            raise ValueError(f"width must be a multiple of heads, got {width} and {heads}")
        if not 0 <= drop_path < 1:
            raise ValueError(f"drop_path must be in [0, 1), got {drop_path}")
        self.channels = width
        self.weights = weights
        self.embedding_std = embedding_std
        self.depth = depth
        self.tubelet = tubelet
        self.patch = patch
        self.side = size // patch
        self.settings = BlockSettings(width, heads, mlp_ratio, gelu, norm_eps, drop_path)
        self.patch_embed = Conv3d(in_channels, width, (tubelet, patch, patch), (tubelet, patch, patch))
        with torch.no_grad():
            self.patch_embed.weight.copy_(self._in_central_frame(self.patch_embed.weight[:, :, 0]))

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """``small`` is ViT-Ti. ``tiny`` has too few steps to grow its embeddings, so they start large."""
        if scale == "tiny":
            sizes = {"width": 48, "depth": 2, "heads": 4, "size": 48, "frames": 8, "mlp_ratio": 2.0}
            return sizes | {"weights": None, "drop_path": 0.0, "embedding_std": 0.5}
        weights = _SMALL_WEIGHTS if arguments.get("weights") else None
        return {"width": 192, "depth": 12, "heads": 3, "size": 112, "frames": 8, "weights": weights}

    def make_encoder(self, block: type[Block], depth: int, grid: Size3, class_token: bool = True) -> Encoder:
        """An encoder of `depth` such blocks."""
        rates = [self.settings.drop_path * number / max(1, depth - 1) for number in range(depth)]
        blocks = [block(replace(self.settings, drop_path=rate)) for rate in rates]
        return Encoder(blocks, self.settings, grid, class_token, self.embedding_std)

    def patches(self, clip: Tensor) -> Tensor:
        """The ``(batch, time, height, width, channels)`` embeddings of a clip's patches."""
        name = type(self).__name__
        frames = clip.shape[2]
        side = min(clip.shape[3:])
        if side < self.patch:
            raise ArnetError(f"{name} needs a {option('data.size')} of at least {self.patch}, not {side}.")
        if frames % self.tubelet:
            raise ArnetError(f"{name} needs {option('data.frames')} to be a multiple of {self.tubelet}, not {frames}.")
        return self.patch_embed(clip).movedim(1, -1)

    def depths_from_top(self) -> dict[nn.Module, int]:
        """How many of the encoder's blocks come after each of its layers, and after the embeddings."""
        depths: dict[nn.Module, int] = dict.fromkeys([self.patch_embed, self.encoder], self.depth)
        for depth, block in enumerate(reversed(self.encoder.blocks)):
            depths.update(dict.fromkeys(block.modules(), depth))
        return depths

    def image_layers(self) -> dict[str, nn.Module]:
        spatial = {name: layer for name, layer in self.encoder.named_modules() if "temporal" not in name}
        return {"patch_embed.proj": self.patch_embed, **spatial}

    def load_starting_weights(self) -> None:
        """Also fit the ViT's patch filter to the tubelet, and repeat its resized position embeddings over time."""
        if self.weights is None:
            return super().load_starting_weights()
        image = dict(read_image_weights(self.weights))
        if (kernel := image.get("patch_embed.proj.weight")) is not None:
            image["patch_embed.proj.weight"] = self._in_central_frame(
                inflate(kernel, self.patch_embed.weight[:, :, 0].shape)
            )
        # Any other table, such as one without a class token's row, is left for the copy to refuse.
        if (table := image.get("pos_embed")) is not None and (side := isqrt(table.shape[1])) ** 2 == table.shape[1] - 1:
            positions = resize_embeddings(table[0, 1:].unflatten(0, (1, side, side)), self.encoder.grid)
            leading = table[0, : int(self.encoder.cls_token is not None)]
            image["pos_embed"] = torch.cat([leading, positions.flatten(0, 2)])[None]
        copy_image_weights(image, self.image_layers(), self.weights)

    def _in_central_frame(self, kernel: Tensor) -> Tensor:
        return pad(kernel.unsqueeze(2), (0, 0, 0, 0, self.tubelet // 2, (self.tubelet - 1) // 2))
