"""The TimeSformer and ViViT of Hugging Face's transformers."""

import json
import re
from math import isqrt
from pathlib import Path
from typing import Any

import numpy as np
import torch

from arnet.core.protocol import short_side_for
from arnet.published.checkpoint import Published, Weights, renamed

_RENAMES = [
    (r"^(timesformer|vivit)\.", "backbone."),
    (r"^classifier\.", "head.classifier."),
    (r"\.embeddings\.patch_embeddings\.projection\.", ".patch_embed."),
    (r"\.embeddings\.cls_token", ".encoder.cls_token"),
    (r"\.embeddings\.position_embeddings", ".encoder.pos_embed"),
    (r"\.embeddings\.time_embeddings", ".time_embed"),
    (r"\.(encoder\.layer|layers)\.", ".encoder.blocks."),
    (r"\.layernorm\.", ".encoder.norm."),
    (r"\.layernorm_before\.", ".norm1."),
    (r"\.layernorm_after\.", ".norm2."),
    (r"\.temporal_layernorm\.", ".temporal_norm1."),
    (r"\.temporal_dense\.", ".temporal_fc."),
    (r"attention\.(output\.dense|o_proj)\.", "attn.proj."),
    (r"attention\.attention\.qkv\.", "attn.qkv."),
    # ViViT's files have the first form, and its state in transformers 5 the second.
    (r"attention\.attention\.(q|k|v)(uery|ey|alue)\.", r"attn.\1."),
    (r"attention\.(q|k|v)_proj\.", r"attn.\1."),
    (r"\.intermediate\.dense\.", ".mlp.fc1."),
    (r"\.output\.dense\.", ".mlp.fc2."),
]
_GELUS = {"gelu": "exact", "gelu_fast": "tanh", "gelu_new": "tanh", "gelu_pytorch_tanh": "tanh"}
_HEAD_WIDTH = 64
"""Of every published ViT. It is assumed for weights without a config.json, as their shapes do not show it."""
_TIMESFORMER_STRIDES = {8: 32, 16: 16, 96: 4}
"""The authors' stride for each of their clip lengths."""
_FROM_MINUS_1_TO_1 = {"do_rescale": True, "rescale_factor": 1 / 127.5, "offset": True, "do_normalize": False}
_KINETICS_CLASSES = 400


def convert(weights: Weights, file: Path) -> Published | None:
    """None if the tensors are not named as in one of these networks. JSON files beside `file` are read too."""
    model_type = next((name for name in ("timesformer", "vivit") if f"{name}.embeddings.cls_token" in weights), None)
    if model_type is None:
        return None
    config = _read_json(file.with_name("config.json"))
    config = config if config.get("model_type") == model_type else {}
    weights = renamed(weights, _RENAMES)
    for key in [key for key in weights if ".attn.q." in key]:
        parts = [weights.pop(key.replace(".attn.q.", f".attn.{part}.")) for part in "qkv"]
        weights[key.replace(".attn.q.", ".attn.qkv.")] = torch.cat(parts)

    published = (_vivit if model_type == "vivit" else _timesformer)(weights, config)
    published.data |= {key: published.network[f"backbone.{key}"] for key in ("frames", "size")}
    for name in ("preprocessor_config.json", "video_preprocessor_config.json"):
        if config and (processor := _read_json(file.with_name(name))):
            if model_type == "vivit" and _is_vivits_authors(config, processor):
                processor |= _FROM_MINUS_1_TO_1
            _follow_processor(published, processor, model_type == "vivit")
            break
    return published


