"""AS-GCN's inference of actional links: an encoder that proposes them, and a decoder that shows their worth."""

import torch
from torch import Tensor, nn

from arnet.core.devices import at_places
from arnet.models.skeletons.base import Norm


def evenly(features: Tensor, count: int) -> Tensor:
    """So many evenly spaced frames, of ``(samples, time, ...)``."""
    return at_places(features, 1, [(2 * place + 1) * features.shape[1] // (2 * count) for place in range(count)])


def unit_sized(poses: Tensor) -> Tensor:
    """Each body's ``(time, joints, 3)`` over its joints' spread, so that an error means the same in any unit."""
    spread = poses.var(2, correction=0).sum(-1).mean(1).sqrt()
    return poses / spread.where(spread > 0, 1.0)[:, None, None, None]


def to_others(values: Tensor) -> Tensor:
    """``(samples, joints, joints, channels)``, with zeros for each joint's pair with itself."""
    return values * (1 - torch.eye(values.shape[1], device=values.device, dtype=values.dtype))[..., None]


class OfPairs(nn.Module):
    """A linear layer on the features of two joints side by side, without making a copy for each pair."""

    def __init__(self, in_channels: int, channels: int) -> None:
        super().__init__()
        self.receiver = nn.Linear(in_channels, channels)
        self.giver = nn.Linear(in_channels, channels, bias=False)

    def forward(self, joints: Tensor) -> Tensor:
        return self.receiver(joints)[:, :, None] + self.giver(joints)[:, None]


def _second_layer(width: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(nn.ELU(), nn.Dropout(dropout), nn.Linear(width, width), nn.ELU(), Norm(width))


class LinkEncoder(nn.Module):
    """Passes features from joints to pairs, to joints and to pairs again, and then names each pair's link.

    Shape:
        ``(samples, frames, joints, in_channels)`` to ``(samples, joints, joints, 1 + types)`` logits. The first
        stands for no link.
    """

    def __init__(self, in_channels: int, frames: int, width: int, types: int, dropout: float) -> None:
        super().__init__()
        self.frames = frames
        self.width = width
        self.types = types
        self.dropout = dropout
        self.joints = nn.Sequential(nn.Linear(frames * in_channels, width), _second_layer(width, dropout))
        self.pairs = nn.Sequential(OfPairs(width, width), _second_layer(width, dropout))
        self.joints_again = nn.Sequential(nn.Linear(width, width), _second_layer(width, dropout))
        self.pairs_again = OfPairs(width, width)
        self.skip = nn.Linear(width, width, bias=False)
        self.logits = nn.Sequential(_second_layer(width, dropout), nn.Linear(width, 1 + types))

    def forward(self, poses: Tensor) -> Tensor:
        pairs = self.pairs(self.joints(poses.transpose(1, 2).flatten(2)))
        joints = self.joints_again(to_others(pairs).mean(2))
        return self.logits(self.pairs_again(joints) + self.skip(pairs)).float()


class LinkDecoder(nn.Module):
    """A GRU at each joint that predicts its next move. Joints hear of each other only along their links.

    Shape:
        ``(samples, frames, joints, in_channels)`` poses and ``(samples, joints, joints, types)`` links to the
        ``(samples, frames, joints, in_channels)`` moves that follow each frame.
    """

    def __init__(self, in_channels: int, width: int, types: int, dropout: float) -> None:
        super().__init__()
        self.messages = nn.ModuleList(
            nn.Sequential(OfPairs(width, width), nn.Tanh(), nn.Dropout(dropout), nn.Linear(width, width), nn.Tanh())
            for _ in range(types)
        )
        self.cell = nn.GRUCell(in_channels + width, width)
        hidden = [nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Dropout(dropout)) for _ in range(2)]
        self.move = nn.Sequential(*hidden, nn.Linear(width, in_channels))

    def forward(self, poses: Tensor, links: Tensor) -> Tensor:
        samples, _, joints, _ = poses.shape
        weights = (to_others(links) / len(self.messages)).unbind(3)
        states = [poses.new_zeros(samples, joints, self.cell.hidden_size)]
        for pose in poses.unbind(1):
            sent = (each[:, :, None] @ send(states[-1]) for each, send in zip(weights, self.messages, strict=True))
            heard = torch.stack(list(sent)).sum(0)[:, :, 0]
            state = self.cell(torch.cat([pose, heard], 2).flatten(0, 1), states[-1].flatten(0, 1))
            states.append(state.unflatten(0, (samples, joints)).float())
        return self.move(torch.stack(states[1:], 1))
