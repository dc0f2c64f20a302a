"""``arnet profile``."""

from functools import partial

from arnet.analysis.profiling import profile
from arnet.commands import print_text_or_json
from arnet.commands.parsing import Command
from arnet.config.methods import method_config

command = Command(
    profile,
    show=print_text_or_json,
    settings="method",
    python_only=("method", "variant", "scale", "data"),
    config=partial(method_config, expects_data=False),
)
