"""AlexNet, frame by frame."""

from typing import Any, Literal

from torch import Tensor, nn

from arnet.core.errors import ArnetError, option
from arnet.models.backbones.base import Backbone
from arnet.models.layers import PoolToGrid, per_frame

# How many of torchvision's `features` and `classifier` layers lead up to each output.
_LAYERS = {"conv5": (12, 0), "pool5": (13, 0), "fc6": (13, 3), "fc7": (13, 6), "fc8": (13, 7)}


class AlexNet(Backbone):
    """AlexNet (Krizhevsky et al., 2012) on each frame, in torchvision's single-column layout.

    Args:
        in_channels: Channels of the input.
        until: The layer whose output, after its ReLU, is the features. At 224 pixels ``conv5`` is a 13x13 map,
            ``pool5`` is 6x6, and the others are 1x1. ``fc8`` is the 1,000 ImageNet logits.
        weights: The URL or the file of torchvision's weights, which are at
            https://download.pytorch.org/models/alexnet-owt-7be5be79.pth. Null starts from random weights.
        frozen: Keep the whole network as it starts. It then has no dropout.
        width: Multiplies every layer's channels.
        grid: Side of the map that ``fc6`` reads: 6 at 224 pixels. Other sizes are pooled to it.
        dropout: Before ``fc6`` and ``fc7``.
    """

    def __init__(
        self,
        in_channels: int,
        until: Literal["conv5", "pool5", "fc6", "fc7", "fc8"] = "fc7",
        weights: str | None = None,
        frozen: bool = False,
        width: float = 1.0,
        grid: int = 6,
        dropout: float = 0.5,
    ) -> None:
        super().__init__()
        conv1, conv2, conv3, conv5, hidden, logits = (round(width * size) for size in (64, 192, 384, 256, 4096, 1000))
        if min(conv1, grid) < 1:
            raise ValueError(f"width and grid must leave a channel and a cell, got {width} and {grid}")
        self.weights = weights
        self.until = until
        self.channels = {"conv5": conv5, "pool5": conv5, "fc8": logits}.get(until, hidden)
        convolutional, connected = _LAYERS[until]
        relu = nn.ReLU(inplace=True)
        pool = nn.MaxPool2d(3, 2)
        drop = nn.Dropout(0.0 if frozen else dropout)
        self.features = nn.Sequential(
            *(nn.Conv2d(in_channels, conv1, 11, 4, 2), relu, pool),
            *(nn.Conv2d(conv1, conv2, 5, 1, 2), relu, pool),
            *(nn.Conv2d(conv2, conv3, 3, 1, 1), relu),
            *(nn.Conv2d(conv3, conv5, 3, 1, 1), relu),
            *(nn.Conv2d(conv5, conv5, 3, 1, 1), relu, pool),
        )[:convolutional]
        self.to_grid = PoolToGrid(grid)
        self.classifier = nn.Sequential()
        if connected:
            self.classifier = nn.Sequential(
                *(drop, nn.Linear(conv5 * grid**2, hidden), relu),
                *(drop, nn.Linear(hidden, hidden), relu),
                nn.Linear(hidden, logits),
            )[:connected]
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d | nn.Linear):
                nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
        self.requires_grad_(not frozen)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Narrower, with the grid that the scale's crop gives. ImageNet weights fit only the full width."""
        if scale == "tiny":
            return {"width": 0.125, "grid": 1, "dropout": 0.0, "weights": None, "frozen": False}
        return {} if arguments.get("weights") else {"width": 0.25, "grid": 2}

    def forward(self, clip: Tensor) -> Tensor:
        if (side := min(clip.shape[-2:])) < (least := 31 if self.until == "conv5" else 63):
            raise ArnetError(
                f"AlexNet up to {self.until} needs a {option('data.size')} of at least {least}, not {side}."
            )
        return per_frame(self._of_images, clip)

    def _of_images(self, images: Tensor) -> Tensor:
        maps = self.features(images)
        return self.classifier(self.to_grid(maps).flatten(1))[..., None, None] if self.classifier else maps
