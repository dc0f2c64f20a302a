"""Evaluation protocols: the views of a video that are scored, and how their scores combine."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from arnet.core import experiments
from arnet.core.errors import ArnetError, unknown

Average = Literal["probabilities", "logits", "max"]

CROP_COUNTS = (1, 3, 5, 10)
MAX_CLIPS = 100
WHOLE_VIDEOS = "whole videos"
"""What a report calls the protocol of a method that takes no views."""


@dataclass(frozen=True)
class Protocol:
    """A fully stated protocol.

    Args:
        name: What the user called it.
        clips: Clips spread evenly over the video.
        crops: 1 (centre), 3 (along the long side), 5 (centre and corners) or 10 (those and their mirrors).
        frames: Frames, or snippets, in a clip.
        size: Side of a crop.
        short_side: What the frame's short side is scaled to before cropping.
        average: Whether the views' probabilities or logits are averaged, or their maximum taken.
        whole_frame: Squeeze the frame to a square first, so that one crop is all of it.
    """

    name: str
    clips: int
    crops: int
    frames: int
    size: int
    short_side: int
    average: Average = "probabilities"
    whole_frame: bool = False

    @property
    def views(self) -> int:
        """Forward passes for each video."""
        return self.clips * self.crops

    @property
    def squeezed_sides(self) -> tuple[int, int]:
        """What a whole frame's short and long side are scaled to. Several crops need a margin in which to differ."""
        with_margin = short_side_for(self.size)
        return {1: (self.size, self.size), 3: (self.size, with_margin)}.get(self.crops, (with_margin, with_margin))


def short_side_for(crop: int) -> int:
    """The short side that leaves a crop ImageNet's margin of 256 to 224."""
    return round(crop * 256 / 224)


def resolve_protocol(name: str, frames: int, size: int, average: Average, whole_frame: bool = False) -> Protocol:
    """Read ``CLIPSxCROPS`` or a shipped protocol's name; the arguments fill what it leaves open.

    A name stands for a paper's own crops, so `whole_frame` applies only to counts.
    """
    if counts := re.fullmatch(r"(\d+)[xX](\d+)", name):
        stated = {"clips": int(counts[1]), "crops": int(counts[2]), "whole_frame": whole_frame}
    elif name in experiments.names("protocol"):
        stated = experiments.read("protocol", name)
    else:
        raise unknown("protocol", name, [*experiments.names("protocol"), "1x1", "10x3"])
    if not 1 <= stated["clips"] <= MAX_CLIPS or stated["crops"] not in CROP_COUNTS:
        raise ArnetError(f"The protocol '{name}' needs 1 to {MAX_CLIPS} clips, and 1, 3, 5 or 10 crops.")
    size = stated.get("size", size)
    # Three crops cover the whole frame.
    short_side = size if stated["crops"] == 3 else short_side_for(size)
    return replace(Protocol(name, 1, 1, frames, size, short_side, average), **stated)  # type: ignore[arg-type]
