"""Building a module from a checkpoint, or starting one from a checkpoint's weights."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import jsonargparse
from jsonargparse._common import parsing_settings
from torch import Tensor, nn

from arnet.core.errors import ArnetError, first_line, listed, option
from arnet.core.messages import say
from arnet.core.parser import Parser
from arnet.data.loading.datamodule import VideoDataModule
from arnet.models.backbones import Backbone
from arnet.models.backbones.slots import Inserts
from arnet.models.front_ends import Rgb
from arnet.models.front_ends.flow import FlowFields, FlowStack
from arnet.models.heads import Head
from arnet.modules.base import VideoModule
from arnet.modules.checkpoint import CheckpointMetadata, read_checkpoint
from arnet.modules.class_names import restore_class_names

_TRUSTED = [f"arnet.{name}" for name in ("models", "modules", "objectives", "augment", "classical")]
_TRUSTED += ["torch.nn", "torch.optim"]
_FEATURES = ("arnet.models.heads.Features", "arnet.models.heads.features.Features")


def load(checkpoint: str | Path, trust: Sequence[str] = ()) -> VideoModule:
    """Rebuild a trained module, in evaluation mode. Nothing is downloaded.

    Args:
        checkpoint: A file that ``arnet fit`` wrote.
        trust: Modules, besides arnet's and torch's layers and optimisers, that the checkpoint may import.
    """
    path = Path(checkpoint)
    origin, content = read_checkpoint(path)
    try:
        restore_class_names(origin.config)
        module, _ = build(origin.config["model"], origin.data, trust)
        module.load_state_dict(content["state_dict"])
        module.on_load_checkpoint(content)
    except (ArnetError, KeyError, ValueError, RuntimeError) as error:
        raise ArnetError(f"The checkpoint {path} cannot be loaded: {first_line(error)}.") from error
    if origin.data["fields"] == "flow" and _reads_flow(module.objective) and not _reads_flow(module.network):
        origin = replace(origin, data=origin.data | {"fields": None})  # only its teacher needed that
    module.origin = origin
    return module.eval()


def _reads_flow(part: nn.Module) -> bool:
    return any(isinstance(layer, FlowStack | FlowFields) for layer in part.modules())


def build(
    model: dict[str, Any], data: dict[str, Any], trust: Sequence[str] = ()
) -> tuple[VideoModule, VideoDataModule]:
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
    parser.add_subclass_arguments(VideoModule, "model")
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


def is_pretext(origin: CheckpointMetadata) -> bool:
    """Whether a checkpoint's network has no classifier, which is told without building it."""
    head = (origin.config["model"]["init_args"]["network"].get("init_args") or {}).get("head")
    return isinstance(head, dict) and head.get("class_path") in _FEATURES


def start_from_checkpoint(module: VideoModule, path: Path) -> CheckpointMetadata:
    """Start `module` from the weights of a file that ``arnet fit`` wrote, and give that file's origin."""
    origin, content = read_checkpoint(path)
    restore_class_names(origin.config, module.labels.classes)
    arguments, stored = origin.config["model"]["init_args"], content["state_dict"]
    if not is_pretext(origin):
        _copy_trained(module, origin, stored, path)
        return origin
    try:
        _check_front_end(module, arguments["network"]["init_args"].get("front_end"), path)
        _copy_trained(module, origin, stored, path)
    except ArnetError as error:
        raise ArnetError(f"{error} Without {option('method')}, `fit` takes the checkpoint's own trunk.") from error
    return origin


def _check_front_end(module: VideoModule, stored: dict[str, Any] | None, path: Path) -> None:
    """Two front ends may give pictures of one shape, and a pretext task has taught the trunk only one of them."""
    learned = stored["class_path"].rpartition(".")[2] if stored else Rgb.__name__
    if (front_end := getattr(module.network, "front_end", None)) and type(front_end).__name__ != learned:
        raise ArnetError(f"The checkpoint {path} reads a {learned} front end, not a {type(front_end).__name__}.")


