"""Audio-visual temporal synchronisation."""

from typing import Any

import torch
from torch import Tensor, nn

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError, option
from arnet.models import Network, Stream
from arnet.models.sound import SoundNet
from arnet.objectives.base import Stage
from arnet.objectives.pretext.base import ANSWERABLE, Pretext

EASY = "easy"
MIXED = "mixed"


class Synchrony(Pretext):
    """Which sound goes with this clip? (AVTS, Korbar, Tran and Torresani, 2018).

    Each clip makes one pair with its own sound, and one with a negative. An easy negative is the next video's sound,
    and a hard one is from elsewhere in the same video. The control gives each clip another video's sounds.

    ``accuracy`` is how often a clip lies nearer to its own sound than to an easy negative, and ``hard_accuracy``
    likewise for a hard one. A video that is too short for one, which ``has_hard`` counts, scores a half there.

    Args:
        margin: The distance beyond which a negative costs nothing.
        hard_share: Of the negatives in the second stage; the first has none.
        lengths: The two stages' shares of the run.
        width: Of the sound network's first layer.
        embedding: Values that each network's last layer gives.
        rate: Values in a second of sound.
    """

    partners = 2

    def __init__(
        self,
        margin: float = 0.99,
        hard_share: float = 0.25,
        lengths: tuple[float, float] = (50, 40),
        width: int = 64,
        embedding: int = 512,
        rate: int = 16_000,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if margin <= 0 or not 0 <= hard_share <= 1 or min(width, embedding) < 1:
            raise ValueError("margin, width and embedding must be above 0, and hard_share from 0 to 1")
        self.margin = margin
        self.hard_share = hard_share
        self.lengths = lengths
        self.sound = SoundNet(rate, width)
        self.embed_sound = nn.Linear(self.sound.channels, embedding)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """A narrower sound network, and shorter embeddings."""
        return {"width": 4, "embedding": 16} if scale == "tiny" else {"width": 16, "embedding": 128}

    def prepare(self, network: Stream) -> None:  # type: ignore[override]
        # A distance does not change when both ends move, so one bias serves both.
        self.embed_clip = nn.Linear(network.backbone.channels, self.embed_sound.out_features, bias=False)
        for layer in (self.embed_clip, self.embed_sound):  # so that distances start near the margin
            nn.init.normal_(layer.weight, std=layer.weight.numel() ** -0.5)

    def stages(self, network: Network) -> list[Stage]:
        return [Stage(name, length, [network, self]) for name, length in zip((EASY, MIXED), self.lengths, strict=True)]

    def draw_hard(self, is_shifted: Tensor) -> Tensor:
        """Which of the videos get a hard negative."""
        share = 0 if self.stage == EASY else self.hard_share
        return is_shifted & (torch.rand(is_shifted.shape, device=is_shifted.device) < share)

    def outcomes(self, network: Stream, batch: Batch) -> dict[str, Tensor]:
        if "sound" not in batch.aids:
            raise ArnetError(f"This task listens to the videos: pass {option('data.sound', True)}.")
        sound, shifted, is_shifted = (
            batch.aids[name].roll(-int(self.control), 0) for name in ("sound", "shifted_sound", "is_shifted")
        )
        clips = self.embed_clip(network(batch.clips)).float()
        own, elsewhere = self.embed_sound(self.sound(torch.cat([sound, shifted]))).float().chunk(2)
        near, easy, hard = (torch.linalg.vector_norm(clips - each, dim=1) for each in (own, own.roll(-1, 0), elsewhere))
        is_heard = sound.any(1)
        has_hard = is_shifted & shifted.any(1)
        return {
            "loss": contrastive_loss(near, hard.where(self.draw_hard(has_hard), easy), self.margin),
            "accuracy": _is_nearer(near, easy),
            "hard_accuracy": _is_nearer(near, hard).where(has_hard, 0.5),
            "has_hard": has_hard.float(),
            "baseline": torch.full_like(near, 0.5),
            # In a batch that is too small, the next video is the clip's own.
            ANSWERABLE: is_heard & is_heard.roll(-1) & (len(clips) > 1 + self.control),
        }


def contrastive_loss(synchronised: Tensor, negative: Tensor, margin: float) -> Tensor:
    """The mean cost of each clip's two pairs, from their ``(videos,)`` distances."""
    return (synchronised.square() + (margin - negative).clamp(min=0).square()) / 2


def _is_nearer(distance: Tensor, other: Tensor) -> Tensor:
    """A tie counts as a half."""
    return ((other - distance).detach().sign() + 1) / 2
