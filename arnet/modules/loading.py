"""Building a module from a checkpoint, importing only the classes that are trusted."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import jsonargparse
from jsonargparse._common import parsing_settings
from torch import nn

from arnet.core.errors import ArnetError, first_line
from arnet.core.parser import Parser
from arnet.data.loading.datamodule import VideoDataModule
from arnet.models.front_ends.flow import FlowFields, FlowStack
from arnet.modules.checkpoint import CheckpointMetadata, read_checkpoint
from arnet.modules.migrations import restore_class_names
from arnet.modules.starting import start_from_weights as start_from_weights
from arnet.modules.task import TaskModule

_TRUSTED = [f"arnet.{name}" for name in ("models", "modules", "objectives", "augment", "classical")]
_TRUSTED += ["torch.nn", "torch.optim"]


def load(checkpoint: str | Path, trust: Sequence[str] = ()) -> TaskModule:
    """Rebuild a trained module, in evaluation mode. Nothing is downloaded.

    Args:
        checkpoint: A file that ``arnet fit`` wrote.
        trust: Modules, besides arnet's and torch's layers and optimisers, that the checkpoint may import.
    """
    path = Path(checkpoint)
    metadata, content = read_checkpoint(path)
    try:
        restore_class_names(metadata.config)
        module, _ = build(metadata.config["model"], metadata.data, trust)
        module.load_state_dict(content["state_dict"])
        module.on_load_checkpoint(content)
    except (ArnetError, KeyError, ValueError, RuntimeError) as error:
        raise ArnetError(f"The checkpoint {path} cannot be loaded: {first_line(error)}.") from error
    if metadata.data["fields"] == "flow" and _reads_flow(module.objective) and not _reads_flow(module.network):
        metadata = replace(metadata, data=metadata.data | {"fields": None})  # only its teacher needed that
    module.metadata = metadata
    return module.eval()


def _reads_flow(part: nn.Module) -> bool:
    return any(isinstance(layer, FlowStack | FlowFields) for layer in part.modules())


def build(model: dict[str, Any], data: dict[str, Any], trust: Sequence[str] = ()) -> tuple[TaskModule, VideoDataModule]:
    """The module and the DataModule that these settings describe, importing only what is trusted."""
    parser = _parser()
    with _only_importing(trust):
        built = parser.instantiate(parser.parse_object({"model": model, "data": data}))
    return built.model, built.data


def parse(model: dict[str, Any], data: dict[str, Any], trust: Sequence[str] = ()) -> None:
    """Refuse the settings that :func:`build` would, for a class that is not trusted or an unknown argument."""
    parser = _parser()
    with _only_importing(trust):
        parser.parse_object({"model": model, "data": data})


def _parser() -> Parser:
    parser = Parser()
    parser.add_subclass_arguments(TaskModule, "model")
    parser.add_class_arguments(VideoDataModule, "data")
    return parser


def is_trusted(class_path: str, trust: Sequence[str]) -> bool:
    """Whether a checkpoint may name this class."""
    return class_path.startswith(tuple(f"{module}." for module in (*_TRUSTED, *trust)))


@contextmanager
def _only_importing(trust: Sequence[str]) -> Iterator[None]:
    """Let jsonargparse import nothing else for a while. Its setting is global, and has no public way back."""
    modules = [*_TRUSTED, *([trust] if isinstance(trust, str) else trust)]
    before = dict(parsing_settings)
    try:
        jsonargparse.set_parsing_settings(import_path_denylist=["*"], import_path_allowlist=modules)
        yield
    finally:
        parsing_settings.update(before)


def stored_task(metadata: CheckpointMetadata, trust: Sequence[str] = ()) -> type[TaskModule]:
    """The class of a checkpoint's module, or the base class if it names none that may be imported."""
    class_path = str(metadata.config["model"].get("class_path"))
    if is_trusted(class_path, trust):
        with suppress(ImportError, AttributeError, ValueError):
            task = resolve_name(class_path)
            if isinstance(task, type) and issubclass(task, TaskModule):
                return task
    return TaskModule


def is_pretext(metadata: CheckpointMetadata) -> bool:
    """Whether a checkpoint implies a method."""
    return bool(stored_task(metadata).fine_tuning_layers(metadata))


def start_from_checkpoint(module: TaskModule, path: Path) -> CheckpointMetadata:
    """Start `module` from a file."""
    return module.start_from_checkpoint(path)
