"""Teaching a generator to turn motion vectors into something like optical flow."""

from typing import Any

import torch
from torch import Tensor
from torch.func import functional_call
from torch.nn import functional

from arnet.core.batch import Batch
from arnet.core.channels import RGB
from arnet.core.errors import ArnetError
from arnet.models import Network, Stream
from arnet.models.flow_discriminator import FlowDiscriminator
from arnet.models.front_ends.base import snippets
from arnet.models.front_ends.compressed import MAX_PIXELS, MOTION_UNIT, MotionCue
from arnet.models.front_ends.flow import flow_between
from arnet.models.front_ends.tvl1 import TvL1
from arnet.models.fusions.late import LateFusion
from arnet.objectives.base import Stage
from arnet.objectives.supervised import Supervised


class AdversarialMotionCue(Supervised):
    """Train a late fusion in which one stream's front end is a `MotionCue` (DMC-Net, Shou et al., 2019).

    The generator first learns to reconstruct flow. Then each stream also learns from its own classification loss.
    Last, a discriminator joins, which the generator learns to fool. Flow and discriminator are not the network's.

    Args:
        solver: Gives the flow to each frame from the one before; TV-L1 at its full settings by default.
        discriminator: Tells that flow from the cue.
        flow_weight: Multiplies the mean squared error against the flow.
        adversarial_weight: Multiplies the generator's loss against the discriminator.
        discriminator_weight: Multiplies the discriminator's own loss.
        block: Until the discriminator joins, flow is averaged over squares of this side, as motion vectors are.
        lengths: Of the three stages, relative to each other.
    """

    def __init__(
        self,
        solver: TvL1 | None = None,
        discriminator: FlowDiscriminator | None = None,
        flow_weight: float = 10.0,
        adversarial_weight: float = 1.0,
        discriminator_weight: float = 0.01,
        block: int = 16,
        lengths: tuple[float, float, float] = (1, 49, 50),
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if block < 1 or min(lengths) <= 0:
            raise ValueError(f"block must be at least 1 and lengths above 0, got {block} and {lengths}")
        self.solver = solver or TvL1()
        self.discriminator = discriminator or FlowDiscriminator()
        self.weights = {"flow": flow_weight, "adversarial": adversarial_weight, "discriminator": discriminator_weight}
        self.block = block
        self.lengths = lengths

    def stages(self, network: Network) -> list[Stage]:
        _, generator = _cue_stream(network)
        return [
            Stage("generator", self.lengths[0], [generator]),
            Stage("classifiers", self.lengths[1], [network]),
            Stage("adversarial", self.lengths[2], [network, self.discriminator]),
        ]

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        cue_stream, generator = _cue_stream(network)
        cue = generator(batch.clips)
        flow = self._flow(batch.clips, generator.snippet)
        made, true = (fields.transpose(1, 2).flatten(0, 1) / MOTION_UNIT for fields in (cue, flow))
        if self.stage == "adversarial":
            losses = {"flow": functional.mse_loss(made, true), **self._contest(made, true)}
        else:
            losses = {"flow": functional.mse_loss(made, self._blocky(true))}
        total = torch.stack([self.weights[name] * loss for name, loss in losses.items()]).sum()
        if self.stage != "generator":
            assert isinstance(network, LateFusion)
            for name, stream in network.streams.items():
                logits = cue_stream.head(cue_stream.backbone(cue)) if stream is cue_stream else stream(batch.clips)
                losses[name] = self.loss(logits, batch.labels, network.labels)
                total = total + losses[name]
        return {"loss": total, **{f"loss_{name}": loss for name, loss in losses.items()}}

    @torch.no_grad()
    def _flow(self, clips: Tensor, snippet: int) -> Tensor:
        """Over the step that the motion vectors of each snippet's middle frame describe."""
        pairs = snippets(clips[:, RGB], snippet)[:, :, :, snippet // 2 - 1 : snippet // 2 + 1]
        return flow_between(pairs, self.solver)[:, :, :, 0].clamp(-MAX_PIXELS, MAX_PIXELS)

    def _blocky(self, flow: Tensor) -> Tensor:
        height, width = flow.shape[2:]
        means = functional.avg_pool2d(flow, self.block, ceil_mode=True)
        return means.repeat_interleave(self.block, 2).repeat_interleave(self.block, 3)[..., :height, :width]

    def _contest(self, made: Tensor, true: Tensor) -> dict[str, Tensor]:
        """Each side's loss reaches only its own weights, so that one step serves both."""
        on_made, on_true = self.discriminator(torch.cat([made.detach(), true])).chunk(2)
        held = {name: weight.detach() for name, weight in self.discriminator.named_parameters()}
        return {
            "adversarial": functional.softplus(-functional_call(self.discriminator, held, made)).mean(),
            "discriminator": functional.softplus(torch.cat([on_made, -on_true])).mean(),
        }


def _cue_stream(network: Network) -> tuple[Stream, MotionCue]:
    for stream in network.streams.values() if isinstance(network, LateFusion) else ():
        if isinstance(stream, Stream) and isinstance(stream.front_end, MotionCue) and stream.front_end.snippet > 1:
            return stream, stream.front_end
    raise ArnetError("AdversarialMotionCue needs a LateFusion with a MotionCue whose snippet is 2 or more.")
