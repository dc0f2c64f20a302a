"""A Lightning platform for video action recognition."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arnet.config.checkpoints import load
    from arnet.data.loading.datamodule import VideoDataModule

__all__ = ["VideoDataModule", "load"]

_HOMES = {"VideoDataModule": "arnet.data.loading.datamodule", "load": "arnet.config.checkpoints"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `arnet --help` does not wait for torch.
    if name not in _HOMES:
        raise AttributeError(f"module 'arnet' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
