"""``fit --teacher``: a trained network takes the place of the one that a method would train first."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from torch import nn

from arnet.config.checkpoints import check_finished, load
from arnet.config.config_tree import flatten, merge, pieces_of
from arnet.core.errors import ArnetError, option
from arnet.core.messages import say
from arnet.data.loading.datamodule import VideoDataModule
from arnet.modules import VideoModule
from arnet.modules.leaks import held_out_and_seen, inheriting


def with_teacher(settings: dict[str, Any], source: str, trust: Sequence[str]) -> dict[str, Any]:
    """The settings, with the network of the checkpoint `source` as the teacher."""
    model = settings["model"].get("init_args", {})
    named = {"class_path": dict(flatten(model)).get("objective.class_path")}
    if not (place := next((getattr(piece, "teacher_at", "") for piece in pieces_of(named)), "")):
        raise ArnetError(
            f"{option('teacher', source)}: this method has no teacher. {option('init_from')} starts from a checkpoint."
        )
    if not Path(source).exists() and Path(source).suffix == ".ckpt":
        raise ArnetError(f"The teacher {source} does not exist. A run resumes without it from its config.yaml.")
    # Loading refuses the classes that a checkpoint may not name, which the settings' parser would import.
    origin = load(source, trust).origin
    assert origin is not None
    emptied = merge(settings, {f"model.{place}": None, "model.taught": True})
    return merge(emptied, {f"model.{place}": origin.config["model"]["init_args"]["network"]})


def load_teacher(module: VideoModule, data: VideoDataModule, source: str, trust: Sequence[str]) -> nn.Module:
    """Copy the checkpoint's weights into the module's teacher, and give that."""
    trained = load(source, trust)
    assert trained.origin is not None
    if trained.labels != module.labels:
        raise ArnetError(f"The teacher {source} scores other classes than {data.root} has.")
    check_finished(trained, source)
    trained.origin.check_features(data, with_bank=False)
    trained.origin.check_flow(data, data.description)
    seen = held_out_and_seen(trained.origin, data.root)
    if seen:
        raise ArnetError(
            f"The teacher {source} was trained on {len(seen)} held-out videos of {data.root}, such as {min(seen)}: "
            "train one on this split."
        )
    assert module.origin is not None
    module.origin = inheriting(module.origin, trained.origin, source)
    theirs, ours = trained.origin.data, data.settings
    if differences := [key for key in ("frames", "snippet", "stride", "size", "fields") if theirs[key] != ours[key]]:
        told = ", ".join(f"{option(f'data.{key}')} {theirs[key]} rather than {ours[key]}" for key in differences)
        say(f"The teacher sees this run's clips, though it was trained with {told}.")
    teacher = module.get_submodule(module.objective.teacher_at)
    teacher.load_state_dict(trained.network.state_dict())
    return teacher
