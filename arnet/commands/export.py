"""``arnet export``."""

from arnet.commands import print_text_or_json
from arnet.commands.parsing import Command
from arnet.exporting.writing import export

command = Command(export, show=print_text_or_json, settings="checkpoint")
