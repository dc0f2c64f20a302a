"""``arnet retrieve``."""

from arnet.analysis.retrieval import retrieve
from arnet.commands import print_text_or_json
from arnet.commands.parsing import Command

command = Command(retrieve, show=print_text_or_json, settings="checkpoint", python_only=("data",))
