"""``arnet submit``."""

from collections.abc import Sequence
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path

from arnet.cluster.job_script import job_script, quoted
from arnet.cluster.slurm import Request, send, show
from arnet.core.errors import ArnetError, option, unknown
from arnet.core.parser import Parser

_COMMANDS = ("fit", "validate", "test", "pack")
_SWITCHES = ("--dry_run", "--help", "-h")
_OPTIONS = ("--array", *(f"--{each.name}" for each in fields(Request)))


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    parser = Parser(
        prog="arnet submit",
        usage="arnet submit [OPTIONS] (fit | validate | test | pack) ARGUMENTS...",
        description="Run a command as a SLURM job. Fit and pack requeue themselves at the time limit.",
    )
    Request.add_options(parser)
    parser.add_argument("--array", type=int, help="Share a pack among this many jobs.")
    parser.add_argument("--dry_run", action="store_true", help="Print the script, and submit nothing.")
    own, words = _separate(arguments)
    chosen = parser.parse_args(own)
    request, parts = Request.of(chosen), chosen.array
    if not words:
        raise ArnetError("Name the command to run, as in `arnet submit --gpus 4 fit --method tsm --data.root data`.")
    command, *flags = words
    if command == "sweep":
        raise ArnetError("A sweep submits itself: run `arnet sweep FILE --slurm`.")
    if command not in _COMMANDS:
        raise unknown("command for a job named", command, _COMMANDS)
    if command == "pack" and request.nodes * request.tasks_per_node > 1:
        raise ArnetError(
            f"A pack is one process: give it {option('cpus')}, or share it among jobs with {option('array')}."
        )
    if parts is not None and (command != "pack" or parts < 1):
        raise ArnetError(
            f"{option('array')} is a count of jobs from 1, and only for pack; `arnet sweep --slurm` runs many fits."
        )
    if parts and any(flag.partition("=")[0] == "--part" for flag in flags):
        raise ArnetError(f"{option('array')} gives each job its {option('part')}: leave that out.")

    # An evaluation starts again from its first video, so it would meet the same limit for ever.
    resumes = command in ("fit", "pack")
    body = f"arnet {quoted(words)}" + (f' --part "$SLURM_ARRAY_TASK_ID/{parts}"' if parts else "")
    body += "\nrequeue_or_exit $?\n" if resumes else "\n"
    log = Path(request.logs or "runs/logs") / f"{command}-{'%A_%a' if parts else '%j'}.out"
    script = job_script(request, body, f"arnet-{command}", log, resumes, f"1-{parts}" if parts else None)

    from arnet.config.flag_check import check_flags  # imports torch, which --help and the errors above do without

    check_flags(command, flags)
    if chosen.dry_run:
        show(script)
    else:
        print(f"Submitted job {send(script, log.parent)}; its output goes to {log.parent}.")


def _separate(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """Submit's own options, wherever they stand, and the command with its arguments."""
    own: list[str] = []
    command: list[str] = []
    words = iter(arguments)
    for word in words:
        flag = word.partition("=")[0]
        if word in _OPTIONS:
            value = next(words, None)
            if value is None or (value.startswith("--") and word != "--sbatch"):
                raise ArnetError(f"{word} needs a value.")
            own.append(f"{word}={value}")
        elif word == "--" or (word == "arnet" and not command):
            continue
        # A near miss goes to submit's parser too, which suggests the right spelling.
        elif word.startswith("-") and (not command or get_close_matches(flag, _OPTIONS + _SWITCHES, cutoff=0.85)):
            own.append(word)
        else:
            command.append(word)
    return own, command
