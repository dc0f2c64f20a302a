"""The motion and appearance labels of Wang et al., 2019. Blocks, directions, frames and colours count from 1."""

import math

import torch
from torch import Tensor

from arnet.models.ops.precision import without_autocast

MOTION_CHOICES = (16, 8, 16, 8, 4, 8, 4, 8, 8, 8, 8, 8)
"""How many values each motion label can take, apart from the two frame numbers."""
APPEARANCE_CHOICES = (16, 8, 16, 8, 4, 8, 4, 8, 8, 8, 8, 8, 8)
_LEVELS = 16


def partitions(height: int, width: int, device: torch.device) -> list[Tensor]:
    """A 4x4 grid by rows, 4 rings from the centre and 8 wedges, each as ``(blocks, height * width)`` zeros and ones."""
    rows, columns = ((torch.arange(side, device=device) + 0.5) * 2 / side - 1 for side in (height, width))
    y, x = (each.flatten() for each in torch.meshgrid(rows, columns, indexing="ij"))
    grid = 4 * (2 * y + 2).long() + (2 * x + 2).long()
    rings = (4 * torch.maximum(x.abs(), y.abs())).long()
    # The authors' order: the upper half from left to right, then the lower half.
    is_right = x > 0
    is_steep = y.abs() > x.abs()
    wedges = 4 * (y > 0) + 2 * is_right + (is_steep != is_right)
    return [_one_hot(blocks, count).T for blocks, count in ((grid, 16), (rings, 4), (wedges, 8))]


def motion_labels(flow: Tensor) -> Tensor:
    """``(batch, 2, fields, height, width)`` flow to ``(batch, 14)``.

    For each partition, and each of the flow's two components: the block where the summed motion boundaries are
    strongest, and their dominant direction there. Then each component's field with the strongest boundaries.
    """
    with without_autocast(flow.device):
        down, across = (each.flatten(3) for each in torch.gradient(flow.float(), dim=(3, 4)))
        strongest_field = torch.hypot(across, down).sum(3).argmax(2)
        down, across = down.sum(2), across.sum(2)  # (batch, 2, pixels)
        strength = torch.hypot(across, down)
        # A vector's vote is shared between the two nearest of eight directions, clockwise from the right.
        turns = torch.atan2(down, across)[..., None] * (4 / math.pi) - torch.arange(8, device=flow.device)
        votes = strength[..., None] * (1 - ((turns + 4) % 8 - 4).abs()).relu()
        labels = []
        for blocks in partitions(flow.shape[3], flow.shape[4], flow.device):
            block = (strength @ blocks.T / blocks.sum(1).clamp(min=1)).argmax(2)
            direction = (blocks[block][:, :, None] @ votes)[:, :, 0].argmax(2)
            labels.append(torch.stack([block, direction], 2).flatten(1))
        return torch.cat([*labels, strongest_field], 1) + 1


def appearance_labels(clips: Tensor) -> Tensor:
    """``(batch, 3, time, height, width)`` RGB in [0, 1] to ``(batch, 13)``.

    For each partition: the block whose colours change most and its dominant colour, then the same for the one that
    changes least. Last, the clip's dominant colour. A colour is an octant of the RGB cube, from black to white.
    """
    with without_autocast(clips.device):
        pixels = clips.float().flatten(3)
        levels = (pixels * _LEVELS).long().clamp(0, _LEVELS - 1)
        red, green, blue = (pixels >= 0.5).unbind(1)
        octants = 4 * red + 2 * green + blue
        labels = []
        for blocks in partitions(clips.shape[3], clips.shape[4], clips.device):
            histograms = _histograms(levels, _LEVELS, blocks)  # (batch, 3, time, blocks, levels)
            overlap = (histograms.amin(2).sum(3) / histograms.amax(2).sum(3).clamp(min=1)).mean(1)
            colours = _histograms(octants, 8, blocks).sum(1)
            chosen = torch.stack([overlap.argmin(1), overlap.argmax(1)], 1)
            labels.append(torch.stack([chosen, colours.argmax(2).gather(1, chosen)], 2).flatten(1))
        return torch.cat([*labels, colours.sum(1).argmax(1, keepdim=True)], 1) + 1


def _histograms(values: Tensor, bins: int, blocks: Tensor) -> Tensor:
    """``(..., pixels)`` bin numbers to ``(..., blocks, bins)`` counts."""
    places = values + bins * blocks.argmax(0)
    counts = blocks.new_zeros(*values.shape[:-1], len(blocks) * bins)
    return counts.scatter_add_(-1, places, blocks.new_ones(()).expand(places.shape)).unflatten(-1, (-1, bins))


def _one_hot(numbers: Tensor, count: int) -> Tensor:
    return (numbers[..., None] == torch.arange(count, device=numbers.device)).float()
