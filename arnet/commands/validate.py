"""``arnet validate``."""

from dataclasses import replace

from arnet.commands import test

command = replace(test.command, fixed={"split": "val"}, description="Score a checkpoint on the validation split.")
