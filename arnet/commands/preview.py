"""``arnet preview``."""

from arnet.analysis.previewing import preview
from arnet.commands.parsing import Command

command = Command(preview, settings="method", positional=("data",), python_only=("method",))
