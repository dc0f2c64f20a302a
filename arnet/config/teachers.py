"""The setting ``teacher``: a trained network takes the place of the one that a method would train first."""

from pathlib import Path
from typing import Any

from arnet.config.checkpoints import load
from arnet.config.config_tree import classes_in, flatten, merge
from arnet.config.user_settings import UserSettings, dotted
from arnet.core.errors import ArnetError, option


def with_teacher(settings: dict[str, Any], user: UserSettings) -> dict[str, Any]:
    """The settings, with the network of the user's ``teacher``, if they name one."""
    source = user.values.get("teacher")
    values = dict(flatten(settings))
    # A run's config.yaml already states its teacher's network, so it resumes without the file.
    if not source or (source == dotted(user.files).get("teacher") and values.get("model.taught")):
        return settings
    with user.importing():
        objective = next(classes_in({"class_path": values.get("model.objective.class_path")}), None)
    place = getattr(objective, "teacher_at", "")
    if not place:
        raise ArnetError(
            f"{option('teacher', source)}: this method has no teacher. {option('init_from')} starts from a checkpoint."
        )
    path = Path(str(source))
    if not path.exists() and path.suffix == ".ckpt":
        raise ArnetError(f"The teacher {source} does not exist. A run resumes without it from its config.yaml.")
    # Loading refuses the classes that a checkpoint may not name, which the settings' parser would import.
    network = load(str(source), user.trust).metadata.config["model"]["init_args"]["network"]
    emptied = merge(settings, {f"model.{place}": None, "model.taught": True})
    return merge(emptied, {f"model.{place}": network})
