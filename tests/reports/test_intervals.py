import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from arnet.core.labels import LabelSpace
from arnet.metrics.evaluation import evaluate_classes
from arnet.metrics.scores import Scores
from arnet.metrics.statistics import Share
from arnet.reports.intervals import Estimate, Runs, holm, resampled_counts
from tests.support.simulated import World, rates

UNEVEN = (100, 50, 20, 10, 5, 4, 3, 2, 2)
# Each with the gain whose detection is counted.
WORLDS = {
    "one seed": (World(300, 0.8), 0.07),
    "3 seeds, 3 points apart": (World(300, 0.8, 3, 0.1), 0.1),
    "30 videos": (World(30, 0.8), 0.18),
    "near 100%": (World(300, 0.98), 0.018),
    "3 splits that overlap": (World(150, 0.8, splits=3, overlap=True), 0.06),
    "3 seeds that are alike": (World(300, 0.8, 3), 0.06),
    "3 seeds, 8 points apart": (World(300, 0.8, 3, 0.3), 0.18),
    "2 seeds, 4 points apart": (World(300, 0.8, 2, 0.15), 0.18),
    "3 seeds near 100%": (World(300, 0.99, 3, 0.2), 0),
    "3 seeds on 30 videos": (World(30, 0.9, 3, 0.2), 0),
    "3 seeds on 3 splits": (World(150, 0.8, 3, 0.15, 3), 0.08),
    "30 videos near 100%": (World(30, 0.98), 0),
    "mean of uneven classes": (World(sum(UNEVEN), 0.8, sizes=UNEVEN), 0.18),
    "mean of classes with one video": (World(40, 0.8, sizes=(1,) * 40), 0.15),
    "mean of classes with two": (World(80, 0.8, sizes=(2,) * 40), 0.12),
    "mAP": (World(200, 1.5, rule="map"), 0.25),
    "mAP of 3 seeds": (World(200, 1.5, 3, 0.1, rule="charades"), 0.4),
    "interpolated mAP of 40 videos": (World(40, 1.5, rule="activitynet"), 0.6),
    "GAP": (World(200, 1.5, rule="gap"), 0.25),
}
# Clips of one recording, which tend to be right or wrong together.
RECORDED = {
    "60 recordings of 4 to 7 clips": (World(330, 0.8, clips=(4, 5, 6, 7), kinship=0.8), 0.12),
    "the same, 3 seeds": (World(330, 0.8, 3, 0.1, clips=(4, 5, 6, 7), kinship=0.8), 0.14),
    "the same, near 100%": (World(330, 0.98, clips=(4, 5, 6, 7), kinship=0.8), 0),
    "the same, but unrelated clips": (World(330, 0.8, clips=(4, 5, 6, 7)), 0.07),
    "40 recordings of 1 to 100 clips": (World(784, 0.6, clips=(100, 50, 20, 10, 5, 4, 3, 2, 1, 1), kinship=0.3), 0.14),
    "9 people": (World(450, 0.85, clips=(50,), kinship=0.2), 0.08),
    "9 folds of one person": (World(10, 0.8, splits=9, clips=(10,), kinship=0.3), 0.16),
    "mean of 20 classes of 3 recordings": (World(300, 0.8, sizes=(15,) * 20, clips=(5,), kinship=0.8), 0.12),
    "mean of 50 classes of one recording": (World(250, 0.8, sizes=(5,) * 50, clips=(5,), kinship=0.8), 0.14),
    "mAP of 60 recordings": (World(240, 1.5, rule="map", clips=(4,), kinship=0.6), 0.4),
}


@pytest.mark.parametrize("name", list(WORLDS)[:4])
def test_intervals_hold_the_truth_and_equals_are_seldom_told_apart(name):
    coverage, false_positives = rates(WORLDS[name][0], 300, resamples=200)
    assert 0.91 <= coverage <= 0.99 and false_positives <= 0.085  # 95% and 5%, within three standard errors


@pytest.mark.proof
@pytest.mark.parametrize("name", WORLDS)
def test_coverage_false_positives_and_power(name):
    world, gain = WORLDS[name]
    coverage, false_positives, *power = rates(world, 2000, gain)
    print(f"\n{name}: coverage {coverage:.1%}, false positives {false_positives:.1%}, power for {gain}: {power}")
    assert 0.925 <= coverage <= 0.99 and false_positives <= 0.075
    assert min(power, default=1) >= (0.25 if world.seeds == 2 else 0.5)


