"""Starting heads from the data."""

import math
from itertools import islice
from typing import Any

import torch
from lightning import Callback, LightningModule, Trainer
from torch import Tensor, nn

from arnet.core.messages import say
from arnet.models.heads.data_started import DataStartedHead


class HeadStart(Callback):
    """Before the first step, gives each :class:`DataStartedHead` that has not started a sample of its input.

    Args:
        clips: The first training clips of each rank to take the sample from.
        positions: The most that each clip contributes.
    """

    def __init__(self, clips: int = 256, positions: int = 128) -> None:
        self.clips = clips
        self.positions = positions

    @torch.no_grad()
    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        heads = [head for head in pl_module.modules() if isinstance(head, DataStartedHead) and not head.started]
        if not heads:
            return
        # Every rank runs the clips, because synchronised batch norm waits for them all. The first one's result counts.
        for head, descriptors in self._sample(trainer, pl_module, heads).items():
            head.start_from(descriptors)
            head.started.fill_(True)
            head.load_state_dict(trainer.strategy.broadcast({k: v.cpu() for k, v in head.state_dict().items()}))
            say(f"The {type(head).__name__} head starts from {len(descriptors)} descriptors of training clips.")

    def _sample(self, trainer: Trainer, module: Any, heads: list[DataStartedHead]) -> dict[DataStartedHead, Tensor]:
        samples: dict[nn.Module, list[Tensor]] = {head: [] for head in heads}

        def keep(head: nn.Module, inputs: tuple[Tensor]) -> None:
            for descriptors in inputs[0].flatten(2).mT:
                samples[head].append(descriptors[torch.randperm(len(descriptors))[: self.positions]])

        # Training mode gives the features that the first step will see, but also moves the running statistics.
        buffers = [(buffer, buffer.clone()) for buffer in module.buffers()]
        hooks = [head.register_forward_pre_hook(keep) for head in heads]
        data = module.data
        batches = int(min(math.ceil(self.clips / data.batch_size), trainer.num_training_batches))
        for batch in islice(data.training_loader(lambda: (0, 0)), batches):
            ready = data.to_batch(batch, module.device)
            module(ready.clips, **ready.extras)
        for hook in hooks:
            hook.remove()
        for buffer, before in buffers:
            buffer.copy_(before)
        return {head: torch.cat(samples[head]) for head in heads}
