"""A sweep as one SLURM array."""

from collections.abc import Sequence
from pathlib import Path

from arnet.cluster.job_commands import flag_of
from arnet.cluster.job_script import job_script, quoted
from arnet.cluster.slurm import JobOptions
from arnet.cluster.sweep_runs import MARKER, Run

_STEPS = f"""\
esac
echo "Run $folder"

trained=
if [ "$(cat -- "$folder/{MARKER}" 2>/dev/null)" != "$fit_digest" ]; then
    rm -f -- "$folder/{MARKER}" "$folder/test/{MARKER}"
    arnet fit "${{fit[@]}}" || requeue_or_exit $?
    echo "$fit_digest" >"$folder/{MARKER}" || exit 1
    trained=1
fi
[ -n "$test_digest" ] || exit 0
[ -z "$terminated" ] || exit 143

checkpoint=$folder/checkpoints/best.ckpt
[ -e "$checkpoint" ] || checkpoint=$folder/checkpoints/last.ckpt
arnet test "{flag_of("ckpt_path", "$checkpoint")}" "${{test[@]}}" || {{
    status=$?
    # A test starts again from its first video, so another launch helps only if training used part of this one.
    [ -z "$trained" ] || requeue_or_exit $status
    exit $status
}}
echo "$test_digest" >"$folder/test/{MARKER}"
"""


def array_script(job: JobOptions, runs: Sequence[Run], name: str, logs: Path) -> str:
    """One element for each run. The script holds every command, so editing the sweep's file later changes none."""
    lines = ["test_digest=", 'case "$SLURM_ARRAY_TASK_ID" in']
    for index, run in enumerate(runs):
        lines += [f"{index})", f"    folder={quoted([str(run.fit.folder)])}"]
        for stage in run.stages:
            lines.append(f"    {stage.command}_digest={stage.digest}")
            lines.append(f"    {stage.command}=({quoted([*stage.words, *stage.naming_words])})")
        lines.append("    ;;")
    body = "\n".join([*lines, _STEPS])
    return job_script(job, body, f"arnet-{name}", logs / "%A_%a.out", resumes=True, array=f"0-{len(runs) - 1}")
