"""TimeSformer."""

from typing import Any, Literal

import torch
from torch import Tensor, nn

from arnet.models.backbones.video_vit import VideoVit
from arnet.models.transformer import Attention, Block, BlockSettings, linear, resize_embeddings


class DividedBlock(Block):
    """Attention over time at each position, then over space in each frame, then the MLP.

    The temporal branch ends in a layer that starts at zero. The class token skips that branch, joins every
    frame for the spatial one, and takes the mean of its results.
    """

    def __init__(self, settings: BlockSettings) -> None:
        super().__init__(settings)
        self.temporal_norm1 = nn.LayerNorm(settings.width, settings.norm_eps)
        self.temporal_attn = Attention(settings.width, settings.heads)
        self.temporal_fc = linear(settings.width, settings.width, zero=True)

    def attend(self, tokens: Tensor, frames: int) -> Tensor:
        class_token = tokens[:, None, :1]
        patches = tokens[:, 1:].unflatten(1, (frames, -1))
        over_time = self.temporal_attn(self.temporal_norm1(patches).transpose(1, 2)).transpose(1, 2)
        patches = patches + self.drop(self.temporal_fc(over_time))
        by_frame = torch.cat([class_token.expand(-1, frames, -1, -1), patches], 2)  # (batch, frames, 1 + N, channels)
        by_frame = by_frame + self.drop(self.attn(self.norm1(by_frame)))
        return torch.cat([by_frame[:, :, :1].mean(1), by_frame[:, :, 1:].flatten(1, 2)], 1)


class TimeSformer(VideoVit):
    """A ViT on the patches of every frame, with embeddings for space and for time (Bertasius et al., 2021).

    Args:
        in_channels: Channels of the input.
        attention: Over time and then space, over both at once, or within each frame and with no time embedding.
        frames: The clip length that the time embedding is stored for. It is interpolated for any other.

    Shape:
        The features are the class token, ``(batch, width, 1, 1, 1)``; ``space_only`` gives one for each frame.
    """

    undecayed = ("time_embed",)

    def __init__(
        self,
        in_channels: int,
        attention: Literal["divided", "joint", "space_only"] = "divided",
        frames: int = 8,
        **kwargs: Any,
    ) -> None:
        super().__init__(in_channels, 1, **kwargs)
        if frames < 1:
            raise ValueError(f"frames must be at least 1, got {frames}")
        block = DividedBlock if attention == "divided" else Block
        self.encoder = self.make_encoder(block, self.depth, (1, self.side, self.side))
        self.time_embed = None
        if attention != "space_only":
            self.time_embed = nn.Parameter(torch.randn(1, frames, self.channels) * self.embedding_std)

    def load_starting_weights(self) -> None:
        """Temporal attention starts as a copy of the spatial, and the time embedding at zero."""
        super().load_starting_weights()
        if self.weights is None or self.time_embed is None:
            return
        nn.init.zeros_(self.time_embed)
        for block in self.encoder.blocks:
            if isinstance(block, DividedBlock):
                block.temporal_norm1.load_state_dict(block.norm1.state_dict())
                block.temporal_attn.load_state_dict(block.attn.state_dict())

    def forward(self, clip: Tensor) -> Tensor:
        patches = self.patches(clip)
        if self.time_embed is None:
            patches = patches.flatten(0, 1).unsqueeze(1)
        else:
            patches = patches + resize_embeddings(self.time_embed[0], patches.shape[1:2])[:, None, None]
        return self.encoder(patches)[:, 0].unflatten(0, (clip.shape[0], -1)).mT[..., None, None]
