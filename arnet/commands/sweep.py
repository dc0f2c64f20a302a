"""``arnet sweep``."""

from functools import wraps
from typing import Any

from arnet.cluster.sweeping import SweepResult, SweepStopped, sweep
from arnet.commands import print_text_or_json
from arnet.commands.parsing import Command
from arnet.core.errors import ArnetError, listed
from arnet.core.messages import say


@wraps(sweep)
def _sweep(**arguments: Any) -> SweepResult | SweepStopped:
    try:
        return sweep(**arguments)
    except SweepStopped as stop:
        return stop  # its table is still to be shown


def _show(outcome: SweepResult | SweepStopped, json: bool = False) -> None:
    if isinstance(outcome, SweepStopped):
        print_text_or_json(outcome.result, json)
        raise outcome
    submission = outcome.submission
    if submission and not submission.job and not json:
        print(submission)
        return
    if submission and submission.job:
        say(str(submission))
    print_text_or_json(outcome, json)
    failed = outcome.failed
    if failed:
        count = f"{len(failed)} of {len(outcome.runs)}"
        raise ArnetError(f"{count} runs failed, each with its cause above: {listed(failed, 3)}.")


command = Command(_sweep, show=_show, inline=("job",))
