"""What ``arnet validate`` and ``arnet test`` do."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from jsonargparse.typing import restricted_number_type
from lightning.pytorch.cli import LightningArgumentParser

from arnet.callbacks.wandb_run import WandbOptions
from arnet.config.checkpoint_cli import CheckpointCLI
from arnet.config.lightning_cli import running
from arnet.core.errors import ArnetError, first_line
from arnet.core.labels import LabelSpace
from arnet.core.messages import say
from arnet.core.scoring import Scoring
from arnet.data.loading.datamodule import VideoDataModule
from arnet.data.store.dataset import Split
from arnet.metrics.evaluation import Evaluation
from arnet.metrics.scores import Scores
from arnet.modules import DetectionModule, PretextModule, VideoModule
from arnet.reports.calibration import Verdicts, detection_verdicts, part_verdicts, top_verdicts
from arnet.reports.page.writing import MOST_CLIPS, PAGE, write_page
from arnet.reports.pretext_report import pretext_summary, write_pretext_report
from arnet.reports.recordings import recordings_of
from arnet.reports.results_folder import results_folder, run_name
from arnet.reports.run_facts import run_facts, run_progress
from arnet.reports.writing import metric_lines, write_report
from arnet.training.leaks import counted_videos, leak_count, leak_names, leak_notes, leak_sections
from arnet.training.scored_split import open_split, split_notes

WHOLE_VIDEOS = "whole videos"
Stage = Literal["validate", "test"]
ClipCount = restricted_number_type("ClipCount", int, [(">=", 0), ("<=", MOST_CLIPS)])


class EvaluationCLI(CheckpointCLI):
    """Score a checkpoint, with the preprocessing and on the dataset that it was trained with."""

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        parser.add_argument("--out", type=str | None, help="The folder for the results; by default one under results/.")
        parser.add_argument(
            "--report_clips",
            type=ClipCount,
            default=12,
            help=f"How many mistakes {PAGE} holds as video. With 0 it holds no footage.",
        )
        parser.add_argument("--wandb", type=WandbOptions, default=WandbOptions())


def evaluate_checkpoint(stage: Stage, arguments: Sequence[str]) -> None:
    """Run ``validate`` or ``test``, and write the report."""
    cli = EvaluationCLI(stage, arguments)
    config, module, data = cli.config, cli.model, cli.datamodule
    checkpoint, origin = Path(config.ckpt_path).resolve(), cli.origin
    progress = run_progress(checkpoint, origin)  # at once, since the run may be going on
    split = open_split(cli, stage)
    training, out = split.description.splits.get("train"), results_folder(cli, stage)
    video_names, recordings = split.video_names, recordings_of(split, data.root)
    context = {
        "method": origin.config.get("method"),
        "variant": origin.config.get("variant"),
        "stream": config.stream,
        "scale": origin.config.get("scale"),
        "checkpoint": str(checkpoint) if checkpoint.exists() else config.ckpt_path,
        "dataset": data.settings["root"],
        "dataset_fingerprint": split.summary.fingerprint,
        "benchmark": split.description.benchmark,
        "official_split": split.description.official_split,
        "trained_on_this_dataset": training is not None and training.fingerprint == origin.dataset_fingerprint,
        "pretrained_on": origin.pretrained_on,
        "split": split.name,
        "protocol": _protocol(module, data),
        "precision": str(config.trainer.precision or "32-true"),
    }
    out.mkdir(parents=True, exist_ok=True)
    trained_with = {key: origin.config.get(key) for key in ("recipe", "seed_everything", "model")}
    trainer = cli.make_trainer(
        *cli.wandb_parts(out, job=stage, group=run_name(cli), config=context | trained_with),
        enable_checkpointing=False,
        default_root_dir=out,  # under SLURM, Lightning loads any hpc_ckpt that it finds there
        enable_progress_bar=not config.json and config.trainer.enable_progress_bar,
    )
    with running():
        (trainer.test if stage == "test" else trainer.validate)(module, datamodule=data, verbose=False)
    if isinstance(module, PretextModule) and module.answers:
        if trainer.is_global_zero:
            context |= run_facts(module, data, None, progress) | {"notes": list(_notes(split, stage))}
            report = write_pretext_report(out, module, split, recordings, context)
            print(json.dumps(report, indent=2) if config.json else pretext_summary(report, out))
        return
    if (evaluation := module.evaluation) is None:
        raise ArnetError("No video was evaluated: the trainer's limit on batches is zero.")
    if trainer.is_global_zero:
        whole, labels = evaluation.of_all_videos, module.labels
        report = _report(evaluation, module, split, context | run_facts(module, data, whole, progress), stage)
        verdicts = _verdicts(module, evaluation)
        report["calibration"] = verdicts and _calibration(verdicts, evaluation.scores, labels)
        (out / PAGE).unlink(missing_ok=True)  # never leave an old page beside a new report
        names, recordings = (
            [column[each] for each in whole.scores.positions.tolist()] for column in (video_names, recordings)
        )
        write_report(out, report, evaluation, labels, names, recordings)
        try:
            if verdicts:
                write_page(out, report, evaluation.scores, verdicts, labels, split, config.report_clips)
        except Exception as error:  # whatever it is, a job that has its scores has not failed
            say(f"The scores are saved, but {out / PAGE} could not be made: {first_line(error)}.")
        print(json.dumps(report, indent=2) if config.json else _summary(report, out, not data.inputs.skeleton))


def _verdicts(module: VideoModule, evaluation: Evaluation) -> Verdicts | None:
    if not evaluation.metrics:
        return None
    judge = detection_verdicts if isinstance(module, DetectionModule) else top_verdicts
    return judge(evaluation.scores, module.labels)


def _protocol(module: VideoModule, data: VideoDataModule) -> dict[str, Any]:
    stated = asdict(data.sampling) | asdict(data.protocol)
    stated |= {"views": data.protocol.views, "fields": data.inputs.fields}
    return dict.fromkeys(stated) | {"name": WHOLE_VIDEOS, "views": 1} if module.describes else stated


def _report(
    evaluation: Evaluation, module: VideoModule, split: Split, context: dict[str, Any], stage: Stage
) -> dict[str, Any]:
    leaks, whole = module.leaks, evaluation.of_all_videos
    assert leaks is not None
    scores, skipped = whole.scores, split.summary.skipped
    positions = scores.positions.tolist()

    def among(is_in: np.ndarray) -> dict[str, Any]:
        chosen = scores.only(torch.tensor(is_in)[scores.positions])
        metrics = module.evaluate(chosen, split).metrics if len(chosen.positions) else {}
        return {"videos": len(chosen.positions), "metrics": metrics}

    names = leak_names(leaks, split, positions)
    return {
        "metrics": evaluation.metrics,
        "videos": {
            "expected": len(split) + skipped,
            "evaluated": len(positions),
            "skipped": skipped,
            "leaked": leak_count(leaks, positions),
        },
        "with_leaks": evaluation.with_leaks and {"videos": len(positions), "metrics": whole.metrics},
        "without_leaks": None if names is None else among(~leaks.found),
        "subsets": {name: among(is_in & leaks.counted) for name, is_in in split.subsets().items()},
        **({} if whole.gmacs is None else {"compute": _compute(whole.gmacs)}),
        **context,
        "notes": [*leak_notes(leaks, positions), *whole.notes, *_notes(split, stage), *_on_splits(split)],
        "leaks": names,
        "per_class": evaluation.per_class,
    }


def _calibration(verdicts: Verdicts, scores: Scores, labels: LabelSpace) -> dict[str, Any]:
    if not labels.parts:
        return verdicts.calibration()
    parts = zip(labels.parts, part_verdicts(scores, labels), strict=True)
    return verdicts.calibration() | {"parts": {name: part.calibration() for name, part in parts}}


def _compute(gmacs: torch.Tensor) -> dict[str, float]:
    return {
        "mean_gmacs": float(gmacs.double().mean()),
        "min_gmacs": float(gmacs.min()),
        "max_gmacs": float(gmacs.max()),
    }


def _notes(split: Split, stage: Stage) -> Iterator[str]:
    yield from split.description.notes
    yield from split_notes(split, stage)
    if split.summary.skipped:
        yield f"{split.summary.skipped} listed videos were unusable when packing; the dataset's skipped.csv names them."


def _on_splits(split: Split) -> Iterator[str]:
    description, scoring = split.description, Scoring.of(split.description.benchmark)
    if scoring.official_splits > 1:
        yield (
            f"This is split {description.official_split} of {scoring.official_splits}; "
            "`arnet mean` gives the benchmark's figure from the reports of all."
        )


def _summary(report: dict[str, Any], out: Path, has_pixels: bool) -> str:
    protocol = report["protocol"]
    views = (
        "{clips}x{crops} views of {frames} frames".format(**protocol) + f" at {protocol['size']} pixels" * has_pixels
    )
    heading = f"{counted_videos(report)}, "
    heading += "each described whole" if protocol["name"] == WHOLE_VIDEOS else views
    sections = {heading: report["metrics"]}
    sections |= {f"{each['videos']} {name} videos": each["metrics"] for name, each in report["subsets"].items()}
    sections |= leak_sections(report)
    lines = [line for title, metrics in sections.items() for line in (title, *metric_lines(metrics))]
    if compute := report.get("compute"):
        lines.append("A video took {mean_gmacs:.3g} GMACs, from {min_gmacs:.3g} to {max_gmacs:.3g}.".format(**compute))
    to_open = f": open {PAGE}" if (out / PAGE).exists() else ""
    return "\n".join([*lines, *report["notes"], f"Results are in {out}{to_open}."])
