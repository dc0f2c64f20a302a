"""``arnet extract``, and what reads its datasets: fit, predict, inspect and feature banks."""

import io
import json
import os
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

import arnet
from arnet.core.errors import ArnetError
from arnet.data.inputs.bank import Bank
from arnet.data.inputs.features import read_features
from arnet.data.pack import sharding
from arnet.data.pack.feature_writer import Item, SplitSource, write_features
from arnet.data.store.dataset import Description, Split
from arnet.data.store.packing import Features, Packing
from arnet.data.store.shards import Sample
from arnet.data.synthetic import write_video
from arnet.data.video.encode import VideoFacts
from arnet.data.video.long_playback import ArrayPlayback
from arnet.data.video.sampling import Sampling
from arnet.data.video.sliding import SlidingWindow
from arnet.inference.features import FeatureExtractor, facts_of_features
from arnet.models.embedding import Embedder
from tests.modules.test_ava import generated
from tests.support.helpers import (
    ARNET,
    METHODS,
    NO_WANDB,
    build,
    counting,
    digests,
    fit_arguments,
    labels_of,
    last,
    noise_video,
    ok,
    read_csv,
    refused,
    run,
    samples,
    score,
    weights,
)

ONE_STEP = (*NO_WANDB, "--trainer.limit_train_batches", 1, "--trainer.limit_val_batches", 0)


def extract(checkpoint, data, out, *flags):
    return run("extract", "--ckpt_path", checkpoint, "--data.root", data, "--out", out, *flags)


def array_of(sample):
    return np.load(io.BytesIO(sample.video), allow_pickle=False)


def facts(frames, fps, digest="", **more):
    return VideoFacts(frames, fps, 1, 1, False, True, digest, **more)


