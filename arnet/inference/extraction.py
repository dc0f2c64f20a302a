"""Storing a checkpoint's features."""

from collections.abc import Callable, Sequence
from pathlib import Path

from arnet.config.user_settings import Settings, with_arguments
from arnet.core.errors import ArnetError, option
from arnet.inference.failures import Failures
from arnet.inference.feature_dataset import FeatureDataset, write_feature_dataset
from arnet.inference.feature_files import FeatureFile, write_feature_files
from arnet.inference.features import FeatureExtractor
from arnet.inference.predictor import Predictor
from arnet.modules import TaskModule


def extract(
    checkpoint: str | Path | TaskModule,
    videos: Sequence[str | Path] = (),
    *,
    out: str | Path,
    data: str | Path | None = None,
    rate: float = 1.0,
    window: float = 0.0,
    grid: int = 1,
    frame_rate: float | None = None,
    extractor: str | Path | None = None,
    protocol: str | None = None,
    stream: str | None = None,
    settings: Settings | None = None,
    trust: Sequence[str] = (),
    on_file: Callable[[FeatureFile], None] | None = None,
) -> FeatureDataset | list[FeatureFile]:
    """Store a checkpoint's features: of a packed dataset as a dataset to train on or a bank, or of videos as arrays.

    Args:
        checkpoint: A checkpoint's file, a published one's name, or a loaded model.
        videos: Files, folders or globs, in place of a dataset. An unusable one is an error after the others are done.
        out: A folder. For a dataset, the same command continues an unfinished one.
        data: The packed dataset; by default the checkpoint's own.
        rate: Windows a second.
        window: A window's seconds, if more than its step and the clip take.
        grid: Keep the trunk's map, averaged to this side.
        frame_rate: For videos: of folders of frames, arrays and raw streams, as for `predict`.
        extractor: For videos: where the checkpoint that made this one's features lies.
        protocol: A protocol whose clip length and sizes to take. Features have one view.
        stream: Extract from this stream of a late fusion alone.
        settings: Changes to the checkpoint's `data.*` settings, and the `trainer.*` ones that choose the device.
        trust: Modules, besides arnet's and torch's, that the checkpoint may import.
        on_file: Is given each video's file as soon as it is written.

    Returns:
        The dataset, or each video's file.
    """
    settings = with_arguments(settings, {"data.root": data})
    if not videos and frame_rate is not None:
        raise ArnetError(f"{option('frame_rate')} is for videos: a dataset's rates were set when it was packed.")
    predictor = Predictor(
        checkpoint,
        protocol=protocol,
        stream=stream,
        settings=settings,
        trust=trust,
        frame_rate=frame_rate,
        extractor=extractor,
        command="extract",
        needs_dataset=not videos,
    )
    if videos and "data.root" in predictor.config.stated:
        raise ArnetError(f"Pass either videos or {option('data.root')}, not both.")
    features = FeatureExtractor(predictor, rate, window, grid)
    if not videos:
        return write_feature_dataset(predictor, features, Path(out))

    failures = Failures()
    files = []
    for file in write_feature_files(features, predictor.feeder.sources(videos, failures), Path(out), failures):
        files.append(file)
        if on_file:
            on_file(file)
    failures.raise_any()
    return files
