"""Fitting a method's settings to what its dataset holds."""

from pathlib import Path
from typing import Any

from arnet.config.config_tree import classes_in, defaults, flatten, merge
from arnet.config.method_layers import Method
from arnet.core import experiments
from arnet.core.errors import ArnetError, listed
from arnet.data.inputs.bank import features_in
from arnet.data.store.dataset import Description
from arnet.models import Network
from arnet.models.backbones import StoredFeatures
from arnet.models.front_ends.flow import FlowFields, FlowStack


def with_input_layer(settings: dict[str, Any], method: Method, dataset: Description | None) -> dict[str, Any]:
    """On a dataset of features, replace the trunk with them, and lay on the method's own layer for them."""
    if dataset is None or dataset.features is None:
        return settings
    features = dataset.features
    layer = method.on_features
    if layer is None:
        able = [slug for slug in experiments.names("method") if "on_features" in experiments.read("method", slug)]
        raise ArnetError(f"The dataset holds features, but this method reads videos: choose from {listed(able, 12)}.")
    trunk = {
        "front_end": {"class_path": "arnet.models.front_ends.Unchanged", "channels": features.width},
        "backbone": {"class_path": "arnet.models.backbones.StoredFeatures", "audio": features.audio},
    }
    return merge(merge(settings, {"model.network": trunk, "data.snippet": 1}), layer)


def needs_true_speed(values: dict[str, Any]) -> bool:
    """Whether these dotted settings read sound, which is cut at its true speed, so the pictures must keep theirs."""
    return bool(values.get("data.sound"))


def with_stored_inputs(settings: dict[str, Any], dataset: Description | None) -> dict[str, Any]:
    """Give the network the width of its bank or features, and stored flow where it would compute the same."""
    settings = _with_skeleton(settings, dataset)
    data = settings["data"]
    if data.get("bank"):
        settings = merge(settings, {"model.network.bank_width": features_in(Path(data["bank"])).width})
    if dataset and StoredFeatures in classes_in(settings["model"]):  # a run's config.yaml may meet other data
        if dataset.features is None:
            raise ArnetError(f"{data['root']} holds videos, but these settings are for a dataset of features.")
        sizes = {"front_end.channels": dataset.features.width, "backbone.audio": dataset.features.audio}
        settings = merge(settings, {"model.network": sizes})
    if "fields" in data or not (dataset and dataset.packing.flow):
        return settings
    return merge(settings, {"data.fields": "flow"}) if can_read_stored_flow(settings) else settings


def _with_skeleton(settings: dict[str, Any], dataset: Description | None) -> dict[str, Any]:
    """Give a network of skeletons, and its loader, the dataset's kind. Without a dataset, the network's own holds."""
    components = list(classes_in(settings["model"]))
    if not any(
        "skeleton" in getattr(component, "reads", ()) for component in components if issubclass(component, Network)
    ):
        return settings
    model = dict(defaults(settings["model"], "model")) | dict(flatten(settings["model"], "model"))
    if dataset and not dataset.packing.skeleton:
        held = dataset.packing.modality
        raise ArnetError(f"{settings['data']['root']} holds {held} data, but this method reads skeletons.")
    kind = dataset.packing.skeleton if dataset else model.get("model.network.skeleton", "ntu")
    changes = {"data.skeleton": kind} | {key: kind for key in model if key == "model.network.skeleton"}
    if settings["data"].get("stride") is None:  # segments stretch a short sequence, so there is nothing to loop
        changes |= {key: False for key in model if key.endswith("front_end.replay")}
    return merge(settings, changes)


def reads_flow(settings: dict[str, Any]) -> bool:
    """Whether the model has a front end of optical flow."""
    return any(issubclass(component, FlowStack | FlowFields) for component in classes_in(settings["model"]))


def can_read_stored_flow(settings: dict[str, Any]) -> bool:
    """Whether the network computes the flow that ``pack --flow`` stores: between neighbouring, unwarped frames."""
    data = settings["data"]
    if data.get("snippet", 1) > 1:
        consecutive = data.get("snippet_stride", 1) == 1
    else:
        consecutive = data.get("stride") == 1 and data.get("native_stride")
    warps = dict(flatten(data)).get("augmentation.rand_augment")
    return bool(consecutive and reads_flow(settings) and not warps)
