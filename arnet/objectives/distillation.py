"""Learning from labels and from a teacher, which prediction does without."""

import copy
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError, option
from arnet.core.labels import LabelSpace
from arnet.models import Network
from arnet.models.heads import Head
from arnet.models.streams.skipping import SkippingStream
from arnet.objectives.base import TEACHER, Stage
from arnet.objectives.supervised import Supervised


class Distillation(Supervised):
    """Train a teacher on the labels, then hold it and train the network. ``fit --teacher`` skips the first stage.

    Args:
        teacher: Built from the classes. It reads the same clips as the network.
        teacher_length: Steps of the teacher's stage for each step of the student's.
    """

    teacher_at = "objective.teacher"
    teacher: Network

    def __init__(
        self, teacher: Callable[[LabelSpace], Network] | None = None, teacher_length: float = 1.0, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        if teacher_length <= 0:
            raise ValueError(f"teacher_length must be above 0, got {teacher_length}")
        self.make_teacher = teacher
        self.teacher_length = teacher_length

    def prepare(self, network: Network) -> None:
        self.teacher = self.make_teacher(network.labels) if self.make_teacher else self.default_teacher(network)

    def default_teacher(self, network: Network) -> Network:
        """The teacher where none is named."""
        raise ArnetError(
            f"{type(self).__name__} needs a teacher: pass {option('teacher')}, or set "
            f"{option('model.objective.teacher')}."
        )

    def stages(self, network: Network) -> list[Stage]:
        return [Stage(TEACHER, self.teacher_length, [self.teacher]), Stage("student", 1, [network])]

    def student_losses(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        """The figures of a step after the teacher's stage."""
        raise NotImplementedError

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        return super().forward(self.teacher, batch) if self.stage == TEACHER else self.student_losses(network, batch)


class LogitDistillation(Distillation):
    """Add the mean squared error between the student's and the teacher's logits (D3D, Stroud et al., 2020).

    Args:
        weight: Lambda, which multiplies that error.
    """

    def __init__(self, weight: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.weight = _checked(weight)

    def student_losses(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        with torch.no_grad():
            taught = self.teacher(batch.clips).float()
        logits = network(batch.clips).float()
        labels = self.loss(logits, batch.labels, network.labels)
        error = functional.mse_loss(logits, taught)
        return {"loss": labels + self.weight * error, "loss_labels": labels, "loss_logits": error}


class FeatureDistillation(Distillation):
    """Add the mean squared error between the features that the two classifiers read (MARS, Crasto et al., 2019).

    Args:
        weight: Alpha, which multiplies that error.
        classifier_only: The labels train only the classifier, and the error everything before it (MERS).
    """

    def __init__(self, weight: float = 50.0, classifier_only: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.weight = _checked(weight)
        self.classifier_only = classifier_only

    def prepare(self, network: Network) -> None:
        super().prepare(network)
        _check_widths(self.teacher, network)

    def student_losses(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        with torch.no_grad():
            taught, _ = features_and_logits(self.teacher, batch.clips)
        features, logits = features_and_logits(network, batch.clips, self.classifier_only)
        labels = self.loss(logits, batch.labels, network.labels)
        error = functional.mse_loss(features, taught)
        return {"loss": labels + self.weight * error, "loss_labels": labels, "loss_features": error}


class FewerFrames(Distillation):
    """Teach a network that skips frames by one that reads them all (Bhardwaj, Srinivasan and Khapra, 2019).

    It adds the squared distance between the two representations of the video, and the KL divergence of the student's
    prediction from the teacher's. The default teacher is a copy of the network that skips nothing.

    Args:
        weight: Multiplies the squared distance.
    """

    def __init__(self, weight: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.weight = _checked(weight)

    def prepare(self, network: Network) -> None:
        super().prepare(network)
        _check_widths(self.teacher, network)

    def default_teacher(self, network: Network) -> Network:
        if not isinstance(network, SkippingStream):
            return super().default_teacher(network)
        teacher = copy.deepcopy(network)
        teacher.every = 1
        return teacher

    def student_losses(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        with torch.no_grad():
            taught, taught_logits = features_and_logits(self.teacher, batch.clips)
        features, logits = features_and_logits(network, batch.clips)
        space = network.labels
        labels = self.loss(logits, batch.labels, space)
        distance = (features - taught).square().sum(1).mean()
        divergence = _divergence(logits, taught_logits, space)
        # The loss of independent labels is a mean over the classes, where the paper's is a sum.
        share = 1 / len(space) if space.independent else 1
        loss = labels + share * (self.weight * distance + divergence)
        return {"loss": loss, "loss_labels": labels, "loss_features": distance, "loss_predictions": divergence}


def features_and_logits(network: Network, clips: Tensor, detach: bool = False) -> tuple[Tensor, Tensor]:
    """The ``(batch, width)`` features that the classifier reads, before dropout, and the logits, in fp32.

    A head that scores several steps gives their mean. With `detach`, the logits' gradient stops at the classifier.
    """
    seen: list[Tensor] = []

    def note(_: nn.Module, inputs: tuple[Tensor]) -> Tensor:
        seen.append(inputs[0])
        return inputs[0].detach() if detach else inputs[0]

    with _head(network).dropout.register_forward_pre_hook(note):
        logits = network(clips)
    if len(seen) != 1:
        raise ArnetError(f"The head {type(_head(network)).__name__} has no one set of features to distil.")
    return seen[0].float().reshape(len(logits), -1, seen[0].shape[-1]).mean(1), logits.float()


def _head(network: Network) -> Head:
    if not isinstance(head := getattr(network, "head", None), Head):
        raise ArnetError(
            f"Distilling features needs a teacher and a student of one head, not {type(network).__name__}."
        )
    return head


def _check_widths(teacher: Network, student: Network) -> None:
    taught, own = (getattr(_head(network).classifier, "in_features", "other") for network in (teacher, student))
    if taught != own:
        raise ArnetError(
            f"The teacher's features have {taught} values and the student's {own}: "
            f"pass a {option('teacher')} of the same network and {option('scale')}."
        )


def _checked(weight: float) -> float:
    if weight <= 0:
        raise ValueError(f"weight must be above 0, got {weight}")
    return weight


def _divergence(logits: Tensor, taught: Tensor, space: LabelSpace) -> Tensor:
    """A video's KL divergence, summed over its softmaxes, or over the yes-or-no of each independent class."""

    def log_shares(scores: Tensor) -> Tensor:
        if space.independent:
            return functional.logsigmoid(torch.cat([scores, -scores], 1))
        return torch.cat([part.log_softmax(1) for part in scores.split(space.part_sizes, 1)], 1)

    return functional.kl_div(log_shares(logits), log_shares(taught), reduction="batchmean", log_target=True)
