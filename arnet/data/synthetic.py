"""Generated videos for the demo and for proofs, in which it is known what tells the classes apart."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import av
import numpy as np

from arnet.data.sound import RATE

_HEIGHT = 64
_WIDTH = 80
_SOUNDING_FPS = 15
_Y, _X = np.mgrid[:_HEIGHT, :_WIDTH].astype(float)

_Draw = Callable[[np.random.Generator, np.ndarray], np.ndarray]
"""From times in [-0.5, 0.5], shaped ``(frames, 1, 1)``, to how much a shape covers each pixel."""


@dataclass(frozen=True)
class Task:
    """Two classes. With one drawing, the second class is the first played backwards."""

    classes: tuple[str, str]
    drawings: tuple[_Draw] | tuple[_Draw, _Draw]


def _place(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    return _X - _WIDTH / 2 - rng.uniform(-7, 7), _Y - _HEIGHT / 2 - rng.uniform(-7, 7)


def _square(x: np.ndarray, y: np.ndarray, radius: float | np.ndarray) -> np.ndarray:
    return np.clip(radius - np.maximum(abs(x), abs(y)), 0, 1)


def _slide(rng: np.random.Generator, time: np.ndarray) -> np.ndarray:
    x, y = _place(rng)
    return _square(x - time * rng.uniform(20, 40), y, rng.uniform(5, 9))


def _fall(rng: np.random.Generator, time: np.ndarray) -> np.ndarray:
    x, y = _place(rng)
    return np.clip(rng.uniform(5, 9) - np.hypot(x, y - time * rng.uniform(18, 32)), 0, 1)


def _grow(rng: np.random.Generator, time: np.ndarray) -> np.ndarray:
    return _square(*_place(rng), rng.uniform(10, 14) + time * rng.uniform(8, 14))


def _orbit(rng: np.random.Generator, time: np.ndarray) -> np.ndarray:
    x, y = _place(rng)
    angle = rng.uniform(0, 2 * np.pi) + time * rng.uniform(1.5, 2) * np.pi
    return _square(x - 13 * np.cos(angle), y - 13 * np.sin(angle), rng.uniform(5, 8))


def _ring(rng: np.random.Generator, time: np.ndarray) -> np.ndarray:
    x, y = _place(rng)
    return np.clip(2.5 - abs(np.hypot(x - time * rng.uniform(-20, 20), y) - rng.uniform(12, 16)), 0, 1)


def _block(rng: np.random.Generator, time: np.ndarray) -> np.ndarray:
    x, y = _place(rng)
    return _square(x - time * rng.uniform(-20, 20), y, rng.uniform(7, 11))


def _cross(rng: np.random.Generator, time: np.ndarray) -> np.ndarray:
    x, y = _place(rng)
    x = x - time * rng.uniform(-20, 20)
    return _square(x, y, rng.uniform(12, 16)) * np.clip(3.5 - np.minimum(abs(x), abs(y)), 0, 1)


def _stripes(rng: np.random.Generator, time: np.ndarray) -> np.ndarray:
    x, y = _place(rng)
    return _square(x - time * rng.uniform(-20, 20), y, rng.uniform(12, 16)) * np.clip(3 * np.cos(0.6 * y), 0, 1)


def _clutter(rng: np.random.Generator, time: np.ndarray) -> np.ndarray:
    """A few drifting sticks and dots."""
    cover = np.zeros((len(time), _HEIGHT, _WIDTH))
    for _ in range(rng.integers(1, 4)):
        x = _X - rng.uniform(15, _WIDTH - 15) - time * rng.uniform(-20, 20)
        y = _Y - rng.uniform(10, _HEIGHT - 10)
        angle = rng.uniform(0, np.pi)
        reach = rng.uniform(0, 14)
        along = x * np.cos(angle) + y * np.sin(angle)
        across = y * np.cos(angle) - x * np.sin(angle)
        cover = np.maximum(cover, rng.uniform(2, 5) - np.hypot(np.maximum(abs(along) - reach, 0), across))
    return cover.clip(0, 1)


def _paint(rng: np.random.Generator, cover: np.ndarray) -> np.ndarray:
    """A bright shape on a dark, grainy background, as ``(frames, height, width, 3)`` uint8."""
    background = rng.uniform(10, 90, 3) + rng.normal(0, 8, (_HEIGHT, _WIDTH, 1))
    cover = cover[..., None]
    return (background * (1 - cover) + rng.uniform(140, 255, 3) * cover).clip(0, 255).astype(np.uint8)


_LONG_VIDEO_ACTIONS = {"ring": _ring, "block": _block, "cross": _cross, "stripes": _stripes}

TASKS = {
    "slide": Task(("moving right", "moving left"), (_slide,)),
    "fall": Task(("falling", "rising"), (_fall,)),
    "grow": Task(("growing", "shrinking"), (_grow,)),
    "orbit": Task(("clockwise", "anticlockwise"), (_orbit,)),
    "looks": Task(("ring", "block"), (_ring, _block)),
}


def write_task(task: str, folder: Path, counts: Mapping[str, int], seed: int = 0) -> None:
    """Write ``folder/<split>/<class>/<number>.mp4``, with `counts` videos in each split."""
    classes = TASKS[task].classes
    drawings = TASKS[task].drawings
    rng = np.random.default_rng(seed)
    for split, count in counts.items():
        for number in range(count):
            side = number % 2
            time = np.linspace(-0.5, 0.5, rng.integers(16, 33))[:, None, None]
            frames = _paint(rng, drawings[side % len(drawings)](rng, time))
            backwards = side == 1 and len(drawings) == 1
            write_video(folder / split / classes[side] / f"{number:04d}.mp4", frames[::-1] if backwards else frames)


def write_long_videos(folder: Path, counts: Mapping[str, int], frames: int = 100, seed: int = 0) -> dict[Path, range]:
    """Write videos, laid out as :func:`write_task`'s, in which one of four shapes is seen for a tenth of the time.

    That shot starts at a random frame. The other shots are as long and as bright, and show clutter that is drawn
    without regard to the class. Returns each video's frames of action.
    """
    if frames < 10 or frames % 10:
        raise ValueError(f"frames must be a positive multiple of 10, got {frames}")
    rng = np.random.default_rng(seed)
    length = frames // 10
    actions = {}
    time = np.linspace(-0.5, 0.5, length)[:, None, None]
    for split, count in counts.items():
        for number, (name, action) in zip(range(count), cycle(_LONG_VIDEO_ACTIONS.items())):
            start = int(rng.integers(frames - length + 1))
            clutter = np.concatenate([_paint(rng, _clutter(rng, time)) for _ in range(10)])
            pixels = np.roll(clutter, start, 0)
            pixels[start : start + length] = _paint(rng, action(rng, time))
            write_video(path := folder / split / name / f"{number:04d}.mp4", pixels)
            actions[path] = range(start, start + length)
    return actions


def write_sounding_videos(folder: Path, counts: Mapping[str, int], seconds: int = 4, seed: int = 0) -> None:
    """Write videos, laid out as :func:`write_task`'s, of a shape whose size wanders, and a tone that rises with it.

    The wandering is drawn alike for all videos, so only the moment tells which sound goes with a clip.
    """
    rng = np.random.default_rng(seed)
    frames = np.arange(seconds * _SOUNDING_FPS) / _SOUNDING_FPS
    for split, count in counts.items():
        for number, name in zip(range(count), cycle(("square", "disc"))):
            turns = np.arange(-1.0, seconds + 1) + rng.random(), rng.random(seconds + 2)
            x, y = _place(rng)
            distance = np.hypot(x, y) if name == "disc" else np.maximum(abs(x), abs(y))
            cover = (4 + 18 * np.interp(frames, *turns)[:, None, None] - distance).clip(0, 1)
            hertz = 300 * 2 ** (3 * np.interp(np.arange(seconds * RATE) / RATE, *turns))
            tone = rng.uniform(0.2, 0.6) * np.sin(2 * np.pi * hertz.cumsum() / RATE) + rng.normal(0, 0.02, len(hertz))
            write_video(folder / split / name / f"{number:04d}.mp4", _paint(rng, cover), _SOUNDING_FPS, tone)


def write_video(path: Path, frames: np.ndarray, fps: int = 30, sound: np.ndarray | None = None) -> None:
    """Write ``(frames, height, width, 3)`` uint8 RGB as H.264, and any mono `sound`, at the stored rate, as AAC."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file, av.open(file, "w", format="mp4") as container:
        repeatable = {"threads": "1", "x264-params": "cpu-independent=1"}
        stream = container.add_stream("libx264", fps, {"preset": "veryfast", "crf": "18", **repeatable})
        stream.codec_context.height, stream.codec_context.width = frames.shape[1:3]
        if sound is not None:
            track = container.add_stream("aac", RATE, {"aac_coder": "fast"}, layout="mono")
            whole = av.AudioFrame.from_ndarray(sound[None].astype(np.float32), format="fltp", layout="mono")
            whole.sample_rate = RATE
            whole.pts = 0
            container.mux([*track.encode(whole), *track.encode(None)])
        reformatter = av.video.reformatter.VideoReformatter()
        for pixels in frames:
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="rgb24")
            container.mux(stream.encode(reformatter.reformat(frame, format="yuv420p", threads=1)))
        container.mux(stream.encode(None))
