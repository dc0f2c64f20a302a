"""The mechanisms of the depth descriptors, and their figures on MSRAction3D."""

import numpy as np
import pytest

from arnet.classical.codebook import BagOfWords
from arnet.classical.depth.actor import Actor, find_actor
from arnet.classical.depth.dmm_hog import DmmHog
from arnet.classical.depth.elm import KernelElm
from arnet.classical.depth.hon4d import Hon4d, polychoron
from arnet.classical.depth.motion_maps import FRONT, SIDE, TOP, motion_maps
from arnet.classical.depth.mpdmm import Mpdmm, binary_patterns
from arnet.classical.depth.refinement import RefinedSvm
from arnet.classical.depth.steering import M3dlskStv, interest_points
from arnet.core.recording import Recording
from tests.support.helpers import NO_WANDB, column, last, ok, run, score

AXES = (FRONT, SIDE, TOP)
every_descriptor = pytest.mark.parametrize("descriptor", [DmmHog, Hon4d, M3dlskStv, Mpdmm])


def waving(length=10):
    """Millimetres: a rounded body, and a hand that rises beside it and comes nearer."""
    frames = np.zeros((length, 60, 80), np.uint16)
    frames[:, 10:54, 30:44] = 2500 + 2 * np.arange(-7, 7) ** 2
    for time, frame in enumerate(frames):
        frame[40 - 3 * time : 47 - 3 * time, 42:52] = 2300 - 30 * time
    return frames


def describe(descriptor, frames):
    return descriptor(Recording(frames, "depth"))


def assert_same(these, those):
    for name, rows in these.items():
        assert rows.any()
        np.testing.assert_allclose(rows, those[name], atol=1e-4)


def plate(depths):
    return Actor(np.tile(np.array(depths, np.float32)[:, None, None], (1, 12, 16)), distance=300.0)


@every_descriptor
def test_the_unit_of_depth_does_not_matter(descriptor):
    assert_same(describe(descriptor(), waving()), describe(descriptor(), waving() * 5))


def test_large_frames_give_the_actor_that_small_ones_do():
    small, large = (find_actor(waving(3).repeat(times, 1).repeat(times, 2)) for times in (4, 8))
    np.testing.assert_array_equal(small.depth, large.depth)
    assert small.distance == large.distance


def test_a_wall_furniture_and_stray_readings_are_not_the_actor():
    room = np.random.default_rng(0).normal(4000, 15, waving().shape).astype(np.uint16)
    room[:, 30:, :12] = 2400
    room[3, 5, 5], room[4, 20:24, 60:64], room[5, 2, 70] = 300, 65535, 0
    np.testing.assert_array_equal(find_actor(np.where(waving() > 0, waving(), room)).depth, find_actor(waving()).depth)


def test_the_floor_is_not_the_actor():
    room = np.minimum(4000, 2600 * 24 / np.maximum(np.arange(60) - 30, 1)).astype(np.uint16)[:, None]
    frames = np.where(waving() > 0, waving(), room)
    found, alone = (np.count_nonzero(find_actor(each).depth) for each in (frames, waving()))
    assert found == pytest.approx(alone, rel=0.1)


def test_a_still_sequence_has_empty_motion_maps():
    maps = motion_maps(find_actor(waving()[:1].repeat(5, 0)), AXES, 0.1)
    assert len(maps) == 3 and not any(each.any() for each in maps)


def test_reversing_time_leaves_the_motion_maps_unchanged():
    forwards, backwards = (motion_maps(find_actor(waving()[::step]), AXES, 0.1) for step in (1, -1))
    for one, other in zip(forwards, backwards, strict=True):
        assert one.any() and np.array_equal(one, other)


@pytest.mark.parametrize("travel", [10, 25])
def test_a_plate_that_moves_in_depth_sweeps_a_band_as_long_as_its_travel(travel):
    front, side, top = motion_maps(plate(300 + np.arange(travel + 1)), AXES, 0.1)
    assert not front.any()
    assert side.shape == (12, travel + 1) and side.all()
    assert top.shape == (travel + 1, 16) and top.all()


def test_dmm_hog_has_the_papers_22080_values():
    assert sum(rows.size for rows in describe(DmmHog(), waving()).values()) == 22_080


def test_there_are_120_unit_projectors_with_12_neighbours_at_36_degrees():
    projectors = polychoron().astype(float)
    assert projectors.shape == (120, 4) and np.linalg.norm(projectors, axis=1) == pytest.approx(1)
    angles = np.sort(np.degrees(np.arccos((projectors @ projectors.T).clip(-1, 1))))
    assert angles[:, 1:13] == pytest.approx(36) and angles[:, 13] == pytest.approx(60)


@pytest.mark.parametrize("adaptive", [True, False])
def test_a_cells_histogram_sums_to_1_and_ignores_an_offset_in_depth(adaptive):
    actor, histograms = find_actor(waving()), Hon4d((2, 2, 2), adaptive).histograms
    assert histograms(actor)[:, :120].sum(1) == pytest.approx(1, abs=1e-5)
    farther = actor._replace(depth=actor.depth + 50 * (actor.depth > 0).astype(np.float32))
    np.testing.assert_allclose(histograms(farther), histograms(actor), atol=1e-6)


@pytest.mark.parametrize("speed", [-2, 2])
def test_the_normals_of_a_plane_that_approaches_or_recedes_lean_that_way_in_time(speed):
    (histogram,) = Hon4d((1, 1, 1), adaptive=False, perturbations=0).histograms(plate(300 + speed * np.arange(30)))
    mean = histogram @ polychoron()
    assert mean / np.linalg.norm(mean) == pytest.approx(np.array([0, 0, np.sign(speed), -1]) / 2**0.5, abs=0.02)


