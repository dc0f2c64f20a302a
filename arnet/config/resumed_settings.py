"""A run continues with the settings that it started with, whatever the shipped layers say by now."""

from typing import Any

from arnet.config.config_tree import flatten, merge, shrink
from arnet.config.method_layers import Method
from arnet.config.settings import NAMES, resolve_over
from arnet.config.stated import Stated
from arnet.core.errors import ArnetError
from arnet.core.files import digest_of
from arnet.modules import loading
from arnet.training.run_folder import result_settings

_IDENTITY = (*NAMES, "init_from", "teacher", "seed_everything")
_DEFAULTS_OF_FORMAT_4 = {"variant": None, "recipe": "finetune", "init_from": None}
_BESIDES_THE_RESULT = ("data.protocol", "trainer.max_epochs")
"""A resumed run may change these, but keeps its own unless told to."""


def record(stated: Stated) -> dict[str, Any]:
    """What a checkpoint keeps of the user's command, so that a later one can be told from it."""
    method_file = _method_file(stated)
    keys = [key for key in stated.chosen if _is_kept(key) or key == "trainer"]
    return {"keys": sorted(keys), "method_file": digest_of(repr(method_file)) if method_file else None}


def continued(settings: dict[str, Any], stated: Stated, stored: dict[str, Any]) -> dict[str, Any] | None:
    """The settings with which a command continues a run.

    What the user states is laid over the run's own, so a change is still found, and refused, by comparing the two.

    Args:
        settings: What the command would give a new run.
        stated: The user's part of those.
        stored: The run's, from its checkpoint.

    Returns:
        None if the command asks for another run, or for one that a ``config.yaml`` states in full.
    """
    if stated.run_config is not None or not _is_same_request(settings, stated, stored):
        return None
    model = merge(stored["model"], {"optimizer": stored.get("optimizer"), "schedule": stored.get("schedule")})
    if not _imports_nothing_new(model, stored["data"], settings, stated):
        return None
    kept = {key: stored.get(key) for key in (*_IDENTITY, "resolved_for", "monitor", "optimizer", "schedule")}
    arguments = {key: value for key, value in model["init_args"].items() if key not in ("optimizer", "schedule")}
    kept["model"] = model | {"init_args": arguments}
    for section in ("data", "trainer"):
        free = {key: value for key, value in settings[section].items() if not _is_kept(f"{section}.{key}")}
        kept[section] = free | {key: value for key, value in stored[section].items() if _is_kept(f"{section}.{key}")}
    return resolve_over(settings | kept, stated)


def _is_kept(key: str) -> bool:
    is_linked = key.partition(".")[0] in ("optimizer", "schedule")
    return is_linked or key in (*_IDENTITY, *_BESIDES_THE_RESULT) or bool(result_settings({key: None}))


def _is_same_request(settings: dict[str, Any], stated: Stated, stored: dict[str, Any]) -> bool:
    """Leaving a setting out asks for its default, so it too makes another run of one that stated it."""
    now = {"scale": "paper", "seed_everything": 0} | settings
    now |= {key: value for key, value in stated.chosen.items() if key not in NAMES}
    differing = {key for key in _IDENTITY if str(now.get(key)) != str(stored.get(key))}
    if differing & {"method", *stated.chosen}:
        return False
    began = stored.get("stated")
    if began is not None:
        asked = record(stated)
        return set(began["keys"]) <= set(asked["keys"]) and began["method_file"] == asked["method_file"]
    # Before format 5 a checkpoint did not say which of its settings were defaults.
    were_defaults = {key for key, value in _DEFAULTS_OF_FORMAT_4.items() if stored.get(key) == value}
    return differing <= were_defaults and _has_network_of_method_file(stated, stored)


def _has_network_of_method_file(stated: Stated, stored: dict[str, Any]) -> bool:
    """Judged by the arguments that a scale does not set, since before format 5 it set those of any method."""
    method = _method_file(stated)
    if method is None:
        return True
    before = dict(flatten(stored))
    shrunk = shrink(merge({}, method.stated), stored["scale"])
    overruled: dict[str, Any] = {}
    for layer in [*method.scales, stated.chosen]:
        overruled.update(flatten(layer))
    for key, value in flatten(shrunk):
        if not key.startswith("model.network.") or key in overruled or value != method.stated.get(key):
            continue
        if key.endswith("class_path"):  # a class has several import paths
            is_same = str(before.get(key)).rpartition(".")[2] == str(value).rpartition(".")[2]
        else:
            is_same = before.get(key, value) == value
        if not is_same:
            return False
    return True


def _method_file(stated: Stated) -> Method | None:
    if stated.method_file is None:
        return None
    return Method.read(stated.chosen, str(stated.chosen.get("scale") or "paper"))


def _imports_nothing_new(model: dict[str, Any], data: dict[str, Any], settings: dict[str, Any], stated: Stated) -> bool:
    """The folder may be someone else's, so its checkpoint may name only packages that the command names too."""
    paths = [str(value) for key, value in flatten(settings) if key.endswith("class_path")]
    packages = {path.partition(".")[0] for path in paths} - {"arnet", "torch"}
    try:
        loading.parse(model, data, [*stated.trust, *packages])
    except ArnetError:
        return False
    return True
