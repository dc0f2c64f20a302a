"""A linear probe: a classifier on features that stay exactly as they are."""

from torch import nn

from arnet.core.errors import ArnetError, option
from arnet.models import Network
from arnet.models.heads import Head
from arnet.objectives import Objective


def classifiers(network: nn.Module) -> list[nn.Module]:
    """The last layer of every head."""
    return [layer.classifier for layer in network.modules() if isinstance(layer, Head)]


def check_linear(network: Network, objective: Objective) -> None:
    """Refuse a method that learns more than a classifier after its trunk, since that would stay as it was drawn."""
    heads = [layer for layer in network.modules() if isinstance(layer, Head)]
    if not heads or objective.stages(network) or next(objective.parameters(), None) is not None:
        raise ArnetError("A linear probe needs a method that learns one classifier in one stage, and this does not.")
    for head in heads:
        if set(head.parameters()) != set(head.classifier.parameters()):
            raise ArnetError(
                f"A {type(head).__name__} head is more than a linear probe: pass {option('model.frozen_trunk', True)} "
                "instead."
            )