def test_refinement_adds_projectors_where_the_support_vectors_are_dense():
    """Projector 7 is the densest of all, but only in videos that lie far from the margin."""
    rng, videos, labels = np.random.default_rng(0), [], np.arange(60) % 2
    for place, label in enumerate(labels):
        cell = np.full((7, 120), 1e-3, np.float32)
        cell[:, 3], cell[:, 5] = (0.3, 0.1) if label else (0.31, 0.09)
        if place >= 6:
            cell = np.full((7, 120), 1e-3, np.float32)
            cell[:, 7], cell[:, 9 + label] = 0.8, 0.2
        videos.append({"normals": (cell + 1e-4 * rng.random(cell.shape, np.float32)).reshape(1, -1)})
    assert sum(video["normals"] for video in videos)[0, :120].argmax() == 7
    projectors = RefinedSvm(added=8, densest=2).learn(videos, labels, rng)["projectors"]
    assert projectors[:120].tolist() == list(range(120))
    assert sorted(projectors[120:] % 120) == [3] * 6 + [5] * 2


def test_static_clutter_yields_no_interest_points():
    clutter = np.zeros_like(waving())
    clutter[:, 20:30, 60:70], clutter[:, 40:50, 62:72] = 2600, 2200
    assert not any(points.size for points in interest_points(find_actor(clutter), 0.03))
    alone, amid = (interest_points(find_actor(frames), 0.03) for frames in (waving(), waving() + clutter))
    for points, with_clutter in zip(alone, amid, strict=True):
        assert points.size and np.array_equal(points, with_clutter)


def test_rearranging_patches_changes_the_histogram_of_vectors_and_not_that_of_kernels():
    def scene(*places):
        frames = np.zeros((24, 100, 100), np.uint16)
        for (start, y, x), (down, across) in zip(places, [(0, 4), (4, 0), (4, 4)], strict=True):
            for step in range(4):
                top, left = y + down * step, x + across * step
                frames[start + step, top : top + 8, left : left + 8] = 2000
        return describe(M3dlskStv(scales=(1, 2), motion_points=9999), frames)

    scenes = [scene((4, 4, 4), (10, 4, 70), (16, 70, 30)), scene((16, 70, 70), (4, 40, 4), (4, 4, 60))]
    (encoder := BagOfWords(16)).fit(scenes, np.random.default_rng(0))
    one, other = map(encoder, scenes)
    np.testing.assert_array_equal(one["m3dlsk"], other["m3dlsk"])
    assert np.count_nonzero(one["m3dlsk"]) == 16 and abs(one["stv"] - other["stv"]).sum() > 1


def test_the_zero_angle_map_is_the_front_one_and_an_oblique_one_is_new():
    level, oblique = Mpdmm(turns=(0, 45), tilts=()).maps(Recording(waving(), "depth"))
    actor = find_actor(waving())
    np.testing.assert_allclose(level, abs(np.diff(actor.depth[:, ::2, ::2], axis=0)).sum(0), rtol=1e-6)
    patterns = describe(Mpdmm(turns=(45, 0, 90), tilts=(90,)), waving())["patterns"].reshape(4, -1)
    assert oblique.any() and all(np.corrcoef(patterns[0], other)[0, 1] < 0.9 for other in patterns[1:])


def test_a_pattern_has_a_bit_for_each_greater_neighbour():
    assert binary_patterns(np.array([[0, 9, 0], [7, 5, 5], [0, 1, 0]], np.float32))[1, 1] == 0b1001


def test_the_elms_weights_are_the_closed_form():
    rng, labels = np.random.default_rng(0), np.arange(12) % 3
    rows = rng.normal(size=(12, 5))
    videos = [{"patterns": row[None]} for row in rows]
    state = KernelElm().learn(videos, labels, rng, cost=10.0, gamma=2.0)
    squared = np.square(rows[:, None] - rows).sum(2)
    kernel = np.exp(-2 * squared / squared[squared > 0].mean())
    weights = np.linalg.inv(np.eye(12) / 10 + kernel) @ np.where(labels[:, None] == np.arange(3), 1, -1)
    np.testing.assert_allclose(state["weights"], weights)
    np.testing.assert_allclose(KernelElm().decide(state, videos), kernel @ weights)


@pytest.fixture(scope="module")
def msr_action3d(shared, tmp_path_factory):
    data = tmp_path_factory.mktemp("msr") / "data"
    ok(run("pack", shared / "data" / "msr-action3d", data, "--format", "msr-action3d"))
    return data


@pytest.mark.proof
@pytest.mark.parametrize(
    ("method", "published", "allowed"),
    [("dmm-hog", 85.5, 3), ("hon4d", 88.9, 3), ("m3dlsk-stv", 95.4, None), ("mpdmm", 94.8, None)],
)
def test_msr_action3d_cross_subject(method, published, allowed, msr_action3d, tmp_path, capsys):
    ok(run("fit", "--method", method, "--data.root", msr_action3d, "--run_dir", tmp_path / "run", *NO_WANDB))
    top1 = 100 * score(last(tmp_path / "run"), tmp_path / "out", "--report_clips", 0)["metrics"]["top1"]
    ((_, held_out),) = column(tmp_path / "run", "train/held_out_accuracy")
    with capsys.disabled():
        print(f"\n{method}: {top1:.1f}% against {published}%; {held_out:.1%} on held-out training subjects")
    # A method that follows a survey has no target, so it is only held above a fault.
    assert top1 >= (published - allowed if allowed else 80)