def _copy_trained(module: VideoModule, origin: CheckpointMetadata, stored: dict[str, Tensor], path: Path) -> None:
    arguments = origin.config["model"]["init_args"]
    start_from_weights(module, stored, arguments["classes"], str(path))

    def prefixes(kind: type) -> tuple[str, ...]:
        return tuple(f"{name}." for name, layer in module.named_modules() if isinstance(layer, kind))

    # A deeper network has every key of a shallower one, but its layers were trained to follow other layers.
    wanted, trunks, inserts = module.state_dict(), prefixes(Backbone), prefixes(Inserts)
    if unused := [
        key for key in stored if key not in wanted and key.startswith(trunks) and not key.startswith(inserts)
    ]:
        flags = [f"{option(key, value)}" for key in ("method", "variant", "scale") if (value := origin.config.get(key))]
        raise ArnetError(f"The checkpoint {path} is of another network ({' '.join(flags)}): this has no {unused[0]}.")
    for name, layer in module.named_modules():
        if isinstance(layer, Rgb):
            _check_normalisation(layer, name, arguments, path)


def _check_normalisation(front_end: Rgb, name: str, arguments: dict[str, Any], path: Path) -> None:
    """The figures belong to the weights, but a checkpoint holds them as settings."""
    for part in name.split("."):
        piece = arguments.get(part) or {}
        arguments = piece.get("init_args", piece)
    trained = Rgb(**{key: arguments[key] for key in ("mean", "std") if key in arguments})
    if not (trained.mean.allclose(front_end.mean) and trained.std.allclose(front_end.std)):
        mean, std = ([round(value, 7) for value in each.flatten().tolist()] for each in (trained.mean, trained.std))
        raise ArnetError(
            f"The checkpoint {path} was trained on other colours: pass {option(f'model.{name}')} "
            f"'{{class_path: arnet.models.front_ends.Rgb, mean: {mean}, std: {std}}}'."
        )


def _keys_of_new_heads(module: VideoModule, stored: dict[str, Tensor]) -> list[str]:
    """All weights of each head that has other layers than the stored one."""
    new = []
    for name, layer in module.network.named_modules(prefix="network"):
        if isinstance(layer, Head):
            keys = list(layer.state_dict(prefix=f"{name}."))
            new += keys if not set(keys) <= set(stored) else []
    return list(dict.fromkeys(new))


def start_from_weights(module: VideoModule, stored: dict[str, Tensor], classes: Sequence[str], path: str) -> None:
    """Copy a checkpoint's weights into `module`, and say which are replaced because the classes differ."""
    wanted = module.state_dict()
    old_numbers = {name: place for place, name in enumerate(classes)}
    classifiers = tuple(f"{name}.classifier." for name, layer in module.named_modules() if isinstance(layer, Head))
    same_classes = list(old_numbers) == list(module.labels.classes)
    replaced = [] if same_classes else [key for key in wanted if key.startswith(classifiers)]
    new = _keys_of_new_heads(module, stored)
    replaced = [key for key in replaced if key not in new]
    copied = [key for key in wanted if key.startswith("network.") and key not in replaced and key not in new]
    if wrong := [key for key in copied if key not in stored or stored[key].shape != wanted[key].shape]:
        raise ArnetError(f"The checkpoint {path} lacks, or has another shape for, {listed(wrong)}.")
    module.load_state_dict({key: stored[key] for key in copied}, strict=False)
    if new:
        say(f"{path} has another head, so these start anew: {listed(new)}.")
    if not replaced:
        return

    # Numbers, unlike names, mean other things in another dataset.
    shared = [name for name in module.labels.classes if name in old_numbers and not name.isdecimal()]
    if any(key not in stored or stored[key].shape != (len(old_numbers), *wanted[key].shape[1:]) for key in replaced):
        shared = []
    for key in replaced if shared else []:
        wanted[key][[module.labels.numbers[name] for name in shared]] = stored[key][
            [old_numbers[name] for name in shared]
        ]
    kept = f", apart from the rows of {len(shared)} shared classes ({listed(shared, 3)})" if shared else ""
    say(f"The classes differ from those of {path}, so these start anew{kept}: {listed(replaced)}.")
