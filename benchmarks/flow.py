"""Endpoint error and CPU time of arnet's TV-L1, OpenCV's Dual TV-L1 and DIS.

    python benchmarks/flow.py FOLDER_OF_SCENES

Each scene is a folder in Middlebury's layout: frame10.png, frame11.png and the true flow10.flo. Every solver reads
the same 8-bit grey frames, on one thread. Dual TV-L1 needs opencv-contrib-python-headless.
"""

import argparse
import json
import statistics
import time
from pathlib import Path

import cv2
import numpy as np
import torch

from arnet.data.inputs.flow import Solver, flow_solver, tvl1_solver
from arnet.models.front_ends import TvL1

# Middlebury marks unknown vectors with values above this.
UNKNOWN = 1e9


def solvers() -> dict[str, Solver]:
    """Each solver, by the name that is printed."""
    dual = cv2.optflow.DualTVL1OpticalFlow.create()
    return {
        "TV-L1, bicubic": flow_solver("tvl1"),
        "TV-L1, defaults": tvl1_solver(TvL1()),
        "TV-L1, small": tvl1_solver(TvL1(**TvL1.shrink("small", {}))),
        "OpenCV Dual TV-L1": lambda first, second: dual.calc(first, second, None),
        "OpenCV DIS": flow_solver("dis"),
    }


def measure(scene: Path, solve: Solver, rounds: int) -> dict[str, float]:
    """The mean endpoint error in pixels, and the median CPU seconds."""
    frames = [cv2.cvtColor(cv2.imread(str(scene / f"frame{number}.png")), cv2.COLOR_BGR2GRAY) for number in (10, 11)]
    truth, seconds = cv2.readOpticalFlow(str(scene / "flow10.flo")), []
    for _ in range(rounds):
        start = time.process_time()
        flow = solve(*frames)
        seconds.append(time.process_time() - start)
    errors = np.linalg.norm(flow - truth, axis=2)[abs(truth).max(2) < UNKNOWN]
    return {"error": float(errors.mean()), "seconds": statistics.median(seconds)}


def main() -> None:
    """Print a table, or JSON."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    scenes = sorted(path.parent for path in arguments.folder.glob("*/flow10.flo"))
    if not scenes or arguments.rounds < 1:
        parser.error(f"{arguments.folder} needs a folder with a flow10.flo, and --rounds must be at least 1")
    torch.set_num_threads(1)
    cv2.setNumThreads(0)
    figures = {
        scene.name: {name: measure(scene, solve, arguments.rounds) for name, solve in solvers().items()}
        for scene in scenes
    }
    if arguments.json:
        print(json.dumps(figures))
        return
    for scene, rows in figures.items():
        for name, row in rows.items():
            print(f"{scene:14}{name:20}{row['error']:7.3f} px{row['seconds']:8.3f} s")


if __name__ == "__main__":
    main()
