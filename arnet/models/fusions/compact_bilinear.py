"""The pyramid that is built from compact bilinear fusions."""

from collections.abc import Callable
from typing import Any

from torch import Tensor, nn

from arnet.core.errors import ArnetError, option
from arnet.core.labels import LabelSpace
from arnet.models.heads import Head
from arnet.models.network import Network, Stream
from arnet.models.ops.sketches import CompactBilinear, normalise


class BilinearPyramid(Network):
    """The spatiotemporal pyramid (Wang et al., 2017): compact bilinear fusion at three levels.

    The flow stacks fuse into a motion vector. That fuses with each position of the middle frame's map, to give a
    spatial attention. The pooled appearance, the motion and the attended appearance then fuse for the classifier.

    Args:
        labels: The classes to score.
        rgb: The appearance stream. Its own head is used only in training.
        flow: The motion stream, which reads every stack. Its own head is used only in training.
        head: Scores the last fusion.
        stacks: Flow stacks in a clip.
        sizes: Lengths of the three sketches, from the bottom.
        attention_width: Channels between the attention's two convolutions.
    """

    def __init__(
        self,
        labels: LabelSpace,
        rgb: Callable[[LabelSpace], Stream],
        flow: Callable[[LabelSpace], Stream],
        head: Callable[[int, int], Head],
        stacks: int = 3,
        sizes: tuple[int, int, int] = (1024, 2048, 4096),
        attention_width: int = 64,
    ) -> None:
        super().__init__(labels)
        if stacks < 1:
            raise ValueError(f"stacks must be at least 1, got {stacks}")
        self.rgb = rgb(labels)
        self.flow = flow(labels)
        self.stacks = stacks
        appearance = self.rgb.backbone.channels
        motion = sizes[0]
        self.over_time = CompactBilinear([self.flow.backbone.channels] * stacks, motion)
        self.at_positions = CompactBilinear([appearance, motion], sizes[1])
        self.attention = nn.Sequential(
            nn.Linear(sizes[1], attention_width), nn.ReLU(), nn.Linear(attention_width, 1, bias=False), nn.Softmax(1)
        )
        self.over_streams = CompactBilinear([appearance, motion, appearance], sizes[2])
        self.head = head(sizes[2], len(labels))

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Shorter sketches for ``tiny``'s narrow features."""
        return {"sizes": [128, 128, 256], "attention_width": 16} if scale == "tiny" else {}

    def stream_logits(self, clips: Tensor) -> dict[str, Tensor]:
        """The ``(batch, classes)`` logits of each stream alone, and of the pyramid."""
        appearance, motion = self._maps(clips)
        alone = {"rgb": self.rgb.head(appearance), "flow": self.flow.head(motion)}
        return alone | {"pyramid": self._fuse(appearance, motion)}

    def forward(self, clips: Tensor) -> Tensor:
        return self._fuse(*self._maps(clips))

    def _maps(self, clips: Tensor) -> tuple[Tensor, Tensor]:
        frames = self.rgb.front_end(clips)
        if frames.shape[2] != self.stacks:
            raise ArnetError(
                f"This network fuses {self.stacks} flow stacks, but a clip has {frames.shape[2]}: "
                f"set {option('data.frames', self.stacks)}, or change {option('model.network.stacks')}."
            )
        return self.rgb.backbone(frames.narrow(2, self.stacks // 2, 1)), self.flow.forward_features(clips)

    def _fuse(self, appearance: Tensor, motion: Tensor) -> Tensor:
        positions = appearance.flatten(2).mT  # (batch, positions, channels)
        motion = normalise(self.over_time(*motion.mean((3, 4)).unbind(2)))
        attention = self.attention(normalise(self.at_positions(positions, motion[:, None])))
        fused = normalise(self.over_streams(positions.mean(1), motion, (attention * positions).sum(1)))
        return self.head(fused[..., None, None, None])
