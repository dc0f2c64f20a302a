"""AS-GCN's training: links from predicting the next pose, and then actions along with future poses."""

import math
from collections import defaultdict
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from arnet.core.batch import Batch
from arnet.core.devices import tensor_like
from arnet.core.errors import ArnetError
from arnet.models import Network, Stream
from arnet.models.skeletons.as_gcn import AsGcn, PosePredictor
from arnet.models.skeletons.base import by_body
from arnet.models.skeletons.links import LinkDecoder, to_others, unit_sized
from arnet.objectives.base import Stage
from arnet.objectives.supervised import Supervised


class LinksThenActions(Supervised):
    """Train each ``AsGcn``'s inference of links alone, and then hold it while the rest learns (Li et al., 2019).

    Args:
        links_length: Steps of the first stage for each step of the second.
        links_lr: Multiplies the first stage's learning rate.
        no_link: The prior chance that a pair of joints has no link.
        temperature: Of the Gumbel softmax that draws the links.
        deviation: Of the decoder's errors, as a share of the spread of a body's joints.
        prediction_weight: Multiplies the loss on future poses.
        halvings: Blocks of the prediction head that halve the time.
    """

    def __init__(
        self,
        links_length: float = 0.1,
        links_lr: float = 0.1,
        no_link: float = 0.95,
        temperature: float = 0.5,
        deviation: float = 0.05,
        prediction_weight: float = 0.01,
        halvings: int = 4,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if min(links_length, links_lr, temperature, deviation, no_link, 1 - no_link) <= 0:
            raise ValueError("links_length, links_lr, temperature and deviation must be above 0, and no_link in (0, 1)")
        self.links_length = links_length
        self.links_lr = links_lr
        self.no_link = no_link
        self.temperature = temperature
        self.deviation = deviation
        self.prediction_weight = prediction_weight
        self.halvings = halvings
        self.decoders = nn.ModuleDict()
        self.predictors = nn.ModuleDict()

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Short clips need fewer halvings, and AdamW needs no lower rate for the links."""
        return {"halvings": 0, "links_lr": 1.0}

    def prepare(self, network: Network) -> None:
        for name, (_, backbone) in _streams(network).items():
            encoder = backbone.encoder
            self.decoders[name] = LinkDecoder(backbone.in_channels, encoder.width, encoder.types, encoder.dropout)
            self.predictors[name] = PosePredictor(backbone, self.halvings)

    def stages(self, network: Network) -> list[Stage]:
        streams = _streams(network).values()
        rest = [part for stream, backbone in streams for part in (backbone.input_norm, backbone.blocks, stream.head)]
        return [
            Stage("links", self.links_length, [self.decoders, *(each.encoder for _, each in streams)], self.links_lr),
            Stage("actions", 1, [self.predictors, *rest]),
        ]

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        losses = defaultdict(list)
        for name, (stream, backbone) in _streams(network).items():
            clips = stream.front_end(batch.clips)
            if self.stage == "links":
                parts = self._link_losses(backbone, self.decoders[name], clips)
            else:
                links = backbone.links(clips)
                poses = unit_sized(by_body(clips))
                features = backbone.features_along(clips, links)
                past = backbone.past(poses)
                errors = self.predictors[name](features, links, past[:, -1:]) - poses[:, past.shape[1] :]
                parts = {
                    "loss_classes": self.loss(stream.head(backbone.by_clip(features)), batch.labels, network.labels),
                    "loss_future": self.prediction_weight * _mean_of_present(errors.square(), poses),
                }
            for part, loss in parts.items():
                losses[part].append(loss)
        sums = {part: torch.stack(each).sum() for part, each in losses.items()}
        return {"loss": torch.stack(list(sums.values())).sum(), **sums}

    def _link_losses(self, backbone: AsGcn, decoder: nn.Module, clips: Tensor) -> dict[str, Tensor]:
        """The two terms of the variational bound, both divided by the number of predicted values."""
        poses = backbone.link_input(clips)
        logits = backbone.encoder(poses)
        types = backbone.encoder.types
        drawn = functional.gumbel_softmax(logits, self.temperature)[..., 1:]
        # Moves are predicted in deviations, which keeps the gradient in a range that SGD can follow.
        errors = decoder(poses[:, :-1], drawn).float() - poses.diff(dim=1) / self.deviation
        prior = tensor_like(logits, [math.log(self.no_link)] + [math.log((1 - self.no_link) / types)] * types)
        divergence = to_others(logits.softmax(3) * (logits.log_softmax(3) - prior)).sum((1, 2, 3))
        return {
            "loss_next_pose": _mean_of_present(errors.square() / 2, poses),
            "loss_prior": _mean_of_present(divergence[:, None] / errors[0].numel(), poses),
        }


def _mean_of_present(values: Tensor, poses: Tensor) -> Tensor:
    """Over the bodies that are there."""
    is_present = poses.flatten(1).ne(0).any(1)
    return (values.flatten(1).mean(1) * is_present).sum() / is_present.sum().clamp_min(1)


def _streams(network: Network) -> dict[str, tuple[Stream, AsGcn]]:
    streams = dict(getattr(network, "streams", {}).items())
    if not streams or not all(isinstance(getattr(each, "backbone", None), AsGcn) for each in streams.values()):
        raise ArnetError("LinksThenActions needs a SkeletonStreams network with an AsGcn backbone.")
    return {name: (stream, stream.backbone) for name, stream in streams.items()}
