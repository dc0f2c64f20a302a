"""Crop, flip and normalise: arnet's stage on the device against torchvision's v2 transforms.

Both make a normalised batch of 8 clips of 8 frames at 224 pixels from frames of 340x256, with crops of the same
areas. arnet starts from YUV, so its time includes the conversion to RGB, which torchvision is spared.
"""

from collections.abc import Callable, Iterator
from functools import partial

import torch
from measure import Row, alternate, compare, seconds
from torch import Tensor
from torchvision.transforms import v2

from arnet.augment.training import Augmentation
from arnet.core.batch import DecodedBatch, Layout
from arnet.core.labels import LabelSpace
from arnet.data.loading.pipelines import TrainingPipeline
from arnet.data.video.sampling import Sampling
from arnet.models.front_ends import Rgb

CLIPS, FRAMES, HEIGHT, WIDTH, SIZE, BATCHES = 8, 8, 256, 340, 224, 20
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _with_arnet() -> Callable[[int], Tensor]:
    layouts, space, normalise = [Layout(1, FRAMES, HEIGHT, WIDTH)] * CLIPS, LabelSpace(("a", "b")), Rgb().to(DEVICE)
    pixels = torch.randint(256, (CLIPS * layouts[0].values,), dtype=torch.uint8, device=DEVICE)
    labels, mirror = torch.zeros(CLIPS, dtype=torch.long, device=DEVICE), [True, False] * (CLIPS // 2)
    pipeline = TrainingPipeline(
        sampling=Sampling(FRAMES), labels=space, augmentation=Augmentation(flip=True), size=SIZE
    )

    def make(number: int) -> Tensor:
        decoded = DecodedBatch(
            pixels, layouts, labels, labels, [CLIPS * number + each for each in range(CLIPS)], mirror
        )
        return normalise(pipeline.to_batch(decoded).clips)

    return make


def _with_torchvision(layout: torch.memory_format, antialias: bool) -> Callable[[int], Tensor]:
    shape = FRAMES, 3, HEIGHT, WIDTH
    clips = [torch.randint(256, shape, dtype=torch.uint8, device=DEVICE) for _ in range(CLIPS)]
    clips = [clip.contiguous(memory_format=layout) for clip in clips]
    areas = tuple(side**2 * HEIGHT / WIDTH for side in Augmentation().sides)
    cut = v2.Compose([v2.RandomResizedCrop(SIZE, areas, antialias=antialias), v2.RandomHorizontalFlip()])
    normalise = v2.Compose([v2.ToDtype(torch.float32, scale=True), v2.Normalize([0.45] * 3, [0.225] * 3, inplace=True)])
    return lambda number: normalise(torch.stack([cut(clip) for clip in clips]))


def _ms_for_a_clip(make: Callable[[int], Tensor]) -> float:
    def batches() -> None:
        for number in range(BATCHES):
            make(number)
        torch.get_device_module(DEVICE).synchronize()

    return 1000 * seconds(batches) / BATCHES / CLIPS


def rows(rounds: int) -> Iterator[Row]:
    """One, against the fastest of torchvision's settings."""
    peers = {
        f"torchvision, {name}{', antialiased' * antialias}": _with_torchvision(layout, antialias)
        for name, layout in (("planes", torch.contiguous_format), ("channels last", torch.channels_last))
        for antialias in (False, True)
    }
    contenders = {who: partial(_ms_for_a_clip, make) for who, make in ({"arnet": _with_arnet()} | peers).items()}
    alternate(contenders, 1)
    costs = alternate(contenders, rounds)
    yield compare("Crop, flip and normalise", "torchvision v2", 1, costs, "arnet", list(peers), "ms_per_clip")