def _timesformer(weights: Weights, config: dict[str, Any]) -> Published:
    times = weights.get("backbone.time_embed")
    frames = int(config.get("num_frames", 8)) if times is None else times.shape[1]
    network = _sizes(weights, config, "gelu", frames, times=1)
    strides = {"stride": _TIMESFORMER_STRIDES.get(frames, max(1, 256 // frames))}
    published = Published("facebook/timesformer-base-finetuned-k400", weights, network, strides, _classes(config))
    if "backbone.encoder.blocks.0.temporal_fc.weight" not in weights:
        published.variant = "space-only" if times is None else "joint"
    return published


def _vivit(weights: Weights, config: dict[str, Any]) -> Published:
    _, _, tubelet, patch, _ = weights["backbone.patch_embed.weight"].shape
    # The position embeddings are one row, so the crop has to be known to find the frames.
    size = config.get("image_size", config.get("video_size", [224])[-1])
    side = (size if isinstance(size, int) else size[0]) // patch
    times = max(1, (weights["backbone.encoder.pos_embed"].shape[1] - 1) // side**2)
    network = _sizes(weights, config, "gelu_fast", times * tubelet, times) | {"backbone.tubelet": tubelet}
    return Published("google/vivit-b-16x2-kinetics400", weights, network, classes=_classes(config))


def _sizes(weights: Weights, config: dict[str, Any], activation: str, frames: int, times: int) -> dict[str, Any]:
    """The backbone's arguments, where the position embeddings cover `times` steps."""
    width, *_, patch = weights["backbone.patch_embed.weight"].shape
    if (activation := config.get("hidden_act", activation)) not in _GELUS:
        raise ValueError(f"its activation is {activation}, not a GELU")
    arguments = {
        "width": width,
        "depth": sum(key.endswith(".mlp.fc1.weight") for key in weights),
        "heads": int(config.get("num_attention_heads", max(1, width // _HEAD_WIDTH))),
        "patch": patch,
        "frames": frames,
        "size": patch * isqrt((weights["backbone.encoder.pos_embed"].shape[1] - 1) // times),
        "mlp_ratio": len(weights["backbone.encoder.blocks.0.mlp.fc1.weight"]) / width,
        "gelu": _GELUS[activation],
        "norm_eps": float(config.get("layer_norm_eps", 1e-6)),
    }
    return {f"backbone.{name}": value for name, value in arguments.items()}


def _classes(config: dict[str, Any]) -> list[str]:
    """The config's class names; empty where it only numbers them, as ViViT's does with ``LABEL_116``."""
    names = [str(name) for _, name in sorted(config.get("id2label", {}).items(), key=lambda item: int(item[0]))]
    return [] if all(re.fullmatch(r"LABEL_\d+", name) for name in names) else names


def _is_vivits_authors(config: dict[str, Any], processor: dict[str, Any]) -> bool:
    """Whether the weights learned from pixels in [-1, 1], whatever a processor that centres them twice would give.

    Weights that were fine-tuned in transformers learned from their processor. They have classes of their own, and a
    file in which transformers itself has spelled the processor's name.
    """
    names = [str(processor.get(f"{kind}_processor_type")) for kind in ("image", "video")]
    has_own_classes = len(_classes(config)) not in (0, _KINETICS_CLASSES)
    is_fine_tuned = has_own_classes and any(name.startswith("Vivit") for name in names)
    return bool(processor.get("offset", True)) and not is_fine_tuned


def _follow_processor(published: Published, processor: dict[str, Any], is_vivit: bool) -> None:
    """Fold the processor's scaling, offset and normalisation into one mean and deviation, and take its margin."""
    gain = 255 * processor.get("rescale_factor", 1 / 127.5 if is_vivit else 1 / 255)
    offset = is_vivit and processor.get("offset", True)
    if not processor.get("do_rescale", True):
        gain = 255
        offset = False
    mean = 0
    std = 1
    if processor.get("do_normalize", True):
        mean, std = (processor.get(f"image_{name}", published.network[f"front_end.{name}"]) for name in ("mean", "std"))
    published.network["front_end.mean"] = ((np.broadcast_to(mean, 3) + offset) / gain).round(9).tolist()
    published.network["front_end.std"] = (np.broadcast_to(std, 3) / gain).round(9).tolist()

    crop = published.data["size"]
    resized = processor.get("size")
    short_side = resized.get("shortest_edge") if isinstance(resized, dict) else resized
    # Three crops span the whole short side, so a processor that leaves a margin gets the centre crop.
    if short_side and short_side > (crop + short_side_for(crop)) / 2:
        published.data["protocol"] = published.data["protocol"].replace("x3", "x1")


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())) if path.is_file() else {}
    except (ValueError, TypeError) as error:
        raise ValueError(f"its {path.name} is damaged") from error
