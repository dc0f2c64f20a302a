"""``arnet fit``."""

import json
import os
import secrets
import signal
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, cast

import torch
from jsonargparse.typing import NonNegativeFloat, restricted_number_type
from lightning import Callback, Trainer
from lightning.pytorch.cli import LightningArgumentParser, OptimizerCallable

from arnet.callbacks.checkpoints import LAST, RunCheckpoints
from arnet.callbacks.epoch_loss import EpochLoss
from arnet.callbacks.interruptions import Interruptions
from arnet.callbacks.metrics_file import MetricsFile
from arnet.callbacks.resuming import Resumption, StepSeeds
from arnet.callbacks.throughput import Throughput
from arnet.callbacks.wandb_logger import FaultTolerantWandbLogger
from arnet.callbacks.wandb_run import WandbOptions
from arnet.config.checkpoints import resolve_with_start, run_dir_of, start_by_default, start_from
from arnet.config.config_tree import flatten
from arnet.config.default_start import tell_of_random_weights
from arnet.config.downstream import check_downstream
from arnet.config.hand_crafted import refuse_flags_without_effect
from arnet.config.launch import process_count
from arnet.config.lightning_cli import ArnetCLI, as_list, reporting_bad_settings, running, wants_help
from arnet.config.resumed_settings import continued, record
from arnet.config.settings import NO_DATA
from arnet.config.stated import Stated
from arnet.core.errors import ArnetError, listed, option
from arnet.core.messages import say
from arnet.data.loading.datamodule import VideoDataModule
from arnet.modules import VideoModule
from arnet.modules.checkpoint import AtomicCheckpointIO, CheckpointMetadata
from arnet.modules.class_names import restore_class_names
from arnet.modules.leaks import digest_of_start, starting_files
from arnet.modules.optimisation import Schedule
from arnet.modules.speed import compile_backbones, default_precision, recompute_blocks
from arnet.modules.starting_sets import starting_sets
from arnet.training.leaks import inherit_footage
from arnet.training.run_folder import Progress, RunFolder
from arnet.training.teachers import load_teacher, with_teacher

_Seed = restricted_number_type("Seed", int, [(">=", 0), ("<", 2**32)])


class FitCLI(ArnetCLI):
    """Train a method. The same command again resumes the run."""

    def add_default_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        add = parser.add_argument
        add("--method", type=str | None, help="A slug from `arnet methods`, or your own method's YAML file.")
        add("--variant", type=str | None, help="Another depth or form of the method; `arnet methods` lists them.")
        add("--scale", type=Literal["paper", "small", "tiny"], default="paper", help="Published, laptop or toy.")
        add("--recipe", type=str | None, help="By default the packed benchmark's, or else finetune or from-scratch.")
        add("--resolved_for", type=str | None, help="Set by arnet: the four names above, when a file was written.")
        add("--run_dir", type=str | None, help="The run's folder; runs/METHOD by default.")
        add("--init_from", type=str | None, help="Start from a checkpoint, arnet's or a published one; null for none.")
        add("--downstream", type=dict | None, help="For a pretext task: the head and sampling that fine-tune it.")
        add("--teacher", type=str | None, help="A checkpoint that takes the place of the method's first stage.")
        add("--trust", type=str | None, metavar="MODULE", help="Let --teacher or --init_from import this module.")
        add(
            "--monitor",
            type=str | None,
            help="Picks best.ckpt: by default the benchmark's metric, mean class accuracy, or mAP.",
        )
        add("--checkpoint_minutes", type=NonNegativeFloat, default=10.0, help="Also save this often within an epoch.")
        add("--compile", type=bool, default=False, help="Run the backbones through torch.compile.")
        add("--recompute", type=bool, default=False, help="Save memory by running each block again for its gradient.")
        add("--seed_everything", type=_Seed, default=0, help="Fixes the weights, the order and the augmentation.")

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        parser.add_argument("--optimizer", type=OptimizerCallable, help="A torch optimiser, as in --optimizer.lr.")
        parser.add_argument("--schedule", type=Schedule, default=Schedule())
        parser.add_argument("--wandb", type=WandbOptions, default=WandbOptions())
        parser.link_arguments("optimizer", "model.init_args.optimizer")
        parser.link_arguments("schedule", "model.init_args.schedule")

    def after_instantiate_classes(self) -> None:
        check_downstream(self.config.downstream)
        with reporting_bad_settings():
            self.model.make_optimizer([torch.zeros(1, 1)])  # finds a bad argument before any file is written

    def trade_for_speed_or_memory(self) -> None:
        """Apply ``--recompute`` and ``--compile``."""
        if self.config.recompute and self.config.compile:
            raise ArnetError(
                f"torch.compile cannot trace the blocks of {option('recompute')}: choose it or {option('compile')}."
            )
        if self.config.recompute:
            recompute_blocks(self.model)
        if self.config.compile:
            compile_backbones(self.model)

    def resolved(self, with_links: bool) -> dict[str, Any]:
        """The settings as plain values. With the links, ``model`` holds the optimiser and schedule too."""
        text = self.parser.dump(
            self.config, "json", skip_unset=False, skip_validation=True, skip_link_targets=not with_links
        )
        return json.loads(text)


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    if wants_help(arguments):
        FitCLI("fit", {}, arguments)
    stated = Stated.read(arguments)
    settings, flags = resolve_with_start(arguments)
    path = _run_dir(settings, stated)
    stored = RunFolder(path).progress() if settings["data"]["root"] != NO_DATA else None
    kept = continued(settings, stated, stored.origin.config) if stored else None
    cli = FitCLI("fit", kept or _with_teacher(settings, stated), flags)
    if cli.model.describes:
        refuse_flags_without_effect(arguments)
    with RunFolder(path) as folder:
        _fit(cli, folder, stated)


