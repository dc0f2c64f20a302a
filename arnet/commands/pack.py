"""``arnet pack``."""

from arnet.commands.parsing import Command
from arnet.data.pack.request import pack

command = Command(pack, alone={"flow": "tvl1", "detector": "detr"})
