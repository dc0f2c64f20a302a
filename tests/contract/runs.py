"""A short seeded run of one method of each kind.

The datasets are those of `released/format-5.tar.xz`, so that no figure depends on the installed video encoder.
"""

import hashlib
import tarfile
from pathlib import Path

import numpy as np
import yaml

from tests.support.helpers import NO_WANDB, REPOSITORY, column, last, ok, read_json, run, weights

STORED = Path(__file__).with_name("stored") / "runs.yaml"
_NARROW = "--model.network.backbone.width 8"
_AUGMENTED = " ".join(
    f"--data.augmentation.{each}" for each in ("flip true", "rand_augment 2", "mixup 0.8", "cutmix 1.0")
)
CASES = {
    "2d": f"--method tsm --data.root data {_NARROW}",
    "augmented": f"--method tsn --data.root data {_NARROW} {_AUGMENTED} --data.num_workers 1",
    "3d": f"--method r2plus1d --data.root data {_NARROW} --data.stride 2 --data.protocol 2x3",
    "stored-flow": "--method two-stream --data.root flow-data",
    "compressed": "--method coviar --data.root compressed-data",
    "boxes": "--method region-graph --data.root boxes-data --data.boxes 2 --data.augmentation.flip true",
    "transformer": "--method timesformer --data.root data",
    "skeleton": "--method st-gcn --data.root pose-data",
    # This deep, narrow network magnifies rounding at any higher rate.
    "pretext": "--method clip-order --data.root data --optimizer.lr 0.00001",
    "sound": "--method avts --data.root sound-data",
    "stages": "--method mars --data.root flow-data",
    "teacher": "--method lfb --data.root data --teacher runs/frame/checkpoints/last.ckpt",
    "fine-tuned": "--method tsm --data.root data --model.network.backbone.width 2 "
    "--init_from runs/frame/checkpoints/last.ckpt",
    "features": "--method loupe --data.root features",
    "ava": f"--method tsm --data.root ava-data {_NARROW}",
    "hand-crafted": "--method mhi --data.root masks-data",
}
# The default precision depends on the processor. With its usual epsilon, Adam takes a full step along a gradient
# that is only rounding noise, and two processors' runs part within three steps.
_TRAINING = (
    "--trainer.max_epochs 2 --data.batch_size 4 --trainer.precision 32-true --optimizer.eps 0.1 --optimizer.lr 0.001"
)


def unpack(folder):
    """Returns the folder in which `observe` must run."""
    with tarfile.open(REPOSITORY / "tests/released/format-5.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "format-5"


def observe(case):
    """Train and test. Gives each step's loss, the test's scores, and a digest of the weights' names and shapes."""
    run_dir = Path("contract", case)
    trains = case != "hand-crafted"
    flags = f"--scale tiny --data.num_workers 0 {_TRAINING if trains else ''} {CASES[case]}".split()
    ok(run("fit", *flags, "--run_dir", run_dir, *NO_WANDB))
    ok(run("test", "--ckpt_path", last(run_dir), "--out", run_dir / "test", "--data.num_workers", 0, *NO_WANDB))
    if (run_dir / "test/scores.npz").exists():
        scores = np.load(run_dir / "test/scores.npz")["scores"].ravel().tolist()
    else:
        scores = [read_json(run_dir / "test/report.json")["pretext"]["loss"]]
    shapes = sorted((name, tuple(getattr(each, "shape", ()))) for name, each in weights(last(run_dir)).items())
    return {
        "losses": [round(loss, 6) for _, loss in column(run_dir, "train/loss")] if trains else [],
        "scores": [round(score, 6) for score in scores],
        "weights": hashlib.sha256(repr(shapes).encode()).hexdigest()[:16],
    }


def stored(case):
    return yaml.safe_load(STORED.read_bytes())[case]


def record():
    content = {case: observe(case) for case in CASES}
    STORED.write_text(yaml.safe_dump(content, default_flow_style=None, sort_keys=False, width=116), encoding="utf-8")