def _run_dir(settings: dict[str, Any], stated: Stated) -> Path:
    named = stated.chosen.get("run_dir", settings.get("run_dir"))
    path = Path(named or run_dir_of(settings.get("method"), settings.get("variant")))
    if os.environ.get("WANDB_SWEEP_ID"):  # an agent starts every trial with the same flags around its own
        path /= os.environ.get("WANDB_RUN_ID", "")
    return path


def _with_teacher(settings: dict[str, Any], stated: Stated) -> dict[str, Any]:
    teacher = stated.chosen.get("teacher")
    # A run's config.yaml already states its teacher's network, so it resumes without the file.
    if not teacher or (teacher == settings.get("teacher") and dict(flatten(settings)).get("model.taught")):
        return settings
    return with_teacher(settings, str(teacher), stated.trust)


def _start(config: Any, module: VideoModule, data: VideoDataModule, stated: Stated) -> None:
    """Give a new run its starting weights."""
    if module.describes:
        inherit_footage(module, cast(Any, module).start_from(config.init_from), config.init_from, data.root)
        return
    if module.taught and not config.teacher:
        raise ArnetError(f"{option('model.taught')} needs {option('teacher')}, the checkpoint of the trained teacher.")
    if module.taught and not module.staging.stages:
        raise ArnetError(
            f"{option('teacher', config.teacher)} leaves this method nothing to train: pass it as "
            f"{option('init_from')}."
        )
    if config.init_from:
        begin = start_from if "init_from" in stated.chosen else start_by_default
        inherit_footage(module, begin(module, config.init_from), config.init_from, data.root)
    if config.teacher:
        load_teacher(module, data, config.teacher, stated.trust)
    module.load_starting_weights()
    if module.origin and not config.init_from:
        module.origin = replace(
            module.origin, pretrained_on=sorted({*module.origin.pretrained_on, *starting_sets(module)})
        )
    if not config.init_from and not config.teacher:
        tell_of_random_weights(module)


def _fit(cli: FitCLI, folder: RunFolder, stated: Stated) -> None:
    config, module, data = cli.config, cli.model, cli.datamodule
    data.setup("fit")
    module.check_modality(data)
    module.weigh_classes(data)
    cli.trade_for_speed_or_memory()
    stored = folder.progress()
    if stored:
        restore_class_names(stored.origin.config, module.labels.classes)
    if stored and config.data.balance == "auto":
        data.settings["balance"] = stored.origin.data["balance"]
    config.data.balance = data.settings["balance"] = data.balances
    config.data.root = data.settings["root"]  # from here on, without credentials
    steps_done = stored.steps if stored else 0
    settings = cli.resolved(with_links=False)
    earlier_id = folder.wandb_id(settings, resumes=bool(stored))
    run_id = earlier_id or os.environ.get("WANDB_RUN_ID") or secrets.token_hex(4)
    trainer, interruptions = _make_trainer(cli, folder, stored, settings, run_id)
    began = stored.origin.config.get("stated") if stored else record(stated)
    origin = CheckpointMetadata(cli.resolved(with_links=True) | {"stated": began}).trained_on(data)
    module.origin = replace(origin, devices=process_count(trainer), precision=str(trainer.precision))

    if stored:
        folder.refuse_another_run(stored.origin, module.origin)
    if stored and steps_done:
        _check_start(folder, stored, stated)
        say(f"Resuming {folder.path} from step {steps_done}.")
        if began is None:
            say(f"An earlier release began it, and it keeps the settings in {folder.path / 'config.yaml'}.")
        _tell_of_other_hardware(stored, module.origin, goes_on=not 0 <= trainer.max_steps <= steps_done)
    else:
        _start(config, module, data, stated)
    for logger in trainer.loggers if earlier_id else []:
        if isinstance(logger, FaultTolerantWandbLogger):
            rows = MetricsFile(folder.path / "metrics.csv", steps_done).kept_rows()
            logger.continue_from(rows, repeats_exactly=not stored or stored.origin.devices == module.origin.devices)
    folder.start(settings, run_id)
    _describe(data)
    with running():
        last = folder.checkpoints / LAST
        trainer.fit(module, datamodule=data, ckpt_path=last if steps_done else None, weights_only=True)
    if trainer.global_step == steps_done > 0 and module.evaluation is None:
        say(f"The run was already finished{'' if module.describes else '; raise --trainer.max_epochs to extend it'}.")
    # The time limit's only warning came in the last step, and a sweep's job still has its test to run.
    if "SLURM_ARRAY_TASK_ID" in os.environ and interruptions.received == signal.SIGUSR1 and trainer.local_rank == 0:
        raise SystemExit(128 + signal.SIGUSR1)
    if last.exists():
        say(f"Checkpoints are in {folder.checkpoints}.")


