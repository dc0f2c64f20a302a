"""Fusion of two streams' last convolutional maps."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from arnet.core.labels import LabelSpace
from arnet.models.backbones import TimmFrames
from arnet.models.layers import Conv3d
from arnet.models.network import Network, Stream
from arnet.models.ops.grids import Halve


class ConvFusion(Network):
    """Fuse the flow stream into the RGB stream by a 3x3x3 convolution (Feichtenhofer, Pinz and Zisserman, 2016).

    The two last maps are stacked at matching pixels. The fused map and the flow map are each max-pooled over 2x2
    pixels and all chunks, and go on through the RGB and the flow stream's later layers. Those two logits are averaged.

    Args:
        labels: The classes to score.
        rgb: The appearance stream, on a convolutional ``TimmFrames``.
        flow: The motion stream, whose last map has the same shape.
        flow_share: The fusion starts as a Gaussian blur of each channel's two maps, mixed in this proportion.
    """

    def __init__(
        self,
        labels: LabelSpace,
        rgb: Callable[[LabelSpace], Stream],
        flow: Callable[[LabelSpace], Stream],
        flow_share: float = 0.75,
    ) -> None:
        super().__init__(labels)
        if not 0 <= flow_share <= 1:
            raise ValueError(f"flow_share must be in [0, 1], got {flow_share}")
        self.rgb = rgb(labels)
        self.flow = flow(labels)
        channels = _trunk(self.rgb).model.num_features
        if channels != _trunk(self.flow).model.num_features:
            raise ValueError("the rgb and flow backbones' last maps must have the same number of channels")
        self.fusion = Conv3d(2 * channels, channels, 3, padding=1)
        self.halve = Halve(time=False)

        taps = torch.tensor([-0.5, 0.0, -0.5]).softmax(0)  # a Gaussian of deviation 1
        identities = torch.cat([share * torch.eye(channels) for share in (1 - flow_share, flow_share)], 1)
        with torch.no_grad():
            self.fusion.weight.copy_(identities[..., None, None, None] * taps.outer(taps)[..., None] * taps)
            nn.init.zeros_(self.get_parameter("fusion.bias"))

    def later_layers(self) -> list[nn.Module]:
        """The fusion, and everything of both streams that follows their last maps."""
        trunks = _trunk(self.rgb), _trunk(self.flow)
        tops = [trunk.model.get_submodule(name) for trunk in trunks for name in trunk.names_after_the_map()]
        return [self.fusion, *tops, self.rgb.head, self.flow.head]

    def fuse(self, appearance: Tensor, motion: Tensor) -> Tensor:
        """Two ``(batch, channels, chunks, height, width)`` maps to one."""
        return self.fusion(torch.cat([appearance, motion], 1)).relu()

    def pool(self, maps: Tensor) -> Tensor:
        """``(batch, channels, 1, height / 2, width / 2)`` maxima."""
        return self.halve(maps.amax(2, keepdim=True))

    def stream_logits(self, clips: Tensor) -> dict[str, Tensor]:
        """The ``(batch, classes)`` logits of the fused tower and of the flow tower."""
        appearance, motion = (_trunk(stream).last_map(stream.front_end(clips)) for stream in (self.rgb, self.flow))
        towers = {"fused": (self.rgb, self.fuse(appearance, motion)), "flow": (self.flow, motion)}
        return {
            name: stream.head(_trunk(stream).after_the_map(self.pool(maps))) for name, (stream, maps) in towers.items()
        }

    def forward(self, clips: Tensor) -> Tensor:
        return torch.stack(list(self.stream_logits(clips).values())).mean(0)


def _trunk(stream: Stream) -> TimmFrames:
    if not isinstance(stream.backbone, TimmFrames) or stream.backbone.output != "vector":
        raise ValueError("a fused stream's backbone must be a TimmFrames with the output 'vector'")
    return stream.backbone
