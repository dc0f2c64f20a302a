"""The questions of odd-one-out, clip-order and cubic-puzzles, on videos whose pixels say where they came from."""

from itertools import permutations

import numpy as np
import pytest
import torch
from torch import nn

from arnet.core.batch import Batch
from arnet.models.front_ends.difference_sum import SumOfDifferences
from arnet.objectives.pretext.clip_order import ClipOrder
from arnet.objectives.pretext.cubic_puzzles import CubicPuzzles
from arnet.objectives.pretext.odd_one_out import OddOneOut
from tests.support.helpers import build
from tests.support.pretexts import assert_learns_only_from_its_signal, small_ucf9


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def showing(numbers, videos=1, side=2):
    """Clips whose every pixel is its frame's number."""
    return torch.as_tensor(numbers).float().view(1, 1, -1, 1, 1).expand(videos, 3, -1, side, side)


def published_sampling(method):
    with torch.device("meta"):
        return build(method, "paper")[1].sampling


def shares(answers, choices):
    return answers.flatten().bincount(minlength=choices) / answers.numel()


class FrameNumbers(nn.Module):
    """A network whose features are the numbers of a clip's frames."""

    def __init__(self, frames):
        super().__init__()
        self.backbone = nn.Module()
        self.backbone.channels = frames

    def forward(self, clips):
        return clips[:, 0, :, 0, 0]


def test_exactly_the_labelled_subsequence_is_out_of_order():
    subsequences, answers, answerable = OddOneOut(questions=600).pose(showing(range(36), videos=4))
    frames = subsequences[:, :, :, 0, :, 0, 0]
    assert frames.shape == (4, 600, 6, 6) and answerable.all()
    assert torch.equal((frames.diff() <= 0).any(3), nn.functional.one_hot(answers, 6).bool())
    assert (frames.sort().values.diff() > 0).all()
    assert shares(answers, 6).tolist() == pytest.approx([1 / 6] * 6, abs=0.025)
    # Nothing but its order marks it: it has the same kind of frames.
    spans = frames.amax(3) - frames.amin(3)
    assert float(spans.gather(2, answers[..., None]).mean()) == pytest.approx(float(spans.mean()), abs=0.4)


def test_even_two_frames_are_never_shuffled_back_into_order():
    subsequences, answers, _ = OddOneOut(choices=2, length=2, questions=50).pose(showing(range(4)))
    assert torch.equal(subsequences[:, :, :, 0, :, 0, 0].diff()[..., 0] < 0, nn.functional.one_hot(answers).bool())


def test_odd_one_out_draws_no_copies_from_a_short_video_and_leaves_out_a_shorter_one():
    sampling, rng = published_sampling("odd-one-out"), np.random.default_rng(0)
    clips = torch.cat([showing(sampling.draw(length, 30, rng)) for length in (6, 9, 5)])
    subsequences, _, answerable = OddOneOut(questions=50).pose(clips)
    assert answerable.tolist() == [True, True, False]
    assert (subsequences[:2, :, :, 0, :, 0, 0].sort().values.diff() > 0).all()


def test_branches_are_fused_by_the_sum_of_their_pairwise_differences():
    features = torch.randn(6, 4)
    expected = sum(features[j] - features[i] for j in range(6) for i in range(j))
    torch.testing.assert_close(OddOneOut().fuse(features), expected)


def test_the_sum_of_differences_sees_change_and_its_direction_but_no_still_picture():
    encode, clip = SumOfDifferences(3), showing([0.0, 0.1, 0.5])
    assert encode(clip)[0, 0, 0, 0, 0].item() == pytest.approx((0.1 + 0.5 + 0.4) / 3 / 0.229)
    torch.testing.assert_close(encode(clip.flip(2)), -encode(clip))
    assert encode(showing([0.7] * 3)).abs().max() < 1e-6


