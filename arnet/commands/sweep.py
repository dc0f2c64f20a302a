"""``arnet sweep``."""

import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from arnet.cluster.slurm import Request, send, show
from arnet.cluster.sweep_array import array_script
from arnet.cluster.sweep_file import SweepFile
from arnet.cluster.sweep_local import LocalSweep
from arnet.cluster.sweep_runs import MARKER, Run, runs_of
from arnet.core.errors import ArnetError, listed, option
from arnet.core.messages import say
from arnet.core.outputs import check_replaceable, starts_like
from arnet.core.parser import Parser
from arnet.core.urls import redacted


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    parser = Parser(prog="arnet sweep", description="Train and test a grid of runs. The same command continues.")
    parser.add_argument("file", metavar="FILE", help="The sweep's YAML file.")
    parser.add_argument("--out", help="The folder of the runs' folders; runs/NAME by default.")
    parser.add_argument("--dry_run", action="store_true", help="List the runs, or print the script with --slurm.")
    parser.add_argument("--json", action="store_true", help="Print only JSON.")
    parser.add_argument("--slurm", action="store_true", help="Submit an array. The options below are for each run.")
    Request.add_options(parser)
    chosen = parser.parse_args(arguments)
    request = Request.of(chosen)
    if not chosen.slurm and request != Request():
        raise ArnetError(
            f"Options such as {option('gpus')} and {option('partition')} are for a SLURM job: add {option('slurm')}."
        )

    sweep = SweepFile.read(Path(chosen.file))
    out = Path(chosen.out or f"runs/{sweep.name}")
    runs = runs_of(sweep, out)
    for stage in (stage for each in runs for stage in (each.fit, each.test) if stage):
        check_replaceable(stage.folder / MARKER, starts_like(rb"[0-9a-f]{1,16}\n?\Z"), "a sweep's mark")
    left = [each for each in runs if not each.is_finished]
    logs = Path(request.logs or out / "logs")
    script = array_script(request, left, sweep.name, logs) if chosen.slurm and left else None
    _check(left)
    _check_inputs(runs)

    local, job = LocalSweep(keep_stdout_clear=chosen.json), None
    statuses: dict[str, str] = {}
    if script and chosen.dry_run and not chosen.json:
        show(script)
        return
    if script and not chosen.dry_run:
        job = send(script, logs)
        statuses = {each.name: "submitted" for each in left}
        print(f"Submitted job {job}; its output goes to {logs}.", file=sys.stderr)
    elif not chosen.dry_run:
        statuses = local.run(left)
        if statuses and not local.stopped_by:
            _check_inputs(runs)  # a dataset may have changed meanwhile

    metrics = _metrics(runs)
    rows = [_row(each, statuses.get(each.name), metrics.get(each.name, {})) for each in runs]
    print(json.dumps({"name": sweep.name, "job": job, "runs": rows}, indent=2) if chosen.json else _table(rows))
    if local.stopped_by:
        print("arnet: the sweep was stopped; the same command continues it.", file=sys.stderr)
        raise SystemExit(128 + local.stopped_by)
    if failed := [name for name, status in statuses.items() if status == "failed"]:
        raise ArnetError(f"{len(failed)} of {len(runs)} runs failed, each with its cause above: {listed(failed, 3)}.")


def _check(runs: Sequence[Run]) -> None:
    """Parse every run's flags, but only once for runs that differ just in their seed or dataset."""
    if not runs:
        return
    from arnet.config.flag_check import check_flags  # imports torch, which --help and a mistake do without

    checked = set()
    for each in runs:
        commands = {"fit": each.fit.flags} | ({"test": ["--ckpt_path=later", *each.test.flags]} if each.test else {})
        for command, flags in commands.items():
            kind = (command, *(flag for flag in flags if not flag.startswith(("--seed_everything=", "--data.root="))))
            if kind in checked:
                continue
            checked.add(kind)
            try:
                check_flags(command, flags)
            except ArnetError as error:
                raise ArnetError(f"In the {command} of {each.name}: {error}") from error


def _check_inputs(runs: Sequence[Run]) -> None:
    from arnet.cluster.sweep_data import check_same_inputs  # likewise

    check_same_inputs(runs)


def _metrics(runs: Sequence[Run]) -> dict[str, dict[str, float]]:
    """Of each finished test. As in ``compare``, runs on one dataset leave out the videos that leak for any of them."""
    from arnet.comparison.shared_leaks import without_shared_leaks
    from arnet.reports.results import Result  # likewise

    metrics = {}
    results = {}
    for each in runs:
        if each.test and each.is_finished:
            # It may have no score, or the user may have moved or edited it.
            with suppress(ArnetError, OSError, ValueError, KeyError):
                metrics[each.name] = json.loads((each.test.folder / "report.json").read_bytes())["metrics"]
                results[each.name] = Result.read(each.test.folder)
    try:
        cleaned = without_shared_leaks(list(results.values()))
    except ArnetError as error:
        say(f"Each run's figures leave out only its own leaks. {error}")
        cleaned = list(results.values())
    if left_out := max((len(result.left_out) for result in cleaned), default=0):
        say(f"{left_out} test videos leak for at least one run, and are left out of all on that dataset.")
    return metrics | {name: result.report.metrics for name, result in zip(results, cleaned, strict=True)}


def _row(each: Run, status: str | None, metrics: dict[str, float]) -> dict[str, Any]:
    started = (each.fit.folder / "checkpoints").exists()
    return {
        "name": each.name,
        "status": status or ("finished" if each.is_finished else "unfinished" if started else "pending"),
        "folder": str(each.fit.folder),
        "flags": [redacted(flag) for flag in each.fit.flags],
        "metrics": metrics,
    }


def _table(rows: list[dict[str, Any]]) -> str:
    width = max(len(row["name"]) for row in [*rows, {"name": "run"}])
    lines = [f"{'run':{width}}  {'status':10}  test"]
    for row in rows:
        main = next((f"{name} {value:.1%}" for name, value in row["metrics"].items()), "")  # a report's first
        lines.append(f"{row['name']:{width}}  {row['status']:10}  {main}".rstrip())
    return "\n".join(lines)
