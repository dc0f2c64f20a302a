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
    """Extract features with a checkpoint: a packed dataset gives a dataset of features, and video files give arrays.

    Args:
        checkpoint: A checkpoint's file, or a published one's name. In Python, also a loaded model.
        videos: Files, folders or globs, in place of a dataset. An unusable one is an error after the others are done.
        out: A folder. For a dataset, the same command continues an unfinished one.
        data: The packed dataset; by default the checkpoint's own.
        rate: The number of windows per second.
        window: A window's length in seconds. It is never shorter than one step, or than the model's clip.
        grid: Above 1, keep the backbone's feature map, pooled to this height and width.
        frame_rate: The frame rate of folders of frames, arrays and raw streams, as for `predict`.
        extractor: For video files, the path of the checkpoint that extracted the model's features, if it has moved.
        protocol: Take the clip length and crop size from this protocol. Each window still gets one view.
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
