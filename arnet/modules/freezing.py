"""Keeping parts of a network as they start."""

from collections.abc import Iterator
from contextlib import contextmanager

from torch import nn
from torch.nn.modules.batchnorm import _BatchNorm

from arnet.models.backbones import Backbone


def backbones(network: nn.Module) -> list[Backbone]:
    """The backbone of every stream."""
    return [layer for layer in network.modules() if isinstance(layer, Backbone)]


def freeze_batch_norm(network: nn.Module, keep_first: bool) -> None:
    """Freeze each trunk's batch norm. With `keep_first`, this is TSN's partial batch norm.

    An operator that sets ``new_norms`` has no trained statistics to keep, so its own go on learning.
    """
    new = {each for layer in network.modules() if getattr(layer, "new_norms", False) for each in layer.modules()}
    for backbone in backbones(network):
        norms = [layer for _, layer in backbone.trunk_layers() if isinstance(layer, _BatchNorm) and layer not in new]
        for norm in norms[1:] if keep_first else norms:
            norm.requires_grad_(False)


@contextmanager
def evaluation_mode(network: nn.Module) -> Iterator[None]:
    """After this each layer has its own mode again, since the network may be one that the caller is training."""
    training = [layer for layer in network.modules() if layer.training]
    network.eval()
    try:
        yield
    finally:
        for layer in training:
            layer.training = True


def hold_frozen_statistics(network: nn.Module) -> None:
    """Stop a batch norm whose weights are frozen from updating its statistics."""
    for layer in network.modules():
        if isinstance(layer, _BatchNorm) and layer.affine and not layer.weight.requires_grad:
            layer.eval()
