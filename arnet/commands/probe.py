"""``arnet probe``."""

from lightning.pytorch.utilities import rank_zero_only

from arnet.analysis.probing import probe
from arnet.commands import print_text_or_json
from arnet.commands.parsing import Command

command = Command(probe, show=rank_zero_only(print_text_or_json), settings="checkpoint", python_only=("data",))
