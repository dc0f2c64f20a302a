"""Training a network with a long-term feature bank."""

from typing import Any

import torch
from torch import Tensor, nn

from arnet.core.batch import Batch
from arnet.core.devices import to_device_async
from arnet.core.errors import ArnetError
from arnet.models import Network
from arnet.models.streams.banked import BankedStream
from arnet.objectives.base import TEACHER, Stage
from arnet.objectives.supervised import Supervised


class BankStages(Supervised):
    """First the bank's own 3D CNN learns the labels. Then it is frozen, and the rest learns (Wu et al., 2019).

    The clip's backbone starts the second stage as a copy of the teacher's, if the two are alike. Beside a stored bank
    there is only that stage.

    Args:
        teacher_length: The first stage's steps, for each of the second's.
        frozen_backbone: Keep that copy fixed, so that only the head learns in the second stage.
    """

    teacher_at = "network.teacher"

    def __init__(self, teacher_length: float = 1.0, frozen_backbone: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if teacher_length <= 0:
            raise ValueError(f"teacher_length must be above 0, got {teacher_length}")
        self.teacher_length = teacher_length
        self.frozen_backbone = frozen_backbone

    def stages(self, network: Network) -> list[Stage]:
        if not isinstance(network, BankedStream):
            raise ArnetError(f"BankStages needs a BankedStream, not a {type(network).__name__}.")
        learners: list[nn.Module] = [network.head]
        if not (self.frozen_backbone and _has_twin_teacher(network)):
            learners += [network.front_end, network.backbone]
        first = [Stage(TEACHER, self.teacher_length, [network.teacher])] if network.teacher else []
        return [*first, Stage("bank", 1.0, learners)]

    def begin(self, network: Network) -> None:
        if self.stage == "bank" and isinstance(network, BankedStream) and _has_twin_teacher(network):
            assert network.teacher is not None
            network.backbone.load_state_dict(network.teacher.backbone.state_dict())

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        if self.stage != TEACHER:
            return super().forward(network, batch)
        assert isinstance(network, BankedStream) and network.teacher is not None
        # The teacher will describe every snippet, so it learns from all places and not from the middle alone.
        snippets = network.snippets(batch.clips)
        videos, count = snippets.shape[:2]
        places = to_device_async(torch.randint(count, (videos,)), snippets)
        logits = network.teacher(snippets[torch.arange(videos, device=places.device), places])
        return {"loss": self.loss(logits, batch.labels, network.labels)}


def _has_twin_teacher(network: BankedStream) -> bool:
    """Whether the teacher's backbone has the weights, and reads the input, of the clip's."""
    if network.teacher is None or type(network.teacher.front_end) is not type(network.front_end):
        return False
    ours, theirs = (
        {name: weight.shape for name, weight in stream.backbone.state_dict().items()}
        for stream in (network, network.teacher)
    )
    return ours == theirs
