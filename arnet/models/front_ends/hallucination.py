"""Flow that is guessed from one still image, and the true flow that teaches the guess."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from arnet.core.channels import RGB
from arnet.models.front_ends.base import FrontEnd, snippets
from arnet.models.front_ends.flow import FlowFields
from arnet.models.layers import per_frame


def encode_flow(flow: Tensor, full_speed: float) -> Tensor:
    """``(batch, 2, ...)`` displacements to ``(batch, 3, ...)`` in [-1, 1] (Im2Flow, Gao, Xiong and Grauman, 2018).

    The channels are the direction's sine and cosine, and the speed: -1 at rest, and 1 from `full_speed` pixels.
    """
    x, y = flow.unbind(1)
    speed = torch.hypot(x, y)
    divisor = speed.clamp_min(1e-6)
    return torch.stack([y / divisor, x / divisor, (2 * speed / full_speed - 1).clamp_max(1)], 1)


def decode_flow(code: Tensor, full_speed: float) -> Tensor:
    """The inverse of :func:`encode_flow`."""
    return functional.normalize(code[:, :2].flip(1), dim=1) * (code[:, 2:] + 1) * full_speed / 2


class EncodedFlow(FrontEnd):
    """The mean flow over the frames that follow each snippet's middle one, by :func:`encode_flow`.

    Args:
        flow: Gives the fields.
        snippet: Frames in a snippet, of which 11 give five fields.
        full_speed: Pixels a frame at which the speed's channel is full.

    Shape:
        ``(batch, 3 or 5, snippets * snippet, height, width)`` to ``(batch, 3, snippets, height, width)``.
    """

    channels = 3

    def __init__(self, flow: FlowFields | None = None, snippet: int = 11, full_speed: float = 20.0) -> None:
        super().__init__()
        if snippet < 3 or full_speed <= 0:
            raise ValueError(f"snippet must be at least 3 and full_speed above 0, got {snippet} and {full_speed}")
        self.flow = flow or FlowFields()
        self.snippet = snippet
        self.full_speed = full_speed

    def forward(self, clip: Tensor) -> Tensor:
        futures = snippets(clip, self.snippet)[:, :, :, self.snippet // 2 :].transpose(1, 2).flatten(0, 1)
        code = encode_flow(self.flow(futures)[:, :, :-1].mean(2), self.full_speed)
        return code.unflatten(0, (len(clip), -1)).transpose(1, 2)


class HallucinatedFlow(FrontEnd):
    """Im2Flow's U-Net, which predicts :func:`encode_flow`'s channels from each frame alone.

    Args:
        width: Channels of the first level. They double with each of the next three.
        levels: Each halves the frame, which is padded to a size that allows it.
        dropout: In the three innermost levels of the decoder.
        snippet: Read only the middle frame of each run of this many, whose later frames give the training's target.

    Shape:
        ``(batch, 3 or 5, snippets * snippet, height, width)`` to ``(batch, 3, snippets, height, width)``.
    """

    channels = 3

    def __init__(self, width: int = 64, levels: int = 8, dropout: float = 0.5, snippet: int = 1) -> None:
        super().__init__()
        if width < 1 or levels < 2:
            raise ValueError(f"width must be at least 1 and levels at least 2, got {width} and {levels}")
        self.snippet = snippet
        widths = [width * min(8, 2**level) for level in range(levels)]
        self.encoder = nn.ModuleList([nn.Conv2d(3, width, 4, 2, 1)])
        self.decoder = nn.ModuleList()
        for level in range(1, levels):
            narrow = widths[level - 1]
            wide = widths[level]
            innermost = level == levels - 1
            down = nn.Sequential(nn.LeakyReLU(0.2), nn.Conv2d(narrow, wide, 4, 2, 1, bias=innermost))
            # The innermost map can be one pixel, of which a batch of one frame has no statistics.
            self.encoder.append(down if innermost else down.append(nn.BatchNorm2d(wide)))
            up = nn.ConvTranspose2d(wide if innermost else 2 * wide, narrow, 4, 2, 1, bias=False)
            noise = nn.Dropout(dropout if level >= levels - 3 else 0)
            self.decoder.insert(0, nn.Sequential(nn.ReLU(), up, nn.BatchNorm2d(narrow), noise))
        self.output = nn.Sequential(nn.ReLU(), nn.ConvTranspose2d(2 * width, 3, 4, 2, 1), nn.Tanh())
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d | nn.ConvTranspose2d):
                nn.init.normal_(layer.weight, std=0.02)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Narrower, and with the levels that the scale's crop needs no padding for."""
        return {"width": 4 if scale == "tiny" else 16, "levels": 4, "dropout": 0.0}

    def forward(self, clip: Tensor) -> Tensor:
        return per_frame(self._of_images, 2 * snippets(clip[:, RGB], self.snippet)[:, :, :, self.snippet // 2] - 1)

    def _of_images(self, images: Tensor) -> Tensor:
        (height, width), multiple = images.shape[2:], 2 ** len(self.encoder)
        maps = [functional.pad(images, (0, -width % multiple, 0, -height % multiple))]
        for level in self.encoder:
            maps.append(level(maps[-1]))
        features = maps.pop()
        for level in self.decoder:
            features = torch.cat([level(features), maps.pop()], 1)
        return self.output(features)[..., :height, :width]
