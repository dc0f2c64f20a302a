"""Letting the inputs fit a method's settings to what its dataset holds."""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

from arnet.config.config_tree import as_list, classes_in, defaults, flatten, merge
from arnet.config.method_layers import Method
from arnet.data.inputs.base import ClipDefault
from arnet.data.inputs.settings import input_classes, main_input
from arnet.data.store.dataset import Description


@dataclass(frozen=True)
class SettingsView:
    """Nested `settings` as the ``RunSettings`` that an input is shown."""

    settings: dict[str, Any]
    dataset: Description | None = None

    @cached_property
    def values(self) -> dict[str, Any]:
        """By dotted keys."""
        return dict(flatten(self.settings))

    @cached_property
    def model(self) -> dict[str, Any]:
        """Those of the model, with its defaults."""
        return dict(defaults(self.settings["model"], "model")) | dict(flatten(self.settings["model"], "model"))

    @cached_property
    def components(self) -> list[type]:
        """The model's classes."""
        return list(classes_in(self.settings.get("model")))


def with_content_layers(settings: dict[str, Any], method: Method, dataset: Description | None) -> dict[str, Any]:
    """Turn the method into one for what the dataset's samples are."""
    if dataset is None:
        return settings
    content = main_input(dataset)
    return reduce(merge, content.method_layers(method.for_content.get(content.name)), settings)


def with_inputs_fitted(settings: dict[str, Any], dataset: Description | None) -> dict[str, Any]:
    """Add what each input fixes."""
    run = SettingsView(settings, dataset)
    for kind in input_classes(as_list(run.values.get("data.inputs"))):
        changes = kind.fit_settings(run)
        if changes:
            run = SettingsView(merge(run.settings, changes), dataset)
    return run.settings


def clip_defaults_ruled_out(settings: dict[str, Any], dataset: Description) -> set[ClipDefault]:
    """Those that some input cannot go with."""
    run = SettingsView(settings, dataset)
    kinds = input_classes(as_list(run.values.get("data.inputs")))
    return {default for kind in kinds for default in kind.clip_defaults_ruled_out(run)}
