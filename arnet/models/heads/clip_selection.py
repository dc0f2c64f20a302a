"""UntrimmedNet's two ways to let a few clips decide a video's class (Wang et al., 2017)."""

from typing import Any

from torch import Tensor, nn

from arnet.models.heads.base import Head
from arnet.models.heads.pooling import SegmentConsensus


class SoftSelection(SegmentConsensus):
    """Weights each clip by a softmax, over the clips, of a linear score of its features.

    In an ``UntrimmedNet`` the weights mix the clips' probabilities, as in the paper. In a plain ``Stream``, which
    does not tell its head how logits become probabilities, they mix the logits.

    Args:
        channels: Channels of the features, in which each time step is a clip.
        classes: Number of classes.
        dropout: Before the classifier.
        init_std: Standard deviation of the starting weights of the classifier and the attention.
    """

    def __init__(self, channels: int, classes: int, dropout: float = 0.5, init_std: float = 0.01) -> None:
        super().__init__(channels, classes, dropout, init_std)
        self.importance = nn.Linear(channels, 1, bias=False)  # the softmax would cancel a bias
        nn.init.normal_(self.importance.weight, std=init_std)

    def attention(self, features: Tensor) -> Tensor:
        """``(batch, clips, 1)`` weights that sum to 1 for each video."""
        return self.importance(features.mean((3, 4)).mT).float().softmax(1)

    def forward(self, features: Tensor) -> Tensor:
        return (self.attention(features) * self.snippet_logits(features)).sum(1)


class HardSelection(SegmentConsensus):
    """Averages each class's highest logits over the clips.

    Args:
        channels: Channels of the features, in which each time step is a clip.
        classes: Number of classes.
        top: Clips that each class keeps in training.
        eval_top: Likewise in evaluation, which sees many more.
    """

    def __init__(self, channels: int, classes: int, top: int = 3, eval_top: int = 20, **kwargs: Any) -> None:
        super().__init__(channels, classes, **kwargs)
        if min(top, eval_top) < 1:
            raise ValueError(f"top and eval_top must be at least 1, got {top} and {eval_top}")
        self.top = top
        self.eval_top = eval_top

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Fewer of the fewer clips."""
        return Head.shrink(scale, arguments) | ({"top": 2, "eval_top": 2} if scale == "tiny" else {"eval_top": 5})

    def forward(self, features: Tensor) -> Tensor:
        kept = min(self.top if self.training else self.eval_top, features.shape[2])
        return self.snippet_logits(features).topk(kept, 1).values.mean(1)
