"""Running one command as a SLURM job."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from arnet.cluster.job_commands import check_settings, plain_settings, words_of
from arnet.cluster.job_script import job_script, quoted
from arnet.cluster.slurm import JobOptions, Submission, send
from arnet.core.errors import ArnetError, option, unknown

_COMMANDS = ("fit", "validate", "test", "pack")


def submit(
    command: str,
    settings: Mapping[str, Any],
    *,
    job: JobOptions | None = None,
    array: int | None = None,
    dry_run: bool = False,
) -> Submission:
    """Run a command as a SLURM job. Fit and pack requeue themselves at the time limit.

    Args:
        command: ``fit``, ``validate``, ``test`` or ``pack``.
        settings: The command's, by the names of its flags, such as ``method``, ``data.root`` and ``ckpt_path``.
            Those of ``pack`` include ``source`` and ``out``. They are checked now, without opening the data.
        job: What the job asks of SLURM.
        array: Share a pack among this many jobs.
        dry_run: Only write the script, and submit nothing.

    Returns:
        The job's id and its script.
    """
    job = job or JobOptions()
    plain = plain_settings(settings)
    check_job(command, job, array)
    check_no_part(plain, array)
    check_settings(command, plain)
    return submit_words(command, words_of(command, plain), job, array, dry_run)


def check_job(command: str, job: JobOptions, array: int | None) -> None:
    """Refuse a command that is no job, or that cannot use what the job asks for."""
    if command == "sweep":
        raise ArnetError(f"A sweep submits itself: give it {option('slurm', True)}.")
    if command not in _COMMANDS:
        raise unknown("command for a job named", command, _COMMANDS)
    if command == "pack" and job.nodes * job.tasks_per_node > 1:
        raise ArnetError(
            f"A pack is one process: give it {option('cpus')}, or share it among jobs with {option('array')}."
        )
    if array is not None and (command != "pack" or array < 1):
        raise ArnetError(f"{option('array')} is a count of jobs from 1, and only for pack; a sweep runs many fits.")


def check_no_part(settings: Mapping[str, Any], array: int | None) -> None:
    """Refuse a part of a pack that an array shares out itself."""
    if array and "part" in settings:
        raise ArnetError(f"{option('array')} gives each job its {option('part')}: leave that out.")


def submit_words(command: str, words: Sequence[str], job: JobOptions, array: int | None, dry_run: bool) -> Submission:
    """Submit ``arnet COMMAND WORDS...``, which has been checked."""
    # An evaluation starts again from its first video, so it would meet the same limit for ever.
    resumes = command in ("fit", "pack")
    part = ["--part", f'"$SLURM_ARRAY_TASK_ID/{array}"'] if array else []
    body = " ".join(["arnet", quoted([command, *words]), *part])
    body += "\nrequeue_or_exit $?\n" if resumes else "\n"
    log = Path(job.logs or "runs/logs") / f"{command}-{'%A_%a' if array else '%j'}.out"
    script = job_script(job, body, f"arnet-{command}", log, resumes, f"1-{array}" if array else None)
    return send(script, log.parent, dry_run)
