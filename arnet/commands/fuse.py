"""``arnet fuse``."""

from arnet.commands import print_text_or_json
from arnet.commands.parsing import Command
from arnet.comparison.fusing import fuse

command = Command(fuse, show=print_text_or_json)
