"""Peak resident memory and time of a training step on long clips, in each stage of a method.

For example: `python benchmarks/long_videos.py untrimmednet liteeval --frames 64 256`. Each case has a process of its
own, and runs on the CPU with random weights and clips.
"""

import argparse
import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor

import torch

from arnet.config.methods import open_method
from arnet.core.batch import BatchWithExtras

CLASSES = 10


def peak_mb() -> float:
    """The most that this process has held so far."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(method: str, scale: str, frames: int, batch_size: int) -> tuple[int, float, float, float, float]:
    """The clip's frames; MB before the step, of the clips, and at the peak; and the slowest stage's seconds."""
    setup = open_method({"method": method, "scale": scale}, needs_data=False, classes=CLASSES)
    module = setup.module
    data = setup.data
    before = peak_mb()
    clips, extras = data.example(batch_size, max(1, frames // data.sampling.snippet), data.size)
    batch = BatchWithExtras(clips, torch.arange(batch_size) % CLASSES, torch.arange(batch_size), extras)
    module.freeze_for_training()
    optimizer = module.make_optimizer([each for each in module.parameters() if each.requires_grad])
    seconds = []
    for _ in range(max(1, len(module.staging.stages))):
        if module.staging.stages:
            module.begin_next_stage()
        start = time.process_time()
        optimizer.zero_grad()
        module.train().objective(module.network, batch)["loss"].backward()
        optimizer.step()
        seconds.append(time.process_time() - start)
    return clips.shape[2], before, clips.nbytes / 2**20, peak_mb(), max(seconds)


def main() -> None:
    """Print a line for each method and clip length."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="+")
    parser.add_argument("--frames", type=int, nargs="+", default=[64, 256], help="Frames in all of a clip's snippets.")
    parser.add_argument("--scale", default="small")
    parser.add_argument("--batch_size", type=int, default=2)
    options = parser.parse_args()
    print(f"{'method':16}{'frames':>8}{'before MB':>12}{'clips MB':>12}{'peak MB':>12}{'CPU s':>8}")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for method in options.methods:
            for wanted in options.frames:
                case = pool.submit(measure, method, options.scale, wanted, options.batch_size)
                frames, before, clips, peak, seconds = case.result()
                print(f"{method:16}{frames:8}{before:12.0f}{clips:12.0f}{peak:12.0f}{seconds:8.1f}", flush=True)


if __name__ == "__main__":
    main()
