"""``arnet probe``."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from jsonargparse.typing import NonNegativeInt
from lightning.pytorch.cli import LightningArgumentParser

from arnet.augment.probes import LARGEST_REGION
from arnet.callbacks.probing import PROBES, Probing
from arnet.config.checkpoint_cli import CheckpointCLI
from arnet.config.lightning_cli import running
from arnet.core.errors import ArnetError
from arnet.core.files import write_csv, write_json
from arnet.core.messages import printable
from arnet.data.loading.datamodule import VideoDataModule
from arnet.metrics.evaluation import Evaluation
from arnet.modules.checkpoint import CheckpointMetadata
from arnet.reports.results_folder import results_folder
from arnet.training.leaks import leak_notes
from arnet.training.scored_split import open_split

_RELIANCES = {"time": "shuffled", "scenery": "background_masked"}
"""What a class relies on is what it loses under this probe."""
_MOST_SHOWN = 20


class ProbeCLI(CheckpointCLI):
    """Test a checkpoint on reversed, shuffled and frozen clips, and with the moving region or the background masked."""

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        parser.add_argument("--out", type=str | None, help="The folder for the results; by default one under results/.")
        parser.add_argument("--seed", type=NonNegativeInt, default=0, help="Of the shuffles.")


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    cli = ProbeCLI("probe", arguments)
    config, module, data = cli.config, cli.model, cli.datamodule
    if reason := _obstacle(cli.origin, data):
        raise ArnetError(f"{config.ckpt_path} cannot be probed: {reason}.")
    split = open_split(cli, "test")
    out = results_folder(cli, "probe")
    out.mkdir(parents=True, exist_ok=True)

    probing = Probing(config.seed, split.description.packing.flow if data.inputs.fields else None)
    progress = not config.json and config.trainer.enable_progress_bar
    trainer = cli.make_trainer(
        [probing], [], enable_checkpointing=False, default_root_dir=out, enable_progress_bar=progress
    )
    evaluations: dict[str, Evaluation] = {}
    for probe in PROBES:
        probing.probe = probe
        with running():
            trainer.test(module, datamodule=data, verbose=False)
        if module.evaluation is None:
            raise ArnetError("No video was evaluated: the trainer's limit on batches is zero.")
        if not module.evaluation.metrics:
            raise ArnetError(
                f"{config.ckpt_path} was trained on all these videos: probe it on videos that it has not seen."
            )
        evaluations[probe] = module.evaluation
    if not trainer.is_global_zero:
        return

    original = evaluations["original"]
    positions = original.of_all_videos.scores.positions.tolist()
    left_out = len(positions) - len(original.scores.positions)
    assert module.leaks is not None
    figure = "accuracy" if "accuracy" in original.per_class[0] else "average_precision"
    result = {
        "probes": {
            probe: {"metrics": each.metrics, "largest_score_change": _largest_change(each, original)}
            for probe, each in evaluations.items()
        },
        "videos": {"expected": len(split) + split.summary.skipped, "evaluated": len(original.scores.positions)},
        "moving_share": probing.moving_share,
        "checkpoint": config.ckpt_path,
        "stream": config.stream,
        "dataset_fingerprint": split.summary.fingerprint,
        "split": split.name,
        "protocol": asdict(data.sampling) | asdict(data.protocol),
        "seed": config.seed,
        "notes": [*leak_notes(module.leaks, positions), *_notes(probing, left_out)],
        "per_class_figure": figure,
        "per_class": list(_per_class(evaluations, figure)),
    }
    rows: Any = result["per_class"]
    write_csv(out / "probe.csv", list(rows[0]), (list(row.values()) for row in rows))
    write_json(out / "probe.json", result)
    print(json.dumps(result, indent=2) if config.json else "\n".join([*_lines(result), f"Results are in {out}."]))


def _obstacle(origin: CheckpointMetadata, data: VideoDataModule) -> str | None:
    if origin.features:
        return "it reads stored features, not frames. Probe the checkpoint that extracted them"
    if data.inputs.skeleton:
        return "it reads skeletons, and the probes alter pictures"
    if origin.bank:
        return "its feature bank would still show the unaltered video"
    if data.inputs.key_frame:
        return "it scores people at a key frame, not clips"
    if data.inputs.fields not in (None, "flow"):
        return "its motion vectors and residuals come from the codec, and would not follow the altered frames"
    if data.test_protocol.frames * data.sampling.snippet < 2:
        return "it sees one frame at a time, which has no order and no moving region"
    return None


def _largest_change(probed: Evaluation, original: Evaluation) -> float:
    return float((probed.scores.probabilities - original.scores.probabilities).abs().max())


def _per_class(evaluations: dict[str, Evaluation], figure: str) -> Iterator[dict[str, Any]]:
    for place, row in enumerate(evaluations["original"].per_class):
        if row["videos"]:
            figures = {probe: each.per_class[place][figure] for probe, each in evaluations.items()}
            reliances = {name: figures["original"] - figures[probe] for name, probe in _RELIANCES.items()}
            yield {"class": row["class"], "videos": row["videos"], **reliances, **figures}


def _notes(probing: Probing, left_out: int) -> Iterator[str]:
    if left_out:
        yield f"{left_out} videos leak, and are left out."
    if probing.flow:
        yield "Flow was computed afresh on the crops, the originals' too, so those can score otherwise than in a test."
    if probing.moving_share > 0.8 * LARGEST_REGION:
        yield "Most clips change nearly everywhere, as under a moving camera, so the masks part actor and scene poorly."
    if probing.moving_share < 0.01:
        yield "Hardly anything moves within these clips, so masking the background hides nearly all of them."


def _lines(result: dict[str, Any]) -> Iterator[str]:
    videos, protocol, probes = result["videos"], result["protocol"], result["probes"]
    yield (
        f"{videos['evaluated']} of {videos['expected']} {result['split']} videos, {protocol['clips']}x"
        f"{protocol['crops']} views. The moving region is {result['moving_share']:.0%} of a crop."
    )
    metric, original = next(iter(probes["original"]["metrics"].items()))
    yield f"  {'':20}{metric:>8}{'change':>9}"
    for probe, found in probes.items():
        value = found["metrics"][metric]
        yield f"  {probe.replace('_', ' '):20}{value:8.1%}" + f"{100 * (value - original):+9.1f}" * (
            probe != "original"
        )

    rows = sorted(result["per_class"], key=lambda row: -max(row[name] for name in _RELIANCES))
    figure = result["per_class_figure"].replace("_", " ")
    yield f"Points of {figure} that each class loses when shuffled (time), and without its background (scenery):"
    yield f"  {'videos':>6}{'original':>10}{'time':>8}{'scenery':>9}  class"
    for row in rows[:_MOST_SHOWN]:
        losses = f"{100 * row['time']:8.1f}{100 * row['scenery']:9.1f}"
        yield f"  {row['videos']:6}{row['original']:10.1%}{losses}  {printable(row['class'])}"
    if rows[_MOST_SHOWN:]:
        yield f"  probe.csv has all {len(rows)} classes."
    yield from result["notes"]
