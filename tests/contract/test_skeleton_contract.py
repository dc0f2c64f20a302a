"""What every skeleton method must do: the contract of the other networks, as far as it applies."""

import copy
import json
import time
from itertools import cycle

import numpy as np
import pytest
import torch

import arnet
from arnet.core import experiments
from arnet.core.batch import Batch
from arnet.core.skeletons import SKELETONS
from arnet.models import cost
from arnet.modules import VideoModule
from tests.contract import test_method_contract as contract
from tests.support.helpers import (
    NO_WANDB,
    assert_same_run,
    build,
    clips_for,
    column,
    fit_arguments,
    last,
    methods_of,
    methods_page,
    ok,
    read_csv,
    refused,
    run,
    score,
    spawn,
)
from tests.support.waiting import Waits

METHODS = methods_of("skeleton")
VARIANTS = [(method, name) for method in METHODS for name in experiments.read("method", method)["variants"]]
every_method = pytest.mark.parametrize("method", METHODS)
MOVES = {"raise left": (9, 1), "lower left": (9, -1), "raise right": (10, 1), "lower right": (10, -1)}
"""A wrist of COCO's, and its direction. Each pair shows the same poses, so only their order tells them apart."""


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def write_moves(folder, counts):
    """One person of any size and place, in pixels, for 6 to 19 frames."""
    rng = np.random.default_rng(0)
    figure = rng.uniform(-1, 1, (17, 2))
    for split, count in counts.items():
        for number in range(count):
            name = list(MOVES)[number % len(MOVES)]
            (wrist, direction), frames = MOVES[name], rng.integers(6, 20)
            poses = figure + rng.normal(0, 0.05, (17, 2)) + rng.normal(0, 0.01, (frames, 17, 2))
            poses[:, wrist, 1] -= np.linspace(0, 1, frames)[::direction]
            poses = np.dstack([rng.uniform(50, 200) * poses + rng.uniform(400, 800, 2), np.ones((frames, 17))])
            rows = [{"image_id": frame, "keypoints": pose.ravel().tolist()} for frame, pose in enumerate(poses)]
            (path := folder / split / name / f"{split}{number}.json").parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(rows))


def packed_moves(folder, counts):
    write_moves(folder / "files", counts)
    ok(run("pack", folder / "files", folder / "data", "--modality", "skeleton"))
    return folder / "data"


@pytest.fixture(scope="module")
def moves(tmp_path_factory):
    return packed_moves(tmp_path_factory.mktemp("moves"), {"train": 16, "val": 4, "test": 5})


@pytest.fixture(scope="module")
def checkpoint(moves):
    ok(run(*fit_arguments(moves, moves.with_name("run"), "--variant", "joint-bone", *NO_WANDB, method="st-gcn")))
    return last(moves.with_name("run"))


@every_method
def test_the_published_network_builds_with_the_size_on_its_page(method):
    with torch.device("meta"):
        parameters = cost.parameter_count(build(method, "paper")[0].network)
    assert f"| {parameters:,} |" in methods_page(method), "run `make docs`"


@pytest.mark.proof
@pytest.mark.parametrize(
    ("method", "row", "kind", "unused"),
    [
        ("st-gcn", ("ST-GCN", "300x25x2"), "ntu", 0),
        ("st-gcn", ("ST-GCN", "300x18x2"), "openpose18", 0),
        # The authors' shifts in time also hold one across joints for each channel, which stays at zero.
        ("shift-gcn", ("Shift-GCN", "300x25x2"), "ntu", 2 * (4 * 64 + 3 * 128 + 3 * 256)),
    ],
)
def test_it_has_the_size_of_its_authors_network(shared, method, row, kind, unused):
    reference = next(
        each for each in read_csv(shared / "reference-figures.csv") if (each["method"], each["input"]) == row
    )
    with torch.device("meta"):
        module, data = build(method, "paper", reference["classes"], ("--model.network.skeleton", kind))
        gmacs = cost.multiply_adds(module.eval(), clips_for(data, 1)) / 1e9
    assert cost.parameter_count(module) + unused == int(reference["parameters"])
    assert gmacs == pytest.approx(float(reference["gmacs_per_view"]), abs=0.005)


