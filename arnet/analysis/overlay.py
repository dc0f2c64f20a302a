"""Laying the maps of a video's views on its frames, and writing them as a video."""

from collections.abc import Iterator
from pathlib import Path

import av
import matplotlib
import numpy as np
import torch
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from PIL import Image, ImageDraw, ImageFont
from torch import Tensor
from torch.nn import functional

from arnet.augment.colour import Box, to_rgb
from arnet.augment.geometry import Geometry
from arnet.core.errors import ArnetError, option
from arnet.core.files import atomic_write, digest_of
from arnet.core.messages import say
from arnet.core.outputs import check_replaceable
from arnet.data.store.shards import Sample
from arnet.data.video.decode import decode_frames

FPS = 12
CAPTION_HEIGHT = 32
_SECONDS = 4
_LONGEST_HOLD = FPS // 2
_SHORT_SIDE = 480
_LONG_SIDE = 1280
_OPACITY = 0.7
_UNSEEN_BRIGHTNESS = 0.35
_DECODED_AT_ONCE = 16
_MARK = "arnet explain"
_BT709 = 1  # FFmpeg's number for its matrix, its primaries and its transfer function


class Overlay:
    """The mean of the views' maps at each pixel of the frames that they cover.

    Args:
        geometry: Where the views lie in a frame.
    """

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        self._sums: dict[int, Tensor] = {}  # (2, height, width): the maps' sum, and their count

    def add(self, numbers: list[int], values: Tensor, seen: Tensor, corner: tuple[int, int], mirrored: bool) -> None:
        """Take a view's ``(time, size, size)`` map, of the frames with these numbers."""
        rows, columns = (slice(start, start + self._geometry.size) for start in corner)
        for number, planes in zip(numbers, torch.stack([values, seen], 1).cpu(), strict=True):
            if planes[1].any():
                total = self._sums.setdefault(number, torch.zeros(2, *self._geometry.scaled))
                total[:, rows, columns] += planes.flip(-1) if mirrored else planes

    @property
    def numbers(self) -> list[int]:
        """The frames that have a map, in order."""
        return sorted(self._sums)

    @property
    def hold(self) -> int:
        """How often the video repeats each frame."""
        return min(-(-_SECONDS * FPS // len(self._sums)), _LONGEST_HOLD)

    def map(self, number: int) -> Tensor:
        """A frame's, as ``(height, width)``."""
        total, count = self._sums[number]
        return total / count.clamp_min(1)

    def write(self, path: Path, sample: Sample, caption: str, comment: str = "") -> None:
        """Write the frames under their maps as H.264, with the strongest value of all as the top of the scale."""
        facts = sample.facts
        scale = min(_SHORT_SIDE / min(facts.height, facts.width), _LONG_SIDE / max(facts.height, facts.width))
        height, width = (max(2, round(side * scale / 2) * 2) for side in (facts.height, facts.width))
        # Moving the index to the front, as streaming needs, reads the file again by its name.
        with atomic_write(path) as file, av.open(f"file:{file.name}", "w", "mp4", {"movflags": "faststart"}) as video:
            video.metadata["comment"] = comment
            stream = video.add_stream("libx264", FPS, {"preset": "veryfast", "crf": "20"})
            encoder = stream.codec_context
            reformatter = VideoReformatter()
            encoder.width = width
            encoder.height = height + CAPTION_HEIGHT
            encoder.pix_fmt = "yuv420p"
            encoder.colorspace = encoder.color_primaries = encoder.color_trc = _BT709
            encoder.color_range = ColorRange.MPEG
            for place, picture in enumerate(self._pictures(sample, (height, width), caption)):
                frame = reformatter.reformat(
                    av.VideoFrame.from_image(picture),
                    format="yuv420p",
                    dst_colorspace=Colorspace.ITU709,
                    dst_color_range=ColorRange.MPEG,
                    threads=1,
                )
                for frame.pts in range(place * self.hold, (place + 1) * self.hold):
                    video.mux(stream.encode(frame))
            video.mux(stream.encode(None))

    def _pictures(self, sample: Sample, size: tuple[int, int], caption: str) -> Iterator[Image.Image]:
        peak = max(float(self.map(number).max()) for number in self._sums) or 1.0
        colours = torch.tensor(matplotlib.colormaps["turbo"](np.arange(256))[:, :3], dtype=torch.float)
        font = ImageFont.truetype(Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSans.ttf", CAPTION_HEIGHT // 2)
        seconds = sample.facts.seconds
        middle = size[0] + CAPTION_HEIGHT // 2
        for number, frame in _frames(sample, self.numbers, size):
            planes = torch.stack([self.map(number) / peak, self._sums[number][1] > 0])
            heat, seen = functional.interpolate(planes[None], size, mode="bilinear")[0, ..., None]
            shaded = frame * (_UNSEEN_BRIGHTNESS + (1 - _UNSEEN_BRIGHTNESS) * seen)
            blended = shaded.lerp(colours[(255 * heat[..., 0]).round().long()], _OPACITY * heat)
            picture = Image.new("RGB", (size[1], size[0] + CAPTION_HEIGHT))
            picture.paste(Image.fromarray(blended.mul(255).round().byte().numpy()))
            text = f"{seconds[number]:.2f} s   {caption}"
            ImageDraw.Draw(picture).text((CAPTION_HEIGHT // 4, middle), text, "white", font, anchor="lm")
            yield picture


def _frames(sample: Sample, numbers: list[int], size: tuple[int, int]) -> Iterator[tuple[int, Tensor]]:
    """Each as ``(*size, 3)`` RGB in [0, 1]."""
    facts = sample.facts
    for start in range(0, len(numbers), _DECODED_AT_ONCE):
        wanted = numbers[start : start + _DECODED_AT_ONCE]
        planes = np.empty((len(wanted), facts.height * 3 // 2, facts.width), np.uint8)
        colourspace = decode_frames(sample.video, facts, wanted, planes)
        for number, frame in zip(wanted, torch.from_numpy(planes), strict=True):
            yield number, to_rgb(frame[None], colourspace, Box(0, 0, facts.height, facts.width), size)[0].movedim(0, -1)


def comment_for(source_id: str | None, weights_digest: str) -> str:
    """What an overlay says of itself, so that it is known for that of this video and network."""
    return f"{_MARK} {digest_of([source_id, weights_digest])}"


def check_earlier(out: Path, comment: str, is_named: bool) -> None:
    """Refuse to replace anything but an overlay. The default name tells neither the video nor the network."""
    if not check_replaceable(out, _is_overlay, "a map of arnet's"):
        return
    with av.open(f"file:{out}", format="mp4") as video:
        if video.metadata.get("comment", comment) == comment:
            return
    if not is_named:
        raise ArnetError(
            f"{out} is the map of another video or network: "
            f"name a file with {option('out')}, or this one to replace it."
        )
    say(f"This replaces {out}, the map of another video or network.")


def _is_overlay(path: Path) -> bool:
    """By its comment. Earlier releases wrote none, so also by its rate and its caption, which is white on black."""
    try:
        with av.open(f"file:{path}", format="mp4") as video:
            if "comment" in video.metadata:
                return video.metadata["comment"].startswith(_MARK)
            stream = video.streams.video[0]
            if len(video.streams) > 1 or stream.codec_context.name != "h264" or stream.average_rate != FPS:
                return False
            caption = next(video.decode(stream)).to_ndarray(format="gray")[-CAPTION_HEIGHT:]
    except (av.FFmpegError, StopIteration):
        return False
    margins = caption[[2, -2]]
    return bool(margins.max() < 32 and caption.max() > 192)
