"""ViViT's four models."""

from typing import Any, Literal

import torch
from torch import Tensor, nn

from arnet.models.backbones.video_vit import VideoVit
from arnet.models.transformer import Attention, Block, BlockSettings


class FactorisedSelfAttentionBlock(Block):
    """Model 3: attention over space at each time, then over time at each position, which starts by adding nothing."""

    def __init__(self, settings: BlockSettings) -> None:
        super().__init__(settings)
        self.temporal_norm1 = nn.LayerNorm(settings.width, settings.norm_eps)
        self.temporal_attn = Attention(settings.width, settings.heads, zero_output=True)

    def attend(self, tokens: Tensor, frames: int) -> Tensor:
        by_position = super().attend(tokens.unflatten(1, (frames, -1)), frames).transpose(1, 2)
        by_position = by_position + self.drop(self.temporal_attn(self.temporal_norm1(by_position)))
        return by_position.transpose(1, 2).flatten(1, 2)


class FactorisedDotProductBlock(Block):
    """Model 4: half of the heads attend over time at each position, and the others over space at each time."""

    def attend(self, tokens: Tensor, frames: int) -> Tensor:
        temporal, spatial = self.attn.split_heads(self.norm1(tokens)).unflatten(1, (frames, -1)).chunk(2, -2)
        gathered = [self.attn.gather(temporal.transpose(1, 2)).transpose(1, 2), self.attn.gather(spatial)]
        return tokens + self.drop(self.attn.proj(torch.cat(gathered, -1).flatten(1, 2)))


_WITHOUT_CLASS_TOKEN = {
    "factorised_self_attention": FactorisedSelfAttentionBlock,
    "factorised_dot_product": FactorisedDotProductBlock,
}


class ViViT(VideoVit):
    """A transformer on tubelets, patches that span several frames (Arnab et al., 2021).

    Args:
        in_channels: Channels of the input.
        attention: The paper's Models 1 to 4, in order.
        tubelet: Frames that one token covers. 1 embeds each frame alone.
        frames: The clip length that the position embeddings are stored for. They are interpolated for any other.
        temporal_depth: Blocks of the factorised encoder's temporal transformer.

    Shape:
        The features of Models 1 and 2 are the class token, ``(batch, width, 1, 1, 1)``. Models 3 and 4 have none,
        and give every token, for the head to average.
    """

    def __init__(
        self,
        in_channels: int,
        attention: Literal[
            "joint", "factorised_encoder", "factorised_self_attention", "factorised_dot_product"
        ] = "joint",
        tubelet: int = 2,
        frames: int = 32,
        temporal_depth: int = 4,
        **kwargs: Any,
    ) -> None:
        super().__init__(in_channels, tubelet, **kwargs)
        if frames < tubelet or temporal_depth < 1:
            raise ValueError("frames must be at least tubelet, and temporal_depth at least 1")
        if attention == "factorised_dot_product" and self.settings.heads < 2:
            raise ValueError("factorised_dot_product needs at least 2 heads")
        times = frames // tubelet
        two_encoders = attention == "factorised_encoder"
        block = _WITHOUT_CLASS_TOKEN.get(attention, Block)
        grid = (1 if two_encoders else times, self.side, self.side)
        self.encoder = self.make_encoder(block, self.depth, grid, class_token=block is Block)
        self.temporal_encoder = self.make_encoder(Block, temporal_depth, (times, 1, 1)) if two_encoders else None

    def forward(self, clip: Tensor) -> Tensor:
        patches = self.patches(clip)
        if self.temporal_encoder is not None:
            summaries = self.encoder(patches.flatten(0, 1).unsqueeze(1))[:, 0]
            tokens = self.temporal_encoder(summaries.unflatten(0, (clip.shape[0], -1, 1, 1)))
        else:
            tokens = self.encoder(patches)
        if self.encoder.cls_token is None:
            return tokens.mT.unflatten(2, patches.shape[1:4])
        return tokens[:, 0, :, None, None, None]
