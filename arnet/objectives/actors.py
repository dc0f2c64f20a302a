"""Learning what each person in a key frame does."""

from torch import Tensor

from arnet.core.batch import Batch
from arnet.models import Network
from arnet.models.ops.roi import is_present
from arnet.objectives.supervised import Supervised


class EachActor(Supervised):
    """Binary cross-entropy for each class, averaged over the true boxes that the crop has kept."""

    def forward(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        boxes = batch.extras["boxes"]
        present = is_present(boxes[:, boxes.shape[1] // 2])
        logits = network(batch.clips, boxes=boxes)
        if not present.any():
            return {"loss": 0 * logits.float().sum()}
        actions = batch.extras["actions"][:, : present.shape[1]]
        return {"loss": self.loss(logits[present], actions[present[:, : actions.shape[1]]], network.labels)}
