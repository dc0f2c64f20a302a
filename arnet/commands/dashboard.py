"""``arnet dashboard``."""

from arnet.analysis.dashboard import dashboard
from arnet.commands.parsing import Command

command = Command(dashboard, flags={"dry_run": "json"})
