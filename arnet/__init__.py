"""A Lightning platform for video action recognition."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arnet.config.checkpoints import load
    from arnet.core.errors import ArnetError
    from arnet.data.loading.datamodule import VideoDataModule
    from arnet.data.pack.request import pack

__all__ = [
    "ArnetError",
    "VideoDataModule",
    "load",
    "pack",
]

_HOMES = {
    "ArnetError": "arnet.core.errors",
    "pack": "arnet.data.pack.request",
    "VideoDataModule": "arnet.data.loading.datamodule",
    "load": "arnet.config.checkpoints",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `arnet --help` does not wait for torch.
    if name not in _HOMES:
        raise AttributeError(f"module 'arnet' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
