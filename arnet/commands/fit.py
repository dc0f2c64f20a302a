"""``arnet fit``."""

from arnet.commands.parsing import Command
from arnet.core.messages import say
from arnet.training.fitting import Run, fit, run_config


def _show(run: Run) -> None:
    if run.last:
        say(f"Checkpoints are in {run.last.parent}.")


# The other arguments are settings here, so that a null can override a file's value.
command = Command(
    fit,
    show=_show,
    settings="method",
    python_only=("method", "variant", "scale", "recipe", "data", "run_dir", "callbacks", "loggers", "trust"),
    description="Train a method. The same command again resumes the run.",
    config=run_config,
)
