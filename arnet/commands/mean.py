"""``arnet mean``."""

from arnet.commands import print_text_or_json
from arnet.commands.parsing import Command
from arnet.comparison.averaging import mean

command = Command(mean, show=print_text_or_json)
