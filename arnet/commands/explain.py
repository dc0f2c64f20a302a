"""``arnet explain``."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import av
import numpy as np
import torch
from lightning.pytorch.cli import LightningArgumentParser

from arnet.analysis.feature_maps import Survey
from arnet.analysis.grad_cam import GradCam
from arnet.analysis.overlay import CAPTION_HEIGHT, FPS, Overlay
from arnet.augment.views import evaluation_geometry
from arnet.config.checkpoint_cli import CheckpointCLI
from arnet.config.lightning_cli import running
from arnet.core.errors import ArnetError, listed, option, unknown
from arnet.core.files import digest_of
from arnet.core.messages import printable, say
from arnet.core.outputs import check_replaceable
from arnet.data.loading.datamodule import VideoDataModule
from arnet.data.loading.plan import Step
from arnet.data.store.shards import Sample
from arnet.data.video.codecs import GROUP_FRAMES
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.streams import is_stream
from arnet.inference.feeding import Feeder
from arnet.inference.source_reader import FRAME_RATE_HELP
from arnet.inference.video_paths import shown_name, source_id
from arnet.metrics.evaluation import check_finite
from arnet.models.digest import digest_of_weights
from arnet.modules.detection import DetectionModule

_MARK = "arnet explain"


class ExplainCLI(CheckpointCLI):
    """Draw where a network finds a class in a video, as a Grad-CAM overlay on the frames that `arnet predict` reads."""

    needs_dataset = False

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        add = parser.add_argument
        add("video", metavar="VIDEO", help="A video file, or a folder of frames.")
        # Without a type, a name such as 'null' or '{a: b}' stays as it is typed.
        add("--label", help="The class to explain; by default the one with the top score.")
        add("--layer", help="The layer to map, such as backbone.layer3; by default each trunk's last map.")
        add("--out", help="An .mp4 file; by default NAME.gradcam.mp4 in the current folder.")
        add("--frame_rate", type=float | None, help=FRAME_RATE_HELP)
        add("--extractor", type=str | None, help="Where the checkpoint that made this one's bank now lies.")


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    cli = ExplainCLI("explain", arguments)
    config, module, data = cli.config, cli.model, cli.datamodule
    _check_request(cli)
    out = _output_path(config.out, Path(config.video), Path(config.ckpt_path))
    comment = f"{_MARK} {digest_of([source_id(config.video), digest_of_weights(module.network)])}"
    _check_earlier(out, comment, is_named=config.out is not None)
    trainer = cli.lone_trainer()
    device = trainer.strategy.root_device
    feeder = Feeder(cli.origin, data, config.extractor, config.trust, device, config.frame_rate)
    try:
        sample = feeder.of_file(config.video)
    except UnusableVideoError as error:
        raise ArnetError(f"{config.video}: {error}.") from error

    data.to_predict, data.predict_bank, survey = [sample], feeder.bank, Survey(module.network)
    with running():
        with survey.watching():
            predicted: Any = trainer.predict(module, datamodule=data)
        check_finite(scores := predicted[0][0], "scores")
        number = int(scores.argmax()) if config.label is None else module.labels.numbers[config.label]
        cam = GradCam(module.network.to(device).eval(), survey, config.layer)
        overlay = _map_every_view(cam, number, data, sample, device)

    label, score = module.labels.classes[number], float(scores[number])
    sums = torch.stack([overlay.map(frame).sum() for frame in overlay.numbers])
    is_empty, seconds = not sums.any(), sample.facts.seconds
    overlay.write(out, sample, "The map is zero.   " * is_empty + f"{score:.1%} {printable(label)}", comment)
    shares = (sums / (sums.sum() or 1)).tolist()
    result = {
        "video": config.video,
        "label": label,
        "score": score,
        "out": str(out),
        "layers": [{"name": name, "side": side} for name, side in cam.grids.items()],
        "views": data.protocol.views,
        "empty": is_empty,
        "frames": [
            {"frame": frame, "seconds": float(seconds[frame]), "shown_at": place * overlay.hold / FPS, "share": share}
            for place, (frame, share) in enumerate(zip(overlay.numbers, shares, strict=True))
        ],
    }
    print(json.dumps(result, indent=2) if config.json else "\n".join(map(printable, _lines(result))))


def _check_request(cli: ExplainCLI) -> None:
    """Refuse what can be known before the video is read."""
    config, labels = cli.config, cli.model.labels
    if is_stream(config.video):
        raise ArnetError(f"{shown_name(config.video)}: a stream, and a map is drawn on a file.")
    if cli.origin.features:
        raise ArnetError(
            f"{config.ckpt_path} reads stored features, which have no pixels to draw on: "
            "explain the checkpoint that extracted them."
        )
    if (modality := cli.origin.packing.get("modality", "video")) != "video":
        raise ArnetError(f"{config.ckpt_path} reads {modality} data, and a map can be drawn only on a video.")
    if isinstance(cli.model, DetectionModule):
        raise ArnetError(f"{config.ckpt_path} scores each person's box, so it has no score of the video to explain.")
    if config.label is not None and config.label not in labels.numbers:
        raise unknown("class", config.label, labels.classes)


def _output_path(chosen: str | None, video: Path, checkpoint: Path) -> Path:
    out = Path(f"{video.absolute().stem}.gradcam.mp4" if chosen is None else chosen)
    if out.suffix.lower() != ".mp4" or out.is_dir():
        raise ArnetError(f"{option('out')} must name an .mp4 file, which {out} is not.")
    if any(out.exists() and given.exists() and out.samefile(given) for given in (video, checkpoint)):
        raise ArnetError(f"{out} is an input, which would be lost: choose another {option('out')}.")
    return out


def _check_earlier(out: Path, comment: str, is_named: bool) -> None:
    """`comment` tells the video and the checkpoint, which the default name does not."""
    if not check_replaceable(out, _is_overlay, "a map of arnet's"):
        return
    with av.open(f"file:{out}", format="mp4") as video:
        if video.metadata.get("comment", comment) == comment:
            return
    if not is_named:
        raise ArnetError(
            f"{out} is the map of another video or network: name a file with {option('out')}, or this one to replace "
            "it."
        )
    say(f"This replaces {out}, the map of another video or network.")


def _is_overlay(path: Path) -> bool:
    """By its comment. Earlier releases wrote none, so also by its rate and its caption, which is white on black."""
    try:
        with av.open(f"file:{path}", format="mp4") as video:
            if "comment" in video.metadata:
                return video.metadata["comment"].startswith(_MARK)
            stream = video.streams.video[0]
            if len(video.streams) > 1 or stream.codec_context.name != "h264" or stream.average_rate != FPS:
                return False
            caption = next(video.decode(stream)).to_ndarray(format="gray")[-CAPTION_HEIGHT:]
    except (av.FFmpegError, StopIteration):
        return False
    margins = caption[[2, -2]]
    return bool(margins.max() < 32 and caption.max() > 192)


def _map_every_view(cam: GradCam, number: int, data: VideoDataModule, sample: Sample, device: torch.device) -> Overlay:
    decoder = data.evaluation_decoder(None)
    decoder = replace(decoder, readers=[*decoder.readers, lambda _, numbers: {"numbers": numbers}])
    facts, twin = sample.facts, data.labels.mirrors[number]
    geometry = evaluation_geometry(facts.height, facts.width, data.protocol, data.inputs.key_frame)
    decoded = decoder([sample], Step(np.array([0])))
    batch = data.on_after_batch_transfer(data.transfer_batch_to_device(decoded, device, 0))
    overlay, views = Overlay(geometry), product(range(data.protocol.clips), geometry.mirrors, geometry.corners)
    for view, (_, mirrored, corner) in enumerate(views):
        extras = {name: values[view, None] for name, values in batch.extras.items()}
        frames = extras.pop("numbers")[0]
        heat = cam(batch.clips[view, None], twin if mirrored and twin is not None else number, extras)
        check_finite(heat.values, "gradients")
        for numbers, values, seen in zip((frames, frames - frames % GROUP_FRAMES), *heat, strict=True):
            overlay.add(numbers.tolist(), values, seen, corner, mirrored)
    if not cam.grids:
        names = listed(list(cam.layers.values()))
        raise ArnetError(
            f"The score has no gradient at {names}, so nothing can be drawn: try another {option('layer')}."
        )
    return overlay


def _lines(result: dict[str, Any]) -> list[str]:
    frames = result["frames"]
    layers = listed([f"{layer['name']} ({layer['side']}x{layer['side']})" for layer in result["layers"]], limit=3)
    shown = f"the {len(frames)} frames" if len(frames) > 1 else "the one frame"
    strongest = max(frames, key=lambda frame: frame["share"])
    return [
        result["video"],
        f"  {result['score']:6.1%}  {result['label']}",
        f"{result['out']} shows {shown} read, from {frames[0]['seconds']:.2f} s to {frames[-1]['seconds']:.2f} s.",
        f"The map of {layers} is "
        + (
            "zero everywhere: nothing there speaks for this class."
            if result["empty"]
            else f"strongest at {strongest['seconds']:.2f} s."
        ),
    ]
