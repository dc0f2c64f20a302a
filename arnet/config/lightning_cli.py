"""The commands that run a trainer share a LightningCLI with arnet's errors and defaults."""

import logging
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from itertools import chain
from pathlib import Path
from typing import Any

from lightning import Callback, Trainer
from lightning.fabric.utilities.exceptions import MisconfigurationException
from lightning.pytorch.callbacks import ProgressBar
from lightning.pytorch.cli import LightningArgumentParser, LightningCLI
from lightning.pytorch.loggers import Logger
from lightning.pytorch.plugins.environments import ClusterEnvironment
from lightning.pytorch.utilities.warnings import PossibleUserWarning

from arnet.augment.training import Augmentation
from arnet.callbacks.progress import EpochLines, LossBar
from arnet.callbacks.wandb_run import WandbResults
from arnet.config import config_tree
from arnet.config.launch import Launch
from arnet.config.trainer import running as running
from arnet.core.errors import ArnetError, option
from arnet.core.parser import Parser, explain
from arnet.core.yaml_text import dump_yaml
from arnet.data.loading.datamodule import VideoDataModule
from arnet.modules import VideoModule
from arnet.modules.speed import keep_freed_memory
from arnet.modules.synced_norm import SyncBatchNorm

_BATCH_LIMITS = [f"limit_{stage}_batches" for stage in ("train", "val", "test", "predict")]


class _Parser(Parser, LightningArgumentParser):
    def add_class_arguments(self, kind: Any, nested_key: str | None = None, *args: Any, **options: Any) -> list[str]:
        """To a Trainer, 1 is one batch and 1.0 is all of them.

        `typing` caches ``Union[int, float]`` in whichever order any library first wrote it, and a leading float would
        take the 1. So these arguments are declared here.
        """
        if kind is not Trainer or "skip" in options:
            return super().add_class_arguments(kind, nested_key, *args, **options)
        counts = dict.fromkeys(_BATCH_LIMITS) | {"overfit_batches": 0.0}
        added = super().add_class_arguments(kind, nested_key, *args, **options, skip=set(counts))
        for name, default in counts.items():
            help_text = "A whole number of batches, or a share such as 0.5 or 1.0."
            self.add_argument(f"--{nested_key}.{name}", type=int | float | None, default=default, help=help_text)
        return [*added, *(f"{nested_key}.{name}" for name in counts)]


class ArnetCLI(LightningCLI):
    """Parses `flags` over `settings`, and builds the DataModule and the module.

    The command builds the trainer afterwards, once it has checked its input, so bad input leaves nothing behind.
    """

    model: VideoModule
    datamodule: VideoDataModule

    def __init__(self, command: str, settings: dict[str, Any], flags: Sequence[str]) -> None:
        _quieten_lightning()
        self.command, self._settings = command, settings
        super().__init__(
            VideoModule,
            VideoDataModule,
            save_config_callback=None,
            seed_everything_default=0,
            parser_class=_Parser,
            parser_kwargs={"prog": f"arnet {command}", "description": self.__doc__, "dump_header": None},
            subclass_mode_model=True,
            args=list(flags),
            run=False,
            auto_configure_optimizers=False,
            load_from_checkpoint_support=False,
        )

    def parse_arguments(self, parser: Any, args: Any) -> None:
        augmentation = (f"data.augmentation.{field.name}" for field in fields(Augmentation))
        parser.nested_options = chain(config_tree.options(self._settings), augmentation)
        self.config = parser.parse_args(["--config", dump_yaml(self._settings), *args])

    def instantiate_classes(self) -> None:
        with reporting_bad_settings():
            self.config_init = self.parser.instantiate(self.config)
        self.datamodule, self.model = self.config_init.data, self.config_init.get("model")

    def make_trainer(self, callbacks: list[Callback], loggers: list[Logger], **changes: Any) -> Trainer:
        """The user's trainer, with the command's callbacks, loggers and `changes`."""
        options = {**self.config_init.trainer, **changes}
        if str(options["precision"]) in ("16-true", "bf16-true", "64-true", "64"):
            raise ArnetError(
                f"Weights stay in fp32: set {option('trainer.precision')} to 32-true, bf16-mixed or 16-mixed."
            )
        callbacks = [*as_list(options["callbacks"]), *callbacks]
        has_bar = any(isinstance(callback, ProgressBar) for callback in callbacks)
        if options["enable_progress_bar"] is not False and not has_bar:
            options["enable_progress_bar"] = sys.stdout.isatty()
            callbacks.append(LossBar() if sys.stdout.isatty() else EpochLines())
        loggers = [*loggers, *(logger for logger in as_list(options["logger"]) if isinstance(logger, Logger))]
        options.update(callbacks=callbacks, logger=loggers or False)
        plugins = as_list(options["plugins"])
        if (launch := Launch.detect()) and not any(isinstance(plugin, ClusterEnvironment) for plugin in plugins):
            launch.check(options["devices"], options["num_nodes"])
            options["accelerator"] = launch.accelerator(options["accelerator"])
            options["devices"] = launch.per_node if str(options["devices"]) in ("auto", "-1") else options["devices"]
            plugins = [*plugins, *launch.plugins()]
        if options["sync_batchnorm"]:
            options["sync_batchnorm"], plugins = False, [*plugins, SyncBatchNorm()]
        options["plugins"] = plugins
        with reporting_bad_settings():
            trainer = Trainer(**options)
        if trainer.strategy.root_device.type == "cpu":
            keep_freed_memory()
        return trainer

    def wandb_parts(self, folder: Path, **run: Any) -> tuple[list[Callback], list[Logger]]:
        """The W&B callback and logger; neither under ``--trainer.logger false``."""
        if self.config.trainer.logger is False or self.config.trainer.fast_dev_run:
            return [], []
        options = self.config_init.wandb
        logger = options.logger(folder, **run)
        return [WandbResults(logger, options.upload_videos)], [logger]


def wants_help(arguments: Sequence[str]) -> bool:
    """Whether the command will only print help."""
    return any(re.fullmatch(r"-h|--([\w.]+\.)?help(=.*)?", word) for word in arguments)


def as_list(value: Any) -> list[Any]:
    """A trainer argument that may be nothing, one thing or a list."""
    return value if isinstance(value, list) else [] if value is None else [value]


@contextmanager
def reporting_bad_settings() -> Iterator[None]:
    """Turn a constructor's complaint about an argument into one sentence."""
    try:
        yield
    except (ValueError, MisconfigurationException) as error:
        raise ArnetError(f"Bad setting: {explain(str(error))}") from error


def _quieten_lightning() -> None:
    for name in ("lightning.pytorch", "lightning.fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
    # Advice about workers, logging intervals and frozen layers, all of which arnet sets on purpose.
    warnings.filterwarnings("ignore", category=PossibleUserWarning)
    warnings.filterwarnings("ignore", "You're resuming from a checkpoint that ended before")  # the plan sees to that
    warnings.filterwarnings("ignore", "It is recommended to use `self.log")  # of figures that are already gathered
    warnings.filterwarnings("ignore", "This DataLoader will create")
    warnings.filterwarnings("ignore", "Total length of `list` across ranks is zero")  # no validation split
    warnings.filterwarnings("ignore", "Grad strides do not match bucket")  # only in dimensions of size 1
    warnings.filterwarnings("ignore", ".*LeafSpec", module="lightning")  # its own use of a deprecated torch call
