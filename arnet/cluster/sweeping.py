"""Training and testing a grid of runs, on this machine or as a SLURM array."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from arnet.cluster.job_commands import check_settings
from arnet.cluster.slurm import JobOptions, Submission, send
from arnet.cluster.sweep_array import array_script
from arnet.cluster.sweep_file import SweepFile
from arnet.cluster.sweep_local import LocalSweep
from arnet.cluster.sweep_runs import MARKER, Run, Status, runs_of
from arnet.core.columns import aligned
from arnet.core.errors import ArnetError, RunStopped, is_on_command_line, option
from arnet.core.messages import say
from arnet.core.outputs import check_replaceable, starts_like
from arnet.core.urls import redacted
from arnet.reports.report import Report


@dataclass(frozen=True)
class SweepRun:
    """One run of a sweep.

    Args:
        name: Such as ``tsm-seed0-lr=0.01``.
        status: Where it stands.
        folder: Its run folder, which holds its test in ``test/``.
        flags: Those of its ``arnet fit``, without any credentials.
        metrics: Of its test, once that has finished.
        fractions: The metrics that are shares from 0 to 1.
    """

    name: str
    status: Status
    folder: Path
    flags: list[str]
    metrics: dict[str, float]
    fractions: list[str] = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "fractions"} | {"folder": str(self.folder)}


@dataclass(frozen=True)
class SweepResult:
    """Where a sweep stands. Printing it gives a table.

    Args:
        name: The sweep's.
        runs: Every run of the grid.
        submission: The SLURM array of those that were left, if there is one.
    """

    name: str
    runs: list[SweepRun]
    submission: Submission | None

    @property
    def failed(self) -> list[str]:
        """The names of the runs that failed."""
        return [run.name for run in self.runs if run.status == "failed"]

    def to_json(self) -> dict[str, Any]:
        job = self.submission.job if self.submission else None
        return {"name": self.name, "job": job, "runs": [run.to_json() for run in self.runs]}

    def __str__(self) -> str:
        rows = [(run.name, run.status, _main_metric(run)) for run in self.runs]
        return "\n".join(aligned([("run", "status", "test"), *rows]))


class SweepStopped(RunStopped):
    """A signal stopped a sweep, which stands as `result` says."""

    def __init__(self, number: int, result: SweepResult) -> None:
        super().__init__(number)
        self.result = result

    def __str__(self) -> str:
        return f"The sweep was stopped; the same {'command' if is_on_command_line() else 'call'} continues it."


def sweep(
    file: str | Path,
    *,
    out: str | Path | None = None,
    dry_run: bool = False,
    slurm: bool = False,
    job: JobOptions | None = None,
) -> SweepResult:
    """Train and test a grid of runs. Running it again continues with those that are not finished.

    Args:
        file: The sweep's YAML file.
        out: The parent folder of the runs; runs/NAME by default.
        dry_run: Only list the runs, or write the script for SLURM.
        slurm: Submit the runs as an array, and do not wait for them.
        job: What each run asks of SLURM.

    Returns:
        Each run's status and metrics. A run that fails raises no error, and the others go on: see ``failed``.

    Raises:
        RunStopped: A signal, such as Ctrl-C, stopped the sweep. The run in progress has saved its checkpoint.
    """
    job = job or JobOptions()
    if not slurm and job != JobOptions():
        raise ArnetError(
            f"Options such as {option('gpus')} and {option('partition')} are for a SLURM job: "
            f"add {option('slurm', True)}."
        )
    grid = SweepFile.read(Path(file))
    folder = Path(out or f"runs/{grid.name}")
    runs = runs_of(grid, folder)
    for stage in (stage for run in runs for stage in run.stages):
        check_replaceable(stage.folder / MARKER, starts_like(rb"[0-9a-f]{1,16}\n?\Z"), "a sweep's mark")
    left = [run for run in runs if not run.is_finished]
    logs = Path(job.logs or folder / "logs")
    script = array_script(job, left, grid.name, logs) if slurm and left else None
    _check_settings(left)
    _check_inputs(runs)

    if script:
        submission = send(script, logs, dry_run)
        statuses: dict[str, Status] = {run.name: "submitted" for run in left if submission.job}
        return SweepResult(grid.name, _rows(runs, statuses), submission)
    local = LocalSweep()
    statuses = {} if dry_run else local.run(left)
    if statuses and not local.stopped_by:
        _check_inputs(runs)  # a dataset may have changed meanwhile
    result = SweepResult(grid.name, _rows(runs, statuses), None)
    if local.stopped_by:
        raise SweepStopped(local.stopped_by, result)
    return result


def _check_settings(runs: Sequence[Run]) -> None:
    """Check every run's, but only once for runs that differ just in their seed or dataset."""
    checked = []
    for run in runs:
        for stage in run.stages:
            kind = {key: value for key, value in stage.settings.items() if key not in ("seed_everything", "data.root")}
            if (stage.command, kind) in checked:
                continue
            checked.append((stage.command, kind))
            later = {"ckpt_path": "later"} if stage is run.test else {}
            try:
                check_settings(stage.command, stage.settings | later)
            except ArnetError as error:
                raise ArnetError(f"In the {stage.command} of {run.name}: {error}") from error


def _check_inputs(runs: Sequence[Run]) -> None:
    from arnet.cluster.sweep_data import check_same_inputs  # imports the tasks, which a mistake does without

    check_same_inputs(runs)


def _rows(runs: Sequence[Run], statuses: dict[str, Status]) -> list[SweepRun]:
    reports = {}
    for run in runs:
        if run.test and run.is_finished:
            with suppress(ArnetError):  # the user may have moved or edited it
                reports[run.name] = Report.read(run.test.folder)
    without_leaks = _without_shared_leaks([run for run in runs if run.name in reports])
    return [
        SweepRun(
            run.name,
            statuses.get(run.name) or _status_on_disk(run),
            run.fit.folder,
            [redacted(word) for word in run.fit.words],
            without_leaks.get(run.name, reports[run.name].metrics) if run.name in reports else {},
            list(reports[run.name].fractions) if run.name in reports else [],
        )
        for run in runs
    ]


def _without_shared_leaks(runs: Sequence[Run]) -> dict[str, dict[str, float]]:
    """The tests' metrics. As in ``compare``, runs on one dataset leave out the videos that leak for any of them."""
    from arnet.comparison.results import Result  # likewise
    from arnet.comparison.shared_leaks import without_shared_leaks

    results = {}
    for run in runs:
        assert run.test is not None
        with suppress(ArnetError, OSError):  # it may have no score
            results[run.name] = Result.read(run.test.folder)
    try:
        cleaned = without_shared_leaks(list(results.values()))
    except ArnetError as error:
        say(f"Each run's figures leave out only its own leaks. {error}")
        return {}
    left_out = max((len(result.left_out) for result in cleaned), default=0)
    if left_out:
        say(f"{left_out} test videos leak for at least one run, and are left out of all on that dataset.")
    return {name: result.metrics for name, result in zip(results, cleaned, strict=True) if result.left_out}


def _status_on_disk(run: Run) -> Status:
    if run.is_finished:
        return "finished"
    return "unfinished" if (run.fit.folder / "checkpoints").exists() else "pending"


def _main_metric(run: SweepRun) -> str:
    """A report's first."""
    if not run.metrics:
        return ""
    name, value = next(iter(run.metrics.items()))
    return f"{name} {value:.1%}" if name in run.fractions else f"{name} {value:.4g}"
