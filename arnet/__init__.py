"""A Lightning platform for video action recognition."""

from importlib import import_module
from inspect import isfunction
from typing import TYPE_CHECKING, Any

from arnet.core.argument_checks import checking_arguments

if TYPE_CHECKING:
    from arnet.analysis.explanation import explain
    from arnet.comparison.comparing import Comparison, compare
    from arnet.comparison.fusing import fuse
    from arnet.comparison.splits import Mean, mean
    from arnet.config.checkpoints import load
    from arnet.core.errors import ArnetError, RunStopped
    from arnet.data.loading.datamodule import VideoDataModule
    from arnet.data.pack.request import pack
    from arnet.exporting.writing import export
    from arnet.inference.extraction import extract
    from arnet.inference.predictor import Predictor
    from arnet.reports.report import Report
    from arnet.training.building import build
    from arnet.training.evaluation import evaluate
    from arnet.training.fitting import Run, fit

__all__ = [
    "ArnetError",
    "Comparison",
    "Mean",
    "Predictor",
    "Report",
    "Run",
    "RunStopped",
    "VideoDataModule",
    "build",
    "compare",
    "evaluate",
    "explain",
    "export",
    "extract",
    "fit",
    "fuse",
    "load",
    "mean",
    "pack",
]

_HOMES = {
    "evaluate": "arnet.training.evaluation",
    "compare": "arnet.comparison.comparing",
    "Comparison": "arnet.comparison.comparing",
    "fuse": "arnet.comparison.fusing",
    "mean": "arnet.comparison.splits",
    "Mean": "arnet.comparison.splits",
    "Report": "arnet.reports.report",
    "Predictor": "arnet.inference.predictor",
    "explain": "arnet.analysis.explanation",
    "export": "arnet.exporting.writing",
    "extract": "arnet.inference.extraction",
    "ArnetError": "arnet.core.errors",
    "pack": "arnet.data.pack.request",
    "VideoDataModule": "arnet.data.loading.datamodule",
    "Run": "arnet.training.fitting",
    "RunStopped": "arnet.core.errors",
    "build": "arnet.training.building",
    "fit": "arnet.training.fitting",
    "load": "arnet.config.checkpoints",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `arnet --help` does not wait for torch.
    if name not in _HOMES:
        raise AttributeError(f"module 'arnet' has no attribute {name!r}")
    found = getattr(import_module(_HOMES[name]), name)
    globals()[name] = checking_arguments(found) if isfunction(found) else found
    return globals()[name]
