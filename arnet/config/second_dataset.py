"""The setting ``data.second_root``: the objective gets a head for that dataset's classes."""

from typing import Any

from arnet.config.config_tree import classes_in, flatten, merge
from arnet.core.errors import ArnetError, option
from arnet.data.loading.second_dataset import local_folder
from arnet.data.store.dataset import Description
from arnet.objectives import TwoSources


def with_second_dataset(settings: dict[str, Any]) -> dict[str, Any]:
    """The settings, with the second dataset's absolute path and its classes."""
    root = settings["data"].get("second_root")
    if not root:
        return settings
    objective = {"class_path": dict(flatten(settings["model"])).get("objective.class_path")}
    if not any(issubclass(component, TwoSources) for component in classes_in(objective)):
        raise ArnetError(
            f"{option('data.second_root')} needs a head for its classes: pass {option('method', 'cool-tsn')}, "
            f"or {option('model.objective', 'arnet.objectives.TwoSources')}."
        )
    folder = local_folder(str(root))
    second = Description.read(folder)
    if len(second.classes) < 2:
        raise ArnetError(f"{option('data.second_root', root)} needs labels of at least two classes.")
    labels = {"classes": second.classes, "multi_label": second.multi_label, "parts": second.parts or None}
    return merge(settings, {"data.second_root": str(folder), "model.objective": labels})
