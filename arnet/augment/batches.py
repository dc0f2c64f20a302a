"""From a decoded batch to the clips and labels that a network gets, on whichever device holds it."""

from collections.abc import Iterable, Iterator

import numpy as np
import torch
from torch import Tensor

from arnet.augment.geometry import Geometry
from arnet.augment.mixing import mix
from arnet.augment.training import Augmentation
from arnet.augment.views import evaluation_crops, evaluation_geometry
from arnet.core.batch import AIDS, Batch, BatchWithExtras, DecodedBatch, Layout
from arnet.core.devices import tensor_like
from arnet.core.labels import LabelSpace
from arnet.core.protocol import Protocol


def evaluation_batch(batch: DecodedBatch, protocol: Protocol, whole_frame: bool = False) -> Batch | BatchWithExtras:
    """Every view of every video."""
    if not batch.layouts:
        return _assembled(batch.pixels.float(), batch.labels, batch.positions, batch.extras)
    views = [evaluation_crops(frames, colourspace, protocol, whole_frame) for frames, colourspace in _clips(batch)]
    geometries = (evaluation_geometry(each.height, each.width, protocol, whole_frame) for each in _layouts(batch))
    clips, extras = _with_other_inputs(torch.cat(views), batch, geometries)
    return _assembled(clips, batch.labels, batch.positions, extras)


def training_batch(
    batch: DecodedBatch, augmentation: Augmentation, size: int, space: LabelSpace
) -> Batch | BatchWithExtras:
    """One augmented clip of each video."""
    assert batch.seeds is not None and batch.mirror is not None
    labels, draws = batch.labels, list(zip(batch.seeds, batch.mirror, strict=True))
    if batch.layouts:
        views = batch.pixels.new_empty(len(draws), batch.layouts[0].frames, 3, size, size, dtype=torch.float)
        for clip, draw, view in zip(_clips(batch), draws, views, strict=True):
            augmentation(*clip, size, *draw, out=view)
        frames = zip(batch.layouts, draws, strict=True)
        geometries = (augmentation.geometry(each.height, each.width, size, *draw) for each, draw in frames)
        clips, extras = _with_other_inputs(views, batch, geometries)
    else:
        clips, extras = batch.pixels.float(), batch.extras
    if any(batch.mirror) and len(space):
        marks = space.one_hot(labels)
        marks = space.mirrored(marks).where(tensor_like(marks, batch.mirror, torch.bool)[:, None], marks)
        labels = marks if space.multi_label else marks.argmax(1)
    if augmentation.mixup or augmentation.cutmix:
        rng = np.random.default_rng([*batch.seeds, 1])
        clips, labels = mix(clips, space.one_hot(labels).float(), augmentation.mixup, augmentation.cutmix, rng)
    return _assembled(clips, labels, batch.positions, extras)


def _assembled(
    clips: Tensor, labels: Tensor, positions: Tensor, extras: dict[str, Tensor] | None
) -> Batch | BatchWithExtras:
    if not extras:
        return Batch(clips, labels, positions)
    aids = {name: extras[name] for name in AIDS if name in extras}
    return BatchWithExtras(clips, labels, positions, {name: extras[name] for name in extras if name not in aids}, aids)


def _with_other_inputs(
    views: Tensor, batch: DecodedBatch, geometries: Iterable[Geometry]
) -> tuple[Tensor, dict[str, Tensor] | None]:
    """Cut the fields and boxes as the ``(views, time, 3, size, size)`` colours were, and put time after channels."""
    if batch.fields is None and not batch.extras:
        return views.transpose(1, 2), None
    cuts = list(zip(geometries, _layouts(batch), strict=True))
    if batch.fields is not None:
        areas = [layout.frames * layout.height * layout.width for _, layout in cuts]
        channels = len(batch.fields) // sum(areas)
        fields = [
            geometry.of_fields(values.view(layout.frames, channels, layout.height, layout.width))
            for (geometry, layout), values in zip(cuts, batch.fields.split([channels * a for a in areas]), strict=True)
        ]
        views = torch.cat([views, torch.cat(fields)], 2)
    given = batch.extras or {}
    extras = {name: values.repeat_interleave(len(views) // len(cuts), 0) for name, values in given.items()}
    for name in given.keys() & {"boxes", "people"}:
        of_clips = zip(cuts, given[name], strict=True)
        extras[name] = torch.cat([cut.of_boxes(boxes, each.height, each.width) for (cut, each), boxes in of_clips])
    return views.transpose(1, 2), extras


def _layouts(batch: DecodedBatch) -> Iterator[Layout]:
    """One for each clip."""
    return (layout for layout in batch.layouts for _ in range(layout.clips))


def _clips(batch: DecodedBatch) -> Iterator[tuple[Tensor, int]]:
    """Each clip's ``(time, height * 3 / 2, width)`` frames, and their colour space."""
    videos = batch.pixels.split([layout.values for layout in batch.layouts])
    for pixels, layout in zip(videos, batch.layouts, strict=True):
        yield from ((clip, layout.colourspace) for clip in pixels.view(layout.clips, layout.frames, -1, layout.width))
