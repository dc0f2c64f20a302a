"""Altering each test batch before the network sees it."""

from typing import Literal, get_args

import numpy as np
import torch
from lightning import Callback, LightningModule, Trainer
from torch import Tensor

from arnet.augment.probes import TimeProbe, frame_order, moving_region
from arnet.core.batch import Batch
from arnet.core.channels import RGB
from arnet.data.inputs.collection import Inputs
from arnet.data.store.packing import Packing

Probe = Literal["original", TimeProbe, "moving_masked", "background_masked"]
PROBES: tuple[Probe, ...] = get_args(Probe)


class Probing(Callback):
    """Applies :attr:`probe`. The pass on the originals comes first, and finds the colour that masks are filled with.

    Args:
        seed: The random seed of the frame shuffles.
        inputs: What the network reads. Each follows the altered frames: stored flow is computed afresh, say.
        packing: Of the dataset.

    Attributes:
        colour: The mean RGB of all the clips. It says nothing of one video, and is no darker or brighter than they are.
        moving_share: The mean share of a crop that moves.
    """

    def __init__(self, seed: int, inputs: Inputs, packing: Packing) -> None:
        self.seed = seed
        self.inputs = inputs
        self.packing = packing
        self.probe: Probe = "original"
        self.colour = torch.zeros(3)
        self.moving_share = 0.0
        self._means: dict[int, Tensor] = {}

    def on_test_batch_start(
        self, trainer: Trainer, module: LightningModule, batch: Batch, batch_idx: int, dataloader_idx: int = 0
    ) -> None:
        # A hook cannot replace the batch, so this writes into it.
        views = len(batch.clips) // len(batch.positions)
        for place, position in enumerate(batch.positions.tolist()):
            rows = slice(place * views, (place + 1) * views)
            clips = batch.clips[rows]
            extras = {name: values[rows] for name, values in batch.extras.items()}
            with torch.autocast(clips.device.type, enabled=False):
                order = self._alter(clips[:, RGB], position)
                self.inputs.follow_probe(clips, extras, order, self.packing)

    def _alter(self, clips: Tensor, position: int) -> np.ndarray:
        """Change the colours in place, and give the frame that each place now shows."""
        order = np.arange(clips.shape[2])
        if self.probe == "original":
            share = moving_region(clips).float().mean()
            self._means[position] = torch.cat([clips.mean((0, 2, 3, 4)), share[None]]).cpu()
        elif self.probe == "moving_masked" or self.probe == "background_masked":
            is_kept = moving_region(clips) == (self.probe == "background_masked")
            clips.copy_(clips.where(is_kept, self.colour.to(clips).view(3, 1, 1, 1)))
        else:
            order = frame_order(self.probe, clips.shape[2], self.seed, position)
            clips.copy_(clips[:, :, order])
        return order

    def on_test_epoch_end(self, trainer: Trainer, module: LightningModule) -> None:
        if self.probe != "original":
            return
        means: dict[int, list[float]] = {}
        for rank in range(trainer.world_size):
            means |= trainer.strategy.broadcast({key: row.tolist() for key, row in self._means.items()}, rank)
        mean = torch.tensor([row for _, row in sorted(means.items())], dtype=torch.double).mean(0)
        self.colour = mean[:3].float()
        self.moving_share = float(mean[3])
