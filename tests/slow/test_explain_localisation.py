"""Trained networks put the map on the object of the chosen class, in the frames that show it."""

import numpy as np
import pytest

from arnet.analysis.overlay import Overlay
from arnet.core.protocol import short_side_for
from arnet.data.synthetic import write_video
from tests.support.helpers import NO_WANDB, fit_arguments, last, ok, run

pytestmark = pytest.mark.proof

FRAMES, REACH = 8, 22
# The middle of a frame is cropped without scaling. Training is on small ones, to be quick.
TRAINING_SIZE, SIZE = 128, 224
# With only two classes, a network may learn one of them as the absence of the other.
SHAPES = {
    "disc": lambda x, y: np.hypot(x, y) < 16,
    "rows": lambda x, y: (np.maximum(abs(x), abs(y)) < 16) & (np.cos(0.8 * y) > 0),
    "columns": lambda x, y: (np.maximum(abs(x), abs(y)) < 16) & (np.cos(0.8 * x) > 0),
    "checks": lambda x, y: (np.maximum(abs(x), abs(y)) < 16) & (np.cos(0.8 * x) * np.cos(0.8 * y) > 0),
}


def film(path, rng, objects, size):
    """Each object is a shape, a centre and its frames. Returns a box around each, as ``(frames, height, width)``."""
    height, width = short_side_for(size), short_side_for(size) + 40
    rows, columns = np.mgrid[:height, :width]
    pixels = np.repeat((rng.uniform(10, 90, 3) + rng.normal(0, 8, (height, width, 1)))[None], FRAMES, 0)
    boxes = np.zeros((len(objects), FRAMES, height, width), bool)
    for box, (shape, centre, frames) in zip(boxes, objects, strict=True):
        colour, speed = rng.uniform(140, 255, 3), rng.uniform(-1, 1, 2)
        for frame in frames:
            across, down = centre + speed * (frame - FRAMES / 2)
            x, y = columns - width / 2 - across, rows - height / 2 - down
            pixels[frame][SHAPES[shape](x, y)] = colour
            box[frame] = np.maximum(abs(x), abs(y)) < REACH
    write_video(path, pixels.clip(0, 255).astype(np.uint8))
    return boxes


@pytest.fixture(scope="module")
def one_object_each(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("shapes"), np.random.default_rng(0)
    for number, shape in enumerate(list(SHAPES) * 32):
        objects = [(shape, rng.uniform(-45, 45, 2), range(FRAMES))]
        film(folder / "videos/train" / shape / f"{number}.mp4", rng, objects, TRAINING_SIZE)
    ok(run("pack", folder / "videos", folder / "data"))
    return folder / "data"


BACKBONE = "--model.network.backbone"
TRANSFORMER = (f"{BACKBONE}.size", TRAINING_SIZE, f"{BACKBONE}.embedding_std", 0.1)


# The 3D networks' last maps have one step for all of these few frames.
@pytest.mark.parametrize(
    ("method", "flags", "has_steps"),
    [
        ("tsn", ("--data.frames", 2), True),
        ("r3d", ("--data.frames", 2, "--optimizer.lr", 0.001), False),
        ("slowfast", ("--data.frames", 4), False),
        ("timesformer", ("--data.frames", 2, *TRANSFORMER), True),
    ],
)
def test_the_map_is_on_the_chosen_object(method, flags, has_steps, one_object_each, tmp_path, monkeypatch):
    clips = ("--data.size", TRAINING_SIZE, "--data.batch_size", 8, "--data.augmentation.sides", "[1,1]")
    clips += ("--data.whole_frame", "false")
    ok(run(*fit_arguments(one_object_each, "run", *NO_WANDB, *clips, *flags, method=method, epochs=20)))
    overlays = []
    monkeypatch.setattr(Overlay, "write", lambda overlay, *_: overlays.append(overlay))

    def shares(objects):
        """For each class: the map's share in its object's box, in the other's box, and in its object's frames."""
        boxes = film(tmp_path / "both.mp4", rng, objects, SIZE)
        for (shape, _, frames), own, other in zip(objects, boxes, boxes[::-1], strict=True):
            ok(run("explain", "both.mp4", "--ckpt_path", last(tmp_path / "run"), "--label", shape, "--data.size", SIZE))
            heat, overlay = np.zeros(own.shape), overlays.pop()
            for number in overlay.numbers:
                heat[number] = overlay.map(number).numpy()
            yield np.array([heat[own].sum(), heat[other].sum(), heat[frames].sum()]) / (heat.sum() or 1)

    rng, together, in_turn = np.random.default_rng(1), [], []
    whole, early, late = range(FRAMES), range(FRAMES // 2), range(FRAMES // 2, FRAMES)
    for angle in np.arange(8) * np.pi / 4 + 0.3:
        place, (first, second) = 64 * np.array([np.cos(angle), np.sin(angle)]), rng.permutation(list(SHAPES))[:2]
        together += shares([(first, place, whole), (second, -place, whole)])
        in_turn += shares([(first, place, early), (second, -place, late)]) if has_steps else []
    (own, other, _), chance = np.mean(together, 0), (2 * REACH / SIZE) ** 2
    print(f"{method}: {own:.1%} of the map is on the object, {other:.1%} on the other, and {chance:.1%} is chance")
    assert own > 3 * chance and own > 4 * other
    if has_steps:
        print(f"{method}: {(when := np.mean(in_turn, 0)[2]):.1%} is in the half of the frames that show the object")
        assert when > 0.75
