"""Opening any checkpoint. A published one becomes a shipped method, with its source's preprocessing."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, cast

from arnet.config.config_tree import flatten, merge
from arnet.config.default_start import default_start, start_behind
from arnet.config.downstream import default_run_dir, downstream_method
from arnet.config.settings import resolve
from arnet.config.stated import Stated
from arnet.core import experiments
from arnet.core.errors import ArnetError, first_line, option, unknown
from arnet.core.messages import say
from arnet.data.sources.benchmarks.tables import fold
from arnet.data.store.packing import Packing
from arnet.models import Network
from arnet.models.fusions import LateFusion
from arnet.modules import VideoModule, loading
from arnet.modules.checkpoint import CheckpointMetadata, read_checkpoint
from arnet.published import Published, catalogue, open_published

_SAMPLING = ("frames", "stride", "size")


def load(checkpoint: str | Path, trust: Sequence[str] = ()) -> VideoModule:
    """Rebuild a trained module, in evaluation mode. Nothing is downloaded but a checkpoint that is given by name.

    Args:
        checkpoint: A file that ``arnet fit`` wrote, or a published checkpoint's file, folder or name.
        trust: Modules, besides arnet's and torch's layers and optimisers, that the checkpoint may import.
    """
    if (published := open_published(str(checkpoint))) is None:
        return loading.load(checkpoint, trust)
    shipped, _ = resolve(published.flags, needs_data=False)
    changes = {"model.classes": published.classes, "model.network": published.network, "data": published.data}
    settings = merge(shipped, changes)
    try:
        module, data = loading.build(settings["model"], settings["data"])
    except (ArnetError, ValueError, RuntimeError) as error:
        raise ArnetError(f"The checkpoint {checkpoint} cannot be loaded: {first_line(error)}.") from error
    try:
        module.network.load_state_dict(published.fitted_to(module.network.state_dict()))
    except ValueError as error:
        raise published.misfit(error) from error

    config = {"published": published.entry, "method": published.method, "variant": published.variant}
    config |= {"scale": "paper", "model": settings["model"]}
    packing = Packing(max(Packing.short_side, data.test_protocol.short_side), codec="h264")
    module.origin = replace(
        _training_of(published), config=config, data=data.settings | {"root": ""}, packing=asdict(packing)
    )
    _describe(published)
    return module.eval()


def _training_of(published: Published) -> CheckpointMetadata:
    return CheckpointMetadata({}, pretrained_on=published.trained_on, unknown_footage=published.benchmark is None)


def check_finished(module: VideoModule, source: str) -> None:
    """Refuse a checkpoint from before a method's last stage, whose network has not begun to learn its part."""
    if not module.staging.in_last:
        raise ArnetError(f"{source} was saved before its method's last stage: run its `arnet fit` again to finish it.")


def keep_one_stream(module: VideoModule, name: str) -> None:
    """Put a stream of the module's late fusion in the fusion's place."""
    if not isinstance(fusion := module.network, LateFusion):
        raise ArnetError(f"{option('stream', name)}: the streams of a {type(fusion).__name__} cannot be scored apart.")
    if name not in fusion.streams:
        raise unknown("stream", name, fusion.streams)
    module.network = cast(Network, fusion.streams[name])


def resolve_with_start(arguments: Sequence[str], needs_data: bool = True) -> tuple[dict[str, Any], list[str]]:
    """The settings of ``fit``, in which a published or pretext ``--init_from`` decides what the user has left open."""
    stated = Stated.read(arguments)
    chosen = stated.chosen
    source = chosen.get("init_from")
    if stated.run_config is not None and source == stated.layers[stated.run_config].get("init_from"):
        return resolve(arguments, needs_data)
    if not source:
        name = default_start(stated, needs_data)
        if name is None:
            return resolve(arguments, needs_data)
        settings, flags = _resolve_default_start(arguments, needs_data, name, chosen)
        return settings | {"init_from": name}, flags
    published = open_published(str(source))
    if published is not None:
        return _resolve_published(arguments, needs_data, published, stated)
    name = start_behind(Path(source), chosen)
    if name is not None:
        return _resolve_default_start(arguments, needs_data, name, chosen)
    if chosen.get("method") or chosen.get("model.class_path"):
        return resolve(arguments, needs_data)
    if not Path(source).exists():
        raise ArnetError(f"The checkpoint {source} does not exist. A run resumes without it from its config.yaml.")
    return _resolve_downstream(arguments, needs_data, str(source), stated.trust)