def assert_keeps_the_contract(method, variant=None):
    module, data = contract.shaken(method, variant)
    contract.assert_every_parameter_learns(copy.deepcopy(module), data)
    contract.assert_runs_in_bf16(module, data)
    contract.assert_scores_are_sound(module, data, order_aware=True)
    module.to("meta").train()
    clips, labels = clips_for(data).to("meta"), torch.zeros(2, dtype=torch.long, device="meta")
    for stage in [stage.name for stage in module.staging.stages] or [""]:
        module.objective.stage = stage
        with Waits() as waits:
            module.objective(module.network, Batch(clips, labels, labels))["loss"].backward()
        assert not waits.found


@every_method
def test_gradients_bf16_batch_mates_order_and_waits(method):
    assert_keeps_the_contract(method)


@pytest.mark.proof
@pytest.mark.parametrize(("method", "variant"), VARIANTS)
def test_a_variant_keeps_the_contract(method, variant):
    assert_keeps_the_contract(method, variant)


@pytest.mark.proof
@every_method
def test_it_grows_with_its_scale_and_takes_each_recipe_and_skeleton(method):
    with torch.device("meta"):
        tiny, small, paper = (cost.parameter_count(build(method, scale)[0]) for scale in ("tiny", "small", "paper"))
        assert tiny < small < paper
        for recipe, kind in zip(experiments.read("method", method)["recipes"], cycle(SKELETONS)):
            assert recipe in ("finetune", *experiments.names("dataset"))
            module, data = build(method, "paper", 10, ("--recipe", recipe, "--model.network.skeleton", kind))
            assert module.eval()(clips_for(data, 1)).shape == (1, 10)


@every_method
def test_its_checkpoint_gives_the_scores_that_it_gave_when_saved(method, moves, tmp_path, monkeypatch):
    trained = []
    monkeypatch.setattr(VideoModule, "on_fit_end", lambda module: trained.append(module))
    ok(run(*fit_arguments(moves, "run", "--data.batch_size", 8, *NO_WANDB, method=method)))
    loaded = arnet.load(last(tmp_path / "run"))
    clips = clips_for(loaded.datamodule())
    assert clips.shape == (2, 3, 8, 17, 2)
    with torch.no_grad():
        torch.testing.assert_close(loaded(clips), trained[0].eval()(clips), atol=0, rtol=0)


@pytest.mark.proof
def test_commands_for_pictures_refuse_it_in_one_line(checkpoint, moves, tmp_path):
    file = next(moves.with_name("files").rglob("*.json"))
    for command in (("explain", file), ("probe",), ("export", "--out", "x.pt2"), ("extract", "--out", "features")):
        refused(run(*command, "--ckpt_path", checkpoint), checkpoint, "reads skeleton")
    assert not list(tmp_path.iterdir())


def test_pictures_and_skeletons_are_not_taken_for_each_other(moves, toy, tmp_path):
    refused(run(*fit_arguments(toy, "run", *NO_WANDB, method="st-gcn")), toy, "reads skeletons")
    refused(run(*fit_arguments(moves, "run", *NO_WANDB, method="tsn")), moves, "skeleton")


@pytest.mark.proof
def test_profile_streams_and_fine_tuning(checkpoint, moves, tmp_path):
    figures = json.loads(ok(run("profile", "--method", "as-gcn", "--scale", "tiny", "--json")).out)
    assert figures["input"] == "8x25x2" and figures["gmacs_per_view"] > 0
    refused(run("profile", "--method", "st-gcn", "--data.skeleton", "coco"), "--model.network.skeleton")
    refused(run("profile", "--method", "as-gcn", "--data.frames", 10), "--data.frames")
    scores = {}
    for name, flags in {"both": (), "joint": ("--stream", "joint"), "bone": ("--stream", "bone")}.items():
        score(checkpoint, tmp_path / name, *flags)
        scores[name] = tuple(row["score"] for row in read_csv(tmp_path / name / "predictions.csv"))
    assert len(set(scores.values())) == 3
    ok(run(*fit_arguments(moves, "tuned", "--init_from", checkpoint, *NO_WANDB, method="st-gcn")))


