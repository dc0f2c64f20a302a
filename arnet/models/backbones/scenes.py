"""A frozen image classifier of scenes, whose weights the user supplies."""

from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor
from torch.nn import functional

from arnet.core.errors import ArnetError, first_line
from arnet.models.backbones.base import Backbone
from arnet.models.backbones.timm_frames import create_timm_model
from arnet.models.backbones.weights import read_image_weights
from arnet.models.front_ends.rgb import Rgb
from arnet.models.layers import per_frame


class SceneClassifier(Backbone):
    """Gives each frame its logits of scenes, as a 1x1 map. It reads RGB in [0, 1], and never learns.

    Args:
        in_channels: Channels of the input.
        architecture: A name that ``timm.list_models()`` has. Its ResNets take torchvision's weights.
        weights: A file of the whole classifier, such as the Places365 ResNet-50. Training does not start without it.
        classes: How many scenes it scores.
        size: Frames are scaled to the side that it was trained on.
        frames: How many of a clip's, evenly spread, make its label.
    """

    def __init__(
        self,
        in_channels: int,
        architecture: str = "resnet50",
        weights: str | None = None,
        classes: int = 365,
        size: int = 224,
        frames: int = 1,
    ) -> None:
        super().__init__()
        if classes < 2 or min(size, frames) < 1:
            raise ValueError("classes must be at least 2, and size and frames at least 1")
        self.architecture = architecture
        self.weights = weights
        self.channels = classes
        self.size = size
        self.frames = frames
        self.colours = Rgb()
        self.model = create_timm_model(architecture, in_chans=in_channels, num_classes=classes)
        self.requires_grad_(False).eval()

    @staticmethod
    def shrink(scale: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """ResNet-18, or timm's smallest ResNet."""
        return {"architecture": "test_resnet", "size": 48} if scale == "tiny" else {"architecture": "resnet18"}

    def train(self, mode: bool = True) -> Self:
        return super().train(False)

    def load_starting_weights(self) -> None:
        flags = "--model.objective.scenes"
        if self.weights is None:
            raise ArnetError(
                f"No scene classifier comes with arnet: pass {flags}.weights with the file of a {self.architecture} "
                f"that was trained on {self.channels} scenes, such as those of Places365."
            )
        # The name of a timm model would give an ImageNet classifier, whose objects are no scenes.
        if not Path(self.weights).is_file():
            raise ArnetError(f"The scene classifier {self.weights} does not exist.")
        try:
            stored = read_image_weights(self.weights)
        except ArnetError as error:
            cause = first_line(error.__cause__ or error)[:120]
            raise ArnetError(f"The scene classifier {self.weights} is no file of plain weights ({cause}).") from error
        try:
            self.model.load_state_dict(stored)
        except (RuntimeError, TypeError) as error:
            raise ArnetError(
                f"{self.weights} is not a {self.architecture} of {self.channels} scenes: "
                f"set {flags}.architecture and {flags}.classes to match it."
            ) from error

    def check_frozen_layers(self) -> None:
        """Its weights fill every layer, or are refused."""

    def forward(self, clip: Tensor) -> Tensor:
        def logits(frames: Tensor) -> Tensor:
            return self.model(functional.interpolate(frames, self.size, mode="bilinear"))

        return per_frame(logits, self.colours(clip))[..., None, None]

    @torch.no_grad()
    def soft_labels(self, clips: Tensor) -> Tensor:
        """``(batch, classes)`` probabilities."""
        step = max(1, clips.shape[2] // self.frames)
        return self(clips[:, :, step // 2 :: step][:, :, : self.frames]).float().softmax(1).mean((2, 3, 4))
