"""``arnet test``."""

from lightning.pytorch.utilities import rank_zero_only

from arnet.commands import print_text_or_json
from arnet.commands.parsing import Command
from arnet.training.evaluation import evaluate

command = Command(
    evaluate,
    show=rank_zero_only(print_text_or_json),
    description="Score a checkpoint on the test split, or on the validation split where there is none.",
    settings="evaluation",
    fixed={"split": "test"},
    python_only=("data", "metrics"),
)
