"""``arnet extract``."""

import json
import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np
from jsonargparse.typing import PositiveInt
from lightning.pytorch.cli import LightningArgumentParser

from arnet.config.checkpoint_cli import CheckpointCLI
from arnet.core.errors import ArnetError, option
from arnet.core.messages import say
from arnet.data.pack.feature_writer import Item, SplitSource, write_features
from arnet.data.pack.skipped import read_skipped
from arnet.data.store.dataset import Description, Split
from arnet.data.store.index import ExtractorCheck, Record
from arnet.data.store.leaks import find_shared_footage, leaked_videos
from arnet.inference.extract_files import extract_files
from arnet.inference.extractor import Extractor
from arnet.inference.source_reader import FRAME_RATE_HELP
from arnet.modules.leaks import HELD_OUT, find_leaks


class ExtractCLI(CheckpointCLI):
    """Store a checkpoint's features: of --data.root as a dataset to train on or a bank, or of VIDEOs as arrays."""

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        add = parser.add_argument
        add("videos", nargs="*", default=[], metavar="VIDEO", help="Files, folders or globs, in place of a dataset.")
        add(
            "--out",
            type=str,
            required=True,
            help="A folder. For a dataset, the same command continues an unfinished one.",
        )
        add("--rate", type=float, default=1.0, help="Windows a second.")
        add("--window", type=float, default=0.0, help="A window's seconds, if more than its step and the clip take.")
        add("--grid", type=PositiveInt, default=1, help="Keep the trunk's map, averaged to this side.")
        add("--frame_rate", type=float | None, help=f"For VIDEOs. {FRAME_RATE_HELP}")
        add("--extractor", type=str | None, help="For VIDEOs: where the checkpoint that made this one's features lies.")

    def before_instantiate_classes(self) -> None:
        self.needs_dataset = not self.config.videos
        if self.config.videos:
            if self._root_is_typed:
                raise ArnetError(f"Pass either videos or {option('data.root')}, not both.")
            self.config.data.root = os.devnull  # the checkpoint could name any address
        elif self.config.frame_rate is not None:
            raise ArnetError(f"{option('frame_rate')} is for VIDEOs: a dataset's rates were set when it was packed.")
        super().before_instantiate_classes()


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    cli = ExtractCLI("extract", arguments)
    config, data = cli.config, cli.datamodule
    if not (0 < config.rate < math.inf and 0 <= config.window < math.inf):
        raise ArnetError(f"{option('rate')} must be above 0, and {option('window', 0)} or more.")
    if data.inputs.skeleton:
        raise ArnetError(f"{config.ckpt_path} reads skeletons, and features are extracted only from pictures.")
    checkpoint = str(path.resolve()) if (path := Path(config.ckpt_path)).exists() else config.ckpt_path
    if config.videos:
        extract_files(cli, checkpoint)
        return
    data.description = videos = Description.read(data.root)
    splits = [Split(data.root, name) for name in videos.splits]
    data.evaluated = splits[0]
    cli.model.check_modality(data)
    cli.origin.check_features(data)
    if not data.inputs.key_frame:
        data.inputs.check_dataset(data.root, videos)
    device = cli.lone_trainer().strategy.root_device
    extractor = Extractor(cli.model, data, device, config.rate, config.window, config.grid)

    features = extractor.features(checkpoint, config.stream)
    # AVA's rule scores people, and features have none.
    benchmark = None if videos.benchmark == "ava" else videos.benchmark
    planned = replace(videos, benchmark=benchmark, source=[data.settings["root"]], appended=[], features=features)
    records = {split.name: split.records() for split in splits}
    leaked = _leaked(splits, records)
    checks = {split.name: _check_extractor(cli, split) for split in splits}
    seen = {(split.name, name) for split in splits for name in compress(split.video_names, checks[split.name].seen)}
    if seen:
        leaked |= seen
        say(f"{config.ckpt_path} was trained on {len(seen)} of the held-out videos, so they are marked as leaks.")
    sources = {}
    for split in splits:
        keys = [(each.name, each.location.checksum, (each.split, each.name) in leaked) for each in records[split.name]]
        items = partial(_items, extractor, split, records[split.name], leaked)
        sources[split.name] = SplitSource(keys, items, {"footprints": split.footprints(), **checks[split.name].columns})
    written = write_features(Path(config.out), planned, sources, read_skipped(data.root, videos))  # type: ignore[arg-type]

    counts = {name: summary.videos for name, summary in written.splits.items()}
    if config.json:
        print(json.dumps({"out": config.out, "videos": counts, "features": asdict(features)}, indent=2))
    else:
        held = ", ".join(f"{count} {name}" for name, count in counts.items())
        print(f"{config.out} holds {held} videos, as {features.width}x{features.grid}x{features.grid} features.")


def _check_extractor(cli: ExtractCLI, split: Split) -> ExtractorCheck:
    if split.name not in HELD_OUT:
        return ExtractorCheck(np.zeros(len(split), bool), None)
    leaks = find_leaks(cli.origin, cli.datamodule.root, split, cli.datamodule.inputs.bank)
    unchecked = leaks.unchecked and f"The features are of {Path(cli.config.ckpt_path).name}. {leaks.unchecked}"
    return ExtractorCheck(leaks.learned, unchecked)


def _leaked(splits: Sequence[Split], records: dict[str, list[Record]]) -> set[tuple[str, str]]:
    """The split and name of each video that packing marked, or would have if it had looked."""
    marked = set()
    for split in splits:
        if (marks := split.leaked()) is None:
            findings = find_shared_footage(
                [record for each in records.values() for record in each], split.description.benchmark
            )
            return leaked_videos(findings)
        marked |= {(split.name, name) for name, mark in zip(split.video_names, marks, strict=True) if mark}
    return marked


def _items(
    extractor: Extractor, split: Split, records: Sequence[Record], leaked: set[tuple[str, str]], first: int
) -> Iterator[Item]:
    samples = (split[position] for position in range(first, len(split)))
    for each, (facts, chunks) in zip(records[first:], extractor.stream(samples, split), strict=True):
        yield Item(each.name, each.labels, facts, chunks, each.group, each.subsets, (each.split, each.name) in leaked)