@pytest.mark.proof
def test_a_network_of_silhouettes_gives_features_of_files_but_no_map_or_export(toy, tmp_path):
    rng = np.random.default_rng(0)
    for number in range(4):
        (folder := tmp_path / "masks" / "train" / ("jump", "run")[number % 2]).mkdir(parents=True, exist_ok=True)
        np.save(file := folder / f"{number}.npy", rng.integers(0, 2, (45, 48, 48), np.uint8))
    ok(run("pack", "masks", "data", "--modality", "silhouette"))
    ok(run(*fit_arguments("data", "run", "--data.batch_size", 4, *NO_WANDB)))
    trained = ("--ckpt_path", last(tmp_path / "run"))
    ok(run("extract", *trained, file, "--out", "features"))
    with np.load("features/3.npz") as stored:
        assert stored["start"].tolist() == [0, 0.5] and not np.allclose(*stored["features"])
    refused(run("extract", *trained, "--data.root", toy, "--out", "other"), "holds video", "silhouette")
    refused(run("explain", *trained, file), "reads silhouette")
    refused(run("export", *trained, "--out", "x.pt2"), "reads silhouette")


@pytest.mark.proof
def test_only_strided_clips_are_looped():
    for flags, loops in [((), True), (("--data.stride", "null"), False), (("--scale", "tiny"), False)]:
        with torch.device("meta"):
            assert build("st-gcn", "paper", flags=flags)[0].network.streams.joint.front_end.replay == loops


@pytest.mark.proof
def test_a_run_that_is_stopped_or_recomputes_is_the_same_run(moves, tmp_path, monkeypatch):
    def arguments(name, *flags):
        moving = ("--model.network.front_end.turn", 10, "--model.objective.links_length", 1, "--data.batch_size", 8)
        return fit_arguments(moves, name, *moving, *flags, *NO_WANDB, method="as-gcn", epochs=4)

    ok(run(*arguments("whole")))
    ok(run(*arguments("recomputed", "--recompute", "true")))
    assert_same_run(tmp_path / "whole", tmp_path / "recomputed")
    with monkeypatch.context() as patch:
        patch.setattr(VideoModule, "on_train_epoch_end", lambda module: setattr(module.trainer, "should_stop", True))
        ok(run(*arguments("stopped")))
    assert len(column(tmp_path / "stopped", "train/loss")) == 2
    ok(run(*arguments("stopped")))
    assert_same_run(tmp_path / "whole", tmp_path / "stopped")


@pytest.fixture(scope="module")
def many_moves(tmp_path_factory):
    return packed_moves(tmp_path_factory.mktemp("many-moves"), {"train": 128, "test": 100})


@pytest.mark.proof
@every_method
def test_tiny_learns_which_joint_moves_which_way(method, many_moves, tmp_path):
    start = time.process_time()
    ok(run("fit", "--method", method, "--scale", "tiny", "--data.root", many_moves, "--run_dir", "run", *NO_WANDB))
    seconds = time.process_time() - start
    top1 = score(last(tmp_path / "run"), tmp_path / "out")["metrics"]["top1"]
    print(f"{method}: top-1 {top1:.1%}, fit {seconds:.0f} CPU s")
    assert top1 >= 0.9


@pytest.mark.proof
@every_method
def test_two_processes_train_and_predict_repeats_the_test(method, moves, tmp_path):
    two = ("--trainer.accelerator", "cpu", "--trainer.devices", 2, "--data.batch_size", 4)
    ok(spawn(*fit_arguments(moves, "run", *two, *NO_WANDB, method=method, epochs=2)))
    assert score(last(tmp_path / "run"), tmp_path / "out", "--protocol", "2x1")["videos"]["evaluated"] == 5
    rows = read_csv(tmp_path / "out" / "predictions.csv")
    files = [next(moves.with_name("files").glob(f"{row['video']}*")) for row in rows]
    predicted = ok(run("predict", "--ckpt_path", last(tmp_path / "run"), "--protocol", "2x1", "--json", *files))
    for row, result in zip(rows, json.loads(predicted.out), strict=True):
        best = {"label": row["predicted"], "score": pytest.approx(float(row["score"]), abs=1e-5)}
        assert result["predictions"][0] == best


@pytest.mark.proof
def test_st_gcn_learns_msr_action3d_from_other_subjects(shared, tmp_path):
    ok(run("pack", shared / "data" / "msr-action3d", "data", "--format", "msr-action3d", "--modality", "skeleton"))
    ok(run("fit", "--method", "st-gcn", "--scale", "small", "--data.root", "data", "--run_dir", "run", *NO_WANDB))
    top1 = score(last(tmp_path / "run"), tmp_path / "out")["metrics"]["top1"]
    print(f"st-gcn on MSRAction3D: top-1 {top1:.1%}")
    assert top1 >= 0.8
