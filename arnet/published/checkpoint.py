"""A published checkpoint in arnet's terms."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from torch import Tensor

from arnet.core.errors import ArnetError, listed
from arnet.published import catalogue

Weights = dict[str, Tensor]
Renames = Sequence[tuple[str, str]]
"""Regular expressions and their replacements, applied in order."""

CLASSIFIER = "head.classifier.weight"
_BY_CLASS_COUNT = {400: "kinetics400", 600: "kinetics600", 700: "kinetics700", 174: "ssv2", 157: "charades"}
"""The benchmarks for which the sources publish these networks."""


@dataclass
class Published:
    """What a converter makes of a file.

    Args:
        entry: The catalogue's checkpoint that has this network.
        weights: By their names in arnet's network.
        network: The network's settings that the file changes, by dotted path.
        data: Likewise for the DataModule.
        classes: The file's own class names, if it has any.
        source: What the user called the file.
    """

    entry: str
    weights: Weights
    network: dict[str, Any] = field(default_factory=dict)
    data: dict[str, Any] = field(default_factory=dict)
    classes: list[str] = field(default_factory=list)
    source: str = ""

    def __post_init__(self) -> None:
        known = catalogue.entries()[self.entry]
        self.method: str = known["method"]
        self.variant: str | None = known.get("variant")
        self.network = catalogue.network_of(self.entry) | self.network
        self.data = {"eval_frames": None} | known["data"] | self.data
        if CLASSIFIER not in self.weights:
            raise ValueError("it has no classifier")
        self.weights[CLASSIFIER] = self.weights[CLASSIFIER].flatten(1)  # some are 1x1x1 convolutions
        self.classes = self.classes or catalogue.class_names(len(self.weights[CLASSIFIER]))
        if len(self.classes) != len(self.weights[CLASSIFIER]):
            raise ValueError(f"it names {len(self.classes)} classes, but scores {len(self.weights[CLASSIFIER])}")

    @property
    def trained_on(self) -> list[str]:
        """Its training sets: the entry's sets of images, and the benchmark that has as many classes."""
        images = [name for name in catalogue.entries()[self.entry]["trained_on"] if name != "kinetics400"]
        return [*images, self.benchmark] if self.benchmark else images

    @property
    def benchmark(self) -> str | None:
        """None for a network that someone has fine-tuned on other videos, which are unknown."""
        benchmark = _BY_CLASS_COUNT.get(len(self.classes))
        is_version_1 = benchmark == "ssv2" and "TSM_something_" in self.source  # the authors' name for it
        return "ssv1" if is_version_1 else benchmark

    def fitted_to(self, wanted: Mapping[str, Tensor]) -> Weights:
        """The weights in the shapes of a network's state, whose classifier may have other classes.

        Raises:
            ValueError: A tensor of either has no place in the other.
        """
        counters = {key: value for key, value in wanted.items() if key.endswith("num_batches_tracked")}
        shapes = {
            key: (len(self.classes), *value.shape[1:]) if key.startswith("head.classifier.") else tuple(value.shape)
            for key, value in wanted.items()
            if key not in counters
        }
        if missing := [key for key in shapes if key not in self.weights]:
            raise ValueError(f"it has nothing for {listed(missing, 3)}")
        if unused := [key for key in self.weights if key not in shapes]:
            raise ValueError(f"the network has no place for its {listed(unused, 3)}")
        for key, shape in shapes.items():
            if not _differ_only_by_ones(found := tuple(self.weights[key].shape), shape):
                raise ValueError(f"its {key} has the shape {found}, not {shape}")
        return counters | {key: self.weights[key].reshape(shape).float() for key, shape in shapes.items()}

    def misfit(self, cause: Exception) -> ArnetError:
        """The error for weights that turn out not to be the entry's."""
        return ArnetError(f"The checkpoint {self.source} resembles {self.entry}, but {cause}.")


def renamed(weights: Weights, renames: Renames) -> Weights:
    """The same tensors under new names."""
    result: Weights = {}
    for key, tensor in weights.items():
        for pattern, replacement in renames:
            key = re.sub(pattern, replacement, key)
        if key in result:
            raise ValueError(f"it has two tensors for {key}")
        result[key] = tensor
    return result


def _differ_only_by_ones(found: tuple[int, ...], wanted: tuple[int, ...]) -> bool:
    """As a 2D kernel does from the same kernel over one frame. Equal ranks must match: 3x1x1 is not 1x1x3."""
    if len(found) == len(wanted):
        return found == wanted
    return [size for size in found if size != 1] == [size for size in wanted if size != 1]
