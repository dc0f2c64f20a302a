"""Where a clip's views lie in its frames, so that every input of the clip gets the same ones."""

from typing import NamedTuple

import torch
from kornia.geometry.transform import hflip
from torch import Tensor
from torch.nn import functional

from arnet.augment.colour import Box, cut_and_scale
from arnet.core.channels import VECTOR_STEPS
from arnet.core.devices import tensor_like


class Geometry(NamedTuple):
    """Cut out `box`, scale it to `scaled`, and take a square of `size` at each corner, once for each of `mirrors`.

    A square may be larger than the scaled picture. Its corner then lies above and to the left of the picture's.
    """

    box: Box
    scaled: tuple[int, int]
    size: int
    corners: tuple[tuple[int, int], ...] = ((0, 0),)
    mirrors: tuple[bool, ...] = (False,)

    def squares(self, scaled: Tensor, fill: float = 0.0) -> Tensor:
        """``(..., *scaled)`` to ``(views, ..., size, size)``, with `fill` where a square has no picture."""
        crops = torch.stack([self._square(scaled, top, left, fill) for top, left in self.corners])
        return torch.cat([hflip(crops) if mirror else crops for mirror in self.mirrors]) if any(self.mirrors) else crops

    def _square(self, scaled: Tensor, top: int, left: int, fill: float) -> Tensor:
        if min(self.scaled) >= self.size:
            return scaled[..., top : top + self.size, left : left + self.size]
        rows, columns = self.scaled
        return functional.pad(scaled, (-left, self.size - columns + left, -top, self.size - rows + top), value=fill)

    def of_pictures(self, pictures: Tensor) -> Tensor:
        """``(time, channels, height, width)`` to ``(views, time, channels, size, size)`` floats."""
        return self.squares(cut_and_scale(pictures, self.box, self.scaled))

    def of_fields(self, fields: Tensor) -> Tensor:
        """Vectors grow with the picture and turn in a mirror. Further pictures go from 8-bit levels to shares.

        Shape:
            ``(time, channels, height, width)`` integers to ``(views, time, channels, size, size)``.
        """
        views = self.of_pictures(fields)
        across = self.scaled[1] / self.box.width / VECTOR_STEPS
        down = self.scaled[0] / self.box.height / VECTOR_STEPS
        pictures = [1 / 255] * (fields.shape[1] - 2)
        units = [[-across if mirror else across, down, *pictures] for mirror in self.mirrors for _ in self.corners]
        return views * tensor_like(views, units)[:, None, :, None, None]

    def of_boxes(self, boxes: Tensor, height: int, width: int) -> Tensor:
        """From shares of a frame of this size to shares of each view. A box that a view does not show is all zeros.

        Shape:
            ``(..., 4)`` x1, y1, x2, y2 to ``(views, ..., 4)``.
        """
        top, left, rows, columns = self.box
        pixels = boxes * tensor_like(boxes, [width, height] * 2) - tensor_like(boxes, [left, top] * 2)
        scaled = pixels * tensor_like(boxes, [self.scaled[1] / columns, self.scaled[0] / rows] * 2)
        scaled = scaled.clamp(min=0).minimum(tensor_like(boxes, [self.scaled[1], self.scaled[0]] * 2))
        plain = torch.stack([(scaled - tensor_like(boxes, [x, y] * 2)) / self.size for y, x in self.corners]).clamp(
            0, 1
        )
        x1, y1, x2, y2 = plain.unbind(-1)
        views = torch.cat([torch.stack([1 - x2, y1, 1 - x1, y2], -1) if mirror else plain for mirror in self.mirrors])
        return views * (views[..., 2:] > views[..., :2]).all(-1, keepdim=True)
