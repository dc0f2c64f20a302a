"""The double attention block."""

from torch import Tensor, nn

from arnet.models.inserts.positions import ToClip, narrowed, positions


class DoubleAttention(nn.Module):
    """Gather a clip into a few global descriptors, and give each position its own mixture (A2-Net, Chen et al., 2018).

    No matrix of positions by positions is formed, so the cost is linear in the clip's size.

    Args:
        channels: Channels of the input.
        reduction: Divides them, to give both the number and the length of the descriptors.
    """

    def __init__(self, channels: int, reduction: int = 4) -> None:
        super().__init__()
        width = narrowed(channels, reduction)
        # The last batch norm would cancel a bias on the features, and the softmax one on the maps.
        self.features = nn.Linear(channels, width, bias=False)
        self.gather = nn.Linear(channels, width, bias=False)
        self.distribute = nn.Linear(channels, width)
        self.output = ToClip(width, channels)

    def gathering(self, clip: Tensor) -> Tensor:
        """The paper's B: ``(batch, descriptors, positions)`` maps, each of which sums to 1."""
        return self.gather(positions(clip)).mT.softmax(2)

    def distribution(self, clip: Tensor) -> Tensor:
        """The paper's V: ``(batch, positions, descriptors)`` weights, which sum to 1 at each position."""
        return self.distribute(positions(clip)).softmax(2)

    def descriptors(self, clip: Tensor) -> Tensor:
        """The paper's G: ``(batch, descriptors, width)``."""
        return self.gathering(clip) @ self.features(positions(clip))

    def forward(self, clip: Tensor) -> Tensor:
        return clip + self.output(self.distribution(clip) @ self.descriptors(clip), clip.shape[2:])
