"""Training a selector after the costly network that it chooses for."""

from typing import Any, TypeVar

from torch import Tensor

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.models import Network
from arnet.models.selectors.costly import CostlySelector, spaced, take
from arnet.models.selectors.liteeval import LiteEval
from arnet.models.selectors.scsampler import ScSampler
from arnet.objectives.base import TEACHER, Stage
from arnet.objectives.supervised import Supervised

_Kind = TypeVar("_Kind", bound=CostlySelector)


def true_shares(labels: Tensor, space: LabelSpace) -> Tensor:
    """``(videos, 1, classes)`` weights whose product with probabilities sums to the true classes' mean."""
    true = (space.one_hot(labels) if labels.ndim == 1 else labels).float()[:, None]
    return true / true.sum(2, keepdim=True).clamp_min(1)


class CostlyFirst(Supervised):
    """Train the costly network on random clips with their video's label, then hold it and train the rest.

    Args:
        clips: Drawn from each video where clips are scored one by one.
        teacher_share: The first stage's share of the run. ``--teacher`` replaces that stage.
    """

    teacher_at = "network.costly"

    def __init__(self, clips: int = 8, teacher_share: float = 0.5, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if clips < 2 or not 0 < teacher_share < 1:
            raise ValueError(f"clips must be at least 2 and teacher_share in (0, 1), got {clips} and {teacher_share}")
        self.clips = clips
        self.teacher_share = teacher_share

    def expect(self, network: Network, kind: type[_Kind]) -> _Kind:
        """`network`, if it is of the kind that this objective trains."""
        if not isinstance(network, kind):
            raise ArnetError(f"{type(self).__name__} needs a {kind.__name__} network, not a {type(network).__name__}.")
        return network

    def stages(self, network: Network) -> list[Stage]:
        selector = self.expect(network, CostlySelector)
        teacher = Stage(TEACHER, self.teacher_share, [selector.recogniser])
        rest = [layer for layer in (*selector.children(), *self.children()) if layer is not selector.costly]
        return [teacher, Stage("selector", 1 - self.teacher_share, rest)] if rest else [teacher]

    def draw(self, selector: CostlySelector, clips: Tensor) -> Tensor:
        """A random candidate from each equal segment of each video."""
        candidates = selector.candidates(clips)
        return take(candidates, spaced(len(clips), candidates.shape[1], self.clips, at_random=True))

    def clip_loss(self, logits: Tensor, labels: Tensor, space: LabelSpace) -> Tensor:
        """The mean loss of ``(videos, clips, classes)`` logits, each against its video's label."""
        return self.loss(logits.flatten(0, 1), labels.repeat_interleave(logits.shape[1], 0), space)

    def selector_losses(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        """The second stage's."""
        return super().forward(network, batch)

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        if self.stage != TEACHER:
            return self.selector_losses(network, batch)
        selector = self.expect(network, CostlySelector)
        logits = selector.costly_logits(self.draw(selector, batch.clips))
        return {"loss": self.clip_loss(logits, batch.labels, network.labels)}


class SalientClips(CostlyFirst):
    """Train SCSampler's sampler to classify clips, or to rank them as the costly network does (Korbar et al., 2019).

    The network's ``saliency`` says which. Ranking compares each pair of one video's clips by the probability that the
    costly network gives the true class.

    Args:
        margin: By which the better clip's saliency should exceed the other's.
    """

    def __init__(self, margin: float = 0.1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if margin <= 0:
            raise ValueError(f"margin must be above 0, got {margin}")
        self.margin = margin

    def ranking_loss(self, saliency: Tensor, worth: Tensor) -> Tensor:
        """The mean hinge over pairs that differ in worth. Both are ``(videos, clips)``."""
        better = worth[:, :, None] > worth[:, None]
        hinges = (self.margin - saliency[:, :, None] + saliency[:, None]).relu()
        return (hinges * better).sum() / better.sum().clamp_min(1)

    def selector_losses(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        sampler = self.expect(network, ScSampler)
        space = network.labels
        drawn = self.draw(sampler, batch.clips)
        if not sampler.ranks:
            return {"loss": self.clip_loss(sampler.sampler_logits(drawn), batch.labels, space)}
        worth = (space.probabilities(sampler.costly_logits(drawn)) * true_shares(batch.labels, space)).sum(2)
        return {"loss": self.ranking_loss(sampler.saliency(drawn), worth)}


class GateBudget(CostlyFirst):
    """LiteEval's loss: the label's, and the squared gap between the share of frames read and a budget.

    Args:
        budget: The share of each video's frames that the costly network should read.
        budget_weight: Multiplies the squared gap.
    """

    def __init__(self, budget: float = 0.1, budget_weight: float = 2.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if not 0 <= budget <= 1 or budget_weight < 0:
            raise ValueError(f"budget must be in [0, 1] and budget_weight from 0, got {budget} and {budget_weight}")
        self.budget = budget
        self.budget_weight = budget_weight

    def selector_losses(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        logits, decisions = self.expect(network, LiteEval).logits_and_decisions(batch.clips)
        label_loss = self.loss(logits, batch.labels, network.labels)
        gap = (decisions.mean(1) - self.budget).square().mean()
        figures = {"loss_labels": label_loss, "loss_budget": gap, "share_read": decisions.detach().mean()}
        return {"loss": label_loss + self.budget_weight * gap, **figures}
