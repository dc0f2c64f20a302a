"""Any ``nn.Module`` as a backbone or a head. A wrapper adds what training needs, and checks what the module gives."""

import inspect
import re
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from arnet.core.errors import ArnetError, first_line, option
from arnet.core.user_code import naming_the_line, raise_with_line
from arnet.models.backbones import Backbone
from arnet.models.heads import Head
from arnet.models.trained import keeping_trained, mark_trained, untrained, with_parameters

_FEATURES = "(batch, channels, time, height, width)"
# For each argument that a constructor is given by position, the names that leave no doubt that it expects it.
_LIKELY_NAMES = {"in_channels": r"^in_|^input|chan|feat", "classes": r"class|^out|label"}


class Wrapper(nn.Module):
    """Holds a plain ``nn.Module``, which may have a ``load_starting_weights()`` of its own."""

    module: nn.Module
    _has_loaded = False

    @property
    def name(self) -> str:
        """Of the module's class, for messages."""
        return type(self.module).__name__

    @property
    def has_starting_weights(self) -> bool:
        """Whether the module loads any. Its method may do nothing, as when it is given no file."""
        if self._has_loaded:
            return len(untrained(self.modules())) < len(with_parameters(self.modules()))
        return hasattr(self.module, "load_starting_weights")

    def load_own_weights(self) -> None:
        """Have the module load its starting weights: once, and over no layer that holds trained ones."""
        if self._has_loaded or not self.has_starting_weights or not untrained(self.modules()):
            return
        drawn = {name: parameter.detach().clone() for name, parameter in self.named_parameters()}
        module: Any = self.module
        with keeping_trained(self), torch.no_grad(), naming_the_line(f"{self.name}.load_starting_weights"):
            module.load_starting_weights()
        self._has_loaded = True
        for name, parameter in self.named_parameters():
            if name not in drawn or not parameter.equal(drawn[name]):
                mark_trained([self.get_submodule(name.rpartition(".")[0])])

    def _run(self, values: Tensor) -> Tensor:
        try:
            result = self.module(values)
        except RuntimeError as error:
            if not isinstance(error, torch.OutOfMemoryError):
                raise_with_line(f"Given {_FEATURES} = {tuple(values.shape)}, {self.name}", error)
            raise
        if not isinstance(result, Tensor):
            raise ArnetError(f"{self.name}.forward must return one tensor, not a {type(result).__name__}.")
        return result


class PlainBackbone(Wrapper, Backbone):
    """A module with a ``channels`` attribute. Its features may lack the axes of space, or of time and space."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = module
        channels = getattr(module, "channels", None)
        if not isinstance(channels, int):
            raise ArnetError(
                f"The backbone {self.name} does not say how many channels its features have: "
                "set `self.channels` in its constructor."
            )
        self.channels = channels

    def load_starting_weights(self) -> None:
        self.load_own_weights()
        if not self.has_starting_weights and not all(parameter.requires_grad for parameter in self.parameters()):
            raise ArnetError(
                f"The {self.name} backbone has frozen layers but no starting weights: have its "
                f"load_starting_weights method load some, or freeze nothing "
                f"({option('model.batch_norm', 'train')}, and no frozen_trunk)."
            )

    def forward(self, clip: Tensor) -> Tensor:
        features = self._run(clip)
        if features.ndim not in (2, 3, 5) or features.shape[0] != clip.shape[0] or features.shape[1] != self.channels:
            raise ArnetError(
                f"The backbone {self.name} gives {tuple(features.shape)} for clips of {tuple(clip.shape)}, but must "
                f"give {_FEATURES}, (batch, channels, time) or (batch, channels), with its {self.channels} channels."
            )
        return features[(..., *[None] * (5 - features.ndim))]


class PlainHead(Wrapper, Head):
    """A module that gives logits. Its classifier is its last layer with an output for each class, or else all of it."""

    def __init__(self, module: nn.Module, classes: int) -> None:
        nn.Module.__init__(self)
        self.module = module
        self.classes = classes
        self._classifier_path = "module"
        for path, layer in module.named_modules(prefix="module"):
            if classes in (getattr(layer, "out_features", None), getattr(layer, "out_channels", None)):
                self._classifier_path = path

    @property
    def classifier(self) -> nn.Module:  # type: ignore[override]
        """The layer that depends on the classes."""
        return self.get_submodule(self._classifier_path)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "classifier":  # nn.Module would add a layer beside the module, whatever a property says
            self.set_submodule(self._classifier_path, value)
            self.classes = value.out_features
        else:
            super().__setattr__(name, value)

    def forward(self, features: Tensor) -> Tensor:
        logits = self._run(features)
        if logits.shape != (features.shape[0], self.classes):
            raise ArnetError(
                f"The head {self.name} gives {tuple(logits.shape)} for features of {tuple(features.shape)}, but must "
                f"give (batch, classes), with {self.classes} classes: pool over time and space."
            )
        return logits


def build_backbone(make: Callable[[int], nn.Module], in_channels: int) -> Backbone:
    """What `make` builds for an input of so many channels, wrapped unless it is a :class:`Backbone`."""
    built = _build(make, Backbone, in_channels=in_channels)
    return built if isinstance(built, Backbone) else PlainBackbone(built)


def build_head(make: Callable[[int, int], nn.Module], in_channels: int, classes: int) -> Head:
    """What `make` builds for features of so many channels, wrapped unless it is a :class:`Head`."""
    built = _build(make, Head, in_channels=in_channels, classes=classes)
    return built if isinstance(built, Head) else PlainHead(built, classes)


def _build(make: Callable[..., nn.Module], base: type, **given: int) -> nn.Module:
    role = base.__name__.lower()
    remedy = f"begin the {role}'s constructor with (self, {', '.join(given)})"
    try:
        with naming_the_line(f"Building the {role}"):
            built = make(*given.values())
    except TypeError as error:
        if "positional argument" not in str(error):
            raise
        raise ArnetError(f"{first_line(error)}: {remedy}.") from error
    if isinstance(built, base) or getattr(make, "__name__", "") == "<lambda>":  # which passes them in its own way
        return built
    # An option that stands first, as in `__init__(self, width=16)`, has silently been given the channel count.
    for parameter, meaning in zip(inspect.signature(type(built)).parameters.values(), given, strict=False):
        if parameter.default is not parameter.empty and not re.search(_LIKELY_NAMES[meaning], parameter.name):
            raise ArnetError(f"{type(built).__name__} would get {meaning} as its `{parameter.name}`: {remedy}.")
    return built
