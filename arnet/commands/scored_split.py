"""The split that a command scores a checkpoint on."""

from dataclasses import replace

from arnet.commands.checkpoint_cli import CheckpointCLI
from arnet.commands.checkpoints import spelled_as
from arnet.data.dataset import Split


def open_split(cli: CheckpointCLI, stage: str) -> Split:
    """Set the data up for `stage`, with its classes numbered as the network's are."""
    module, data = cli.model, cli.datamodule
    data.setup(stage)
    if "published" in cli.origin.config:
        module.labels = replace(module.labels, classes=spelled_as(module.labels.classes, data.labels.classes))
    data.use_labels(module.labels)
    cli.origin.check_features(data)
    assert data.evaluated is not None
    return data.evaluated
