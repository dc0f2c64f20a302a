"""``arnet preview``."""

import argparse
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageDraw
from torch import Tensor

from arnet.commands.fit import FitCLI
from arnet.config.checkpoint_cli import CheckpointCLI
from arnet.config.checkpoints import resolve_with_start
from arnet.core.batch import DecodedBatch
from arnet.core.errors import ArnetError, option
from arnet.core.files import atomic_write
from arnet.core.inputs import RGB
from arnet.core.labels import LabelSpace
from arnet.core.outputs import check_replaceable
from arnet.data.inputs.stick_figures import draw_skeletons
from arnet.data.loading.datamodule import VideoDataModule
from arnet.data.store.dataset import Description
from arnet.data.store.remote import root_at

_STAGES = {"train": "fit", "val": "validate", "test": "test"}
_MOST_PIXELS = 2**28
_SKELETON_SIDE, _MOST_SKELETONS = 128, 32
CAPTION_HEIGHT, GAP = 14, 2


def run(arguments: Sequence[str]) -> None:
    """Run the command."""
    # argparse, unlike jsonargparse, can leave the flags of `fit` to their own parser.
    parser = argparse.ArgumentParser(
        "arnet preview",
        usage=f"%(prog)s [DATA] [options] [flags of fit, or {option('ckpt_path')} and flags of test]",
        description="Draw the clips that a network will see, one in each row. "
        "The method is tsm, or st-gcn for skeletons, unless you name one.",
        allow_abbrev=False,
        exit_on_error=False,
    )
    parser.add_argument("--out", default="preview.png", help="The picture; preview.png by default.")
    parser.add_argument("--split", choices=list(_STAGES), default="train", help="Held-out videos show each view.")
    parser.add_argument("--clips", type=int, default=16, help="How many rows; 16 by default.")
    try:
        chosen, flags = parser.parse_known_args(arguments)
    except argparse.ArgumentError as error:
        raise ArnetError(f"{error}.") from error
    flags = ["--data.root", *flags] if flags and not flags[0].startswith("-") else flags
    out = Path(chosen.out)
    if out.suffix.lower() not in (".png", ".jpg", ".jpeg") or chosen.clips < 1:
        raise ArnetError(f"{option('out')} must name a .png or .jpg file, and {option('clips')} be at least 1.")
    check_replaceable(out, _is_sheet, "a preview of arnet's")

    data, labels = _as_configured(flags, chosen.split)
    data.num_workers = 0
    if chosen.split == "test" and "test" in Description.read(data.root).splits:
        data.test_split = "test"  # though a benchmark's test may score the validation split
    data.setup(_STAGES[chosen.split])
    data.use_labels(labels)
    rows = _training_rows(data) if chosen.split == "train" else _evaluation_rows(data)
    sheet, count = _draw(rows, chosen.clips)
    with atomic_write(out) as file:
        sheet.save(file, Image.registered_extensions()[out.suffix.lower()])
    print(f"{out} shows the first {count} {chosen.split} clips.")


def _as_configured(flags: list[str], split: str) -> tuple[VideoDataModule, LabelSpace]:
    """The DataModule and the classes that these flags give `fit`, or `test`."""
    named = {flag.partition("=")[0] for flag in flags}
    if "--ckpt_path" not in named:
        is_chosen = named & {"--method", "--config", "-c", "--model", "--init_from"}
        method = [] if is_chosen else ["--method", _usual_method(flags)]
        fit = FitCLI("preview", *resolve_with_start([*method, *flags]))
        return fit.datamodule, fit.model.labels
    cli = CheckpointCLI("validate" if split == "val" else "test", flags)
    seeds = cli.config.data.seed, cli.origin.config["data"]["seed"], cli.origin.config["seed_everything"]
    cli.datamodule.seed = next(seed for seed in seeds if seed is not None)
    return cli.datamodule, cli.model.labels


def _usual_method(flags: list[str]) -> str:
    words = [word for flag in flags for word in (flag.split("=", 1) if flag.startswith("--") else [flag])]
    root = dict(pairwise(words)).get("--data.root")
    return "st-gcn" if root and Description.read(root_at(root)).packing.skeleton else "tsm"


