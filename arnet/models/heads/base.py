"""What every head offers."""

from typing import Any

from torch import nn


class Head(nn.Module):
    """Turns ``(batch, channels, time, height, width)`` features into ``(batch, classes)`` logits.

    Args:
        channels: Width of what the classifier reads.
        classes: Number of classes.
        dropout: Before the classifier.
        init_std: Standard deviation of the classifier's starting weights.

    Attributes:
        classifier: The only layer that depends on the classes, and that ``--init_from`` replaces.
    """

    def __init__(self, channels: int, classes: int, dropout: float = 0.5, init_std: float = 0.01) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.classifier = nn.Linear(channels, classes)
        nn.init.normal_(self.classifier.weight, std=init_std)
        nn.init.zeros_(self.classifier.bias)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Narrow features and short schedules take less dropout."""
        return (
            {"dropout": 0.0, "init_std": 0.05}
            if scale == "tiny"
            else {"dropout": min(0.5, arguments.get("dropout", 0.5))}
        )
