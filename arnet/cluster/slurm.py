"""What a job asks of SLURM, and handing its script to ``sbatch``."""

import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from arnet.core.errors import ArnetError
from arnet.core.parser import Parser
from arnet.core.urls import redacted

_SBATCH_SECONDS = 120
_TIME = re.compile(r"(?:(\d{1,5})-)?(\d{1,7})(?::(\d{1,7}))?(?::(\d{1,7}))?", re.ASCII)
# Given through --sbatch, these would disagree with the rest of the script.
_OWN_OPTIONS = {"job-name": "name", "ntasks": "tasks", "ntasks-per-node": "tasks", "cpus-per-task": "cpus"}
_OWN_OPTIONS |= {"nodes": "nodes", "time": "time", "array": "array"}


def _option(description: str, kind: type = str, default: Any = None) -> Any:
    return field(default=default, metadata={"help": description, "type": kind})


@dataclass(frozen=True)
class Request:
    """The options that ``submit`` and ``sweep --slurm`` share. SLURM's defaults apply to those left out."""

    nodes: int = _option("How many nodes.", int, 1)
    gpus: str | None = _option("GPUs on each node, as 4 or a100:4. Each gets a process.")
    tasks: int | None = _option("Processes on each node, for a job without GPUs.", int)
    cpus: int | None = _option("CPUs for each process; 4 by default in a job with GPUs.", int)
    partition: str | None = _option("The partition.")
    time: str | None = _option("The limit for each launch: MINUTES, HOURS:MM:SS or DAYS-HOURS.")
    mem: str | None = _option("Memory on each node, such as 64G.")
    account: str | None = _option("The account to charge.")
    name: str | None = _option("The job's name.")
    logs: str | None = _option("The folder for the job's output.")
    max_restarts: int = _option("The job stops requeueing itself after this many restarts.", int, 100)
    sbatch: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name, least in (("nodes", 1), ("tasks", 1), ("cpus", 1), ("max_restarts", 0)):
            if (count := getattr(self, name)) is not None and not least <= count <= 10**6:
                raise ArnetError(f"--{name} must be from {least} to a million, not {count}.")
        if self.gpus is not None and not re.fullmatch(r"([\w.-]+:)?[1-9]\d{0,3}", self.gpus, re.ASCII):
            raise ArnetError(f"--gpus must be a count from 1, or TYPE:COUNT, not {self.gpus!r}.")
        if self.gpus and self.tasks:
            raise ArnetError("--gpus already starts one process for each GPU: leave out --tasks.")
        if self.name in ("bash", "interactive"):
            raise ArnetError(f"Lightning ignores SLURM in a job named {self.name}: choose another --name.")

    @staticmethod
    def add_options(parser: Parser) -> None:
        """Give a command these options."""
        for each in fields(Request):
            if each.metadata:
                parser.add_argument(f"--{each.name}", default=each.default, **each.metadata)
        parser.add_argument("--sbatch", action="append", default=[], help="Any other, as --sbatch=--qos=long.")

    @classmethod
    def of(cls, chosen: Any) -> "Request":
        """From the parsed options."""
        return cls(**{each.name: chosen[each.name] for each in fields(cls) if each.metadata}, sbatch=(*chosen.sbatch,))

    @property
    def tasks_per_node(self) -> int:
        """Lightning wants one task for each device."""
        return int(self.gpus.rpartition(":")[2]) if self.gpus else self.tasks or 1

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
        if self.time is not None:
            _seconds(self.time)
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
        raise ArnetError(f"--time must be MINUTES, HOURS:MM:SS or DAYS-HOURS, such as 4:00:00, not {limit!r}.")
    days, *parts = found.groups()
    units = (3600, 60, 1) if days or parts[2] else (60, 1, 0)
    return int(days or 0) * 86400 + sum(int(part or 0) * unit for part, unit in zip(parts, units, strict=True))


def _split_option(text: str) -> tuple[str, object]:
    if not (found := re.fullmatch(r"--([a-z][a-z-]*)(?:=(.*))?", text, re.DOTALL)):
        raise ArnetError(f"--sbatch takes one long option, as in --sbatch=--qos=long, not {text!r}.")
    if found[1] in _OWN_OPTIONS:
        raise ArnetError(f"The script depends on sbatch's --{found[1]}: pass --{_OWN_OPTIONS[found[1]]} instead.")
    return found[1], True if found[2] is None else found[2]


def _directive(key: str, value: object) -> str:
    if value is True:
        return f"#SBATCH --{key}"
    text = str(value)
    # A line break would end the comment, and the rest would run as a command.
    if not text or not text.isprintable() or {'"', "\\"} & set(text):
        flag = {"job-name": "name", "output": "logs"}.get(key, key)
        raise ArnetError(f'--{flag} must be one line of text without " or \\ for SLURM, not {text!r}.')
    return f"#SBATCH --{key}={text}" if re.fullmatch(r"[\w@%+=:,./-]+", text) else f'#SBATCH --{key}="{text}"'


def show(script: str) -> None:
    """Print a script for ``--dry_run``."""
    print(shown := redacted(script), end="")
    if shown != script:
        print("The credentials in URLs are left out here; the submitted script has them.", file=sys.stderr)


def send(script: str, logs: Path) -> str:
    """Submit a script and give the job's id. It goes by standard input, because it may hold credentials."""
    if not shutil.which("sbatch"):
        raise ArnetError("There is no sbatch here: submit from a SLURM login node, or print the script with --dry_run.")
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
