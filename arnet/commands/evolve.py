"""``arnet evolve``."""

from arnet.cluster.evolution import candidate_settings, evolve
from arnet.commands import print_text_or_json
from arnet.commands.parsing import Command
from arnet.config.methods import method_config

command = Command(
    evolve,
    show=print_text_or_json,
    settings="method",
    python_only=("data", "scale"),
    config=lambda settings: method_config(candidate_settings(settings)),
)
