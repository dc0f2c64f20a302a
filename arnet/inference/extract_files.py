"""``arnet extract VIDEO...``: plain arrays of features, with each window's times."""

import json
import shutil
import zipfile
from array import array
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from arnet.config.checkpoint_cli import CheckpointCLI
from arnet.core.errors import option
from arnet.core.files import atomic_write
from arnet.core.messages import printable, say
from arnet.core.outputs import check_replaceable
from arnet.data.inputs.features import npy_header
from arnet.data.sources.lossless.windows import ArrayWindow
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.sliding import Window
from arnet.data.video.streams import is_stream
from arnet.inference.extractor import Extractor
from arnet.inference.feeding import Feeder
from arnet.inference.video_paths import Failures, find_videos, is_dataset, result_stems, source_id

_Window = Window | ArrayWindow


def extract_files(cli: CheckpointCLI, checkpoint: str) -> None:
    """Write ``NAME.npz`` for each video. An unusable one fails the command, but only after the others are done."""
    config, data, failures = cli.config, cli.datamodule, Failures()
    names = find_videos(config.videos, failures, cli.origin.packing.get("modality"))
    paths = [Path(config.out) / f"{stem}.npz" for stem in result_stems(names)]
    earlier = [
        path
        for name, path in zip(names, paths, strict=True)
        if check_replaceable(path, partial(_holds_features_of, name), f"a file of arnet's features of {name}")
    ]
    device = cli.lone_trainer().strategy.root_device
    feeder = Feeder(cli.origin, data, config.extractor, config.trust, device, config.frame_rate)
    sliding = feeder.sliding(max(config.window, 1 / config.rate), 1 / config.rate)
    extractor = Extractor(cli.model, data, device, config.rate, config.window, config.grid)
    made = json.dumps(extractor.features(checkpoint, config.stream).extractor)
    if others := sum(_text_in(path, "extractor") != made for path in earlier):
        say(f"This replaces another checkpoint's or setting's features of {others} videos in {config.out}.")

    def windows(name: str) -> Generator[_Window, None, None]:
        with feeder.sources.windows(name, sliding) as reader:
            yield from reader

    def embed(name: str, window: _Window) -> np.ndarray:
        features = extractor.of_batch(name, feeder.of_window(name, window))
        return features if config.grid > 1 else features[..., 0, 0]

    results = []
    for name, path in zip(names, paths, strict=True):
        shape, fault = _extract(name, path, windows(name), embed, made)
        if shape:
            results.append({"video": name, "out": str(path), "shape": shape, "complete": not fault})
            if not config.json:
                print(printable(f"{path} holds {'x'.join(map(str, shape))} features of {name}."), flush=True)
        if fault:
            failures.add(name, f"{fault}. {path} keeps what could be read" if shape else fault)
    if config.json:
        print(json.dumps(results, indent=2))
    failures.raise_any()


def _holds_features_of(name: str, path: Path) -> bool:
    return _text_in(path, "source_id") == source_id(name)


def _text_in(path: Path, key: str) -> str:
    with zipfile.ZipFile(path) as archive, archive.open(f"{key}.npy") as member:
        return npy.read_array(member, allow_pickle=False).item()


def _extract(
    name: str,
    path: Path,
    windows: Generator[_Window, None, None],
    embed: Callable[[str, _Window], np.ndarray],
    made: str,
) -> tuple[list[int], str]:
    """The shape of what was written, if anything, and why some or all of the video is missing, if it is."""
    if is_stream(name):
        return [], "a stream, and features are made of files"
    if is_dataset(name):
        return [], f"a packed dataset: pass it as {option('data.root')}"
    starts, ends, fault = array("d"), array("d"), ""
    with TemporaryFile() as rows, closing(windows):
        try:
            for window in windows:
                rows.write((row := embed(name, window)).tobytes())
                starts.append(round(window.start, 3))
                ends.append(round(window.end, 3))
        except UnusableVideoError as error:
            fault = str(error)
        if not starts:
            return [], fault
        others: dict[str, Any] = {"start": starts, "end": ends, "video": name, "source_id": source_id(name)}
        others |= {"complete": not fault, "extractor": made}
        _write_npz(path, npy_header(len(starts), row), rows, others)
    return [len(starts), *row.shape[1:]], fault


def _write_npz(path: Path, header: bytes, rows: IO[bytes], others: dict[str, Any]) -> None:
    """``np.savez`` would need all the features in memory. Members bear no date, so the same features give one file."""
    rows.seek(0)
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        with archive.open(zipfile.ZipInfo("features.npy"), "w", force_zip64=True) as member:
            member.write(header)
            shutil.copyfileobj(rows, member)
        for key, value in others.items():
            with archive.open(zipfile.ZipInfo(f"{key}.npy"), "w") as member:
                npy.write_array(member, np.asarray(value), allow_pickle=False)
