"""Max pooling over time that keeps the layout of the frame."""

from typing import Any

from torch import Tensor, nn

from arnet.models.heads.base import Head
from arnet.models.layers import PoolToGrid


class ConvPooling(Head):
    """Take each position's maximum over the frames, then two fully connected layers (Ng et al., 2015).

    The weights do not depend on the number of frames, so ``--init_from`` grows a model to longer clips.

    Args:
        channels: Channels of the features.
        classes: Number of classes.
        grid: Side of the map that the first layer reads. Other sizes are pooled to it.
        hidden: Width of both layers.
        dropout: After each.
        init_std: Standard deviation of the classifier's starting weights.
    """

    def __init__(
        self,
        channels: int,
        classes: int,
        grid: int = 6,
        hidden: int = 4096,
        dropout: float = 0.5,
        init_std: float = 0.01,
    ) -> None:
        if min(grid, hidden) < 1:
            raise ValueError(f"grid and hidden must be at least 1, got {grid} and {hidden}")
        super().__init__(hidden, classes, dropout, init_std)
        self.to_grid = PoolToGrid(grid)
        self.first = nn.Linear(channels * grid**2, hidden)
        self.second = nn.Linear(hidden, hidden)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Narrower, with the grid that a ResNet makes of the scale's crop."""
        sizes = {"grid": 2, "hidden": 64} if scale == "tiny" else {"grid": 4, "hidden": 512}
        return Head.shrink(scale, arguments) | sizes

    def pool(self, features: Tensor) -> Tensor:
        """``(batch, channels, grid, grid)``."""
        return self.to_grid(features.amax(2))

    def forward(self, features: Tensor) -> Tensor:
        hidden = self.dropout(self.first(self.pool(features).flatten(1)).relu())
        return self.classifier(self.dropout(self.second(hidden).relu()))