def _resolve_default_start(
    arguments: Sequence[str], needs_data: bool, name: str, chosen: dict[str, Any]
) -> tuple[dict[str, Any], list[str]]:
    """From the catalogue alone, so nothing is downloaded until a new run needs the weights."""
    entry = catalogue.entries()[name]
    network = catalogue.network_of(name)
    implied = {f"model.network.{key}": value for key, value in network.items()}
    if (chosen.get("scale") or "paper") == "paper":  # a smaller one keeps its own cheap clips
        implied |= {f"data.{key}": entry["data"][key] for key in _SAMPLING}
    settings, flags = resolve([*arguments, "--variant", entry["variant"]], needs_data, start=implied)
    run_dir = settings.get("run_dir") or run_dir_of(entry["method"], chosen.get("variant"))
    return settings | {"run_dir": run_dir}, flags


def _resolve_published(
    arguments: Sequence[str], needs_data: bool, published: Published, stated: Stated
) -> tuple[dict[str, Any], list[str]]:
    method = stated.chosen.get("method")
    variant = stated.chosen.get("variant") or published.variant
    if method in experiments.names("method") and method != published.method:
        flags = " ".join(published.flags)
        raise ArnetError(f"The checkpoint {published.source} is not a {method} network: pass {flags}.")
    colours = {f"model.network.{key}": each for key, each in published.network.items() if key.startswith("front_end.")}
    if stated.run_config is not None:  # which states the colours of other weights
        return resolve([*(f"--{key}={json.dumps(value)}" for key, value in colours.items()), *arguments], needs_data)
    is_shipped = method == published.method or not (method or "model.class_path" in stated.chosen)
    if not is_shipped:
        return resolve(arguments, needs_data, start=colours)
    if variant != published.variant:
        return resolve([*arguments, "--method", published.method], needs_data, start=colours)
    implied = {f"data.{key}": published.data[key] for key in _SAMPLING}
    implied |= {f"model.network.{key}": value for key, value in published.network.items()}
    return resolve([*arguments, *published.flags], needs_data, start=implied)


def run_dir_of(method: str | None, variant: str | None) -> str:
    """The folder of a run that is not given one."""
    return f"runs/{Path(method or 'custom').stem}" + (f"-{variant}" if variant else "")


def _resolve_downstream(
    arguments: Sequence[str], needs_data: bool, source: str, trust: Sequence[str]
) -> tuple[dict[str, Any], list[str]]:
    """A classifier on a pretext checkpoint's own trunk."""
    origin, _ = read_checkpoint(Path(source))
    if not loading.is_pretext(origin):
        return resolve(arguments, needs_data)
    settings, flags = resolve(arguments, needs_data, given=downstream_method(origin, source, trust))
    is_probe = bool(dict(flatten(settings)).get("model.linear_probe"))
    return {"run_dir": default_run_dir(origin, is_probe)} | settings, flags


def start_from(module: VideoModule, source: str) -> CheckpointMetadata:
    """Copy a checkpoint's weights into `module`, apart from the classifier's rows for other classes.

    Returns:
        What is known of their training.
    """
    if (published := open_published(source)) is None:
        return loading.start_from_checkpoint(module, Path(source))
    try:
        weights = published.fitted_to(module.network.state_dict())
    except ValueError as error:
        raise ArnetError(
            f"The checkpoint {source} does not fit this network, as {error}. "
            f"The network of {published.entry} is {' '.join(published.flags)}."
        ) from error
    stored = {f"network.{key}": value for key, value in weights.items()}
    loading.start_from_weights(module, stored, spelled_as(published.classes, module.labels.classes), source)
    return _training_of(published)


def start_by_default(module: VideoModule, name: str) -> CheckpointMetadata:
    """As :func:`start_from`, for a published checkpoint that the user did not ask for."""
    say(f"Starting from the published Kinetics-400 checkpoint {name}.")
    try:
        return start_from(module, name)
    except ArnetError as error:
        raise ArnetError(
            f"{error} This method starts from it unless {option('init_from')} gives a path, or null for random weights."
        ) from error


def spelled_as(classes: Sequence[str], dataset_classes: Sequence[str]) -> tuple[str, ...]:
    """`classes` in a dataset's spelling. Kinetics' folders are often named ``air_drumming`` for ``air drumming``."""
    spellings = {fold(name): name for name in dataset_classes if name not in classes}
    return tuple(name if name in dataset_classes else spellings.pop(fold(name), name) for name in classes)


def _describe(published: Published) -> None:
    """Weights do not say how they were sampled, so the user should see what is assumed."""
    frames, stride = published.data["eval_frames"] or published.data["frames"], published.data["stride"]
    spacing = f"at stride {stride}" if stride else "from equal segments"
    classes = "numbered classes" if published.classes[0].isdecimal() else "named classes"
    say(
        f"Reading {published.source} as {' '.join(published.flags)}, with {len(published.classes)} {classes}. "
        f"Unless flags say otherwise, a clip is {frames} frames {spacing}."
    )
