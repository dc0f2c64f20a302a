"""Synchronised batch norm. PyTorch's own runs only on GPUs, and drops the activation that timm puts inside a norm."""

from functools import partial
from typing import Any

import torch
from lightning.pytorch.plugins import TorchSyncBatchNorm
from timm.layers import BatchNormAct2d
from torch import Tensor, nn
from torch.nn.modules.batchnorm import _BatchNorm

from arnet.core.devices import tensor_like
from arnet.core.errors import ArnetError, option
from arnet.models.layers import BatchNorm


class SyncBatchNorm(TorchSyncBatchNorm):
    """Makes every batch norm that trains normalise by the statistics of all processes' batches."""

    def apply(self, model: nn.Module) -> nn.Module:
        norms = [layer for layer in model.modules() if isinstance(layer, _BatchNorm)]
        plain = _BatchNorm.forward, nn.SyncBatchNorm.forward, BatchNorm.forward
        special = [norm for norm in norms if type(norm).forward not in plain]
        if torch.distributed.get_backend() == "nccl" and not special:
            return super().apply(model)
        for norm in special:
            if type(norm).forward is not BatchNormAct2d.forward:
                raise ArnetError(
                    f"{option('trainer.sync_batchnorm')} would lose what {type(norm).__name__} does "
                    "besides normalising."
                )
        for norm in norms:
            norm.forward = partial(_normalise, norm)  # type: ignore[method-assign]
        return model

    def revert(self, model: nn.Module) -> nn.Module:
        for layer in model.modules():
            if isinstance(layer, _BatchNorm):
                vars(layer).pop("forward", None)
        return super().revert(model)


class _SumOverRanks(torch.autograd.Function):
    """Every rank's loss depends on every rank's share, so the gradients are summed too."""

    @staticmethod
    def forward(context: Any, share: Tensor) -> Tensor:
        total = share.clone(memory_format=torch.contiguous_format)
        torch.distributed.all_reduce(total)
        return total

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        return _SumOverRanks.forward(context, gradient)


def _normalise(layer: _BatchNorm, features: Tensor) -> Tensor:
    if not layer.training:
        return type(layer).forward(layer, features)
    values = features.float().movedim(1, -1)  # (..., channels)
    rows = values.flatten(0, -2)
    sums = _SumOverRanks.apply(torch.cat([rows.sum(0), tensor_like(rows, [len(rows)])]))
    count = sums[-1].detach()
    mean = sums[:-1] / count
    variance = _SumOverRanks.apply((rows - mean).square().sum(0)) / count
    if layer.running_mean is not None and layer.running_var is not None and layer.num_batches_tracked is not None:
        layer.num_batches_tracked.add_(1)
        momentum = 1 / int(layer.num_batches_tracked) if layer.momentum is None else layer.momentum
        layer.running_mean.lerp_(mean.detach(), momentum)
        layer.running_var.lerp_(variance.detach() * count / (count - 1), momentum)
    values = (values - mean) * (variance + layer.eps).rsqrt()
    values = (values * layer.weight + layer.bias if layer.affine else values).movedim(-1, 1).to(features.dtype)
    return layer.act(layer.drop(values)) if isinstance(layer, BatchNormAct2d) else values
