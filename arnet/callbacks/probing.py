"""Altering each test batch before the network sees it."""

from typing import Literal, get_args

import torch
from lightning import Callback, LightningModule, Trainer
from torch import Tensor

from arnet.augment.probes import TimeProbe, frame_order, moving_region
from arnet.core.batch import Batch
from arnet.core.inputs import RGB, VECTORS
from arnet.data.inputs.flow import flow_of_clips

Probe = Literal["original", TimeProbe, "moving_masked", "background_masked"]
PROBES: tuple[Probe, ...] = get_args(Probe)


class Probing(Callback):
    """Applies :attr:`probe`. The pass on the originals comes first, and finds the colour that masks are filled with.

    Args:
        seed: Of the shuffles.
        flow: The method of the clips' stored flow, if they have any. It is computed afresh from the altered frames.

    Attributes:
        colour: The mean RGB of all the clips. It says nothing of one video, and is no darker or brighter than they are.
        moving_share: The mean share of a crop that moves.
    """

    def __init__(self, seed: int, flow: str | None) -> None:
        self.seed, self.flow = seed, flow
        self.probe: Probe = "original"
        self.colour, self.moving_share = torch.zeros(3), 0.0
        self._means: dict[int, Tensor] = {}

    def on_test_batch_start(
        self, trainer: Trainer, module: LightningModule, batch: Batch, batch_idx: int, dataloader_idx: int = 0
    ) -> None:
        # A hook cannot replace the batch, so this writes into it.
        views = len(batch.clips) // len(batch.positions)
        for place, position in enumerate(batch.positions.tolist()):
            rows = slice(place * views, (place + 1) * views)
            clips, boxes = batch.clips[rows], batch.extras.get("boxes")
            with torch.autocast(clips.device.type, enabled=False):
                self._alter(clips[:, RGB], None if boxes is None else boxes[rows], position)
                if self.flow:
                    clips[:, VECTORS] = flow_of_clips(clips[:, RGB], self.flow)

    def _alter(self, clips: Tensor, boxes: Tensor | None, position: int) -> None:
        if self.probe == "original":
            share = moving_region(clips).float().mean()
            self._means[position] = torch.cat([clips.mean((0, 2, 3, 4)), share[None]]).cpu()
        elif self.probe == "moving_masked" or self.probe == "background_masked":
            is_kept = moving_region(clips) == (self.probe == "background_masked")
            clips.copy_(clips.where(is_kept, self.colour.to(clips).view(3, 1, 1, 1)))
        else:
            order = frame_order(self.probe, clips.shape[2], self.seed, position)
            clips.copy_(clips[:, :, order])
            if boxes is not None:
                boxes.copy_(boxes[:, order])

    def on_test_epoch_end(self, trainer: Trainer, module: LightningModule) -> None:
        if self.probe != "original":
            return
        means: dict[int, list[float]] = {}
        for rank in range(trainer.world_size):
            means |= trainer.strategy.broadcast({key: row.tolist() for key, row in self._means.items()}, rank)
        mean = torch.tensor([row for _, row in sorted(means.items())], dtype=torch.double).mean(0)
        self.colour, self.moving_share = mean[:3].float(), float(mean[3])
