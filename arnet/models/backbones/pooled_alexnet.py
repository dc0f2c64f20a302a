"""AlexNet with a max pool over time before its fully connected layers."""

from torch import Tensor

from arnet.core.errors import ArnetError, option
from arnet.models.backbones.alexnet import AlexNet
from arnet.models.layers import per_frame

_SMALLEST_SIDE = 63


class PooledAlexNet(AlexNet):
    """The trunk of multiple dynamic images (Bilen et al., 2016): ``fc6`` reads the maximum of the frames' maps.

    Shape:
        The features have one step of time, whatever the clip has.
    """

    def forward(self, clip: Tensor) -> Tensor:
        if (side := min(clip.shape[-2:])) < _SMALLEST_SIDE:
            raise ArnetError(f"AlexNet needs a {option('data.size')} of at least {_SMALLEST_SIDE}, not {side}.")
        maps = per_frame(self.features, clip).amax(2)
        if not self.classifier:
            return maps.unsqueeze(2)
        return self.classifier(self.to_grid(maps).flatten(1))[..., None, None, None]
