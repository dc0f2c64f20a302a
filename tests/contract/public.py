"""The names that checkpoints, method files and users' programs hold, and the commands' flags."""

import pkgutil
import re
from importlib import import_module
from pathlib import Path

import yaml
from jsonargparse._util import get_import_path

from tests.support.helpers import REPOSITORY, ok, run

STORED = Path(__file__).with_name("stored") / "public.yaml"
IN_THE_DOCS = [
    "arnet.VideoDataModule",
    "arnet.callbacks.progress.LossBar",
    "arnet.classical.base.Classifier",
    "arnet.classical.base.Descriptor",
    "arnet.classical.base.Encoder",
    "arnet.data.sound.has_sound",
    "arnet.data.sound.read_sound",
    "arnet.data.synthetic.write_task",
    "arnet.load",
    "arnet.models.layers.Conv3d",
    "arnet.objectives.pretext.base.Pretext",
]


def written_path(name):
    """What jsonargparse writes into a config for this class: its shortest import path. None if it is no class."""
    value = pkgutil.resolve_name(name)
    return get_import_path(value) if isinstance(value, type) else None


def flags_of(command):
    """One of Lightning's stands for them all, since they follow its version."""
    found = re.findall(r"^  (?:-\w[^,\n]*, )?(--[\w.]+)", ok(run(command, "--help")).out, re.MULTILINE)
    return sorted({flag for flag in found if not flag.startswith("--trainer.") or flag == "--trainer.devices"})


def stored():
    return yaml.safe_load(STORED.read_bytes())


def _names():
    models = import_module("arnet.models")
    inside = [each.name for each in pkgutil.iter_modules(models.__path__, "arnet.models.") if each.ispkg]
    names = set(IN_THE_DOCS)
    for package in ("arnet.models", *inside, "arnet.modules", "arnet.objectives"):
        names |= {f"{package}.{name}" for name in getattr(import_module(package), "__all__", [])}
    for path in (REPOSITORY / "experiments").rglob("*.yaml"):
        names |= set(re.findall(r"\barnet(?:\.\w+)+", path.read_text(encoding="utf-8")))
    return sorted(names)


def record():
    paths = {name: written_path(name) for name in _names()}
    paths["arnet.VideoDataModule"] = None  # no config names it
    commands = re.findall(r"^  (\w+) ", ok(run("--help")).out, re.MULTILINE)
    content = {
        "importable": [name for name, path in paths.items() if path is None],
        "classes": [name for name, path in paths.items() if path == name],
        "classes written otherwise": {name: path for name, path in paths.items() if path not in (None, name)},
        "flags": {command: " ".join(flags_of(command)) for command in commands},
    }
    STORED.write_text(yaml.safe_dump(content, sort_keys=False, width=116), encoding="utf-8")