def assert_predict_repeats_the_test(checkpoint, videos, out, *flags):
    score(checkpoint, out)
    row = read_csv(out / "predictions.csv")[0]
    (result,) = json.loads(ok(run("predict", "--ckpt_path", checkpoint, "--json", *flags, videos / row["video"])).out)
    assert result["predictions"][0] == {
        "label": row["predicted"],
        "score": pytest.approx(float(row["score"]), abs=1e-5),
    }


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Six videos of two seconds, of which one in the test split is also in the training split, and a bad file."""
    folder = tmp_path_factory.mktemp("small")
    for number, split in enumerate(["train"] * 4 + ["test"] * 2):
        noise_video(folder / "videos" / split / "ab"[number % 2] / f"{number}.mp4", number % 5, frames=20, fps=10)
    (folder / "videos" / "train" / "a" / "bad.mp4").touch()
    ok(run("pack", folder / "videos", folder / "data", "--max_skipped", 0.5))
    return folder


@pytest.fixture(scope="module")
def features(small, trained):
    """From a network of other classes."""
    shutil.copy(last(trained), small / "extractor.ckpt")
    ok(extract(small / "extractor.ckpt", small / "data", small / "features", "--rate", 2))
    return small / "features"


def test_windows_slide_inside_the_video():
    video = facts(30, 10.0, span=[60.0, 62.9])
    numbers = SlidingWindow(Sampling(2), 0).centred_clips(video, 1)
    stored = facts_of_features(video, numbers)
    assert numbers.tolist() == [[2, 7], [12, 17], [22, 27]]
    assert stored.windows == [[60.2, 60.8], [61.2, 61.8], [62.2, 62.8]] and (stored.frames, stored.fps) == (3, 1)
    dense = SlidingWindow(Sampling(3, 7, native_stride=True), 0).centred_clips(facts(40, 10.0), 1)
    assert np.diff(dense).tolist() == [[7, 7]] * 4 and abs(dense[:, 1] - [7, 15, 25, 32]).max() <= 1
    assert SlidingWindow(Sampling(2), 2).centred_clips(facts(30, 10.0), 1).tolist() == [[5, 15], [10, 20], [15, 25]]
    uneven = facts(12, 5.5, times=[*range(0, 1000, 100), 1500, 2000])
    assert SlidingWindow(Sampling(2), 0).centred_clips(uneven, 1).tolist() == [[2, 7], [10, 11]]


def test_windows_of_an_array_start_on_frames_and_the_last_ends_with_it():
    windows = list(SlidingWindow(Sampling(2), 1.04, 0.25).over(ArrayPlayback(np.arange(19), 10.0)))
    assert [(each.start, each.end) for each in windows] == [(0, 1), (0.2, 1.2), (0.5, 1.5), (0.8, 1.8), (0.9, 1.9)]
    assert [np.stack(each.frames).tolist() for each in windows[-2:]] == [list(range(8, 18)), list(range(9, 19))]


def test_extraction_keeps_what_is_known_of_the_videos(small, features):
    assert labels_of(features) == labels_of(small / "data")
    ours, theirs = Split(features, "test"), Split(small / "data", "test")
    assert ours.leaked().tolist() == theirs.leaked().tolist() and ours.leaked().sum() == 1
    assert ours[0].facts.source_sha256 == theirs[0].facts.source_sha256 and array_of(ours[0]).shape == (4, 64, 1, 1)
    assert ours[0].facts.windows == [[0, 0.5], [0.5, 1], [1, 1.5], [1.5, 2]]
    assert read_csv(features / "skipped.csv") == read_csv(small / "data" / "skipped.csv") != []
    shown = json.loads(ok(run("inspect", features, "--json")).out)
    assert shown["splits"]["train"]["skipped"] == 1 and shown["splits"]["test"]["seconds"]["total"] == 4
    assert "64x1x1 features, from " in ok(run("inspect", features)).out


@pytest.mark.parametrize("grid", [1, 2])
def test_a_lone_window_is_the_clip_that_a_test_scores(small, trained, tmp_path, grid):
    ok(extract(last(trained), small / "data", "out", "--rate", 0.1, "--grid", grid))
    module = arnet.load(last(trained))
    data = module.datamodule(small / "data", num_workers=0)
    data.setup("test")
    with torch.no_grad():
        maps = module.network.forward_features(data.on_after_batch_transfer(next(iter(data.test_dataloader()))).clips)
    expected = maps.mean(2) if grid == 2 else maps.mean((2, 3, 4))[..., None, None]
    stored = np.concatenate([array_of(sample) for sample in samples(tmp_path / "out", "test")])
    np.testing.assert_allclose(stored, expected, atol=1e-5)


def test_an_interrupted_extraction_continues_and_bad_requests_are_refused(small, features, tmp_path, monkeypatch):
    command = (small / "extractor.ckpt", small / "data", "out", "--rate", 2)
    chunk, seen = FeatureExtractor.of_batch, []

    def interrupted_once(self, name, decoded):
        seen.append(name)
        if len(seen) == 4:
            raise KeyboardInterrupt
        return chunk(self, name, decoded)

    monkeypatch.setattr(sharding, "SHARD_VIDEOS", 2)
    monkeypatch.setattr(FeatureExtractor, "of_batch", interrupted_once)
    assert extract(*command).status == 130 and not Path("out/dataset.json").exists()
    refused(extract(*command[:-1], 3), "unfinished")
    ok(extract(*command))
    assert len(seen) == 4 + 4  # the first shard's two videos are not computed again
    assert samples(tmp_path / "out", "train") == samples(features, "train")
    before = digests(tmp_path / "out")
    ok(extract(*command))
    refused(extract(*command[:-1], 3), "another dataset")
    assert digests(tmp_path / "out") == before
    refused(extract(*command[:2], small / "videos"), "not an empty folder")
    refused(extract(*command[:2], "other", "--grid", 3), "--grid 3", "side is 2")
    refused(extract(command[0], features, "other"), "holds features")


def test_predict_runs_the_recorded_extractor(small, features, tmp_path):
    ok(run(*fit_arguments(features, "run", *ONE_STEP, method="loupe")))
    checkpoint, moved = last(tmp_path / "run"), tmp_path / "moved.ckpt"
    assert_predict_repeats_the_test(checkpoint, small / "videos", tmp_path / "out")
    predict = ("predict", "--ckpt_path", checkpoint, "--json")
    video = noise_video(tmp_path / "new" / "one.mp4", frames=20, fps=10)
    ok(run("pack", "new", "packed", "--format", "unlabelled"))
    ok(extract(small / "extractor.ckpt", "packed", "stored", "--rate", 2))
    (small / "extractor.ckpt").rename(moved)
    try:
        refused(run(*predict, video), "extractor.ckpt", "--extractor")
        refused(run(*predict, "--extractor", checkpoint, video), "other weights")
        results = json.loads(ok(run(*predict, "--extractor", moved, video, "packed", "stored")).out)
        assert results[0]["predictions"] == results[1]["predictions"] == results[2]["predictions"]
    finally:
        moved.rename(small / "extractor.ckpt")


def test_lfb_beside_a_stored_bank_has_no_teacher_and_predict_fills_the_bank(small, features, tmp_path):
    flags = ("--data.bank", features, "--data.bank_window", 3, "--optimizer.lr", 0.05, "--schedule.warmup", 0)
    ok(run(*fit_arguments(small / "data", "run", *ONE_STEP, *flags, method="lfb")))
    stored = weights(last(tmp_path / "run"))
    assert not any("teacher" in name for name in stored) and stored["network.head.blocks.0.project.weight"].any()
    assert_predict_repeats_the_test(last(tmp_path / "run"), small / "videos", tmp_path / "out")


def bank_of(folder, spans):
    """Each step holds its own second. `spans` are a split, a recording, a start and a length."""

    def items(split):
        for _, digest, start, steps in (span for span in spans if span[0] == split):
            seconds = np.arange(start, start + steps, dtype=np.float32).reshape(-1, 1, 1, 1)
            yield Item(f"{digest}{start}", ("a",), facts(steps, 1.0, digest, span=[start, start + steps]), [seconds])

    sources = {
        split: SplitSource([span for span in spans if span[0] == split], lambda _, split=split: items(split))
        for split in ("train", "test")
    }
    write_features(folder, Description(["a"], False, None, {}, Packing(), [""], "", features=Features(1)), sources)
    return folder


def test_a_bank_gives_the_window_around_a_clip_from_its_whole_recording(tmp_path):
    spans = [("train", "x", 10, 3), ("train", "x", 12, 3), ("train", "x", 16, 9), ("train", "y", 0, 30)]
    root = bank_of(tmp_path / "bank", [*spans, ("test", "x", 7, 3), ("test", "z", 0, 2)])
    bank = pickle.loads(pickle.dumps(Bank(root, "train", 5)))

    def around(digest, start, numbers):
        found = bank(Sample(b"", "clip", (), facts(50, 10.0, digest, span=[start, start + 5])), np.array(numbers))
        assert found["bank"].shape == (len(numbers), 5, 1) and not found["bank"][~found["bank_mask"]].any()
        return [row[mask, 0].tolist() for row, mask in zip(found["bank"], found["bank_mask"], strict=True)]

    # Held-out seconds 7 to 9 stay out, the overlap at 12 comes once, and nobody has second 15.
    assert around("x", 10, [[0, 9], [20, 29], [40, 49]]) == [[10, 11, 12], [10, 11, 12, 13, 14], [12, 13, 14, 16]]
    assert around("z", 0, [[0, 9]]) == [[0, 1]]
    for digest, start in (("w", 10), ("x", 40)):
        with pytest.raises(ArnetError, match="lacks clip"):
            around(digest, start, [[0, 9]])


def test_stored_objects_are_never_unpickled():
    np.save(file := io.BytesIO(), np.full((1, 1, 1, 1), None))
    with pytest.raises(ArnetError, match="not an array of features"):
        read_features(Sample(file.getvalue(), "odd", (), facts(1, 1.0)), np.array([[0]]))


@pytest.mark.parametrize(
    "method", [pytest.param(each, marks=() if each == "two-stream" else pytest.mark.proof) for each in METHODS]
)
def test_every_method_gives_features_that_do_not_depend_on_batch_mates(method):
    torch.manual_seed(0)
    module, data = build(method, "tiny", 5)
    clips, extras = data.example(3, data.sampling.frames, data.size)
    clips[1] /= 3
    embed = Embedder(module.network.eval(), (clips[:2], {name: each[:2] for name, each in extras.items()}))
    together = embed(clips, extras)
    assert together.shape == (3, embed.width, 1, 1) and not torch.equal(together[0], together[1])
    alone = embed(clips[2:], {name: each[2:] for name, each in extras.items()})
    torch.testing.assert_close(alone, together[2:], atol=1e-4 * float(together.abs().max()), rtol=0)


@pytest.mark.proof
def test_an_hour_takes_no_more_memory_than_a_minute(trained, tmp_path):
    peaks = []
    for seconds in (60, 3600):
        write_video(Path(f"videos{seconds}/long.mp4"), counting(np.arange(2 * seconds) % 1000), fps=2)
        ok(run("pack", f"videos{seconds}", f"data{seconds}", "--format", "unlabelled"))
        flags = ("--ckpt_path", str(last(trained)), "--data.root", f"data{seconds}", "--out", f"out{seconds}")
        _, status, usage = os.wait4(os.posix_spawn(ARNET, [ARNET, "extract", *flags], os.environ), 0)
        assert status == 0
        peaks.append(usage.ru_maxrss / 1024)
    (sample,) = samples(tmp_path / "out3600", "unlabelled")
    assert len(array_of(sample)) == 3600 and sample.facts.windows[-1] == [3599, 3600]
    print(f"Peak memory: {peaks[0]:.0f} MiB for a minute, {peaks[1]:.0f} MiB for an hour")
    assert peaks[1] - peaks[0] < 100  # the hour's clips come to 760 MiB


@pytest.mark.proof
@pytest.mark.parametrize(
    ("method", "packing", "flags"),
    [
        ("coviar", ("--compressed",), ()),
        ("two-stream", ("--flow",), ("--data.frames", 1, "--data.snippet", 11)),
        ("adaframe", (), ()),
    ],
)
def test_other_inputs_and_selectors_extract_alike_for_a_dataset_and_for_predict(
    small, tmp_path, method, packing, flags
):
    ok(run("pack", small / "videos", "data", "--max_skipped", 0.5, *packing))
    ok(run(*fit_arguments("data", "first", *ONE_STEP, *flags, method=method)))
    ok(extract(last(tmp_path / "first"), "data", "features"))
    ok(run(*fit_arguments("features", "run", *ONE_STEP, method="loupe")))
    assert_predict_repeats_the_test(last(tmp_path / "run"), small / "videos", tmp_path / "out")


@pytest.mark.proof
def test_lfb_takes_a_trained_teacher_and_leaves_it_as_it_is(toy, trained, tmp_path):
    ok(run(*fit_arguments(toy, "run", *ONE_STEP, "--teacher", last(trained), method="lfb")))
    ours = weights(last(tmp_path / "run"))
    for name, theirs in weights(last(trained)).items():
        assert torch.equal(ours[name.replace("network.", "network.teacher.", 1)], theirs)


@pytest.mark.proof
def test_a_classifier_of_people_extracts_from_videos_without_boxes(small, tmp_path):
    generated(tmp_path / "ava", 4, 4)
    ok(run("pack", "ava", "data"))
    ok(run(*fit_arguments("data", "first", *ONE_STEP, method="slowfast")))
    ok(extract(last(tmp_path / "first"), small / "data", "features"))
    ok(run(*fit_arguments("features", "run", *ONE_STEP, method="loupe")))
    assert_predict_repeats_the_test(last(tmp_path / "run"), small / "videos", tmp_path / "out")


@pytest.mark.proof
def test_lfb_trains_and_extracts_with_a_bank_of_stored_boxes(small, tmp_path):
    rows = (f"{name},{frame},4,4,24,24" for name in labels_of(small / "data") for frame in range(20))
    Path("boxes.csv").write_text("\n".join(["video,frame,x1,y1,x2,y2", *rows]))
    ok(run("pack", small / "videos", "data", "--max_skipped", 0.5, "--boxes", "boxes.csv"))
    assert "Stored: annotated boxes." in ok(run("inspect", "data")).out
    ok(run(*fit_arguments("data", "run", *ONE_STEP, "--variant", "boxes", method="lfb", epochs=3)))
    assert weights(last(tmp_path / "run"))["network.head.blocks.0.project.weight"].any()
    assert "80x1x1" in ok(extract(last(tmp_path / "run"), "data", "features")).out
