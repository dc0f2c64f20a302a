"""The LightningCLI of the commands that start from a checkpoint."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from lightning import Trainer
from lightning.pytorch.cli import LightningArgumentParser
from lightning.pytorch.plugins.environments import LightningEnvironment

from arnet.config.checkpoints import check_finished, keep_one_stream, load
from arnet.config.hand_crafted import refuse_flags_without_effect
from arnet.config.launch import launch_settings
from arnet.config.lightning_cli import ArnetCLI, wants_help
from arnet.core.errors import ArnetError, option
from arnet.core.parser import Parser
from arnet.core.urls import URL_START
from arnet.data.loading.datamodule import VideoDataModule
from arnet.data.store.dataset import Description
from arnet.modules import VideoModule
from arnet.modules.class_names import has_lost_names, respelled

_PLAIN_STORAGE = re.compile(r"(?!.*::)(https?|s3a?|gc?s|az|abfss?)://.*")


class CheckpointCLI(ArnetCLI):
    """Takes the module and its preprocessing from ``--ckpt_path``. Flags win over the checkpoint.

    Attributes:
        needs_dataset: Whether the command reads ``--data.root``.
    """

    needs_dataset = True

    def __init__(self, command: str, arguments: Sequence[str]) -> None:
        data, self._root_is_typed = {}, any(_only_flags(arguments, "--data.root"))
        if not wants_help(arguments):
            # The checkpoint gives the other flags' defaults, so it is read before they are parsed.
            first = Parser(add_help=False)
            self._add_checkpoint_arguments(first)
            found = first.parse_args(list(_only_flags(arguments, "--ckpt_path", "--trust")))
            self._loaded = load(found.ckpt_path, found.trust)
            assert self._loaded.origin is not None
            self.origin = self._loaded.origin
            data = self.stored_data(self._loaded)
        super().__init__(command, {"data": {**data, "num_workers": "auto"}, **launch_settings()}, arguments)
        if self.model.describes:
            refuse_flags_without_effect(arguments)

    def stored_data(self, module: VideoModule) -> dict[str, Any]:
        """The DataModule's settings before any flag."""
        return self.origin.data

    def add_core_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        self._add_checkpoint_arguments(parser)
        parser.add_argument("--protocol", type=str | None, help="CLIPSxCROPS, such as 10x3, or a protocol's name.")
        parser.add_argument("--stream", type=str | None, help="Score this stream of a late fusion alone.")
        parser.add_argument("--json", action="store_true", help="Print only JSON.")
        parser.add_lightning_class_args(Trainer, "trainer")
        parser.add_lightning_class_args(VideoDataModule, "data")

    def before_instantiate_classes(self) -> None:
        data, trained = self.config.data, self._settings["data"]
        if not data.root and self.needs_dataset:
            raise ArnetError(
                f"Pass {option('data.root')}, the folder that `arnet pack` wrote: this checkpoint names no dataset."
            )
        # fsspec has file systems that run templates or open other files.
        is_stored_url = not self._root_is_typed and URL_START.match(str(data.root))
        if is_stored_url and self.needs_dataset and not _PLAIN_STORAGE.fullmatch(str(data.root)):
            raise ArnetError(
                f"The checkpoint's data is at {data.root}: if you trust that, pass it as {option('data.root')}."
            )
        if self.config.protocol:
            data.protocol = data.val_protocol = self.config.protocol
        if data.frames != trained["frames"] and data.eval_frames == trained["eval_frames"]:
            data.eval_frames = None
        if (data.stride, data.snippet_stride) != (trained["stride"], trained["snippet_stride"]):
            data.adaptive_stride = False  # a stride that is typed here is taken literally

    def after_instantiate_classes(self) -> None:
        self.model = self._loaded
        if self.model.commands and self.command not in self.model.commands:
            able = ", ".join(self.model.commands)
            raise ArnetError(
                f"`arnet {self.command}` does not apply to {self.config.ckpt_path}, which serves {able}."
                + " `arnet fit --init_from` puts a classifier on it." * (not self.model.classifies)
            )
        check_finished(self.model, self.config.ckpt_path)
        if self.config.stream is not None:
            keep_one_stream(self.model, self.config.stream)
        if self.needs_dataset and self.datamodule.inputs.fields == "flow":
            self.origin.check_flow(self.datamodule, Description.read(self.datamodule.root))
        if self.needs_dataset and has_lost_names(self.model.labels.classes):
            classes = respelled(self.model.labels.classes, Description.read(self.datamodule.root).classes)
            self.model.labels = replace(self.model.labels, classes=tuple(classes))
        protocol = self.datamodule.val_protocol if self.command == "validate" else self.datamodule.test_protocol
        for key in ("size", "frames"):
            if self.config.data[key] not in (self._settings["data"][key], fixed := getattr(protocol, key)):
                raise ArnetError(
                    f"The protocol '{protocol.name}' fixes {option(f'data.{key}')} at {fixed}: "
                    f"pass {option('protocol')} {protocol.clips}x{protocol.crops} to change it."
                )

    def lone_trainer(self) -> Trainer:
        """A trainer on the first of the user's devices, which writes nothing."""
        devices = self.config.trainer.devices
        one_device: dict[str, Any] = {"devices": devices[:1] if isinstance(devices, list) else 1, "num_nodes": 1}
        one_device |= {"plugins": [LightningEnvironment()], "default_root_dir": os.devnull}  # whatever SLURM has set
        return self.make_trainer([], [], enable_checkpointing=False, enable_progress_bar=False, **one_device)

    @staticmethod
    def _add_checkpoint_arguments(parser: Any) -> None:
        parser.add_argument(
            "--ckpt_path",
            required=True,
            help="A checkpoint that `arnet fit` wrote, or a published one: a file, or a name like torchvision/r3d_18.",
        )
        parser.add_argument(
            "--trust", action="append", default=[], metavar="MODULE", help="Let the checkpoint import this module."
        )


def _only_flags(arguments: Sequence[str], *flags: str) -> Iterator[str]:
    for before, word in zip(["", *arguments], arguments, strict=False):
        if before in flags or word.partition("=")[0] in flags:
            yield word
