"""``arnet retrieve``."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import torch
from torch import Tensor

from arnet.config.checkpoint_cli import CheckpointCLI
from arnet.config.downstream import downstream_data
from arnet.config.lightning_cli import running
from arnet.core.errors import ArnetError, listed, option
from arnet.core.labels import LabelSpace
from arnet.data.loading.datamodule import VideoDataModule
from arnet.data.store.dataset import Split
from arnet.metrics.evaluation import check_finite
from arnet.metrics.retrieval import retrieve
from arnet.models.embedding import Embedder
from arnet.modules import VideoModule
from arnet.modules.leaks import find_leaks
from arnet.training.leaks import leak_count, leak_names, leak_notes


class RetrieveCLI(CheckpointCLI):
    """Score a checkpoint's features: does a test video find one of its class among the nearest training videos?"""

    def stored_data(self, module: VideoModule) -> dict[str, Any]:
        stored = super().stored_data(module)
        return (
            stored
            if module.classifies
            else {key: stored[key] for key in ("root", "fields")} | downstream_data(self.origin)
        )


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    cli = RetrieveCLI("retrieve", arguments)
    config, module, data = cli.config, cli.model, cli.datamodule
    if data.inputs.key_frame:
        raise ArnetError(f"{config.ckpt_path} scores people at a key frame, and retrieval compares whole videos.")
    if data.unlabelled:
        raise ArnetError(f"Retrieval is marked by the videos' labels: leave out {option('data.unlabelled')}.")
    data.setup("test")
    module.check_modality(data)
    cli.origin.check_features(data)
    queries, gallery = data.evaluated, Split(data.root, "train")
    assert queries is not None
    data.trainer = trainer = cli.lone_trainer()
    with running():
        features = _features(module, data, [queries, gallery], trainer.strategy.root_device)
    marks = [_marks(split, data.labels) for split in (queries, gallery)]
    found = retrieve(features[0], features[1], marks[0], marks[1], len(data.labels.parts) or 1)

    leaks, positions = find_leaks(cli.origin, data.root, queries, data.inputs.bank), list(range(len(queries)))
    counted, is_clean = torch.from_numpy(leaks.counted), torch.from_numpy(~leaks.found)
    result = {
        "metrics": found.recalls(counted) if counted.any() else {},
        "chance": found.chance(),
        "videos": {"queries": len(queries), "gallery": len(gallery), "leaked": leak_count(leaks, positions)},
        "with_leaks": None if counted.all() else found.recalls(),
        "without_leaks": found.recalls(is_clean) if is_clean.any() else None,
        "leaks": leak_names(leaks, queries, positions),
        "checkpoint": config.ckpt_path,
        "dataset": data.settings["root"],
        "dataset_fingerprint": queries.summary.fingerprint,
        "split": queries.name,
        "protocol": asdict(data.sampling) | asdict(data.protocol),
        "notes": list(leak_notes(leaks, positions)),
    }
    print(json.dumps(result, indent=2) if config.json else _summary(result))


@torch.no_grad()
def _features(module: VideoModule, data: VideoDataModule, splits: list[Split], device: torch.device) -> list[Tensor]:
    """For each split, ``(videos, width)``: what the classifier reads, averaged over each video's views."""
    with torch.random.fork_rng([]), torch.device(device):
        example = data.example(2, data.protocol.frames, data.protocol.size)
    embed, features = Embedder(module.network.to(device).eval(), example), []
    for split in splits:
        data.evaluated, rows = split, torch.empty(len(split), embed.width)
        for decoded in data.evaluation_loader():
            batch = data.on_after_batch_transfer(data.transfer_batch_to_device(decoded, device, 0))
            parts = (slice(start, start + data.batch_size) for start in range(0, len(batch.clips), data.batch_size))
            views = [embed(batch.clips[part], {k: v[part] for k, v in batch.extras.items()}) for part in parts]
            rows[decoded.positions] = torch.cat(views).view(len(batch.positions), -1, embed.width).mean(1).cpu()
        check_finite(rows, "features")
        features.append(rows)
    return features


def _marks(split: Split, labels: LabelSpace) -> Tensor:
    """``(videos, classes)``."""
    marks = torch.zeros(len(split), len(labels), dtype=torch.bool)
    videos = torch.arange(len(split)).repeat_interleave(torch.tensor(split.label_starts.astype(int)).diff())
    numbers = torch.tensor([labels.numbers[name] for name in split.classes], dtype=torch.long)
    marks[videos, numbers[split.labels]] = True
    return marks


def _summary(result: dict[str, Any]) -> str:
    videos, columns = result["videos"], {"recall": result["metrics"], "chance": result["chance"]}
    if result["with_leaks"]:
        columns["with leaks"] = result["with_leaks"]
    elif result["leaks"] and result["without_leaks"]:
        columns["without leaks"] = result["without_leaks"]
    lines = [
        f"{videos['queries']} {result['split']} videos query {videos['gallery']} training videos",
        f"  {'nearest':10}" + "".join(f"{title:>15}" for title in columns),
        *(
            f"  {name.removeprefix('recall'):10}" + "".join(f"{each[name]:15.2%}" for each in columns.values())
            for name in result["metrics"]
        ),
    ]
    if leaks := result["leaks"]:
        lines.append(f"{len(leaks)} share footage with another split or with what the checkpoint saw: {listed(leaks)}.")
    return "\n".join([*lines, *result["notes"]])
