"""CPU time for each training clip: arnet's whole loader against torchcodec decoding the source files.

    python benchmarks/loader.py FOLDER_OF_VIDEOS

arnet's time is that of its main process and its workers together: reading the tar, checking it, decoding,
batching and handing the batch over. torchcodec's is only opening the file and decoding, on one thread, in
the faster of its two seek modes. Rounds alternate between the two, and the figures are their medians.
"""

import argparse
import gc
import json
import resource
import statistics
import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torchcodec.decoders import VideoDecoder

from arnet import VideoDataModule
from arnet.cli import main as arnet_command
from arnet.data.sampling import Sampling

SAMPLINGS = {"8 segments": (8, None), "8 frames at stride 8": (8, 8), "32 frames at stride 2": (32, 2)}
COPIES, EPOCHS = 16, 16


def milliseconds_per_clip(work: Callable[[], int]) -> float:
    """Run `work`, which gives its count of clips, and charge it the CPU time of any workers that it ended."""

    def used() -> float:
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    start = used()
    clips = work()
    return 1000 * (used() - start) / clips


def load_with_arnet(root: Path, sampling: Sampling, workers: int, augment: bool) -> int:
    """Whole epochs of the training loader, from its start to its workers' end."""
    data = VideoDataModule(root, sampling.frames, sampling.stride, num_workers=workers)
    data.setup("fit")
    loader, clips = data.train_dataloader(), 0
    for _ in range(1 if augment else EPOCHS):
        for batch in loader:
            clips += len(data.on_after_batch_transfer(batch).labels if augment else batch.labels)
    del loader
    gc.collect()  # a worker's time is counted only once it has exited
    return clips


def decode_with_torchcodec(videos: list[Path], sampling: Sampling, seek_mode: str) -> int:
    """The same kind of random clips, from the source files."""
    rng = np.random.default_rng(0)
    for path in videos * 8:
        decoder = VideoDecoder(path, num_ffmpeg_threads=1, seek_mode=seek_mode)
        decoder.get_frames_at(sampling.draw(len(decoder), decoder.metadata.average_fps, rng)[0].tolist())
    return len(videos) * 8


def pack(videos: list[Path], folder: Path) -> Path:
    """Pack enough links to the videos to fill some batches."""
    for number, path in enumerate(videos * COPIES):
        link = folder / "videos" / "train" / f"class {number % 2}" / f"{number}{path.suffix}"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(path.resolve())
    with redirect_stdout(sys.stderr):
        arnet_command(["pack", str(folder / "videos"), str(folder / "data")])
    return folder / "data"


def main() -> None:
    """Print a line of JSON for each sampling."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("videos", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--workers", type=int, default=1)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    videos = sorted(arguments.videos.glob("*.mp4"))

    with tempfile.TemporaryDirectory() as folder:
        root = pack(videos, Path(folder))
        for name, (frames, stride) in SAMPLINGS.items():
            sampling = Sampling(frames, stride)
            contenders = {
                "arnet": partial(load_with_arnet, root, sampling, arguments.workers, augment=False),
                "arnet_and_augmentation": partial(load_with_arnet, root, sampling, arguments.workers, augment=True),
                "torchcodec_exact": partial(decode_with_torchcodec, videos, sampling, "exact"),
                "torchcodec_approximate": partial(decode_with_torchcodec, videos, sampling, "approximate"),
            }
            rounds = [
                {who: milliseconds_per_clip(work) for who, work in contenders.items()} for _ in range(arguments.rounds)
            ]
            ratios = [min(each["torchcodec_exact"], each["torchcodec_approximate"]) / each["arnet"] for each in rounds]
            medians = {who: round(statistics.median(each[who] for each in rounds), 1) for who in contenders}
            spread = {
                "ratio": round(statistics.median(ratios), 1),
                "range": [round(min(ratios), 1), round(max(ratios), 1)],
            }
            print(json.dumps({"sampling": name, "cpu_ms_per_clip": medians, **spread}), flush=True)


if __name__ == "__main__":
    main()
