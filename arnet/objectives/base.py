"""What every objective offers."""

from torch import Tensor, nn

from arnet.core.batch import Batch
from arnet.models import Network


class Objective(nn.Module):
    """Runs a network on a training batch. Any layers of its own are trained and saved too."""

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        """Named scalars to log, among them the ``loss`` to minimise."""
        raise NotImplementedError
