"""What the default encoding costs: its error, its size and the CPU time of packing."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import av
import numpy as np
from measure import Row, cpu_ms_each

from arnet.data.store.packing import Packing
from arnet.data.video.encode import encode_video

LEAST_DB, MOST_MB = 38, 0.7


def _planes(video: bytes, width: int, height: int) -> np.ndarray:
    """``(frames, height * 3 / 2, width)``."""
    with av.open(io.BytesIO(video)) as container:
        frames = (frame.reformat(width, height, "yuv420p", interpolation="AREA") for frame in container.decode(video=0))
        return np.stack([frame.to_ndarray() for frame in frames]).astype(np.float32)


def _decibels(errors: np.ndarray) -> float:
    return round(float(10 * np.log10(255**2 / np.square(errors).mean(dtype=np.float64))), 2)


def _figures(path: Path) -> dict[str, float]:
    video, facts = encode_video(path, Packing())
    errors = _planes(video, facts.width, facts.height) - _planes(path.read_bytes(), facts.width, facts.height)
    tens_of_seconds = facts.frames / facts.fps / 10
    return {
        "luma_db": _decibels(errors[:, : facts.height]),
        "all_planes_db": _decibels(errors),
        "mb_per_10_s": round(len(video) / 1e6 / tens_of_seconds, 3),
        "source_mb_per_10_s": round(path.stat().st_size / 1e6 / tens_of_seconds, 3),
        "packing_cpu_ms": round(cpu_ms_each(lambda: len([encode_video(path, Packing())]))),
    }


def rows(videos: Sequence[Path]) -> Iterator[Row]:
    """Every video must meet both limits, so the worst one makes each row."""
    figures = {path.name: _figures(path) for path in videos}
    lowest, largest = (
        min(each["luma_db"] for each in figures.values()),
        max(each["mb_per_10_s"] for each in figures.values()),
    )
    yield Row("Encoding, lowest luma PSNR", f"{LEAST_DB} dB", 1, [lowest / LEAST_DB], {"videos": figures})
    yield Row("Encoding, largest size", f"{MOST_MB} MB for 10 seconds", 1, [MOST_MB / largest])
