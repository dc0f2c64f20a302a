"""What a job asks of SLURM, and handing its script to ``sbatch``."""

import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from arnet.core.argument_checks import check_arguments
from arnet.core.errors import ArnetError, option
from arnet.core.urls import redacted

_SBATCH_SECONDS = 120
_TIME = re.compile(r"(?:(\d{1,5})-)?(\d{1,7})(?::(\d{1,7}))?(?::(\d{1,7}))?", re.ASCII)
# Given through --sbatch, these would disagree with the rest of the script.
_OWN_OPTIONS = {"job-name": "name", "ntasks": "tasks", "ntasks-per-node": "tasks", "cpus-per-task": "cpus"}
_OWN_OPTIONS |= {"nodes": "nodes", "time": "time", "array": "array"}


@dataclass(frozen=True)
class JobOptions:
    """What a job asks of SLURM. SLURM's defaults apply to those left out.

    Args:
        nodes: How many nodes.
        gpus: GPUs on each node, as 4 or a100:4. Each gets a process.
        tasks: Processes on each node, for a job without GPUs.
        cpus: CPUs for each process; 4 by default in a job with GPUs.
        partition: The partition.
        time: The limit for each launch: MINUTES, HOURS:MM:SS or DAYS-HOURS.
        mem: Memory on each node, such as 64G.
        account: The account to charge.
        name: The job's name.
        logs: The folder for the job's output.
        max_restarts: The job stops requeueing itself after this many restarts.
        sbatch: Any other long option of sbatch, such as ``--qos=long``. It may be repeated.
    """

    nodes: int = 1
    gpus: str | int | None = None
    tasks: int | None = None
    cpus: int | None = None
    partition: str | None = None
    time: str | None = None
    mem: str | None = None
    account: str | None = None
    name: str | None = None
    logs: str | Path | None = None
    max_restarts: int = 100
    sbatch: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_arguments(JobOptions, vars(self))
        for name, least in (("nodes", 1), ("tasks", 1), ("cpus", 1), ("max_restarts", 0)):
            count = getattr(self, name)
            if count is not None and not least <= count <= 10**6:
                raise ArnetError(f"{option(name)} must be from {least} to a million, not {count}.")
        if self.gpus is not None and not re.fullmatch(r"([\w.-]+:)?[1-9]\d{0,3}", str(self.gpus), re.ASCII):
            raise ArnetError(f"{option('gpus')} must be a count from 1, or TYPE:COUNT, not {self.gpus!r}.")
        if self.gpus and self.tasks:
            raise ArnetError(f"{option('gpus')} already starts one process for each GPU: leave out {option('tasks')}.")
        if self.name in ("bash", "interactive"):
            raise ArnetError(f"Lightning ignores SLURM in a job named {self.name}: choose another {option('name')}.")
        if self.time is not None:
            _seconds(self.time)

    @property
    def tasks_per_node(self) -> int:
        """Lightning wants one task for each device."""
        return int(str(self.gpus).rpartition(":")[2]) if self.gpus else self.tasks or 1

    @property
    def cpus_per_task(self) -> int | None:
        """SLURM's own default of one CPU cannot decode for a GPU."""
        return self.cpus or (4 if self.gpus else None)

    @property
    def warning_seconds(self) -> int:
        """How long before the time limit the job is told to save: a tenth of it, from 20 seconds to 5 minutes."""
        limit = _seconds(self.time) if self.time else 0
        return min(max(limit // 10, 20), 300) if limit else 120

    def directives(self, name: str, log: Path, more: dict[str, object]) -> list[str]:
        """The ``#SBATCH`` lines.

        Args:
            name: The job's name, unless the user chose one.
            log: The output file. Only its last part may hold SLURM's ``%`` patterns.
            more: Further options, with True for those that take no value.
        """
        options = {
            "job-name": self.name or name,
            "nodes": self.nodes,
            "ntasks-per-node": self.tasks_per_node,
            "gres": self.gpus and f"gpu:{self.gpus}",
            "cpus-per-task": self.cpus_per_task,
            **{key: getattr(self, key) for key in ("partition", "time", "mem", "account")},
            "output": f"{str(log.parent.absolute()).replace('%', '%%')}/{log.name}",
            "open-mode": "append",
            "requeue": True,
            **more,
        }
        pairs = [*options.items(), *map(_split_option, self.sbatch)]
        return [_directive(key, value) for key, value in pairs if value is not None]


def _seconds(limit: str) -> int:
    """A time limit in any of sbatch's forms; 0 is none."""
    if limit.lower() in ("infinite", "unlimited"):
        return 0
    if not (found := _TIME.fullmatch(limit)):
        raise ArnetError(
            f"{option('time')} must be MINUTES, HOURS:MM:SS or DAYS-HOURS, such as 4:00:00, not {limit!r}."
        )
    days, *parts = found.groups()
    units = (3600, 60, 1) if days or parts[2] else (60, 1, 0)
    return int(days or 0) * 86400 + sum(int(part or 0) * unit for part, unit in zip(parts, units, strict=True))


def _split_option(text: str) -> tuple[str, object]:
    if not (found := re.fullmatch(r"--([a-z][a-z-]*)(?:=(.*))?", text, re.DOTALL)):
        raise ArnetError(f"{option('sbatch')} takes one long option, such as `--qos=long`, not {text!r}.")
    if found[1] in _OWN_OPTIONS:
        raise ArnetError(
            f"The script depends on sbatch's `--{found[1]}`: pass {option(_OWN_OPTIONS[found[1]])} instead."
        )
    return found[1], True if found[2] is None else found[2]


def _directive(key: str, value: object) -> str:
    if value is True:
        return f"#SBATCH --{key}"
    text = str(value)
    # A line break would end the comment, and the rest would run as a command.
    if not text or not text.isprintable() or {'"', "\\"} & set(text):
        flag = {"job-name": "name", "output": "logs"}.get(key, key)
        raise ArnetError(f'{option(flag)} must be one line of text without " or \\ for SLURM, not {text!r}.')
    return f"#SBATCH --{key}={text}" if re.fullmatch(r"[\w@%+=:,./-]+", text) else f'#SBATCH --{key}="{text}"'


@dataclass(frozen=True)
class Submission:
    """A SLURM job. Printing it gives its id or, if it was not submitted, its script.

    Args:
        job: Its id. None after a dry run.
        logs: The folder of its output.
        script: Its bash script, without the credentials of any URL. The one that SLURM gets has them.
    """

    job: str | None
    logs: Path
    script: str = field(repr=False)

    def __str__(self) -> str:
        return f"Submitted job {self.job}; its output goes to {self.logs}." if self.job else self.script.rstrip("\n")


def send(script: str, logs: Path, dry_run: bool) -> Submission:
    """Submit a script, unless this is a `dry_run`."""
    shown = redacted(script)
    if dry_run and shown != script:
        print("The credentials in URLs are left out here; the submitted script has them.", file=sys.stderr)
    return Submission(None if dry_run else _sbatch(script, logs), logs, shown)


def _sbatch(script: str, logs: Path) -> str:
    """Gives the job's id. The script goes by standard input, because it may hold credentials."""
    if not shutil.which("sbatch"):
        raise ArnetError(
            "There is no sbatch here: submit from a SLURM login node, "
            f"or see the script with {option('dry_run', True)}."
        )
    logs.mkdir(parents=True, exist_ok=True)  # without it the job fails, and has nowhere to say why
    try:
        done = subprocess.run(
            ["sbatch", "--parsable"],
            input=script,
            capture_output=True,
            errors="surrogateescape",
            timeout=_SBATCH_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise ArnetError(f"sbatch did not answer in {_SBATCH_SECONDS} seconds: look in squeue for the job.") from error
    job = re.search(r"^(\d+)(;.*)?$", done.stdout, re.MULTILINE)
    if done.returncode or not job:
        lines = [line.removeprefix("sbatch: ").removeprefix("error: ").strip() for line in done.stderr.splitlines()]
        cause = "; ".join(filter(None, lines))[:400].rstrip(".") or f"status {done.returncode}, and no job id"
        raise ArnetError(f"sbatch refused the job: {cause}.")
    print(redacted(done.stderr), end="", file=sys.stderr)  # a site's warnings
    return job[1]
