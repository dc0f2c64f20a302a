"""Where the results of a checkpoint go."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from arnet.config.checkpoint_cli import CheckpointCLI
from arnet.core.files import digest_of
from arnet.models.digest import digest_of_weights
from arnet.modules import DetectionModule, PretextModule
from arnet.reports.result_files import REPORT_FILES, check_results

_TRAINER_SETTINGS = ("precision", "limit_val_batches", "limit_test_batches", "fast_dev_run")


def results_folder(cli: CheckpointCLI, command: str) -> Path:
    """``--out``, or a folder for this job alone, once it is sure that `command` may write there. The split is open."""
    config, data = cli.config, cli.datamodule
    assert data.evaluated is not None
    job: dict[str, Any] = {
        "weights_fingerprint": digest_of_weights(cli.model.network),
        "dataset_fingerprint": data.evaluated.summary.fingerprint,
        "stream": config.stream,
    }
    out = Path(config.out) if config.out else _default_folder(cli, command, job)
    if not cli.model.describes:
        job["protocol"] = asdict(data.sampling) | asdict(data.protocol)
    if command == "probe":
        job["checkpoint"] = config.ckpt_path
    check_results(out, command, _file_names(cli, command), job)
    return out


def run_name(cli: CheckpointCLI) -> str:
    """That of the checkpoint's run folder, or else its own."""
    return _run_path(cli).name


def _run_path(cli: CheckpointCLI) -> Path:
    """The run's folder from ``runs/`` on, such as ``tsm/seed0``. For a checkpoint outside a run, its own name."""
    checkpoint = Path(cli.config.ckpt_path).resolve()
    if checkpoint.parent.name != "checkpoints":
        return Path(checkpoint.stem)
    run = checkpoint.parents[1]
    return run.relative_to(next((parent for parent in run.parents if parent.name == "runs"), run.parent))


def _default_folder(cli: CheckpointCLI, command: str, job: dict[str, Any]) -> Path:
    """Its words are for the reader. Two jobs may share all of them, so it ends in a digest of the job."""
    config, data = cli.config, cli.datamodule
    checkpoint = Path(config.ckpt_path).resolve()
    settings = {key: value for key, value in data.settings.items() if key != "batch_size"}
    settings |= {key: config.trainer[key] for key in _TRAINER_SETTINGS}
    digest = digest_of([str(checkpoint), job, settings, asdict(data.protocol), config.get("seed")])
    words = [checkpoint.stem, data.root.resolve().name, command, data.protocol.name, config.stream, digest[:8]]
    return "results" / _run_path(cli) / "-".join(filter(None, words))


def _file_names(cli: CheckpointCLI, command: str) -> list[str]:
    if command == "probe":
        return ["probe.json", "probe.csv"]
    names = [*REPORT_FILES, "report.html"]
    if isinstance(cli.model, DetectionModule):
        names.append("detections.csv")
    if isinstance(cli.model, PretextModule):
        names.append("answers.csv")
    return names
