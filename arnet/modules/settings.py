"""What a task is shown of a run's settings while they are resolved, and what it hands back."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from arnet.data.store.dataset import Description

Layer = dict[str, Any]
"""Settings to lay over the others. Keys may be dotted paths, such as ``data.frames``."""


class Draft(NamedTuple):
    """A run's settings, part of the way through their layers.

    Args:
        settings: As nested mappings.
        values: The same by dotted keys, with the default of each argument that the model leaves out.
        dataset: The one to train on, if any is given.
    """

    settings: Mapping[str, Any]
    values: Mapping[str, Any]
    dataset: Description | None


class ClipFitter(Protocol):
    """Fits the clips to the user's own dataset. It changes nothing that the user or a published recipe states."""

    def show_whole_frame(self, pad: bool) -> None:
        """Squeeze the whole frame into the clip. With `pad`, training may shift it over a grey border."""

    def fit_stride(self) -> None:
        """Lower the stride until a clip fits in the median training video."""
