"""What the commands do differently for a method that describes whole videos."""

import re
from collections.abc import Sequence
from time import process_time
from typing import Any

import numpy as np

from arnet.core.errors import ArnetError, listed, option
from arnet.data.loading.datamodule import VideoDataModule

_TIMED_VIDEOS = 4
_WITHOUT_EFFECT = re.compile(
    r"--(optimizer|schedule|teacher|compile|recompute|downstream|protocol|stream"
    r"|model\.(?!network|class_path|classes)\w+"
    r"|data\.(?!root|batch_size|num_workers|seed|cache_dir|cache_gb|test_split)\w+"
    r"|trainer\.(m(ax|in)_epochs|min_steps|precision|gradient_clip_\w+|sync_batchnorm|overfit_batches"
    r"|val_check_interval|check_val_every_n_epoch|num_sanity_val_steps))(\..*)?"
)
_ALREADY_SO = {
    "--trainer.max_epochs": "1",
    "--trainer.precision": "32-true",
    "--data.balance": "false",
    **dict.fromkeys(["--protocol", "--data.protocol", "--data.val_protocol"], "1x1"),
}


def refuse_flags_without_effect(arguments: Sequence[str]) -> None:
    """Stop at those about clips and gradients."""
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    if flags := [
        flag
        for flag, value in zip(words, [*words[1:], ""], strict=False)
        if _WITHOUT_EFFECT.fullmatch(flag.replace(".init_args.", ".")) and _ALREADY_SO.get(flag) != value
    ]:
        raise ArnetError(
            f"{listed(flags)} would do nothing, since a hand-crafted method describes whole videos and is fitted once. "
            f"Its settings are under {option('model.network')}, and `arnet fit --print_config` shows them."
        )


def time_descriptor(module: Any, data: VideoDataModule) -> dict[str, Any]:
    """What describing a training video takes, from a few of them, without the cache."""
    from arnet.modules.describing import Describer  # which needs the classical extra

    data.setup("fit")
    module.check_modality(data)
    split, describe = data.training, Describer(module.network.descriptor, None, 0)
    samples = split.read(np.unique(np.linspace(0, len(split) - 1, _TIMED_VIDEOS).astype(int)).tolist())
    start, videos = process_time(), [describe(sample) for sample in samples]
    seconds = (process_time() - start) / len(videos)
    size = sum(rows.nbytes for video in videos for rows in video.values()) / len(videos)
    return {
        "timed_videos": len(videos),
        "descriptors": sum(max(map(len, video.values())) for video in videos) / len(videos),
        "values_in_each": sum(rows.shape[-1] for rows in videos[0].values()),
        "cpu_seconds": seconds,
        "cached_mb": size / 1e6,
        "train_cpu_minutes": seconds * len(split) / 60,
        "train_cached_gb": size * len(split) / 1e9,
    }
