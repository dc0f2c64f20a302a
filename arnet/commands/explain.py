"""``arnet explain``."""

from arnet.analysis.explanation import explain
from arnet.commands import print_text_or_json
from arnet.commands.parsing import Command

command = Command(explain, show=print_text_or_json, settings="checkpoint")
