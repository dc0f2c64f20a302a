"""Every input of a clip gets the same crop, scale and mirror."""

import numpy as np
import pytest
import torch

from arnet.augment.training import Augmentation
from arnet.core.batch import DecodedBatch, Layout
from arnet.core.channels import KEY_FRAME, VECTOR_STEPS, VECTORS
from arnet.core.labels import LabelSpace
from arnet.core.protocol import resolve_protocol
from arnet.data.inputs.boxes import Boxes
from arnet.data.inputs.collection import Inputs
from arnet.data.inputs.compressed import CompressedFields
from arnet.data.loading.key_frames import KeyFrameEvaluation
from arnet.data.loading.pipelines import EvaluationPipeline, TrainingPipeline
from arnet.data.video.sampling import Sampling
from tests.support.helpers import fit_arguments, refused, run

HEIGHT, WIDTH, SIZE = 96, 128, 64
PATCH = slice(40, 56), slice(52, 76)
SHARED = {
    "sampling": Sampling(1),
    "labels": LabelSpace(("a", "b")),
    "inputs": Inputs(others=(Boxes(3), CompressedFields())),
}


def decoded(**training):
    """A white patch, which is also the box, the key frame, and one step of the motion wide and high."""
    frame, fields = torch.full((HEIGHT * 3 // 2, WIDTH), 128), torch.zeros(8, HEIGHT, WIDTH)
    frame[:HEIGHT] = 16
    frame[PATCH], fields[2:5, *PATCH] = 235, 255
    fields[0], fields[1] = 24 * VECTOR_STEPS, 16 * VECTOR_STEPS
    box = torch.tensor([52 / WIDTH, 40 / HEIGHT, 76 / WIDTH, 56 / HEIGHT])
    extras = {"boxes": torch.stack([box, box * 0, box * 0.01])[None, None], "other": torch.tensor([7])}
    nothing, layouts = torch.zeros(1, dtype=torch.long), [Layout(1, 1, HEIGHT, WIDTH)]
    channels = {CompressedFields.name: fields.short().ravel()}
    batch = DecodedBatch(frame.byte().ravel(), layouts, nothing, nothing, None, None, channels, extras)
    return batch._replace(**training)


def assert_aligned(batch, mirrored):
    assert batch.extras["other"].tolist() == [7] * len(mirrored)
    for clip, boxes, mirror in zip(batch.clips[:, :, 0], batch.extras["boxes"][:, 0] * SIZE, mirrored, strict=True):
        torch.testing.assert_close(clip[KEY_FRAME], clip[:3], atol=0.01, rtol=0)
        rows, columns = (clip[0] > 0.5).nonzero().T.numpy()
        left, top, right, bottom = boxes[0].tolist()
        assert [left, top, right, bottom] == pytest.approx(
            [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1], abs=0.6
        )
        across = left - right if mirror else right - left
        assert clip[VECTORS].mean((1, 2)).tolist() == pytest.approx([across, bottom - top], abs=1e-3)
        assert not boxes[1].any()


@pytest.mark.parametrize("crop", ["resized", "stretched"])
def test_training_crops(crop):
    for seed in range(6):
        batch = decoded(seeds=[seed], mirror=[seed % 2 == 1])
        augmented = TrainingPipeline(augmentation=Augmentation(crop, (0.85, 1)), size=SIZE, **SHARED).to_batch(batch)
        assert_aligned(augmented, batch.mirror)


def test_the_ten_test_crops_and_the_whole_frame():
    batch = EvaluationPipeline(protocol=resolve_protocol("1x10", 1, SIZE, "logits"), **SHARED).to_batch(decoded())
    assert_aligned(batch, [False] * 5 + [True] * 5)
    assert batch.extras["boxes"][:, 0, 2].any(1).tolist() == [True, False, False, False, False] * 2
    one_view = resolve_protocol("1x1", 1, SIZE, "logits")
    whole = KeyFrameEvaluation(protocol=one_view, **SHARED).to_batch(decoded())
    assert_aligned(whole, [False])
    torch.testing.assert_close(whole.extras["boxes"], decoded().extras["boxes"])


def test_a_centred_clip_has_the_key_frame_in_its_middle_and_snippets_can_skip_frames():
    assert Sampling(4, stride=3).centred(21, 30).tolist() == [[4, 7, 10, 13]]
    assert Sampling(4, stride=3).centred(5, 30).tolist() == [[0, 0, 2, 4]]
    skipping = Sampling(2, snippet=3, snippet_stride=4)
    assert skipping.spread(20, 30, 1).tolist() == [[3, 7, 11, 9, 13, 17]]
    assert max(skipping.draw(20, 30, np.random.default_rng(seed))[0, -3] for seed in range(40)) == 11


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--data.fields", "flow"), ("no stored flow", "arnet pack", "--flow tvl1")),
        (("--data.boxes", 4), ("no boxes", "arnet pack", "--detector detr")),
        (("--data.boxes", 4, "--data.augmentation.rand_augment", 1), ("--data.boxes", "rand_augment")),
        (("--data.bank", "features"), ("reads no feature bank",)),
    ],
)
def test_inputs_that_cannot_be_given_are_refused(flags, words, toy):
    refused(run(*fit_arguments(toy, "run", *flags)), *words)
