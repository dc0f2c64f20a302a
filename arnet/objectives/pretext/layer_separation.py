"""Taking a blend of two videos apart."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from arnet.core.batch import Batch
from arnet.core.channels import RGB
from arnet.models import Stream
from arnet.models.backbones import Backbone
from arnet.models.unet_decoder import UNetDecoder
from arnet.objectives.pretext.base import Pretext
from arnet.objectives.pretext.batch_mates import of_another_video


def separation_loss(outputs: Tensor, sources: Tensor) -> Tensor:
    """The least error of any two different outputs as the two sources, by L1 on pixels and on spatial gradients.

    Shape:
        ``(batch, layers, 3, time, height, width)`` and ``(batch, 2, 3, time, height, width)`` to ``(batch,)``.
    """
    wrong_by = outputs[:, :, None] - sources[:, None]
    pixels, down, across = (each.abs().flatten(3).mean(3) for each in (wrong_by, *_gradients(wrong_by)))
    as_first, as_second = (pixels + down + across).unbind(2)
    is_same = torch.eye(outputs.shape[1], dtype=torch.bool, device=outputs.device)
    return (as_first[:, :, None] + as_second[:, None]).masked_fill(is_same, torch.inf).amin((1, 2)) / 2


def _gradients(frames: Tensor) -> tuple[Tensor, Tensor]:
    return frames.diff(dim=-2), frames.diff(dim=-1)


class LayerSeparation(Pretext):
    """The visual centrifuge (Alayrac et al., 2019): blend each clip with a batch-mate's, and recover both.

    The error is :func:`separation_loss`. Because that takes the best two outputs, mere copies of the blend in
    different tints lower it. So the baseline is such copies, with constant tints that are fitted beside the network.
    The control shows the network the blend of two other videos.

    Args:
        layers: Candidate videos that the network gives.
        width: Channels of the decoder's finest level. Each coarser one has twice as many.
        corrector: The encoder of a second U-Net, which reads the candidates and adds a correction. Null has none.
        least_share: In training, each video's share of the blend is at least this. In evaluation it is half.
    """

    figure = "error"
    undecayed = ("tints",)

    def __init__(
        self,
        layers: int = 4,
        width: int = 32,
        corrector: Callable[[int], Backbone] | None = None,
        least_share: float = 0.25,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if layers < 2 or width < 1 or not 0 < least_share <= 0.5:
            raise ValueError("layers must be at least 2, width at least 1, and least_share in (0, 0.5]")
        self.layers = layers
        self.width = width
        self.least_share = least_share
        self.partners = 3 if self.control else 1
        self.corrector = corrector(3 * layers) if corrector else None
        self.tints = nn.Parameter(torch.linspace(-0.15, 0.15, layers).view(-1, 1, 1, 1, 1).repeat(1, 3, 1, 1, 1))

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """A narrower decoder."""
        return {"width": 8 if scale == "tiny" else 16}

    def prepare(self, network: Stream) -> None:  # type: ignore[override]
        channels = 3 * self.layers
        self.decoder = UNetDecoder(network.backbone, 3, channels, self.width)
        if self.corrector is not None:
            self.corrector_decoder = UNetDecoder(self.corrector, channels, channels, self.width)

    def separate(self, network: Stream, blends: Tensor) -> Tensor:
        """``(batch, 3, time, height, width)`` to ``(batch, layers, 3, time, height, width)``."""
        changes = self.decoder(network.backbone, network.front_end(blends), 2 * blends - 1)
        layers = blends.repeat(1, self.layers, 1, 1, 1) + changes
        if self.corrector is not None:
            centred = 2 * layers - 1
            layers = layers + self.corrector_decoder(self.corrector, centred, centred)
        return layers.unflatten(1, (self.layers, 3))

    def outcomes(self, network: Stream, batch: Batch) -> dict[str, Tensor]:
        first = batch.clips[:, RGB]
        # A video that is alone in its batch is blended with itself, upside down and backwards.
        second = of_another_video(first) if len(first) > 1 else first.flip(2, 3)
        shares = torch.full_like(first[:, :1, :1, :1, :1], 0.5)
        if self.training:
            shares.uniform_(self.least_share, 1 - self.least_share)
        blends = first.lerp(second, shares)
        sources = torch.stack([first, second], 1)
        shown = of_another_video(blends, 2) if self.control else blends  # neighbouring blends share a video
        error = separation_loss(self.separate(network, shown), sources)
        baseline = separation_loss((blends[:, None] + self.tints).clamp(0, 1), sources)
        loss = error + (baseline - baseline.detach())  # fits the tints, and leaves the value alone
        return {"loss": loss, "error": error, "baseline": baseline}
