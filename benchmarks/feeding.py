"""Whether `fit` keeps a GPU fed: its clips a second, against the same model on one batch that is already there."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from time import perf_counter
from typing import Any, ClassVar

import torch
from lightning import Callback, Trainer
from measure import Row, Skipped, compare, link_videos, pack

from arnet.cli import main as arnet_command
from arnet.core.batch import Batch
from arnet.modules import VideoModule

METHODS = {
    "TSM": "--method tsm --model.network.backbone.weights null",
    "SlowFast": "--method slowfast --variant resnet50-8x8 --init_from null",
}
BATCH, STEPS, WARM_UP = 16, 150, 30
"""An epoch's first steps wait for the workers to start, and then get batches that were made ahead."""


class Stopwatch(Callback):
    """Times each epoch, and then as many steps of a plain loop on its last batch."""

    seconds: ClassVar[dict[str, list[float]]] = {}

    def on_train_batch_end(
        self, trainer: Trainer, module: VideoModule, outputs: Any, batch: Batch, number: int
    ) -> None:
        if number == WARM_UP - 1:
            self._start = _now(module)
        if number == STEPS - 1:
            self.seconds["fit"].append(_now(module) - self._start)
            self.seconds["on the device"].append(_plain_loop(trainer, module, batch))


def _now(module: VideoModule) -> float:
    torch.get_device_module(module.device).synchronize()
    return perf_counter()


def _plain_loop(trainer: Trainer, module: VideoModule, batch: Batch) -> float:
    optimizer, start = trainer.optimizers[0], _now(module)
    for _ in range(STEPS - WARM_UP):
        optimizer.zero_grad()
        with trainer.precision_plugin.forward_context():
            loss = module.objective(module.network, batch)["loss"]
        loss.backward()
        optimizer.step()
    return _now(module) - start


def measure_method(name: str, flags: str, root: Path, rounds: int) -> Row:
    """Each epoch is a round. The first, which makes the kernels, is left out."""
    Stopwatch.seconds.update({"fit": [], "on the device": []})
    settings = {
        "data.root": root,
        "run_dir": root.with_name(f"feeding-{name}"),
        "data.batch_size": BATCH,
        "trainer.devices": 1,
        "trainer.max_epochs": rounds + 1,
        "trainer.callbacks": f"{__name__}.Stopwatch",
        "wandb.mode": "offline",
    }
    with redirect_stdout(sys.stderr):
        arnet_command(["fit", *flags.split(), *(f"--{key}={value}" for key, value in settings.items())])
    costs = {who: each[1:] for who, each in Stopwatch.seconds.items()}
    return compare(f"fit of {name} on a GPU", "tensors on the device", 0.95, costs, "fit", ["on the device"], "seconds")


def rows(videos: Sequence[Path], scratch: Path, rounds: int) -> Iterator[Row | Skipped]:
    """One for each method."""
    if not torch.cuda.is_available():
        yield Skipped("fit on a GPU", "there is no CUDA GPU")
        return
    links = link_videos((videos[number % len(videos)] for number in range(BATCH * STEPS)), scratch / "feeding-videos")
    root = pack(links, scratch / "feeding")
    yield from (measure_method(name, flags, root, rounds) for name, flags in METHODS.items())