def ask_order(task, clips, monkeypatch):
    """The frame numbers of the clips as they were shown, the answers, and which videos count."""
    network, seen = FrameNumbers(clips.shape[2] // 3), {}
    task.prepare(network)
    task.pairwise.register_forward_pre_hook(lambda _, inputs: seen.update(pairs=inputs[0].unflatten(3, (2, -1))))
    monkeypatch.setattr(task, "marked", lambda logits, answers, answerable: (logits, answers, answerable))
    logits, answers, answerable = task.outcomes(network, Batch(clips, None, None))
    (a, b), (also_a, c), (also_b, also_c) = (pair.unbind(2) for pair in seen["pairs"].unbind(2))
    assert torch.equal(a, also_a) and torch.equal(b, also_b) and torch.equal(c, also_c) and logits.shape[2] == 6
    return torch.stack([a, b, c], 2), answers, answerable


def test_undoing_the_labelled_order_restores_whole_clips_eight_frames_apart(monkeypatch):
    numbers = published_sampling("clip-order").draw(100, 25, np.random.default_rng(0))
    shown, answers, answerable = ask_order(ClipOrder(questions=60), showing(numbers), monkeypatch)
    assert answerable.all() and set(answers.flatten().tolist()) == set(range(6))
    true = [[numbers[0, 0] + start + frame for frame in range(16)] for start in (0, 24, 48)]
    for clips, answer in zip(shown[0], answers[0], strict=True):
        assert clips[np.argsort(list(permutations(range(3)))[answer])].tolist() == true


def test_a_video_too_short_for_three_clips_counts_for_nothing(monkeypatch):
    sampling, rng = published_sampling("clip-order"), np.random.default_rng(0)
    clips = torch.cat([showing(sampling.draw(length, 25, rng)) for length in (64, 63, 20, 1)])
    assert ask_order(ClipOrder(), clips, monkeypatch)[2].tolist() == [True, False, False, False]

    task, network, clips = ClipOrder(), FrameNumbers(16), clips.clone().requires_grad_()
    task.prepare(network)
    task(network, Batch(clips, None, None))["loss"].backward()
    assert clips.grad.flatten(1).any(1).tolist() == [True, False, False, False]


def test_each_clip_has_a_crop_of_its_own_in_training_and_the_central_one_in_a_test():
    task, places = ClipOrder(), torch.arange(128.0 * 128).view(128, 128).expand(8, 1, 6, -1, -1)
    corners = task.cut(places)[:, :, 0, :, 0, 0]
    assert task.cut(places).shape[-2:] == (112, 112) and not corners.diff(dim=2).any()
    assert corners.diff(dim=1).ne(0).float().mean() > 0.9
    assert task.eval().cut(places)[..., 0, 0].unique().tolist() == [8 * 128 + 8]


def solve(task, frames=range(16), videos=2, side=16):
    """Each crop's colours, frames, rows and columns, from a video that shows them, and the answers."""
    axes = torch.meshgrid(torch.arange(3), torch.tensor(frames), torch.arange(side), torch.arange(side), indexing="ij")
    coded = sum(axis * 32 ** (3 - place) for place, axis in enumerate(axes)).float()
    crops, answers = task.pose(coded.expand(videos, -1, -1, -1, -1))
    return [crops.long().flatten(0, 1) // 32**power % 32 for power in (3, 2, 1, 0)], answers.flatten()


def undone(values, answers):
    orders = torch.tensor(list(permutations(range(4))))[answers % 24]
    return values.gather(1, orders.argsort(1))


def test_a_puzzle_is_spatial_or_temporal_and_its_label_undoes_the_shuffle_and_the_flip():
    (colours, frames, rows, columns), answers = solve(CubicPuzzles(side=0.75, questions=300))
    assert frames.shape[1:] == (4, 3, 2, 6, 6) and set(answers.tolist()) == set(range(48))
    slots, places = frames // 4, 2 * (rows // 8) + columns // 8
    assert all((each == each[:, :, :1, :1, :1, :1]).all() for each in (slots, places, colours))
    slots, places = (undone(each[:, :, 0, 0, 0, 0], answers) for each in (slots, places))
    spatial, temporal = (
        (changing == torch.arange(4)).all(1) & (fixed == fixed[:, :1]).all(1)
        for changing, fixed in ((places, slots), (slots, places))
    )
    assert (spatial ^ temporal).all() and 0.4 < spatial.float().mean() < 0.6
    assert (rows.diff(dim=4) == torch.where(answers >= 24, -1, 1).view(-1, 1, 1, 1, 1, 1)).all()
    assert (frames.diff(dim=3) == 1).all() and (columns.diff(dim=5) == 1).all()

    # The guards: every colour is shown, and the crops of one puzzle lie at different places in their cells.
    assert colours.unique().tolist() == [0, 1, 2]
    for starts in (frames.amin((2, 3, 4, 5)) % 4, rows.amin((2, 3, 4, 5)) % 8, columns.amin((2, 3, 4, 5)) % 8):
        assert starts.unique().tolist() == [0, 1, 2] and starts.diff().any(1).float().mean() > 0.9


def test_a_puzzle_in_further_orders_keeps_its_flip_and_its_solution():
    task, features, answers = CubicPuzzles(shuffles=5), torch.randn(3, 2, 4, 1), torch.randint(48, (3, 2))
    shown, later = task.reshuffled(features, answers)
    solutions = undone(features.view(6, 4), answers.flatten()).repeat_interleave(5, 0)
    assert torch.equal(undone(shown.view(30, 4), later.flatten()), solutions) and len(later.unique()) > 10
    assert torch.equal(later // 24, answers.repeat_interleave(5, 1) // 24)


def test_the_published_puzzle_has_crops_of_16_by_80_by_80_from_128_frames():
    assert published_sampling("cubic-puzzles").draw(128, 25, np.random.default_rng(0)).tolist() == [list(range(128))]
    assert CubicPuzzles().pose(showing(range(128), side=224))[0].shape == (1, 1, 4, 3, 16, 80, 80)


def test_a_short_video_gets_only_spatial_puzzles_from_the_slots_that_it_fills():
    (_, frames, rows, columns), answers = solve(CubicPuzzles(questions=50), [min(each, 9) for each in range(16)])
    assert (undone((2 * (rows // 8) + columns // 8)[:, :, 0, 0, 0, 0], answers) == torch.arange(4)).all()
    assert frames.max() == 7


def test_under_a_control_the_questions_say_nothing_of_their_answers(monkeypatch):
    subsequences, answers, _ = OddOneOut(questions=1, control=True).pose(showing(range(12), videos=900))
    most_falls = (subsequences[:, :, :, 0, :, 0, 0].diff() < 0).sum(3).argmax(2)
    assert (most_falls == answers).float().mean() == pytest.approx(1 / 6, abs=0.04)

    shown, answers, _ = ask_order(ClipOrder(control=True), showing(range(12), videos=900), monkeypatch)
    true_orders = torch.tensor(list(permutations(range(3))))[answers]
    assert (shown.mean(3).argsort().argsort() == true_orders).all(2).float().mean() == pytest.approx(1 / 6, abs=0.04)

    (_, frames, rows, columns), answers = solve(CubicPuzzles(questions=450, control=True), side=8)
    cells = undone((4 * (frames // 4) + 2 * (rows // 4) + columns // 4)[:, :, 0, 0, 0, 0], answers)
    assert (cells.diff() > 0).all(1).float().mean() == pytest.approx(1 / 24, abs=0.025)
    assert ((rows.diff(dim=4)[:, 0, 0, 0, 0, 0] < 0) == (answers >= 24)).float().mean() == pytest.approx(0.5, abs=0.06)


PLAIN_3D = "{class_path: arnet.models.backbones.Plain3d, width: 1, stages: [[8], [16]], hidden: [64], grid: [1, 4, 4]}"
ON_UCF9 = {
    "odd-one-out": {
        "model.network.backbone": "arnet.models.backbones.ResNet",
        "data.size": 32,
        "data.stride": 2,
        "optimizer.lr": 0.003,
        "trainer.max_epochs": 4,
    },
    "clip-order": {
        "model.network.backbone": PLAIN_3D,
        "data.snippet_stride": 2,
        "data.stride": 5,
        "optimizer.lr": 0.001,
        "trainer.max_epochs": 12,
    },
    "cubic-puzzles": {
        "model.network.backbone": PLAIN_3D,
        "model.objective": "{side: 0.8, questions: 4}",
        "data.size": 40,
        "data.augmentation.sides": "[0.9, 1.0]",
        "trainer.max_epochs": 9,
    },
}
"""Chosen with groups 8 to 11 of the training videos held out."""


@pytest.mark.proof
@pytest.mark.parametrize("method", ON_UCF9)
def test_it_beats_chance_on_held_out_videos_but_not_under_its_control(method, shared, tmp_path_factory, tmp_path):
    flags = [f"--{key}={value}" for key, value in ({"data.augmentation.colour": 0} | ON_UCF9[method]).items()]
    assert_learns_only_from_its_signal(method, small_ucf9(shared, tmp_path_factory), tmp_path, *flags)
