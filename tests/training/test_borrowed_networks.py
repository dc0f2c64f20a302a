"""Teachers, extractors and banks must be what a run believes them to be."""

import json
import shutil

import pytest
import torch

import arnet
from tests.support.helpers import NO_WANDB, fit_arguments, last, noise_video, ok, read_json, refused, run, score

ONE_STEP = (*NO_WANDB, "--trainer.limit_train_batches", 1)


def fit(data, folder, method, *flags, epochs=1):
    return run(*fit_arguments(data, folder, *ONE_STEP, *flags, method=method, epochs=epochs))


def extract(checkpoint, data, out, *flags):
    return ok(run("extract", "--ckpt_path", checkpoint, "--data.root", data, "--out", out, *flags))


@pytest.fixture(scope="module")
def splits(tmp_path_factory):
    """Two splits of six videos, each of which tests on two that the other trains on, and a run on the first."""
    folder = tmp_path_factory.mktemp("splits")
    for name, held_out in (("first", (4, 5)), ("second", (0, 1))):
        for number in range(6):
            split = "test" if number in held_out else "train"
            noise_video(folder / f"{name}-videos" / split / "ab"[number % 2] / f"{number}.mp4", number)
        ok(run("pack", folder / f"{name}-videos", folder / name, "--flow", "dis"))
    ok(fit(folder / "first", folder / "run", "tsn"))
    return folder


def test_a_network_that_learned_the_held_out_videos_cannot_teach_and_its_features_leak(splits, tmp_path):
    trained = last(splits / "run")
    refused(fit(splits / "second", "run", "liteeval", "--teacher", trained), "2 held-out videos", "0.mp4")
    assert "marked as leaks" in extract(trained, splits / "second", "features").err
    assert read_json(tmp_path / "features" / "dataset.json")["splits"]["test"]["leaked"] == 2
    assert "leaks" not in extract(trained, splits / "first", "own").err


def test_a_run_does_not_resume_on_another_bank_and_only_some_networks_take_one(splits):
    extract(last(splits / "run"), splits / "first", "bank")
    ok(fit(splits / "first", "run", "lfb", "--data.bank", "bank"))
    refused(run("test", "--ckpt_path", last(splits / "run"), "--data.bank", "bank", *NO_WANDB), "reads no bank")
    shutil.rmtree("bank")
    extract(last(splits / "run"), splits / "first", "bank", "--rate", 4)
    refused(fit(splits / "first", "run", "lfb", "--data.bank", "bank", epochs=2), "other features")


def test_features_of_one_stream_serve_predict_which_fetches_nothing_that_a_checkpoint_names(splits, tmp_path):
    ok(fit(splits / "first", "fusion", "two-stream"))
    assert score(last(tmp_path / "fusion"), tmp_path / "rgb", "--stream", "rgb")["stream"] == "rgb"
    extract(last(tmp_path / "fusion"), splits / "first", "features", "--stream", "rgb")
    ok(fit("features", "run", "adascan"))
    video = splits / "first-videos" / "test" / "a" / "4.mp4"
    assert len(json.loads(ok(run("predict", "--ckpt_path", last(tmp_path / "run"), "--json", video)).out)) == 1
    refused(
        run("fit", "--config", "run/config.yaml", "--run_dir", "x", "--data.root", splits / "first"), "holds videos"
    )

    content = torch.load(last(tmp_path / "run"), weights_only=True)
    content["arnet"]["features"]["extractor"]["checkpoint"] = "hf://someone/anything"
    torch.save(content, "named.ckpt")
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr("arnet.published.opening.fetch")
        refused(run("predict", "--ckpt_path", "named.ckpt", video), "hf://someone/anything", "--extractor")


def test_a_student_needs_no_flow_though_its_teacher_read_it_stored(splits, tmp_path):
    said = ok(fit(splits / "first", "run", "mars", "--data.stride", 1, "--data.native_stride", "true", epochs=2))
    assert "stored dis flow" in said.err
    assert arnet.load(last(tmp_path / "run")).datamodule().settings["fields"] is None
