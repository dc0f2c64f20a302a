"""A sweep as one SLURM array."""

from collections.abc import Sequence
from pathlib import Path

from arnet.cluster.job_script import job_script, quoted
from arnet.cluster.slurm import Request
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
arnet test "--ckpt_path=$checkpoint" "${{test[@]}}" || {{
    status=$?
    # A test starts again from its first video, so another launch helps only if training used part of this one.
    [ -z "$trained" ] || requeue_or_exit $status
    exit $status
}}
echo "$test_digest" >"$folder/test/{MARKER}"
"""


def array_script(request: Request, runs: Sequence[Run], name: str, logs: Path) -> str:
    """One element for each run. The script holds every command, so editing the sweep's file later changes none."""
    lines = ['case "$SLURM_ARRAY_TASK_ID" in']
    for index, run in enumerate(runs):
        lines += [f"{index})", f"    folder={quoted([str(run.fit.folder)])}"]
        for word, stage in (("fit", run.fit), ("test", run.test)):
            lines.append(f"    {word}_digest={stage.digest if stage else ''}")
            if stage:
                lines.append(f"    {word}=({quoted([*stage.flags, *stage.naming])})")
        lines.append("    ;;")
    body = "\n".join([*lines, _STEPS])
    return job_script(request, body, f"arnet-{name}", logs / "%A_%a.out", resumes=True, array=f"0-{len(runs) - 1}")
