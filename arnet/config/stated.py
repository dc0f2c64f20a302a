"""What the user states on the command line: ``--config`` files and flags."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import Path
from typing import Any, Self

from arnet.config.config_tree import flatten, merge
from arnet.core.errors import ArnetError
from arnet.core.text import read_text
from arnet.core.yaml_text import parse_yaml

# These shape the layers, or reach into mappings of pieces, where jsonargparse's own flags cannot.
_TEXT_FLAGS = ("method", "variant", "scale", "recipe", "data.root", "data.protocol", "data.bank", "data.second_root")
_DATA_FLAGS = (
    "size",
    "frames",
    "eval_frames",
    "snippet",
    "snippet_stride",
    "stride",
    "native_stride",
    "adaptive_stride",
    "whole_frame",
    "fields",
    "unlabelled",
    "augmentation",
)
_NESTED_FLAGS = ("model", "optimizer", "schedule", "downstream")
_CHOICES = ("variant", "scale", "recipe", "init_from", "teacher")
_MERGED_FLAGS = (*_TEXT_FLAGS, *(f"data.{key}" for key in _DATA_FLAGS), *_NESTED_FLAGS)


@dataclass(frozen=True)
class Stated:
    """The user's own settings.

    Args:
        layers: Files, and then the flags that are merged like them.
        other_flags: The words that LightningCLI will parse.
    """

    layers: list[dict[str, Any]]
    other_flags: list[str]

    @classmethod
    def read(cls, arguments: Sequence[str]) -> Self:
        """Divide a command's arguments, and read the files that they name."""
        flags: list[dict[str, Any]] = []
        files, others = [], []
        words = iter(arguments)
        for word in words:
            flag, has_value, value = word.partition("=")
            key = flag.removeprefix("--")
            is_merged = flag.startswith("--") and f"{key}.".startswith(tuple(f"{name}." for name in _MERGED_FLAGS))
            if flag not in ("--config", "-c", "--data") and (not is_merged or key.endswith(".help")):
                others.append(word)
                continue
            value = value if has_value else next(words, "--")
            if value.startswith("--"):
                raise ArnetError(f"{flag} needs a value.")
            if key in ("variant", "data.bank") and value == "null":  # how a sweep names the default
                flags.append({key: None})
            elif is_merged:
                flags.append({key: value if key in _TEXT_FLAGS else parse_yaml(value, flag)})
            elif flag == "--data":  # a whole section, as a mapping or a file
                section = parse_yaml(value, flag) if value.startswith("{") else read_settings_file(Path(value))
                flags.append({key: section})
            else:
                files.append(read_settings_file(Path(value)))
        # A piece's class comes before its arguments, wherever the flags stand.
        flags.sort(key=lambda layer: next(iter(layer)).removesuffix(".class_path").count("."))
        return cls([*cls(files + flags, others)._choices_in_method_file(), *files, *flags], others)

    def _choices_in_method_file(self) -> list[dict[str, Any]]:
        """A layer of what the user's method file says of the settings that decide which other layers apply."""
        if self.method_file is None:
            return []
        content = read_settings_file(self.method_file)
        if "model.classes" in dict(flatten(content)):
            raise ArnetError(f"{self.method_file} holds a run's settings, not a method: pass it as --config.")
        choices = {key: content[key] for key in _CHOICES if key in content}
        return [choices] if choices else []

    @property
    def method_file(self) -> Path | None:
        """The user's own, unless a run's ``config.yaml`` takes its place."""
        method = str(self.chosen.get("method"))
        return Path(method) if self.run_config is None and method.endswith((".yaml", ".yml")) else None

    @cached_property
    def chosen(self) -> dict[str, Any]:
        """Every stated setting, by its dotted key. Those of `other_flags` are still text, or None for ``null``."""
        values = dict(flatten(reduce(merge, self.layers, {})))
        for word, following in zip(self.other_flags, [*self.other_flags[1:], ""], strict=False):
            flag, has_value, value = word.partition("=")
            if flag.startswith("--"):
                value = value if has_value else following
                values[flag.removeprefix("--")] = None if value == "null" else value
        return values

    @property
    def trust(self) -> list[str]:
        """The modules that a checkpoint may import, besides arnet's and torch's."""
        return [self.chosen["trust"]] if self.chosen.get("trust") else []

    @cached_property
    def run_config(self) -> int | None:
        """The place in `layers` of the last one that is a run's ``config.yaml``, and so states every setting."""
        whole = {"seed_everything", "model.classes", "model.network.class_path", "data.frames", "trainer.max_epochs"}
        places = [place for place, layer in enumerate(self.layers) if whole <= dict(flatten(layer)).keys()]
        return max(places, default=None)


def read_settings_file(path: Path) -> dict[str, Any]:
    """A ``--config`` file, or a method's."""
    if not path.is_file():
        raise ArnetError(f"The settings file {path} does not exist.")
    content = parse_yaml(read_text(path), str(path)) or {}
    if not isinstance(content, dict):
        raise ArnetError(f"{path} must hold settings, such as `trainer: {{max_epochs: 5}}`.")
    seen: dict[str, Any] = {}
    for key, value in flatten(content):  # dotted keys give a setting more than one spelling
        first = seen.setdefault(key, value)
        if first is not value and first != value:
            raise ArnetError(f"{path}: {key} is given twice, as {first} and as {value}.")
    return content
