"""The commands that open samples of depth and silhouettes."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch

from arnet.core.errors import ArnetError
from arnet.data.inputs.grey import GreyFrames
from arnet.data.loading.excerpts import excerpt
from arnet.data.store.dataset import Description
from tests.data.sources.test_lossless import depth, walker, write_frames, write_masks, write_mat
from tests.support.helpers import (
    NO_WANDB,
    REPOSITORY,
    fit_arguments,
    last,
    noise_video,
    ok,
    plain_decode,
    read_csv,
    read_json,
    refused,
    run,
    samples,
    score,
)


def test_every_command_serves_silhouettes_and_refuses_another_modality():
    masks = write_masks("original_masks.mat")
    ok(run("pack", ".", "data", "--format", "weizmann"))
    assert "silhouette sequences, without loss" in ok(run("inspect", "data")).out
    ok(run(*fit_arguments("data", "run", *NO_WANDB, method="tsn")))
    score(checkpoint := last(Path("run")), Path("results"))
    tested = {row["video"]: float(row["score"]) for row in read_csv(Path("results/predictions.csv"))}

    write_frames("new/frames", masks["daria_run"] * np.uint8(255))
    np.save("new/array.npy", masks["daria_run"])
    noise_video(Path("clip.mp4"))
    result = run("predict", "--ckpt_path", checkpoint, "new", "clip.mp4", "--json")
    refused(result, "clip.mp4: not silhouette data")
    scores = {each["video"]: each["predictions"][0]["score"] for each in json.loads(result.out)}
    assert scores == pytest.approx(dict.fromkeys(["new/array.npy", "new/frames"], tested["daria_run"]), abs=1e-4)
    (timeline,) = json.loads(
        ok(
            run(
                "predict",
                "--ckpt_path",
                checkpoint,
                "new/frames",
                "--timeline",
                "--window",
                0.2,
                "--step",
                0.04,
                "--json",
            )
        ).out
    )
    assert (timeline["windows"], timeline["seconds"]) == (4, 8 / 25)  # the rate of its training data

    sample = next(each for each in samples(Path("data"), "test") if each.name == "daria_run")
    assert (
        (plain_decode(excerpt(sample, GreyFrames("silhouette")).video, "gray") > 128) == masks["daria_run"]
    ).mean() > 0.999
    with pytest.raises(ArnetError, match="`flow`, which this needs, is only for video"):
        Description.read(Path("data")).pack_again(flow="tvl1")


def test_a_model_of_video_refuses_depth(trained):
    write_frames("frames", depth(0))
    write_mat("a.mat", depth(0))
    result = run("predict", "--ckpt_path", last(trained), "frames", "a.mat")
    refused(result, "a.mat: not a video")
    assert "frames: 16-bit frames are depth" in result.err

    content = torch.load(last(trained), weights_only=True)
    del content["arnet"]["packing"]["modality"]  # as before there was depth
    torch.save(content, "released.ckpt")
    (scored,) = json.loads(ok(run("predict", "--ckpt_path", "released.ckpt", "frames", "--json")).out)
    assert scored["video"] == "frames"


@pytest.mark.proof
def test_the_weizmann_sweep_leaves_each_actor_out_and_mean_and_compare_pool_the_folds():
    # lena has two more clips, one of them mislabelled, so the mean of the folds is not the pooled figure.
    write_masks("original_masks.mat", lena_run2=walker(1, 20), lena_walk2=walker(1, 21))
    for fold in range(1, 10):
        ok(run("pack", ".", f"data/weizmann-{fold}", "--format", "weizmann", "--split", fold))
    planned = json.loads(ok(run("sweep", REPOSITORY / "experiments/sweeps/weizmann.yaml", "--dry_run", "--json")).out)
    rows, folders = [], []
    for each in (each for each in planned["runs"] if "--method=mhi" in each["flags"]):
        ok(run("fit", *each["flags"], "--run_dir", each["folder"], *NO_WANDB))
        folders.append(Path(each["folder"], "test"))
        score(last(Path(each["folder"])), folders[-1])
        rows += read_csv(folders[-1] / "predictions.csv")
    assert len({row["video"] for row in rows}) == len(rows) == 20
    pooled = np.mean([row["label"] == row["predicted"] for row in rows])
    assert pooled != pytest.approx(np.mean([read_json(each / "report.json")["metrics"]["top1"] for each in folders]))
    assert json.loads(ok(run("mean", *folders, "--json")).out)["metrics"]["top1"] == pytest.approx(pooled)
    assert f"{100 * pooled:.1f}" in ok(run("compare", "runs/weizmann")).out

    report = read_json(folders[0] / "report.json")
    (folders[0] / "report.json").write_text(json.dumps(report | {"settings": {"pack.modality": "video"}}))
    refused(run("mean", *folders), "differ in their modality")


@pytest.mark.proof
def test_a_hand_crafted_checkpoint_has_a_page_uploads_and_a_timeline():
    write_masks("original_masks.mat", daria_walk=walker(4, 30))
    ok(run("pack", ".", "data", "--format", "weizmann"))
    ok(run(*fit_arguments("data", "run", *NO_WANDB, method="mhi")))
    ok(run("test", "--ckpt_path", last(Path("run")), "--out", "results", "--wandb.upload_videos", 1))
    page = Path("results/report.html").read_text()
    assert "each described whole" in page and '"clip":' in page
    (uploaded,) = Path("results").glob("wandb/*run-2*/files/media/videos/**/*.mp4")
    assert plain_decode(uploaded.read_bytes(), "gray").shape == (8, 32, 48)
    np.save("long.npy", np.concatenate([walker(1), walker(4)]))
    flags = ("--timeline", "--window", 8 / 30, "--step", 8 / 30, "--json")
    (timeline,) = json.loads(ok(run("predict", "--ckpt_path", last(Path("run")), "long.npy", *flags)).out)
    assert [segment["label"] for segment in timeline["segments"]] == ["walk", "run"]


@pytest.mark.proof
def test_a_hand_crafted_timeline_of_a_video_scores_its_window_as_predict_does(toy, toy_videos):
    ok(run(*fit_arguments(toy, "run", *NO_WANDB, method="mhi")))
    arguments = ("predict", "--ckpt_path", last(Path("run")), next(toy_videos.glob("test/*/*.mp4")), "--json")
    (whole,), (timeline,) = (
        json.loads(ok(run(*arguments, *more)).out) for more in ((), ("--timeline", "--window", 99))
    )
    (segment,), best = timeline["segments"], whole["predictions"][0]
    assert (segment["label"], segment["score"]) == (best["label"], pytest.approx(best["score"], abs=1e-3))
