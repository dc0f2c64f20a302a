"""Where a network finds a class in a video, drawn on its frames."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path
from typing import Any, cast

import torch

from arnet.analysis.feature_maps import Survey
from arnet.analysis.grad_cam import GradCam
from arnet.analysis.overlay import FPS, Overlay, check_earlier, comment_for
from arnet.config.user_settings import Settings
from arnet.core.batch import Batch
from arnet.core.errors import ArnetError, listed, option, unknown
from arnet.core.finite import check_finite
from arnet.core.messages import printable
from arnet.data.store.shards import Sample
from arnet.data.video.codecs import GROUP_FRAMES
from arnet.data.video.container import UnusableVideoError
from arnet.inference.predictor import Predictor
from arnet.models.digest import digest_of_weights
from arnet.modules import TaskModule
from arnet.modules.predictions import ClassPrediction


@dataclass(frozen=True)
class MappedLayer:
    """A layer's path in the network, and the side of its map."""

    name: str
    side: int


@dataclass(frozen=True)
class MappedFrame:
    """A frame that the network read.

    Args:
        frame: Its number in the video.
        seconds: Its time there.
        shown_at: Its time in the overlay.
        share: Its part of the whole map.
    """

    frame: int
    seconds: float
    shown_at: float
    share: float


@dataclass(frozen=True)
class Explanation:
    """What :func:`explain` drew. Printing it gives a summary.

    Args:
        video: As it was given.
        label: The class that was explained.
        score: Its probability, as ``predict`` gives it.
        out: The overlay.
        layers: Those whose maps were added.
        views: How many clips and crops were mapped.
        empty: Whether the map is zero everywhere.
        frames: Those in the overlay.
    """

    video: str
    label: str
    score: float
    out: Path
    layers: list[MappedLayer]
    views: int
    empty: bool
    frames: list[MappedFrame]

    def to_json(self) -> dict[str, Any]:
        """As ``arnet explain`` prints it for a program."""
        return asdict(self) | {"out": str(self.out)}

    def __str__(self) -> str:
        frames = self.frames
        layers = listed([f"{layer.name} ({layer.side}x{layer.side})" for layer in self.layers], limit=3)
        shown = f"the {len(frames)} frames" if len(frames) > 1 else "the one frame"
        if self.empty:
            finding = "zero everywhere: nothing there speaks for this class"
        else:
            finding = f"strongest at {max(frames, key=lambda frame: frame.share).seconds:.2f} s"
        lines = [
            self.video,
            f"  {self.score:6.1%}  {self.label}",
            f"{self.out} shows {shown} read, from {frames[0].seconds:.2f} s to {frames[-1].seconds:.2f} s.",
            f"The map of {layers} is {finding}.",
        ]
        return "\n".join(map(printable, lines))


