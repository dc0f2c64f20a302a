"""``arnet fit``."""

from collections.abc import Sequence
from typing import Any

from arnet.commands.parsing import Command
from arnet.config import schema
from arnet.config.lightning_cli import ArnetCLI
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


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    command.run("fit", arguments)


class FitCLI(ArnetCLI):
    """The settings of fit."""

    def add_default_arguments_to_parser(self, parser: Any) -> None:
        pass

    def add_core_arguments_to_parser(self, parser: Any) -> None:
        schema.add_settings(parser, "method")

    def trade_for_speed_or_memory(self) -> None:
        """Apply them."""

    def resolved(self, with_links: bool) -> dict[str, Any]:
        """As plain values."""
        import json

        options = {"skip_unset": False, "skip_validation": True, "skip_link_targets": not with_links}
        return json.loads(self.parser.dump(self.config, "json", **options))
