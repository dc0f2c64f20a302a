from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arnet.data.loading.plan import BLOCK, WINDOW, plan_evaluation, plan_training, training_steps
from arnet.data.video.sampling import Sampling

sizes = {"videos": st.integers(1, 300), "batch_size": st.integers(1, 20), "ranks": st.integers(1, 9)}


@given(**sizes, epoch=st.integers(0, 5))
def test_training_covers_every_video_in_equal_steps(videos, batch_size, ranks, epoch):
    plans = [plan_training(videos, batch_size, 0, epoch, rank, ranks) for rank in range(ranks)]
    steps = training_steps(videos, batch_size, ranks)
    assert {len(plan) for plan in plans} == {steps}
    batches = [batch for plan in plans for batch in plan]
    assert all(1 <= len(batch) <= batch_size for batch in batches)
    seen = np.concatenate(batches)
    assert set(seen) == set(range(videos))
    assert len(seen) == max(videos, steps * ranks)


@given(**sizes)
def test_evaluation_covers_every_video_and_gives_every_rank_a_batch(videos, batch_size, ranks):
    plans = [plan_evaluation(videos, batch_size, rank, ranks) for rank in range(ranks)]
    assert all(len(plan[0]) for plan in plans)
    seen = np.concatenate([batch for plan in plans for batch in plan])
    assert set(seen) == set(range(videos))
    whole = [batch.tolist() for batch in plan_evaluation(videos, batch_size)]
    batches = [batch.tolist() for rank in range(ranks) for batch in plan_evaluation(videos, batch_size, rank, ranks)]
    assert sorted(batches) == whole[:1] * max(0, ranks - len(whole)) + whole


def test_the_order_depends_on_the_seed_and_epoch_alone():
    def order(seed, epoch):
        return np.concatenate(plan_training(500, 8, seed, epoch)).tolist()

    assert order(1, 2) == order(1, 2)
    assert len({tuple(order(seed, epoch)) for seed in (0, 1) for epoch in (0, 1)}) == 4


def test_neighbours_are_read_close_together_but_seldom_share_a_batch():
    order = np.concatenate(plan_training(100_000, 16, 0, 0))
    read_at = np.argsort(order)
    assert np.mean(np.abs(np.diff(read_at)) <= WINDOW + BLOCK) > 0.85
    assert np.mean(np.diff(read_at // 16) == 0) < 0.05


def test_no_batch_of_one_is_left_over():
    assert [len(batch) for batch in plan_training(17, 8, 0, 0)] == [8, 5, 4]


@given(length=st.integers(8, 400), frames=st.integers(1, 8), seed=st.integers(0, 99))
def test_every_draw_has_one_frame_in_each_segment(length, frames, seed):
    (numbers,) = Sampling(frames).draw(length, 30, np.random.default_rng(seed))
    segments = pairwise(segment * length // frames for segment in range(frames + 1))
    assert all(start <= number < stop for number, (start, stop) in zip(numbers, segments, strict=True))


@given(
    length=st.integers(1, 100),
    sampling=st.builds(Sampling, st.integers(1, 32), st.none() | st.integers(1, 8), st.integers(1, 11)),
    clips=st.integers(1, 10),
)
def test_only_real_frames_are_sampled(length, sampling, clips):
    numbers = np.vstack([sampling.draw(length, 25, np.random.default_rng(0)), sampling.spread(length, 25, clips)])
    assert numbers.shape == (clips + 1, sampling.frames * sampling.snippet)
    assert numbers.min() >= 0 and numbers.max() < length


@pytest.mark.parametrize(
    ("sampling", "length", "fps", "clips", "expected"),
    [
        (Sampling(4), 40, 30, 1, [[5, 15, 25, 35]]),
        (Sampling(2), 40, 30, 2, [[5, 25], [15, 35]]),
        (Sampling(3, stride=2), 11, 30, 1, [[3, 5, 7]]),
        (Sampling(3, stride=2), 11, 30, 3, [[0, 2, 4], [3, 5, 7], [6, 8, 10]]),
        (Sampling(3, stride=2), 9, 60, 1, [[0, 4, 8]]),
        (Sampling(3, stride=2), 3, 15, 1, [[0, 1, 2]]),
        (Sampling(3, stride=2, native_stride=True), 5, 60, 1, [[0, 2, 4]]),
        (Sampling(4, stride=2), 4, 30, 1, [[0, 2, 3, 3]]),
        (Sampling(2, snippet=3), 10, 60, 1, [[2, 3, 4, 6, 7, 8]]),
    ],
)
def test_evaluation_clips(sampling, length, fps, clips, expected):
    assert sampling.spread(length, fps, clips).tolist() == expected
