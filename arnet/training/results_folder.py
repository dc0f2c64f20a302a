"""Where the results of a checkpoint go."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from arnet.config.resolved import Setup
from arnet.core.files import digest_of
from arnet.models.digest import digest_of_weights
from arnet.reports.replacing import check_results

_TRAINER_SETTINGS = ("precision", "limit_val_batches", "limit_test_batches", "fast_dev_run")


def results_folder(
    setup: Setup,
    command: str,
    out: str | Path | None,
    files: Sequence[str],
    job: Mapping[str, Any] | None = None,
    seed: int | None = None,
) -> Path:
    """`out`, or a folder for this job alone, once it is sure that `command` may write there. The split is open.

    Args:
        setup: The checkpoint and its data.
        command: ``test``, ``validate`` or ``probe``.
        out: The user's choice.
        files: Those that it writes or deletes, with the JSON that describes them first.
        job: Further keys of that JSON, with the values that a repeat of the same job has.
        seed: The command's own, if it has one.
    """
    assert setup.data.evaluated is not None
    identity = {
        "weights_fingerprint": digest_of_weights(setup.module.network),
        "dataset_fingerprint": setup.data.evaluated.summary.fingerprint,
        "stream": setup.config["stream"],
    }
    folder = Path(out) if out else _default_folder(setup, command, identity, seed)
    check_results(folder, command, files, {**identity, "protocol": setup.module.stated_protocol(), **(job or {})})
    return folder


def run_name(setup: Setup) -> str:
    """That of the checkpoint's run folder, or else its own."""
    return _run_path(setup).name


def _run_path(setup: Setup) -> Path:
    """The run's folder from ``runs/`` on, such as ``tsm/seed0``. For a checkpoint outside a run, its own name."""
    checkpoint = Path(setup.source).resolve()
    if checkpoint.parent.name != "checkpoints":
        return Path(checkpoint.stem)
    run = checkpoint.parents[1]
    return run.relative_to(next((parent for parent in run.parents if parent.name == "runs"), run.parent))


def _default_folder(setup: Setup, command: str, identity: dict[str, Any], seed: int | None) -> Path:
    """Its words are for the reader. Two jobs may share all of them, so it ends in a digest of the job."""
    data = setup.data
    checkpoint = Path(setup.source).resolve()
    settings = {key: value for key, value in data.settings.items() if key != "batch_size"}
    settings |= {key: setup.config[f"trainer.{key}"] for key in _TRAINER_SETTINGS}
    digest = digest_of([str(checkpoint), identity, settings, asdict(data.protocol), seed])
    words = [checkpoint.stem, data.root.resolve().name, command, data.protocol.name, identity["stream"], digest[:8]]
    return "results" / _run_path(setup) / "-".join(filter(None, words))
