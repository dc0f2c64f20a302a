"""How costs grow with the dataset: a run's memory, and the planner's time."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from measure import ARNET, Row, alternate, link_videos, pack, seconds

from arnet.data.loading.balance import balanced_weights
from arnet.data.loading.plan import plan_epoch, training_steps

VIDEOS = 10_000
PLANNED, RANKS, BATCH = 10_000_000, 1024, 8
FLAT = 0.95
"""The least ratio of two memory readings that counts as no growth."""


def _memory_during_fit(root: Path, epochs: int) -> list[float]:
    """MB of all the run's processes, five times a second while it logs steps. Shared pages count once."""
    run_dir, readings = root.with_name(f"{root.name}-run"), []
    flags = f"--method tsm --scale tiny --data.num_workers 2 --trainer.max_epochs {epochs} --wandb.mode offline"
    command = [ARNET, "fit", *flags.split(), "--data.root", root, "--run_dir", run_dir]
    with subprocess.Popen(command, stdout=sys.stderr) as process:
        main, metrics, size = psutil.Process(process.pid), run_dir / "metrics.csv", 0
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess, FileNotFoundError):
                if size < (size := metrics.stat().st_size):
                    readings.append(sum(each.memory_full_info().pss for each in (main, *main.children(True))) / 1e6)
            time.sleep(0.2)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return readings


def memory_rows(videos: Sequence[Path], scratch: Path) -> Iterator[Row]:
    """One epoch of many videos, and ten of a tenth as many. The figures are medians of quarters of a run."""
    quarters = {}
    for count in (VIDEOS // 10, VIDEOS):
        links = link_videos((videos[number % len(videos)] for number in range(count)), scratch / f"links-{count}")
        readings = _memory_during_fit(pack(links, scratch / f"memory-{count}", "--short_side", "64"), VIDEOS // count)
        quarters[f"{count} videos"] = [round(statistics.median(part)) for part in np.array_split(readings, 4)]
    few, many = quarters.values()
    yield Row("Memory at an epoch's end", "its first quarter", FLAT, [many[0] / many[-1]], {"mb_by_quarter": quarters})
    yield Row(f"Memory with {VIDEOS:,} videos", "a tenth as many", FLAT, [few[-1] / many[-1]])


def _simulate_all_ranks() -> None:
    draws, steps = np.zeros(PLANNED, np.uint8), training_steps(PLANNED, BATCH, RANKS)
    for rank in range(RANKS):
        plan = plan_epoch(PLANNED, None, BATCH, 0, 0, rank, RANKS)
        if len(plan) != steps:
            raise RuntimeError(f"rank {rank} has {len(plan)} steps, not {steps}")
        np.add.at(draws, np.concatenate([step.positions for step in plan]), 1)
    if not (draws == 1).all():
        raise RuntimeError("some video does not come exactly once")


def planner_rows(rounds: int) -> Iterator[Row]:
    """One rank's time for each video. All ranks' plans are also made, and checked."""
    all_ranks = {"all_ranks_seconds": round(seconds(_simulate_all_ranks), 1)}
    for balanced in (False, True):
        plans = {}
        for count in (PLANNED // 10, PLANNED):
            labels = np.random.default_rng(0).geometric(0.01, count)
            weights = balanced_weights(labels, np.arange(count + 1)) if balanced else None
            plans[f"{count} videos"] = partial(seconds, partial(plan_epoch, count, weights, BATCH, 0, 0, 0, RANKS))
        costs = alternate(plans, rounds)
        ratios = [10 * few / many for few, many in zip(*costs.values(), strict=True)]
        figures = {"seconds": {who: round(statistics.median(each), 4) for who, each in costs.items()}}
        title = f"Planning {PLANNED:,} videos on {RANKS:,} ranks" + ", balanced" * balanced
        yield Row(title, "ten plans of a tenth", 1, ratios, figures if balanced else figures | all_ranks)
