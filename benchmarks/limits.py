"""Time and peak memory on large input: a long video, a million videos to compare and list.

Run it with `make bench-limits`. Each case has a process of its own.
"""

import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import av
import numpy as np

import arnet
from arnet.data.sources.columns import ManifestOptions
from arnet.data.sources.manifest import read_manifests
from arnet.data.store.copies import copy_groups
from arnet.data.store.index import Profile
from arnet.data.synthetic import write_video
from arnet.data.video.signature import LENGTH

MILLION = 1_000_000


def write_minutes(path: Path, minutes: int) -> None:
    """A drifting texture at 320x240 and 30 frames a second, as one encoded second over and over."""
    texture = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8).repeat(8, 0).repeat(8, 1)
    second = path.parents[1] / "second.mp4"
    write_video(second, np.stack([np.roll(texture, 3 * frame, 1) for frame in range(30)]))
    path.parent.mkdir()
    with av.open(path, "w") as out:
        for number in range(60 * minutes):
            with av.open(second) as source:
                template = source.streams.video[0]
                stream = out.streams.video[0] if number else out.add_stream_from_template(template)
                for packet in (packet for packet in source.demux(template) if packet.size):
                    shift = round(number / packet.time_base)
                    packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                    out.mux(packet)


def pack(videos: Path, keep_original: bool) -> None:
    """Pack a folder."""
    arnet.pack(videos, f"{videos}-{keep_original}", keep_original=keep_original)


def compare() -> None:
    """Find a thousand noisy copies."""
    rng = np.random.default_rng(0)
    signatures = [rng.bytes(LENGTH) for _ in range(MILLION - 1000)]
    signatures += [
        (np.frombuffer(each, np.uint8) ^ rng.integers(0, 4, LENGTH, np.uint8)).tobytes() for each in signatures[:1000]
    ]
    profiles = [Profile(300, 30, 340, 256, False, 0, 10, str(place), each) for place, each in enumerate(signatures)]
    if (found := len(copy_groups(profiles))) != 1000:
        raise RuntimeError(f"found {found} of 1000 copies")


def read_manifest(path: Path) -> None:
    """List a manifest's rows."""
    read_manifests({path: None}, path.parent, ManifestOptions())


def measured(case: Callable[..., None], *arguments: Any) -> tuple[float, float]:
    """Seconds, and the process's peak in MB, of which the imports take a fixed part."""
    start = time.perf_counter()
    case(*arguments)
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    """Print a line for each case."""
    spawning = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor(1, spawning, max_tasks_per_child=1) as pool:
        folder = Path(name)
        for minutes in (1, 60):
            pool.submit(write_minutes, folder / str(minutes) / "video.mp4", minutes).result()
        with (folder / "labels.csv").open("w") as file:
            file.write("path,label,start,end\n")
            file.writelines(f"videos/{n // 10}.mp4,class {n % 400},{n % 10},{n % 10}.9\n" for n in range(MILLION))
        cases = {
            "imports alone": (time.sleep, 0),
            "pack a minute": (pack, folder / "1", False),
            "pack an hour": (pack, folder / "60", False),
            "pack a minute, keeping the original": (pack, folder / "1", True),
            "pack an hour, keeping the original": (pack, folder / "60", True),
            "find copies among a million videos": (compare,),
            "read a million rows": (read_manifest, folder / "labels.csv"),
        }
        for title, case in cases.items():
            seconds, peak = pool.submit(measured, *case).result()
            print(f"{title:40}{seconds:8.1f} s{peak:8.0f} MB", flush=True)


if __name__ == "__main__":
    main()
