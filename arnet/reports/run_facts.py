"""What a report says of the run behind it, so that ``compare`` needs no checkpoint."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import torch

from arnet.callbacks.checkpoints import BEST, LAST
from arnet.config.config_tree import flatten
from arnet.core.errors import ArnetError, first_line
from arnet.core.files import digest_of
from arnet.core.messages import say
from arnet.core.urls import redacted
from arnet.data.loading.datamodule import VideoDataModule
from arnet.data.store.dataset import Split
from arnet.metrics.evaluation import Evaluation
from arnet.models import cost
from arnet.models.digest import digest_of_weights
from arnet.models.flow_cost import SOLVERS
from arnet.modules import VideoModule
from arnet.modules.checkpoint import CheckpointMetadata
from arnet.training.run_folder import Progress, result_settings

_LENGTHS = ("max_epochs", "max_steps", "max_time", "callbacks")  # which a resumed run may change


def run_progress(checkpoint: Path, origin: CheckpointMetadata) -> Progress | None:
    """How far the run behind a checkpoint has trained, if that can be known.

    ``best.ckpt`` is the best of as many epochs as its run had, which only the ``last.ckpt`` beside it tells.
    """
    if "published" in origin.config:
        return None
    with suppress(ArnetError, KeyError):
        progress = Progress.read(checkpoint.with_name(LAST) if checkpoint.name == BEST else checkpoint)
        runs = [(result_settings(each.config), each.dataset_fingerprint) for each in (origin, progress.origin)]
        # Under another name, a checkpoint from midway may be a finished run's best.
        if runs[0] == runs[1] and (progress.is_finished or checkpoint.name in (BEST, LAST)):
            return progress
    return None


def run_facts(
    module: VideoModule, data: VideoDataModule, evaluation: Evaluation | None, progress: Progress | None
) -> dict[str, Any]:
    """Keys of ``report.json``. A pretext task has no `evaluation`, and no cost."""
    assert module.origin is not None and data.evaluated is not None
    config, description = module.origin.config, data.evaluated.description
    return {
        "seed": config.get("seed_everything"),
        "recipe": config.get("recipe"),
        "training": progress and {"steps": progress.steps, "finished": progress.is_finished},
        "cost": evaluation and _cost(module, data, evaluation),
        "weights_fingerprint": digest_of_weights(module.network),
        "training_fingerprint": module.origin.dataset_fingerprint,
        "validation_fingerprint": module.origin.validation_fingerprint,
        "started_from": module.origin.started_from,
        "footage_fingerprint": _footage(data.evaluated),
        "packing_fingerprint": digest_of(
            [description.packing.stated, description.features and description.features.meaning]
        ),
        "settings": _settings(module.origin, data, progress),
    }


def _settings(origin: CheckpointMetadata, data: VideoDataModule, progress: Progress | None) -> dict[str, Any]:
    """All that shapes the result apart from the seed and the videos, by the flag that sets it."""
    config = origin.config
    settings = result_settings(config) | {"published": config.get("published"), "devices": origin.devices}
    trainer = (progress.origin.config if progress else config).get("trainer", {})
    settings |= {f"trainer.{key}": trainer.get(key) for key in _LENGTHS}
    settings |= dict(flatten(origin.packing, "pack"))
    settings.pop("pack.frame_rate", None)  # it belongs to the videos, and earlier releases did not record it
    settings |= {f"test.{key}": data.settings[key] for key in ("boxes", "bank", "bank_window")}
    if (features := origin.features) and (made := features.get("extractor")):
        # Each official split has an extractor of its own, so the weights' digest would keep them apart.
        settings |= {f"extractor.{key}": value for key, value in made.items() if key != "digest"}
    return {
        key.replace("model.optimizer", "optimizer").replace("model.schedule", "schedule"): (
            redacted(value) if isinstance(value, str) else value
        )
        for key, value in settings.items()
        if value is not None and key not in ("seed_everything", "model.classes")
    }


def _footage(split: Split) -> str | None:
    """Like the split's fingerprint, but the same whether or not flow, motion vectors or features are stored."""
    description = split.description
    if description.format_version == 1 or description.benchmark in ("ava", "youtube8m"):
        return None  # the index lacks the sources' digests or the boxes, or there is no other way to pack it
    videos = sorted((each.name, each.labels, each.profile.source_sha256) for each in split.records())
    return digest_of([description.packing.limit, videos])


def _cost(module: VideoModule, data: VideoDataModule, evaluation: Evaluation) -> dict[str, Any] | None:
    """Billions of multiply-adds for one video, over all its views."""
    description, inputs, protocol = data.description, data.inputs, data.protocol
    if module.describes:
        return None
    left_out: dict[str, object] = {
        "the features' extractor": description.features,
        "the bank's extractor": inputs.bank,
        "the box detector": inputs.boxes and description.packing.detector,
    }
    if evaluation.gmacs is not None:
        network, flow = float(evaluation.gmacs.double().mean()), 0.0
        left_out["flow"] = inputs.fields == "flow" or any(isinstance(each, SOLVERS) for each in module.modules())
    else:
        try:
            with torch.random.fork_rng([]):
                clips, extras = data.example(1, protocol.frames, protocol.size)
                view = cost.view_cost(module.network.eval(), clips, **extras)
        except Exception as error:  # a user's piece can fail in any way, and the scores are worth more than the cost
            say(f"The network's cost could not be counted ({first_line(error)}).")
            return None
        is_tvl1 = description.packing.flow == "tvl1"
        network = protocol.views * view.network / 1e9
        flow = protocol.views * (view.solved_flow + view.stored_flow * is_tvl1) / 1e9
        left_out["the stored DIS flow"] = view.stored_flow and not is_tvl1
    return {
        "gmacs": network + flow,
        "flow_gmacs": flow,
        "not_counted": [part for part, is_used in left_out.items() if is_used],
    }
