"""``arnet methods``."""

from arnet.analysis.catalogue import methods
from arnet.commands import print_text_or_json
from arnet.commands.parsing import Command

command = Command(methods, show=print_text_or_json)
