"""Image weights: reading them, and fitting them to video layers."""

from collections.abc import Mapping
from pathlib import Path

import torch
from torch import Tensor, nn

from arnet.core.errors import ArnetError, first_line, listed, option
from arnet.models.operators.base import Composite
from arnet.models.trained import mark_trained

_CLASSIFIERS = ("fc.", "head.fc.", "classifier.", "head.weight", "head.bias")


def read_image_weights(name: str) -> dict[str, Tensor]:
    """The tensors of a timm model, by its name on the hub, or those of a file or an https URL."""
    import timm  # takes a second to import, which evaluation need not pay

    try:
        if Path(name).is_file():
            return timm.models.load_state_dict(name, weights_only=True)
        if name.startswith("https://"):
            return torch.hub.load_state_dict_from_url(name, map_location="cpu", weights_only=True, progress=False)
        return timm.create_model(name, pretrained=True).state_dict()
    except Exception as error:  # the hub's client, safetensors and torch each have their own errors
        raise ArnetError(
            f"The starting weights '{name}' cannot be loaded ({first_line(error)[:120]}): set the backbone's "
            "`weights` to another timm name or a file, or, for random weights, to null with "
            f"{option('model.batch_norm', 'train')}."
        ) from error


def inflate(image_weight: Tensor, shape: torch.Size) -> Tensor:
    """Fit an ``(out, in, height, width)`` kernel to `shape`.

    In time it is repeated and divided, so that a still video gives the image's response (I3D). For another
    number of input channels, such as a flow stack, it is averaged over colour and repeated (TSN).
    """
    weight = image_weight
    if weight.shape[1] == 3 != shape[1]:
        weight = weight.mean(1, keepdim=True).expand(-1, shape[1], -1, -1)
    if len(shape) == 5:
        weight = weight.unsqueeze(2).expand(-1, -1, shape[2], -1, -1) / shape[2]
    return weight


@torch.no_grad()
def copy_image_weights(image: Mapping[str, Tensor], layers: Mapping[str, nn.Module], origin: str) -> None:
    """Fill every tensor of `layers`, or change nothing and name those that `image` lacks."""
    composites = {f"{prefix}.weight": layer for prefix, layer in layers.items() if isinstance(layer, Composite)}
    targets = {key: torch.empty(layer.image_shape) for key, layer in composites.items()} | {
        f"{prefix}.{name}".lstrip("."): tensor
        for prefix, layer in layers.items()
        if not isinstance(layer, Composite)
        for name, tensor in (*layer.named_parameters(recurse=False), *layer.named_buffers(recurse=False))
        if name != "num_batches_tracked" and name not in layer._non_persistent_buffers_set
    }
    fitted = {
        key: inflate(image[key], target.shape) if image[key].ndim == 4 else image[key]
        for key, target in targets.items()
        if key in image
    }
    if wrong := [key for key, target in targets.items() if key not in fitted or fitted[key].shape != target.shape]:
        raise ArnetError(f"The weights '{origin}' lack, or have another shape for, {listed(wrong)}.")
    # A deeper network has every key of a shallower one, but its layers were trained to follow other layers.
    unused = [
        key for key in image if key not in targets and key.endswith("weight") and not key.startswith(_CLASSIFIERS)
    ]
    if unused:
        raise ArnetError(f"The weights '{origin}' are for another network: the backbone has no {listed(unused)}.")
    for key, target in targets.items():
        target.copy_(fitted[key])
    mark_trained(layers.values())
    for key, composite in composites.items():
        drawn = {name: parameter.clone() for name, parameter in composite.named_parameters()}
        composite.start_from(targets[key])
        for name, parameter in composite.named_parameters():
            if not parameter.equal(drawn[name]):
                mark_trained([composite.get_submodule(name.rpartition(".")[0])])
