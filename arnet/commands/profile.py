"""``arnet profile``."""

import json
import os
from collections.abc import Sequence
from typing import Any

import torch
from jsonargparse.typing import restricted_number_type
from lightning.pytorch.cli import LightningArgumentParser
from torch import Tensor

from arnet.analysis.bottleneck import diagnose
from arnet.commands.fit import FitCLI
from arnet.config.checkpoints import resolve_with_start
from arnet.config.dataset_fitting import can_read_stored_flow
from arnet.config.hand_crafted import refuse_flags_without_effect, time_descriptor
from arnet.config.lightning_cli import running, wants_help
from arnet.config.settings import NO_DATA
from arnet.core.errors import ArnetError, option
from arnet.core.messages import say
from arnet.models import Network, cost
from arnet.modules.speed import HALVES, default_precision, keep_freed_memory

_ClassCount = restricted_number_type("ClassCount", int, [(">=", 2), ("<=", 1_000_000)])
_KINETICS_CLASSES = 400
_PRECISIONS = {"32": "32-true", **{name: name for name in ("32-true", *HALVES)}}
_FORMATS = {int: ",", float: ",.2f"}


class ProfileCLI(FitCLI):
    """Count a method's parameters and multiply-adds, and time one view. With data, find what limits training.

    It takes the settings of `arnet fit`.
    """

    def __init__(self, arguments: Sequence[str]) -> None:
        super().__init__(
            "profile", *(({}, arguments) if wants_help(arguments) else resolve_with_start(arguments, False))
        )
        typed = {word.partition("=")[0] for word in arguments}
        data, protocol = self.datamodule, self.datamodule.test_protocol
        frames = data.sampling.frames if "--data.frames" in typed else protocol.frames
        size = data.size if "--data.size" in typed else protocol.size
        self._frames, self._size = frames, size
        self.could_read_flow = can_read_stored_flow(self._settings)
        self.has_data = str(self.config.data.root) != NO_DATA

    def example(self, device: torch.device | str) -> tuple[Tensor, dict[str, Tensor]]:
        """One random view in testing, and its extras."""
        with torch.device(device):
            return self.datamodule.example(1, self._frames, self._size)

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        super().add_arguments_to_parser(parser)
        parser.add_argument("--classes", type=_ClassCount | None, help="By default those of --data.root, or 400.")
        parser.add_argument("--json", action="store_true", help="Print only JSON.")

    def before_instantiate_classes(self) -> None:
        model = self.config.model.init_args
        if self.config.classes or not model.classes:
            model.classes = [str(number) for number in range(self.config.classes or _KINETICS_CLASSES)]
            model.parts = None

    def size(self, network: Network) -> dict[str, Any]:
        """The figures that do not depend on the machine."""
        clips, extras = self.example(next(network.parameters()).device)
        return {
            "parameters": cost.parameter_count(network),
            "gmacs_per_view": cost.multiply_adds(network.eval(), clips, **extras) / 1e9,
            "views": self.datamodule.test_protocol.views,
            "input": "x".join(map(str, clips.shape[2:])),
            "classes": len(self.model.labels) if self.model.classifies else None,
        }


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    os.environ.setdefault("KINETO_LOG_LEVEL", "6")  # the profiler's own log reports a missing GPU as an error
    cli = ProfileCLI(arguments)
    if cli.model.describes:
        refuse_flags_without_effect(arguments)
        _profile_descriptor(cli)
        return
    accelerator, precision = cli.config.trainer.accelerator, cli.config.trainer.precision
    on_gpu = torch.cuda.is_available() and accelerator != "cpu"
    if accelerator not in ("auto", "cpu", *["gpu", "cuda"] * on_gpu):
        raise ArnetError(
            f"profile runs on the CPU, or on a CUDA GPU if there is one: drop {option('trainer.accelerator')}."
        )
    precision = _PRECISIONS.get(str(precision or default_precision("auto" if on_gpu else "cpu")))
    if precision is None or (not cli.has_data and cli.config.trainer.precision and precision != "32-true"):
        raise ArnetError(
            f"{option('trainer.precision')} must be 32-true or, with {option('data.root')}, bf16-mixed or 16-mixed."
        )
    try:
        with torch.device("meta"):
            size = cli.size(cli.parser.instantiate(cli.config).model.network)
    except (NotImplementedError, RuntimeError):  # a user's piece may need real values
        size = cli.size(cli.model.network)

    network = cli.model.network.eval().to("cuda" if on_gpu else "cpu")
    clips, extras = cli.example("cuda" if on_gpu else "cpu")
    figures = {key: cli.config[key] for key in ("method", "variant", "scale")} | size
    figures["latency_ms"] = 1e3 * cost.latency_seconds(network, clips, **extras)
    figures["peak_memory_mb"] = cost.peak_memory_bytes(network, clips, **extras) / 1e6
    figures["device"] = torch.cuda.get_device_name() if on_gpu else f"CPU, {torch.get_num_threads()} threads"
    if cli.has_data:
        figures["training"] = _diagnosis(cli, clips.device, precision)
    if cli.config.json:
        print(json.dumps(figures, indent=2))
        return
    training = figures.pop("training", None)
    _print(figures)
    if training:
        advice = training.pop("advice")
        print("\nIn training, for each clip:")
        _print(training)
        print("", *advice, sep="\n")


def _profile_descriptor(cli: ProfileCLI) -> None:
    if not cli.has_data:
        raise ArnetError(
            f"A hand-crafted method's cost depends on the videos, and is not in GMACs: pass {option('data.root')}."
        )
    figures = {key: cli.config[key] for key in ("method", "variant", "scale")}
    figures |= time_descriptor(cli.model, cli.datamodule)
    if cli.config.json:
        print(json.dumps(figures, indent=2))
    else:
        _print(figures)


def _diagnosis(cli: ProfileCLI, device: torch.device, precision: str) -> dict[str, Any] | None:
    if cli.config.classes:
        say(f"Training was not timed, because {option('classes')} replaces the dataset's.")
        return None
    try:
        cli.datamodule.setup("fit")
        cli.datamodule.use_labels(cli.model.labels)
    except ArnetError as error:
        say(f"Training was not timed. {error}")
        return None
    cli.trade_for_speed_or_memory()
    if device.type == "cpu":
        keep_freed_memory()
    with running():
        return diagnose(cli.model, cli.datamodule, device, precision, cli.could_read_flow)


def _print(figures: dict[str, Any]) -> None:
    for name, value in figures.items():
        if value is not None:
            print(f"{name:18}{value:{_FORMATS.get(type(value), '')}}")
