"""Four pretext tasks and their controls on held-out videos. `make proofs` runs them, and prints the figures."""

import pytest

from arnet.data.synthetic import write_task
from tests.support.helpers import ok, run
from tests.support.pretexts import assert_learns_only_from_its_signal, small_ucf9

pytestmark = pytest.mark.proof


@pytest.mark.parametrize("method", ["motion-statistics", "cycle-consistency", "layer-separation"])
def test_it_beats_its_baseline_and_its_control_does_not(method, shared, tmp_path_factory, tmp_path):
    assert_learns_only_from_its_signal(method, small_ucf9(shared, tmp_path_factory), tmp_path, protocol="2x1")


def test_the_arrow_of_time_is_learned_from_real_videos(shared, tmp_path_factory, tmp_path):
    flags = (
        *("--model.objective.groups", 8, "--data.frames", 8, "--data.snippet_stride", 3, "--data.size", 32),
        *("--model.network.front_end.normalise", "true", "--model.network.front_end.bound", 3),
        *("--trainer.max_epochs", 14),
    )
    data = small_ucf9(shared, tmp_path_factory)
    assert_learns_only_from_its_signal("arrow-of-time", data, tmp_path, *flags, protocol="8x1")


def test_the_arrow_of_time_is_learned_from_falling_discs_and_not_under_its_control(tmp_path):
    write_task("fall", tmp_path / "both", {"train": 192, "test": 96})
    for number, video in enumerate(sorted(tmp_path.glob("both/*/falling/*.mp4"))):
        (folder := tmp_path / "videos" / video.parts[-3] / "ab"[number % 2]).mkdir(parents=True, exist_ok=True)
        video.rename(folder / video.name)
    ok(run("pack", "videos", "data"))
    assert_learns_only_from_its_signal("arrow-of-time", "data", tmp_path, "--trainer.max_epochs", 5, protocol="1x1")