def explain(
    checkpoint: str | Path | TaskModule,
    video: str | Path,
    *,
    label: str = "",
    layer: str | None = None,
    out: str | Path | None = None,
    frame_rate: float | None = None,
    extractor: str | Path | None = None,
    protocol: str | None = None,
    stream: str | None = None,
    settings: Settings | None = None,
    trust: Sequence[str] = (),
) -> Explanation:
    """Draw where a network finds a class in a video, as a Grad-CAM overlay on the frames that `predict` reads.

    Args:
        checkpoint: A checkpoint's file, or a published one's name. In Python, also a loaded model.
        video: A video file, or a folder of frames.
        label: The class to explain; by default the one with the top score.
        layer: The layer to map, such as backbone.layer3; by default each backbone's last feature map.
        out: An .mp4 file; by default NAME.gradcam.mp4 in the current folder.
        frame_rate: The frame rate of a folder of frames or a raw stream, as for `predict`.
        extractor: The path of the checkpoint that extracted the model's feature bank, if it has moved.
        protocol: The views: CLIPSxCROPS, such as 10x3, or a protocol's name.
        stream: Explain this stream of a late fusion alone.
        settings: Changes to the checkpoint's `data.*` settings, and the `trainer.*` ones that choose the device.
        trust: Modules, besides arnet's and torch's, that the checkpoint may import.
    """
    predictor = Predictor(
        checkpoint,
        protocol=protocol,
        stream=stream,
        settings=settings,
        trust=trust,
        frame_rate=frame_rate,
        extractor=extractor,
        command="explain",
    )
    network = predictor.module.network
    labels = predictor.module.labels
    source = predictor.feeder.source_at(str(video))
    if source.is_stream:
        raise ArnetError(f"{source.shown_name}: a stream, and a map is drawn on a file.")
    if label and label not in labels.numbers:
        raise unknown("class", label, labels.classes)
    path = _output_path(out, Path(video), Path(predictor.name))
    comment = comment_for(source.id, digest_of_weights(network))
    check_earlier(path, comment, is_named=out is not None)
    try:
        sample = predictor.feeder.sample(source)
    except UnusableVideoError as error:
        raise ArnetError(f"{video}: {error}.") from error

    decoded = predictor.pipeline.decode([sample])
    survey = Survey(network)
    with survey.watching():
        prediction = cast(ClassPrediction, predictor.score(decoded))
    label = label or prediction.label
    with predictor.computing():
        cam = GradCam(network, survey, layer)
        overlay = _map_every_view(cam, labels.numbers[label], predictor, sample, predictor.to_batch(decoded))

    score = prediction.scores[label]
    frames = _mapped_frames(overlay, sample)
    is_empty = not any(frame.share for frame in frames)
    caption = f"{score:.1%} {printable(label)}"
    overlay.write(path, sample, f"The map is zero.   {caption}" if is_empty else caption, comment)
    layers = [MappedLayer(name, side) for name, side in cam.grids.items()]
    return Explanation(str(video), label, score, path, layers, predictor.pipeline.protocol.views, is_empty, frames)


def _output_path(chosen: str | Path | None, video: Path, checkpoint: Path) -> Path:
    out = Path(f"{video.absolute().stem}.gradcam.mp4" if chosen is None else chosen)
    if out.suffix.lower() != ".mp4" or out.is_dir():
        raise ArnetError(f"{option('out')} must name an .mp4 file, which {out} is not.")
    if any(out.exists() and given.exists() and out.samefile(given) for given in (video, checkpoint)):
        raise ArnetError(f"{out} is an input, which would be lost: choose another {option('out')}.")
    return out


def _map_every_view(cam: GradCam, number: int, predictor: Predictor, sample: Sample, batch: Batch) -> Overlay:
    pipeline = predictor.pipeline
    twin = pipeline.labels.mirrors[number]
    geometry = pipeline.geometry(sample.facts.height, sample.facts.width)
    overlay = Overlay(geometry)
    clips = pipeline.frame_numbers(sample.facts)
    for each in pipeline.inputs:
        clips = each.move_frames(clips, sample.facts, pipeline.sampling)
    views = product(clips, geometry.mirrors, geometry.corners)
    for view, (frames, mirrored, corner) in enumerate(views):
        extras = {name: values[view, None] for name, values in batch.extras.items()}
        heat = cam(batch.clips[view, None], twin if mirrored and twin is not None else number, extras)
        check_finite(heat.values, "gradients")
        key_frames = frames - frames % GROUP_FRAMES
        for numbers, values, seen in zip((frames, key_frames), *heat, strict=True):
            overlay.add(numbers.tolist(), values, seen, corner, mirrored)
    if not cam.grids:
        names = listed(list(cam.layers.values()))
        raise ArnetError(
            f"The score has no gradient at {names}, so nothing can be drawn: try another {option('layer')}."
        )
    return overlay


def _mapped_frames(overlay: Overlay, sample: Sample) -> list[MappedFrame]:
    sums = torch.stack([overlay.map(number).sum() for number in overlay.numbers])
    shares = (sums / (sums.sum() or 1)).tolist()
    seconds = sample.facts.seconds
    return [
        MappedFrame(number, float(seconds[number]), place * overlay.hold / FPS, share)
        for place, (number, share) in enumerate(zip(overlay.numbers, shares, strict=True))
    ]
