"""Long checks of optical flow on real pictures and videos. `make proofs` runs them, and prints the figures."""

import json
import subprocess
import sys
import time

import pytest

import arnet
from arnet.data.synthetic import write_task
from tests.support.helpers import NO_WANDB, REPOSITORY, fit_arguments, last, ok, read_csv, run, score

pytestmark = pytest.mark.proof


def test_tvl1_is_within_a_tenth_of_opencvs_error_on_middlebury(shared):
    command = [sys.executable, REPOSITORY / "benchmarks" / "flow.py", shared / "data" / "flow", "--json"]
    figures = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    print(json.dumps(figures, indent=1))
    assert list(figures) == ["Hydrangea", "RubberWhale"]
    for rows in figures.values():
        assert rows["TV-L1, bicubic"]["error"] <= 1.1 * rows["OpenCV Dual TV-L1"]["error"]


def test_a_flow_layer_alone_lets_an_image_network_see_direction(tmp_path):
    write_task("slide", tmp_path / "videos", {"train": 128, "test": 100}, seed=7)
    ok(run("pack", "videos", "data"))
    flags = ("--variant", "one-layer", "--model.network.backbone.operators.first_blocks", "null", *NO_WANDB)
    ok(run(*fit_arguments("data", "run", *flags, method="flow-of-flow", epochs=25)))
    top1 = score(last(tmp_path / "run"), tmp_path / "out")["metrics"]["top1"]
    print(f"one flow layer in a 2D trunk: top-1 {top1:.1%}")
    assert top1 >= 0.9


def test_small_scale_accuracy_of_two_streams_on_stored_flow(shared, tmp_path):
    ucf9, start = shared / "data" / "ucf9", time.process_time()
    lists = ("--annotations", ucf9 / "ucfTrainTestlist", "--split", 1)
    ok(run("pack", ucf9, "data", "--format", "ucf101", *lists, "--flow", "dis"))
    size, packed = sum(path.stat().st_size for path in tmp_path.glob("data/*/*.tar")), time.process_time()
    print(f"pack: {packed - start:.0f} CPU s, {size / 1e6:.0f} MB")

    flags = ("--data.root", "data", "--run_dir", "run", "--seed_everything", 0, *NO_WANDB)
    ok(run("fit", "--method", "two-stream", "--scale", "small", *flags))
    print(f"fit: {time.process_time() - packed:.0f} CPU s")
    checkpoint = last(tmp_path / "run")
    assert arnet.load(checkpoint).datamodule().settings["fields"] == "flow"
    choices = {"rgb": ("--stream", "rgb"), "flow": ("--stream", "flow"), "fused": ()}
    rgb, flow, fused = (score(checkpoint, tmp_path / out, *flags)["metrics"]["top1"] for out, flags in choices.items())
    print(f"two-stream, seed 0: RGB {rgb:.1%}, flow {flow:.1%}, fused {fused:.1%}")
    assert rgb >= 0.8 and flow >= 0.6 and fused >= max(rgb, flow)

    rows = read_csv(tmp_path / "fused" / "predictions.csv")[::30]
    said = ok(run("predict", "--ckpt_path", checkpoint, "--json", *(ucf9 / row["video"] for row in rows)))
    assert [each["predictions"][0]["label"] for each in json.loads(said.out)] == [row["predicted"] for row in rows]