@pytest.mark.proof
@pytest.mark.parametrize("name", RECORDED)
def test_clips_of_one_recording_need_to_be_drawn_together(name):
    world, gain = RECORDED[name]
    coverage, false_positives, *power = rates(world, 2000, gain)
    by_video = rates(world, 500, by_video=True)
    print(f"\n{name}: coverage {coverage:.1%}, false positives {false_positives:.1%}, power for {gain}: {power}")
    print("drawn by video: coverage {:.1%}, false positives {:.1%}".format(*by_video))
    assert 0.925 <= coverage <= 0.99 and false_positives <= 0.075
    assert min(power, default=1) >= 0.5
    assert (by_video[0] < 0.925) == (world.kinship > 0)


def estimate(*seeds):
    counts, shares = (
        resampled_counts(len(seeds[0])),
        [Share(np.array(each, bool), np.zeros(len(each), int)) for each in seeds],
    )
    resampled = [share(counts, np.arange(len(counts))) for share in shares]
    return Estimate.of([Runs(np.mean(seeds, 1), np.array(resampled), len(counts))])


@pytest.mark.parametrize(("right", "videos"), [(0, 10), (8, 10), (48, 48), (900, 1000)])
def test_one_checkpoints_interval_is_jeffreys(right, videos):
    trials = videos - (0 < right < videos)  # the unbiased variance divides by one fewer
    low, high = stats.beta.interval(0.95, right / videos * trials + 0.5, (1 - right / videos) * trials + 0.5)
    expected = min(low, right / videos), max(high, right / videos)
    assert estimate(np.arange(videos) < right).interval() == pytest.approx(expected, abs=0.03 * (high - low))


@pytest.mark.parametrize(("won", "lost"), [(4, 0), (8, 1), (12, 6), (30, 15)])
def test_two_checkpoints_test_is_near_mcnemars(won, lost):
    ours, theirs = ([1] * 60 + [0] * 40 + [side] * won + [1 - side] * lost for side in (1, 0))
    # The exact test's p-value, without and with the outcome itself.
    least, most = 2 * stats.binom.cdf([lost - 1, lost], won + lost, 0.5)
    difference = estimate(ours).against(estimate(theirs))
    assert (3 * least + most) / 4 < difference.p < most
    assert (difference.low > 0) == (difference.p < 0.05)
    assert estimate(ours).against(estimate(ours)).p == 1


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


@pytest.mark.parametrize("rule", ["accuracy", "hit", "map", "charades", "activitynet", "gap"])
@settings(max_examples=15)
@given(seed=st.integers(0, 999), multi_label=st.booleans())
def test_a_resampled_ranking_is_that_of_its_repeated_videos(rule, seed, multi_label):
    random, videos = np.random.default_rng(seed), 26
    names = tuple(f"{'verb' if n < 9 else 'noun'}/{n}" for n in range(24))
    space = LabelSpace(names, multi_label or rule in ("accuracy", "hit"))
    truth = np.hstack([np.eye(size, dtype=bool)[random.integers(size, size=videos)] for size in space.part_sizes])
    if space.independent:
        truth = random.random(truth.shape) < 0.1
    scores = (random.integers(1, 6, truth.shape) / 5).astype(np.float32)  # many ties

    def evaluated(rows):
        labels = torch.tensor(truth[rows]).long()
        labels = labels if space.multi_label else labels.argmax(1)
        return evaluate_classes(
            Scores(torch.arange(len(rows)), torch.tensor(scores[rows]), labels, torch.zeros(0)), space, rule
        )

    statistics = evaluated(np.arange(videos)).statistics
    # A video's copies tie, which the rules that rank ties one by one cannot follow, so theirs are only left out.
    counts = random.integers(0, 2 if rule in ("charades", "activitynet", "gap") else 4, videos)
    places = random.permutation(videos)
    shuffled = counts[np.argsort(places), None].astype(np.float32)
    repeated = evaluated(np.arange(videos).repeat(counts)).metrics
    for name in {"map", "gap"} & set(statistics):
        assert statistics[name](shuffled, places)[0] == pytest.approx(repeated[name], abs=1e-6)


def test_a_mean_over_classes_varies_as_a_stratified_sample_does():
    classes = [[1, 0], [1, 1, 0], [1] * 15 + [0] * 5]
    share = Share(np.concatenate(classes) > 0, np.repeat([0, 4, 7], [2, 3, 20]))
    expected = sum(np.var(each, ddof=1) / len(each) for each in classes) / 3**2
    assert share(resampled_counts(25), np.arange(25)).var() == pytest.approx(expected, rel=0.1)
