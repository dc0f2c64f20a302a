"""Random crops, mirroring and colour changes, with one draw for each clip."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from kornia import enhance
from torch import Tensor

from arnet.augment.colour import Box, to_rgb
from arnet.augment.geometry import Geometry
from arnet.augment.rand_augment import MAX_MAGNITUDE, rand_augment, scale_contrast
from arnet.augment.views import CORNERS_AND_CENTRE
from arnet.core.devices import tensor_like
from arnet.core.errors import ArnetError, option

MOST_OF_THE_FRAME = (0.9, 1.0)
"""Shares of each side with which an edge loses 2.5% of the frame on average, and 10% at most."""
_GREY = 0.45


@dataclass
class Augmentation:
    """What happens to a training clip.

    Args:
        crop: ``resized`` is a random resized crop. ``jitter`` is a square crop with scale jitter. ``multi_scale`` is
            TSN's corner or centre crop. ``stretched`` keeps a random share of each side, and resizes that to a square.
            ``padded`` shrinks nearly the whole frame, and places it at random on grey.
        sides: The crop's side as a share of the frame's short side: a range, or for ``multi_scale`` the choices.
            For ``padded``, the range of the picture's height and width, as shares of the square's.
        flip: Flip half of the clips horizontally. Off by default, because a class may depend on direction. A class with
            a direction in its name gets the opposite class's label, or is not flipped if there is none.
        colour: Change brightness, contrast and saturation by up to this share.
        rand_augment: How many of RandAugment's operations each clip gets.
        magnitude: RandAugment's strength, from 0 to 10.
        mixup: Blend pairs of clips, in shares drawn from a beta distribution with this parameter.
        cutmix: Paste a box from one clip into another, with its area drawn as for mixup.
    """

    crop: Literal["resized", "jitter", "multi_scale", "stretched", "padded"] = "resized"
    sides: tuple[float, ...] = (0.7, 1.0)
    flip: bool = False
    colour: float = 0.0
    rand_augment: int = 0
    magnitude: float = 7.0
    mixup: float = 0.0
    cutmix: float = 0.0

    def __post_init__(self) -> None:
        if not self.sides or not all(0 < side <= 1 for side in self.sides) or not 0 <= self.colour < 1:
            raise ArnetError(f"{option('data.augmentation')} needs sides in (0, 1], and colour in [0, 1).")
        if min(self.rand_augment, self.mixup, self.cutmix) < 0 or not 0 <= self.magnitude <= MAX_MAGNITUDE:
            raise ArnetError(
                f"{option('data.augmentation')} needs rand_augment, mixup and cutmix from 0, and magnitude to 10."
            )

    def __call__(
        self, frames: Tensor, colourspace: int, size: int, seed: int, mirror: bool = False, out: Tensor | None = None
    ) -> Tensor:
        """``(time, height * 3 / 2, width)`` uint8 YUV to ``(time, 3, size, size)`` RGB in [0, 1], perhaps in `out`."""
        # kornia's random modules draw from torch's global generator; a clip's draw must depend on its seed alone.
        rng = np.random.default_rng(seed)
        geometry = self._draw_geometry(rng, frames.shape[1] * 2 // 3, frames.shape[2], size, mirror)
        if self.crop == "padded":
            clip = geometry.squares(to_rgb(frames, colourspace, geometry.box, geometry.scaled), _GREY)[0]
        else:
            clip = to_rgb(frames, colourspace, geometry.box, geometry.scaled, mirror, out)
        if self.colour:
            brightness, contrast, saturation = rng.uniform(1 - self.colour, 1 + self.colour, 3).tolist()
            clip = enhance.adjust_brightness_accumulative(clip, tensor_like(clip, brightness))
            clip = scale_contrast(clip, contrast)
            clip = enhance.adjust_saturation_with_gray_subtraction(clip, tensor_like(clip, saturation))
        if self.rand_augment:
            clip = rand_augment(clip, self.rand_augment, self.magnitude, rng)
        return clip if out is None else out.copy_(clip)  # which does nothing if the clip is still there

    def geometry(self, height: int, width: int, size: int, seed: int, mirror: bool) -> Geometry:
        """Where a call with this seed cuts its clip."""
        return self._draw_geometry(np.random.default_rng(seed), height, width, size, mirror)

    def _draw_geometry(self, rng: np.random.Generator, height: int, width: int, size: int, mirror: bool) -> Geometry:
        box = self.draw_box(rng, height, width)
        if self.crop != "padded":
            return Geometry(box, (size, size), size, mirrors=(mirror,))
        rows, columns = (max(1, round(size * share)) for share in rng.uniform(min(self.sides), max(self.sides), 2))
        top, left = (int(rng.integers(size - side + 1)) for side in (rows, columns))
        return Geometry(box, (rows, columns), size, ((-top, -left),), (mirror,))

    def draw_box(self, rng: np.random.Generator, height: int, width: int) -> Box:
        """A crop of a frame of this size."""
        down, across = rng.random(2)
        if self.crop == "multi_scale":
            # Height and width are drawn apart, but from neighbouring scales, to limit the distortion.
            steps = range(len(self.sides))
            pairs = [(self.sides[a], self.sides[b]) for a in steps for b in steps if abs(a - b) <= 1]
            tall, wide = pairs[rng.integers(len(pairs))]
            down, across = CORNERS_AND_CENTRE[rng.integers(len(CORNERS_AND_CENTRE))]
        elif self.crop in ("stretched", "padded"):
            shares = self.sides if self.crop == "stretched" else MOST_OF_THE_FRAME
            tall, wide = rng.uniform(min(shares), max(shares)) * np.array([height, width]) / min(height, width)
        elif self.crop == "jitter":
            tall = wide = 1 / rng.uniform(1 / max(self.sides), 1 / min(self.sides))
        else:
            side = rng.uniform(min(self.sides), max(self.sides))
            stretch = math.sqrt(4 / 3) ** rng.uniform(-1, 1)
            tall = side / stretch
            wide = side * stretch
        short = min(height, width)
        rows = min(height, max(2, _even(tall * short)))
        columns = min(width, max(2, _even(wide * short)))
        return Box(_even(down * (height - rows)), _even(across * (width - columns)), rows, columns)


def _even(value: float) -> int:
    return 2 * round(value / 2)