def _training_rows(data: VideoDataModule) -> Iterator[tuple[str, Tensor]]:
    for decoded in data.train_dataloader():
        for clip, labels, position in zip(*_shown(data, decoded), strict=True):
            yield f"{_label_text(labels, data.labels)}  |  {data.training.video_names[position]}", clip


def _evaluation_rows(data: VideoDataModule) -> Iterator[tuple[str, Tensor]]:
    assert data.evaluated is not None
    for decoded in data.evaluation_loader():
        clips, all_labels, positions = _shown(data, decoded)
        for views, labels, position in zip(clips.split(data.protocol.views), all_labels, positions, strict=True):
            caption = f"{_label_text(labels, data.labels)}  |  {data.evaluated.video_names[position]}"
            yield from ((f"{caption}  |  view {number} of {len(views)}", clip) for number, clip in enumerate(views, 1))


def _shown(data: VideoDataModule, decoded: DecodedBatch) -> tuple[Tensor, Tensor, Tensor]:
    """The colours, with the outline of any boxes, the labels and the positions."""
    if not decoded.layouts and not data.inputs.skeleton:
        raise ArnetError(f"{data.root} holds features, which have no pictures to show.")
    batch = data.on_after_batch_transfer(decoded)
    if kind := data.inputs.skeleton:
        joints = batch.clips[:, :, :: -(-batch.clips.shape[2] // _MOST_SKELETONS)].permute(0, 2, 4, 3, 1).numpy()
        figures = torch.from_numpy(np.stack([draw_skeletons(clip, kind, _SKELETON_SIDE) for clip in joints]))
        return (figures / 255)[:, None].expand(-1, 3, -1, -1, -1), batch.labels, batch.positions
    clips = batch.clips[:, RGB].clone()
    for clip, boxes in zip(clips, batch.extras.get("boxes", ()), strict=False):
        for time, place in boxes.any(-1).nonzero().tolist():
            left, top, right, bottom = (boxes[time, place] * (clip.shape[-1] - 1)).round().int().tolist()
            clip[:, time, [top, bottom], left : right + 1] = clip[:, time, top : bottom + 1, [left, right]] = 1
    return clips, batch.labels, batch.positions


def _label_text(labels: Tensor, space: LabelSpace) -> str:
    if not len(space):
        return "unlabelled"
    shares = (labels if labels.ndim else space.one_hot(labels)).tolist()
    named = zip(space.classes, shares, strict=True)
    return ", ".join(name if share == 1 else f"{name} {share:.0%}" for name, share in named if share)


def _is_sheet(path: Path) -> bool:
    """Whether `_draw` made this picture: rows of square frames of one size, each row under a caption on white."""
    with Image.open(path) as picture:
        width, height = picture.size
        sizes = [size for size in range(1, width + 1) if (width + GAP) % (size + GAP) == 0]
        sizes = [size for size in sizes if height % (CAPTION_HEIGHT + size) == 0]
        if picture.mode != "RGB" or not sizes:
            return False
        grey = np.asarray(picture.convert("L"))
    for size in sizes:
        captions = grey.reshape(-1, CAPTION_HEIGHT + size, width)[:, :CAPTION_HEIGHT]  # (rows, caption height, width)
        has_text = (captions.min(axis=(1, 2)) < 128).all()
        # The text leaves its first line of pixels white, or nearly so in a JPEG.
        if has_text and captions[:, 0].mean() > 240:
            return True
    return False


def _draw(rows: Iterator[tuple[str, Tensor]], most: int) -> tuple[Image.Image, int]:
    """Each ``(3, time, size, size)`` clip under its caption, pixel for pixel."""
    first = next(rows)
    _, frames, size, _ = first[1].shape
    width, height = frames * (size + GAP) - GAP, CAPTION_HEIGHT + size
    shown = [first, *islice(rows, max(1, min(most, _MOST_PIXELS // (width * height))) - 1)]
    sheet = Image.new("RGB", (width, len(shown) * height), "white")
    for row, (caption, clip) in enumerate(shown):
        ImageDraw.Draw(sheet).text((GAP, row * height), ascii(caption)[1:-1], "black")  # the font has only ASCII
        for column, frame in enumerate(clip.mul(255).round().byte().permute(1, 2, 3, 0).numpy()):
            sheet.paste(Image.fromarray(frame), (column * (size + GAP), row * height + CAPTION_HEIGHT))
    return sheet, len(shown)
