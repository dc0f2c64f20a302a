"""Any timm image model, frame by frame."""

from typing import Any, Literal

import torch
from torch import Tensor, nn

from arnet.core.errors import unknown
from arnet.models.backbones.base import Backbone
from arnet.models.layers import per_frame


def create_timm_model(architecture: str, **arguments: Any) -> Any:
    """One of timm's own architectures, with random weights."""
    import timm  # takes a second to import, which other backbones need not pay

    # timm would fetch a name such as hf-hub:owner/model, which a checkpoint must not be able to ask for.
    if architecture not in timm.list_models():
        raise unknown("timm architecture", architecture, timm.list_models())
    return timm.create_model(architecture, **arguments)


class TimmFrames(Backbone):
    """Gives each frame the vector that a timm model's classifier reads, as a 1x1 map, or its last convolutional map.

    Args:
        in_channels: Channels of the input.
        architecture: A name that ``timm.list_models()`` has.
        weights: A timm name or a file. Null starts from random weights.
        frozen: Keep the whole model as it starts.
        output: With ``map``, the layers after the last convolutional map are left out. For VGG that map is
            ``relu5_3``, before the last max pool.
        frozen_before: Keep the layers before this one, such as ``features.24``, as they start.
        dropout: Between VGG's two fully connected layers; the head applies the dropout after the second.
    """

    def __init__(
        self,
        in_channels: int,
        architecture: str,
        weights: str | None = None,
        frozen: bool = False,
        output: Literal["vector", "map"] = "vector",
        frozen_before: str | None = None,
        dropout: float = 0.0,
    ) -> None:
        from timm.models import VGG  # as late as timm itself

        super().__init__()
        self.architecture = architecture
        self.weights = weights
        self.output = output
        model = create_timm_model(architecture, in_chans=in_channels, num_classes=0)
        self.model = model.requires_grad_(not frozen)
        self.channels = model.head_hidden_size
        if dropout:
            if not isinstance(model, VGG):
                raise ValueError(f"dropout is for VGG's fully connected layers, which {architecture} does not have")
            model.pre_logits.drop = nn.Dropout(dropout)
        if output == "map":
            self.channels, self.left_out = model.num_features, self.names_after_the_map()
            for name in self.left_out:
                setattr(model, name, nn.Identity())
            if isinstance(model, VGG):
                model.features[-1] = nn.Identity()
        if frozen_before is not None:
            names = [name for name, _ in model.named_modules()]
            if frozen_before not in names:
                raise unknown(f"{architecture} layer", frozen_before, names)
            for name in names[: names.index(frozen_before)]:
                for parameter in model.get_submodule(name).parameters(recurse=False):
                    parameter.requires_grad_(False)

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """ResNet-18, or timm's smallest ResNet."""
        of_the_old_layers = {"frozen_before": None, "dropout": 0.0}
        renamed: dict[str, Any] = {key: off for key, off in of_the_old_layers.items() if arguments.get(key)}
        if scale == "tiny":
            return {"architecture": "test_resnet", "weights": None, "frozen": False} | renamed
        weights = "resnet18.a1_in1k" if arguments.get("weights") else None
        return {"architecture": "resnet18", "weights": weights} | renamed

    def image_layers(self) -> dict[str, nn.Module]:
        return dict(self.model.named_modules())

    def names_after_the_map(self) -> tuple[str, ...]:
        """The model's top-level layers that follow its last convolutional map."""
        with torch.device("meta"):
            return _layers_after_the_map(create_timm_model(self.architecture, num_classes=0), self.architecture)

    def last_map(self, clip: Tensor) -> Tensor:
        """What ``output: map`` gives, from a model that also keeps its later layers."""
        from timm.models import VGG

        return per_frame(self.model.features[:-1] if isinstance(self.model, VGG) else self.model.forward_features, clip)

    def after_the_map(self, pooled: Tensor) -> Tensor:
        """The vectors, as 1x1 maps, of a :meth:`last_map` that has been max-pooled to half its side."""
        return per_frame(self.model.forward_head, pooled)[..., None, None]

    def forward(self, clip: Tensor) -> Tensor:
        if self.output == "map":
            return per_frame(self.model.forward_features, clip)
        return per_frame(self.model, clip)[..., None, None]


def _layers_after_the_map(model: Any, architecture: str) -> tuple[str, ...]:
    """Found by a run on the meta device, because each family of timm models names and divides them its own way."""
    reached = set()
    for name, layer in model.named_modules():
        layer.register_forward_pre_hook(lambda *_, name=name: reached.add(name.partition(".")[0]))
    features = model.eval().forward_features(torch.empty(1, 3, *model.pretrained_cfg["input_size"][1:]))
    if not isinstance(features, Tensor) or features.ndim != 4 or features.shape[1] != model.num_features:
        raise ValueError(f"output 'map' needs a convolutional network, which {architecture} is not")
    return tuple(name for name, _ in model.named_children() if name not in reached)
