"""What ``arnet validate`` and ``arnet test`` do."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from lightning.pytorch.cli import LightningArgumentParser

from arnet.callbacks.wandb_run import WandbOptions
from arnet.commands.checkpoint_cli import CheckpointCLI
from arnet.commands.lightning_cli import running
from arnet.core.errors import ArnetError
from arnet.data.dataset import Split
from arnet.metrics.evaluation import Evaluation
from arnet.metrics.report import write_report

Stage = Literal["validate", "test"]


class EvaluationCLI(CheckpointCLI):
    """Score a checkpoint, with the preprocessing and on the dataset that it was trained with."""

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        parser.add_argument("--out", type=str | None, help="The folder for the results; by default one under results/.")
        parser.add_argument("--wandb", type=WandbOptions, default=WandbOptions())


def evaluate_checkpoint(stage: Stage, arguments: Sequence[str]) -> None:
    """Run ``validate`` or ``test``, and write the report."""
    cli = EvaluationCLI(stage, arguments)
    config, module, data = cli.config, cli.model, cli.datamodule
    data.setup(stage)
    data.use_labels(module.labels)
    split, origin = data.evaluated, cli.origin
    assert split is not None
    video_names = split.video_names

    checkpoint = Path(config.ckpt_path).resolve()
    run_name = checkpoint.parents[1].name if checkpoint.parent.name == "checkpoints" else checkpoint.stem
    what = f"{checkpoint.stem}-{data.root.resolve().name}-{stage}-{data.protocol.name}"
    out = Path(config.out or f"results/{run_name}/{what}")
    context = {
        "method": origin.config.get("method"),
        "scale": origin.config.get("scale"),
        "checkpoint": str(checkpoint),
        "dataset": data.settings["root"],
        "dataset_fingerprint": split.summary.fingerprint,
        "benchmark": split.description.benchmark,
        "split": split.name,
        "protocol": asdict(data.sampling) | asdict(data.protocol) | {"views": data.protocol.views},
        "precision": str(config.trainer.precision or "32-true"),
    }
    out.mkdir(parents=True, exist_ok=True)
    trained_with = {key: origin.config.get(key) for key in ("recipe", "seed_everything", "model")}
    trainer = cli.make_trainer(
        *cli.wandb_parts(out, job=stage, group=run_name, config=context | trained_with),
        enable_checkpointing=False,
        enable_progress_bar=not config.json and config.trainer.enable_progress_bar,
    )
    with running():
        (trainer.test if stage == "test" else trainer.validate)(module, datamodule=data, verbose=False)
    if (evaluation := module.evaluation) is None:
        raise ArnetError("No video was evaluated: the trainer's limit on batches is zero.")
    if trainer.is_global_zero:
        report = _report(evaluation, split, context, stage)
        names = [video_names[position] for position in evaluation.scores.positions.tolist()]
        write_report(out, report, evaluation, module.labels, names)
        print(json.dumps(report, indent=2) if config.json else _summary(report, out))


def _report(evaluation: Evaluation, split: Split, context: dict[str, Any], stage: Stage) -> dict[str, Any]:
    skipped = split.summary.skipped
    videos = {"expected": len(split) + skipped, "evaluated": len(evaluation.scores.positions), "skipped": skipped}
    notes = []
    if stage == "test" and split.name == "val":
        notes.append("The dataset has no test split, so this scores the validation split, which picks best.ckpt.")
    if skipped:
        notes.append(f"{skipped} listed videos were unusable when packing; the dataset's skipped.csv names them.")
    return {
        "metrics": evaluation.metrics,
        "videos": videos,
        **context,
        "notes": notes,
        "per_class": evaluation.per_class,
    }


def _summary(report: dict[str, Any], out: Path) -> str:
    videos, protocol = report["videos"], report["protocol"]
    heading = (
        f"{videos['evaluated']} of {videos['expected']} {report['split']} videos, "
        f"{protocol['clips']}x{protocol['crops']} views of {protocol['frames']} frames at {protocol['size']} pixels"
    )
    figures = [f"  {name:20}{value:7.2%}" for name, value in report["metrics"].items()]
    return "\n".join([heading, *figures, *report["notes"], f"Results are in {out}."])