def _check_start(folder: RunFolder, stored: Progress, stated: Stated) -> None:
    """Whoever replaces a starting file and repeats the command wants a new run, unless this one was interrupted."""
    if stated.run_config is not None:
        return
    for source, digest in starting_files(stored.origin.config, stored.origin.started_from):
        if not Path(source).is_file() or digest_of_start(source) == digest:
            continue
        if stored.is_finished:
            raise ArnetError(
                f"{folder.path} holds another run ({source} has changed since it began): choose another "
                f"{option('run_dir')}, "
                f"or continue that run with {option('config')} {folder.path / 'config.yaml'}."
            )
        say(f"{source} has changed since this run began from it.")


def _make_trainer(
    cli: FitCLI, folder: RunFolder, stored: Progress | None, settings: dict[str, Any], run_id: str
) -> tuple[Trainer, Interruptions]:
    config, data, steps_done = cli.config, cli.datamodule, stored.steps if stored else 0
    saves = config.trainer.enable_checkpointing is not False and not config.trainer.fast_dev_run
    monitor = _monitor(config.monitor, cli.model, data)
    minimise = monitor in cli.model.lower_is_better
    checkpoints = RunCheckpoints(folder.checkpoints, f"val/{monitor}", folder.best_score(), minimise)
    interruptions = Interruptions(checkpoints.save_last if saves else None, config.checkpoint_minutes)
    callbacks: list[Callback] = [
        Resumption(data.training.summary.fingerprint, steps_done, stored.origin.devices if stored else None),
        interruptions,
        StepSeeds(config.seed_everything),
        Throughput(),
        *([] if cli.model.describes else [EpochLoss()]),
        *([checkpoints] if saves else []),
    ]
    name = folder.path.resolve().name
    wandb_callbacks, wandb_loggers = cli.wandb_parts(folder.path, job="fit", group=name, config=settings, run_id=run_id)
    trainer = cli.make_trainer(
        callbacks + wandb_callbacks,
        [MetricsFile(folder.path / "metrics.csv", first_step=steps_done), *wandb_loggers],
        plugins=[*as_list(cli.config_init.trainer.plugins), AtomicCheckpointIO()],
        precision=config.trainer.precision or default_precision(config.trainer.accelerator),
        default_root_dir=folder.path,
        enable_checkpointing=saves,
        enable_model_summary=config.trainer.enable_model_summary or False,
    )
    return trainer, interruptions


def _tell_of_other_hardware(stored: Progress, now: CheckpointMetadata, goes_on: bool) -> None:
    before = stored.origin
    if before.devices != now.devices and goes_on:
        again = f", so epoch {stored.epoch} starts again, from the saved weights" if stored.within_epoch else ""
        say(f"It ran on {before.devices} processes and now has {now.devices}{again}.")
    if before.precision not in ("", now.precision):
        say(f"It trained in {before.precision}, and this hardware's precision is {now.precision}.")


def _describe(data: VideoDataModule) -> None:
    splits = data.description.splits
    validation = f"validating on {splits['val'].videos}" if "val" in splits else "with no validation split"
    kind = "without labels" if data.unlabelled else f"of {len(data.labels)} classes"
    say(f"Training on {len(data.training)} videos {kind}, {validation}.")
    if data.inputs.fields == "flow":
        say(
            f"Reading the stored {data.description.packing.flow} flow; {option('data.fields')} null computes flow "
            "instead."
        )
    for note in data.training_notes():
        say(note)


def _monitor(chosen: str | None, module: VideoModule, data: VideoDataModule) -> str:
    names = module.metric_names(data.training)
    chosen = chosen and chosen.removeprefix("val/")
    if chosen and chosen not in names:
        raise ArnetError(f"{option('monitor', chosen)} does not apply to this data: choose from {listed(names, 8)}.")
    return chosen or ("mean_class_accuracy" if "mean_class_accuracy" in names else names[0])
