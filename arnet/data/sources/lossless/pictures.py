"""Depth or silhouettes in a folder of numbered images."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from arnet.core.recording import Modality
from arnet.data.sources.lossless.base import ArrayFootage, as_depth, as_silhouettes, check_bytes
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.footage import Footage

_LOSSLESS = ("PNG", "TIFF", "PPM", "BMP")
_DEEP = ("I", "F")
_BLACK = (0, 0, 0)
_WHITE = (255, 255, 255)
_LARGEST_ID = 15
"""A value that is too dark to see, such as 1, is a number that marks the figure, and not its colour."""


@dataclass(frozen=True, slots=True)
class PictureFolder(ArrayFootage):
    """Grey images of up to 16 bits, or masks whose background is black."""

    modality: Modality = "depth"

    def read(self) -> np.ndarray:
        paths = self.images()
        frames = list[np.ndarray]()
        for path in paths:
            with _opened(path) as image:
                check_bytes(2 * len(paths) * image.width * image.height)
                if getattr(image, "is_animated", False):
                    raise UnusableVideoError(f"its frame {path.name} holds several pictures")
                if frames and frames[0].shape != (image.height, image.width):
                    raise UnusableVideoError(f"its frame {path.name} is not of the first one's size")
                if self.modality == "silhouette":
                    frames.append(_brightness(image))
                elif image.mode.startswith((*_DEEP, "L")) and image.mode != "LA":
                    frames.append(as_depth(np.asarray(image)[None])[0])
                else:
                    raise UnusableVideoError(f"its frame {path.name} is not a grey image, so it holds no depth")
        return np.stack(frames) if self.modality == "depth" else as_silhouettes(np.stack(frames))


class Look(NamedTuple):
    """What a folder's first, middle and last images look like."""

    modality: Modality | None
    """None if they are black or cannot be read."""
    colour: tuple[int, ...] = ()
    """Of a mask's figure."""


def look_of(folder: Path) -> Look:
    """Depth if they have 16 bits, and a mask if they have one colour on black."""
    try:
        paths = Footage(folder).images()
        colours = set[Any]()
        is_deep = False
        if paths[0].suffix.lower() in (".jpg", ".jpeg", ".webp"):
            return Look("video")
        for path in (paths[0], paths[len(paths) // 2], paths[-1]):
            with _opened(path) as image:
                if not image.mode.startswith((*_DEEP, "L", "1", "P")):
                    return Look("video")
                check_bytes(2 * image.width * image.height)
                if image.mode.startswith(_DEEP):
                    is_deep = True
                else:
                    colours |= {colour for _, colour in image.convert("RGB").getcolors(256) or ()}
    except UnusableVideoError:
        return Look(None)
    if is_deep:
        return Look("depth")
    if colours == {_BLACK}:
        return Look(None)
    if len(colours) != 2 or _BLACK not in colours:
        return Look("video")
    (colour,) = colours - {_BLACK}
    return Look("silhouette", colour if max(colour) > _LARGEST_ID else _WHITE)


def _brightness(image: Image.Image) -> np.ndarray:
    if image.mode.startswith(_DEEP) or image.mode == "L":
        return np.asarray(image)
    return np.asarray(image.convert("RGB")).max(-1)


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    """Pillow reads the pixels late, so what fails inside the block is the image's fault too."""
    fault = f"its frame {path.name} is damaged, too large, or not a PNG, TIFF, BMP or PGM image"
    with Footage(path).open() as file:
        try:
            with Image.open(file, formats=_LOSSLESS) as image:
                yield image
        except (OSError, ValueError, SyntaxError, EOFError, TypeError, Image.DecompressionBombError) as error:
            raise UnusableVideoError(fault) from error
