"""Building a module from a checkpoint, importing only the classes that are trusted."""

from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import jsonargparse

from arnet.core.errors import ArnetError, first_line
from arnet.core.parser import Parser
from arnet.core.user_code import import_class
from arnet.data.inputs.settings import settings_for_network
from arnet.data.loading.datamodule import VideoDataModule
from arnet.modules.checkpoint import CheckpointMetadata, read_checkpoint
from arnet.modules.migrations import restore_class_names
from arnet.modules.task import TaskModule
from arnet.modules.trust import is_trusted, only_importing, trust_list

_Task = TypeVar("_Task", bound=TaskModule)


def load(checkpoint: str | Path, trust: Sequence[str] = ()) -> TaskModule:
    """Rebuild a trained module, in evaluation mode. Nothing is downloaded.

    Args:
        checkpoint: A file that ``fit`` or a ``Trainer`` wrote.
        trust: Modules or ``.py`` files, besides arnet's and torch's layers and optimisers, that it may import.
    """
    return load_as(TaskModule, Path(checkpoint), trust, {}, strict=True)


def load_as(task: type[_Task], path: Path, trust: Sequence[str], arguments: dict[str, Any], strict: bool) -> _Task:
    """:meth:`TaskModule.load_from_checkpoint`, for the class `task`."""
    metadata, content = read_checkpoint(path)
    try:
        restore_class_names(metadata.config)
        module, model = _rebuild(task, metadata, trust, arguments)
        module.load_state_dict(content["state_dict"], strict=strict)
        module.on_load_checkpoint(content)
    except (ArnetError, KeyError, ValueError, RuntimeError) as error:
        raise ArnetError(f"The checkpoint {path} cannot be loaded: {first_line(error)}.") from error
    data = settings_for_network(metadata.data, module.network, module.objective)
    module.metadata = replace(metadata, config=metadata.config | {"model": model}, data=data)
    return module.eval()


def _rebuild(
    task: type[_Task], metadata: CheckpointMetadata, trust: Sequence[str], arguments: dict[str, Any]
) -> tuple[_Task, dict[str, Any]]:
    """The module, and the settings that build it again."""
    stored = metadata.config["model"]
    if "class_path" not in stored or callable(arguments.get("network")):
        if "network" not in arguments:
            raise ArnetError(
                "its module was built by hand, so it does not say how. Pass the same arguments to that class's "
                "load_from_checkpoint(path, network=...), or train a module from arnet.build"
            )
        parse(None, metadata.data or {"root": "."}, trust)  # predicting would import what these name
        labels = {key: stored["init_args"].get(key) for key in ("classes", "multi_label", "parts")}
        by_hand = task(**labels | arguments)
        return by_hand, by_hand.metadata.config["model"]

    own_path = f"{task.__module__}.{task.__qualname__}"
    trust = [*trust_list(trust), own_path]  # which the caller has imported
    model = stored | {"init_args": stored["init_args"] | arguments}
    if task is not TaskModule:
        saved_by = stored_task(metadata, trust)
        if saved_by not in (task, TaskModule) and issubclass(task, saved_by):
            model["class_path"] = own_path
    module, _ = build(model, metadata.data or {"root": "."}, trust, metadata.config.get("method"))
    if not isinstance(module, task):
        raise ArnetError(f"it holds a {type(module).__name__}, not a {task.__name__}")
    return module, model


def build(
    model: dict[str, Any], data: dict[str, Any], trust: Sequence[str] = (), method: str | None = None
) -> tuple[TaskModule, VideoDataModule]:
    """The module and the DataModule that these settings describe, importing only what is trusted."""
    parser = _parser()
    with only_importing(trust, method):
        built = parser.instantiate(_parsed(parser, model, data))
    return built.model, built.data


def parse(model: dict[str, Any] | None, data: dict[str, Any], trust: Sequence[str] = ()) -> None:
    """Refuse the settings that :func:`build` would, for a class that is not trusted or an unknown argument."""
    parser = _parser()
    with only_importing(trust):
        _parsed(parser, model, data)


def _parsed(parser: Parser, model: dict[str, Any] | None, data: dict[str, Any]) -> jsonargparse.Namespace:
    # jsonargparse converts the items of a list in place, and `data` stays in the module's metadata.
    return parser.parse_object({"model": model, "data": deepcopy(data)})


def _parser() -> Parser:
    parser = Parser()
    parser.add_subclass_arguments(TaskModule, "model", fail_untyped=False)  # a user's class need have no types
    parser.add_class_arguments(VideoDataModule, "data")
    return parser


def stored_task(metadata: CheckpointMetadata, trust: Sequence[str] = ()) -> type[TaskModule]:
    """The class of a checkpoint's module, or the base class if it names none that may be imported."""
    class_path = str(metadata.config["model"].get("class_path"))
    if is_trusted(class_path, trust):
        with suppress(ArnetError), only_importing(trust, metadata.config.get("method")):
            task = import_class(class_path)
            if isinstance(task, type) and issubclass(task, TaskModule):
                return task
    return TaskModule
