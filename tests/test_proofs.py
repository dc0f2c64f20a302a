"""Long checks that the methods learn what they should. `make proofs` runs them, and prints the figures."""

import json
import time

import pytest
from helpers import NO_WANDB, fit_arguments, last, ok, read_csv, run, score, spawn

from arnet.core import experiments
from arnet.data.synthetic import TASKS, write_task

pytestmark = pytest.mark.proof
every_method = pytest.mark.parametrize("method", experiments.names("method"))


@pytest.fixture(scope="module", params=TASKS)
def task(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    write_task(request.param, folder / "videos", {"train": 128, "test": 200}, seed=7)
    ok(run("pack", folder / "videos", folder / "data"))
    return request.param, folder / "data"


@every_method
def test_tiny_learns_frame_order_only_if_the_method_can_see_it(method, task, tmp_path):
    name, data = task
    start = time.perf_counter()
    ok(run("fit", "--method", method, "--scale", "tiny", "--data.root", data, "--run_dir", "run", *NO_WANDB))
    seconds = time.perf_counter() - start
    top1 = score(last(tmp_path / "run"), tmp_path / "out")["metrics"]["top1"]
    print(f"{method} on {name}: top-1 {top1:.1%}, fit {seconds:.0f} s")
    if name == "looks" or experiments.read("method", method)["about"]["order_aware"]:
        assert top1 >= 0.9
    else:
        assert 0.39 <= top1 <= 0.61  # three standard deviations of 200 coin tosses


@every_method
def test_two_processes_train(method, toy, tmp_path):
    ok(
        spawn(
            *fit_arguments(toy, "run", "--trainer.accelerator", "cpu", "--trainer.devices", 2, *NO_WANDB, method=method)
        )
    )
    assert score(last(tmp_path / "run"), tmp_path / "out")["videos"]["evaluated"] == 11


def test_small_scale_accuracy_on_nine_ucf101_classes(shared, tmp_path):
    ucf9 = shared / "data" / "ucf9"
    ok(spawn("pack", ucf9, "data", "--format", "ucf101", "--annotations", ucf9 / "ucfTrainTestlist", "--split", 1))
    top1 = {}
    for method, seed in [("tsn", 0), ("tsn", 1), ("tsm", 0)]:
        run_dir, start = tmp_path / f"{method}-{seed}", time.perf_counter()
        ok(
            spawn(
                "fit",
                "--method",
                method,
                "--scale",
                "small",
                "--data.root",
                "data",
                "--run_dir",
                run_dir,
                "--seed_everything",
                seed,
            )
        )
        seconds = time.perf_counter() - start
        top1[method, seed] = score(last(run_dir), run_dir / "test")["metrics"]["top1"]
        print(f"{method}, seed {seed}: top-1 {top1[method, seed]:.1%}, fit {seconds:.0f} s")
        rows = read_csv(run_dir / "test" / "predictions.csv")[::10]
        said = ok(run("predict", "--ckpt_path", last(run_dir), "--json", *(ucf9 / row["video"] for row in rows)))
        assert [each["predictions"][0]["label"] for each in json.loads(said.out)] == [row["predicted"] for row in rows]
    tsn = (top1["tsn", 0] + top1["tsn", 1]) / 2
    assert tsn >= 0.85
    assert abs(top1["tsm", 0] - tsn) <= 0.05
