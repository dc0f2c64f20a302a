"""The bash script of a SLURM job."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from arnet.cluster.slurm import JobOptions

ARNET = (sys.executable, "-m", "arnet")

_LAUNCH = """\
cd {folder} || exit 1

# Pre-emption and scancel send SIGTERM. The job ends when this script does, so it must outlast the save.
trap 'terminated=1' TERM
terminated=

# After a signal some ranks fail on purpose, so `--kill-on-bad-exit` would kill rank 0 while it closes its logs.
# `--wait` still ends the ranks that a crashed one has left waiting.
arnet() {{
    srun {options} {arnet} "$@"
}}
"""

_REQUEUE = """\
# Status 138 is a stop by SIGUSR1, which comes before the time limit.
requeue_or_exit() {{
    if [ "$1" -eq 138 ] && [ -z "$terminated" ]; then
        if [ "${{SLURM_RESTART_COUNT:-0}}" -lt {max_restarts} ]; then
            # One element of an array has the id of the whole array, so an element goes by its index.
            job=${{SLURM_ARRAY_JOB_ID:+${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID}}
            scontrol requeue "${{job:-$SLURM_JOB_ID}}"
        else
            echo "arnet: the job has had its {max_restarts} restarts; submit it again to continue." >&2
        fi
    fi
    exit "$1"
}}
"""


def job_script(job: JobOptions, body: str, name: str, log: Path, resumes: bool, array: str | None = None) -> str:
    """A whole script.

    Args:
        job: The resources.
        body: Shell commands. They may call ``arnet``, and ``requeue_or_exit STATUS`` if the job resumes.
        name: The job's name, unless the user chose one.
        log: The output file.
        resumes: The work continues where it stopped, so the job may stop before its time limit and requeue itself.
        array: The indexes of an array's elements.
    """
    signal = f"USR1@{job.warning_seconds}" if resumes else None
    directives = job.directives(name, log, {"signal": signal, "array": array})
    options = ["--kill-on-bad-exit=0", "--wait=600"]
    if job.cpus_per_task:
        options.append(f"--cpus-per-task={job.cpus_per_task}")  # SLURM 22.05's srun does not inherit it
    parts = [
        "\n".join(["#!/bin/bash", *directives, ""]),
        _LAUNCH.format(folder=shlex.quote(str(Path.cwd())), options=" ".join(options), arnet=shlex.join(ARNET)),
        *([_REQUEUE.format(max_restarts=job.max_restarts)] if resumes else []),
        body,
    ]
    return "\n".join(parts)


def quoted(words: Sequence[str]) -> str:
    """`words` as a shell passes them on unchanged."""
    # sbatch refuses a script that holds a DOS line break, even inside quotes.
    return shlex.join(words).replace("\r", "'$'\\r''")
