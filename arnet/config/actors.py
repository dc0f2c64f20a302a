"""Turning a method that names a clip's action into one that names each person's."""

from typing import Any

from arnet.config.config_tree import defaults, flatten, merge
from arnet.core.errors import ArnetError

_AVERAGING_HEADS = ("arnet.models.heads.GlobalPool", "arnet.models.heads.SegmentConsensus")


def for_actors(settings: dict[str, Any]) -> dict[str, Any]:
    """The settings with a RoI head in place of an averaging one. Any other head, network or loss is the mechanism."""
    model = settings.get("model", {})
    leaves = (*defaults(model, "model"), *flatten(model, "model"))
    stated = {path.removeprefix("model."): value for path, value in leaves}
    if "network.class_path" not in stated or str(stated["class_path"]).endswith(".DetectionModule"):
        return settings
    if (
        stated["network.class_path"] != "arnet.models.Stream"
        or stated.get("network.head.class_path") not in _AVERAGING_HEADS
        or stated.get("objective.class_path") not in (None, "arnet.objectives.Supervised")
    ):
        raise ArnetError(
            "AVA needs a head that scores each person, which would replace this method's mechanism: "
            "choose one that averages its features, such as slowfast, i3d, non-local or tsm."
        )
    head = {name: stated[f"network.head.{name}"] for name in ("dropout", "init_std")}
    network = {name: value for name, value in model["init_args"]["network"]["init_args"].items() if name != "head"}
    network["head"] = {"class_path": "arnet.models.heads.RoiHead", "init_args": head}
    if "network.backbone.last_stride" in stated:
        network = merge(network, {"backbone.last_stride": 1})
    arguments = {name: stated[name] for name in ("batch_norm", "bias_lr")} | model["init_args"]
    arguments["network"] = {"class_path": "arnet.models.streams.ActorStream", "init_args": network}
    arguments.pop("objective", None)
    model = {"class_path": "arnet.modules.DetectionModule", "init_args": arguments}
    one_view = {"protocol": "1x1", "val_protocol": "1x1", "eval_frames": None}
    return merge(settings | {"model": model}, {"data": one_view})
