"""Losses for heads that have several classifiers."""

import torch
from torch import Tensor

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError
from arnet.models import Network, Stream
from arnet.models.heads.path_kernel import PathKernel
from arnet.objectives.base import Stage
from arnet.objectives.supervised import Supervised


class SeparateClassifiers(Supervised):
    """Give each of a head's ``separate_logits`` its own loss."""

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        if not isinstance(network, Stream) or not (separate := getattr(network.head, "separate_logits", None)):
            raise ArnetError("SeparateClassifiers needs a Stream whose head has several, such as FilterBank.")
        losses = {
            f"loss_{name}": self.loss(logits, batch.labels, network.labels)
            for name, logits in separate(network.forward_features(batch.clips)).items()
        }
        return {"loss": torch.stack(list(losses.values())).sum(), **losses}


class PathsThenKernel(SeparateClassifiers):
    """LGD's two stages: a loss on each path, and then one on the classifier that joins them (Qiu et al., 2019).

    Args:
        kernel_share: The second stage's share of the run. 1 leaves out the first, to fine-tune a trained network.
        kernel_lr: Multiplies the learning rate in the second stage.
        label_smoothing: Share of each target that is spread evenly over the outcomes.
    """

    def __init__(self, kernel_share: float = 0.3, kernel_lr: float = 0.1, label_smoothing: float = 0.0) -> None:
        super().__init__(label_smoothing)
        if not 0 < kernel_share <= 1 or kernel_lr <= 0:
            raise ValueError(f"kernel_share must be in (0, 1] and kernel_lr above 0, got {kernel_share}, {kernel_lr}")
        self.kernel_share = kernel_share
        self.kernel_lr = kernel_lr

    def stages(self, network: Network) -> list[Stage]:
        if not isinstance(network, Stream) or not isinstance(head := network.head, PathKernel):
            raise ArnetError("PathsThenKernel needs a Stream with a PathKernel head.")
        trunk = [network.front_end, network.backbone]
        both = [
            Stage("paths", 1 - self.kernel_share, [*trunk, head.local_path, head.global_path]),
            Stage("kernel", self.kernel_share, [*trunk, head.classifier, head.dropout], self.kernel_lr),
        ]
        return [stage for stage in both if stage.length]

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        return super().forward(network, batch) if self.stage == "paths" else Supervised.forward(self, network, batch)
