"""Any timm image model, frame by frame."""

from typing import Any

from torch import Tensor, nn

from arnet.core.errors import unknown
from arnet.models.backbones.base import Backbone
from arnet.models.layers import per_frame


class TimmFrames(Backbone):
    """Gives each frame the vector that a timm model's classifier reads, as a 1x1 map.

    Args:
        in_channels: Channels of the input.
        architecture: A name that ``timm.list_models()`` has.
        weights: A timm name or a file. Null starts from random weights.
        frozen: Keep the whole model as it starts.
    """

    def __init__(self, in_channels: int, architecture: str, weights: str | None = None, frozen: bool = False) -> None:
        import timm  # takes a second to import, which other backbones need not pay

        super().__init__()
        # timm would fetch a name such as hf-hub:owner/model, which a checkpoint must not be able to ask for.
        if architecture not in timm.list_models():
            raise unknown("timm architecture", architecture, timm.list_models())
        self.weights = weights
        model: Any = timm.create_model(architecture, in_chans=in_channels, num_classes=0)
        self.model = model.requires_grad_(not frozen)
        self.channels = model.head_hidden_size

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """ResNet-18, or timm's smallest ResNet."""
        if scale == "tiny":
            return {"architecture": "test_resnet", "weights": None, "frozen": False}
        return {"architecture": "resnet18", "weights": "resnet18.a1_in1k" if arguments.get("weights") else None}

    def image_layers(self) -> dict[str, nn.Module]:
        return dict(self.model.named_modules())

    def forward(self, clip: Tensor) -> Tensor:
        return per_frame(self.model, clip)[..., None, None]
