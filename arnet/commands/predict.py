"""``arnet predict``."""

import json
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from jsonargparse.typing import PositiveInt
from lightning import Callback, LightningModule, Trainer
from lightning.pytorch.cli import LightningArgumentParser
from torch import Tensor

from arnet.config.checkpoint_cli import CheckpointCLI
from arnet.config.lightning_cli import running
from arnet.core.errors import ArnetError, option
from arnet.core.labels import LabelSpace
from arnet.data.store.shards import Sample
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.streams import is_stream
from arnet.inference.feeding import Feeder
from arnet.inference.people import people_results, result_lines, top_classes
from arnet.inference.source_reader import FRAME_RATE_HELP
from arnet.inference.timeline import Timelines
from arnet.inference.video_paths import Failures, find_videos, is_dataset
from arnet.modules.detection import DetectionModule

_ONLY_FOR_TIMELINES = ("out", "window", "step", "threshold", "min_duration", "live", "timeout")


class PredictCLI(CheckpointCLI):
    """Name the action in each video, with the scores that `arnet test` would give it, or say when each happens."""

    needs_dataset = False

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        add = parser.add_argument
        add(
            "videos",
            nargs="+",
            metavar="VIDEO",
            help="Files, folders, globs or packed datasets. A timeline also takes URLs, and - for standard input.",
        )
        add("--top_k", type=PositiveInt, default=5, help="Classes to show for each video, or each live window.")
        add("--frame_rate", type=float | None, help=FRAME_RATE_HELP)
        add("--extractor", type=str | None, help="Where the checkpoint that made this one's features or bank now lies.")
        add("--submission", type=str | None, help="Write a packed benchmark's answers to this file, for its server.")
        add("--declare", type=str | None, help="What the benchmark's server wants declared about the method.")
        add("--timeline", action="store_true", help="Slide a window over the footage, and give timed segments.")
        add("--out", type=str | None, help="A folder for timelines, or one .json, .csv or .vtt file.")
        add("--window", type=float | None, help="A window's seconds. By default they suit the checkpoint.")
        add("--step", type=float | None, help="Seconds between windows. By default half a window, and at most 1.")
        add("--threshold", type=float | None, help="The least score that names a class: 0, or 0.5 if multi-label.")
        add("--min_duration", type=float, default=0.0, help="Ignore a class, or a break in one, that is shorter.")
        add("--live", type=bool | None, help="Drop a stream's frames to keep up. By default, if it comes in real time.")
        add("--timeout", type=float, default=10.0, help="Seconds without video after which a stream has stalled.")

    def before_instantiate_classes(self) -> None:
        config = self.config
        for flag in () if config.timeline else _ONLY_FOR_TIMELINES:
            if config[flag] != self.parser.get_default(flag):
                raise ArnetError(f"{option(flag)} is for {option('timeline')}.")
        if config.submission and config.timeline:
            raise ArnetError(
                f"A {option('submission')} answers for whole videos, so it cannot go with {option('timeline')}."
            )
        if config.declare and not config.submission:
            raise ArnetError(f"{option('declare')} is for {option('submission')}.")
        if config.live and not all(map(is_stream, config.videos)):
            raise ArnetError(f"{option('live', True)} is for URLs and standard input: a file waits for its reader.")
        super().before_instantiate_classes()


class _Results(Callback):
    """Turns each video's scores into its result, and prints that at once unless it is for JSON."""

    def __init__(self, labels: LabelSpace, top_k: int, prints: bool) -> None:
        self.waiting, self._top, self._prints = deque[str](), (labels, top_k), prints
        self.results: list[dict[str, Any]] = []

    def on_predict_batch_end(self, trainer: Trainer, module: LightningModule, outputs: Tensor, *_: Any) -> None:
        result = {"video": self.waiting.popleft(), "predictions": top_classes(outputs[0], *self._top)}
        if isinstance(module, DetectionModule):
            result["people"] = people_results(module.people.pop(), *self._top)
        self.results.append(result)
        if self._prints:
            print(*result_lines(result), sep="\n", flush=True)


def run(arguments: Sequence[str]) -> None:
    """Run the command. An unusable file fails it, but only after the others are done."""
    cli, failures = PredictCLI("predict", arguments), Failures()
    config, module, data = cli.config, cli.model, cli.datamodule
    modality = cli.origin.packing.get("modality")
    if config.timeline:
        Timelines(cli).run(find_videos(config.videos, failures, modality), failures)
        return
    submission = None
    if config.submission:
        from arnet.inference.submission import Submission  # imports the benchmarks' readers

        submission = Submission(Path(config.submission), config.videos, module.labels, config.declare)
    trainer, found = cli.lone_trainer(), _Results(module.labels, config.top_k, not (config.json or submission))
    trainer.callbacks.append(found)  # type: ignore[attr-defined]
    device = trainer.strategy.root_device
    feeder = Feeder(cli.origin, data, config.extractor, config.trust, device, config.frame_rate)

    def samples() -> Iterator[Sample]:
        for name in find_videos(config.videos, failures, modality):
            for sample in _samples_of(name, feeder, failures):
                found.waiting.append(sample.name)
                yield sample

    data.to_predict, data.predict_bank = samples(), feeder.bank
    try:
        with running():
            scores: Any = trainer.predict(module, datamodule=data, return_predictions=submission is not None)
    finally:
        if config.json:
            print(json.dumps(found.results, indent=2))
    failures.raise_any()
    if submission:
        submission.write([result["video"] for result in found.results], torch.cat(scores))


def _samples_of(name: str, feeder: Feeder, failures: Failures) -> Iterator[Sample]:
    if is_stream(name):
        failures.add(name, f"a stream, which needs {option('timeline')}")
    elif is_dataset(name):
        try:
            yield from feeder.of_dataset(Path(name))
        except ArnetError as error:
            failures.add(name, error)
    else:
        try:
            yield feeder.of_file(name)
        except UnusableVideoError as error:
            failures.add(name, error)
