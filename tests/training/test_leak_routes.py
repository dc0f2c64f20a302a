"""The less direct ways by which weights meet a held-out video."""

import json
import shutil
import tarfile
from pathlib import Path

import lightning
import numpy as np
import pytest
import torch
import torchvision

import arnet
from arnet.data.store.dataset import Split
from tests.support.helpers import (
    NO_WANDB,
    REPOSITORY,
    class_folders,
    fit_arguments,
    last,
    noise_video,
    ok,
    refused,
    run,
    score,
)
from tests.support.simulated import scores_of, write_result

ONE_STEP = (*NO_WANDB, "--trainer.limit_train_batches", 1, "--data.num_workers", 0)
SEEN = ["test/jump/seen.mp4"]


def fit(data, folder, *flags, method="tsn"):
    ok(run(*fit_arguments(data, folder, *ONE_STEP, *flags, method=method)))
    return last(Path(folder))


def extract(checkpoint, data, out):
    ok(run("extract", "--ckpt_path", checkpoint, "--data.root", data, "--out", out))


def plain_trainer():
    quiet = {"logger": False, "enable_progress_bar": False, "enable_model_summary": False}
    return lightning.Trainer(max_steps=1, enable_checkpointing=False, limit_val_batches=0, **quiet)


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """A run, and `later`, a benchmark whose test split has one of its videos among 5."""
    folder = tmp_path_factory.mktemp("first")
    ok(run("pack", class_folders(folder / "videos", count=2), folder / "data", "--into", "train"))
    fit(folder / "data", folder / "run")
    class_folders(folder / "later-videos/train", count=2, seed=100)
    class_folders(folder / "later-videos/test", count=2, seed=200)
    shutil.copy(folder / "videos/jump/0.mp4", folder / "later-videos" / SEEN[0])
    ok(run("pack", folder / "later-videos", folder / "later"))
    description = folder / "later/dataset.json"
    description.write_text(json.dumps(json.loads(description.read_text()) | {"benchmark": "diving48"}))
    return folder


@pytest.fixture
def format_4(tmp_path, monkeypatch):
    with tarfile.open(REPOSITORY / "tests/released/format-4.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path / "format-4")


def test_what_an_extractor_has_seen_is_no_part_of_a_benchmarks_official_figure(first):
    extract(last(first / "run"), first / "later", "features")
    report = score(fit("features", "head", method="loupe"), Path("out"))
    assert (report["videos"]["leaked"], report["leaks"], report["with_leaks"]["videos"]) == (1, SEEN, 5)
    ours, theirs = (Split(root, "test").footprints() for root in (Path("features"), first / "later"))
    assert ours.tobytes() == theirs.tobytes()
    assert Split(Path("features"), "test").summary.leaked == 1


def test_a_banks_extractor_counts_too(first):
    extract(last(first / "run"), first / "later", "bank")
    checkpoint = fit(first / "later", "run", "--data.bank", "bank", method="lfb")
    assert score(checkpoint, Path("out"))["leaks"] == SEEN


def test_features_are_unchecked_if_their_extractor_was(first):
    content = torch.load(last(first / "run"), weights_only=True)
    content["arnet"]["unknown_footage"] = True
    torch.save(content, "unknown.ckpt")
    extract("unknown.ckpt", first / "later", "features")
    report = score(checkpoint := fit("features", "head", method="loupe"), Path("out"))
    assert report["videos"]["leaked"] is None and "The features are of unknown.ckpt" in " ".join(report["notes"])

    with np.load("features/test/index.npz") as index:
        as_before = {key: index[key] for key in index if not key.startswith(("extractor", "footprints"))}
    np.savez("features/test/index.npz", **as_before)
    report = score(checkpoint, Path("out"))
    assert report["videos"]["leaked"] is None and "from before arnet 0.7" in " ".join(report["notes"])


def test_an_unlabelled_clip_gives_away_its_recording():
    class_folders(Path("videos/train"), count=2)
    class_folders(Path("videos/test"), count=1, seed=10)
    noise_video(Path("videos/test/jump/match7_clip1.mp4"), 20)
    noise_video(Path("videos/unlabelled/match7_clip2.mp4"), 21)
    noise_video(Path("videos/unlabelled/other.mp4"), 22)
    ok(run("pack", "videos", "data"))
    pretext = fit("data", "pretext", method="cubic-puzzles")
    assert score(pretext, Path("out"))["leaks"] == ["test/jump/match7_clip1.mp4"]
    assert score(fit("data", "supervised"), Path("other"))["leaks"] == []


def test_a_plain_trainer_does_not_forget_that_an_old_checkpoint_had_other_videos(format_4):
    shutil.copytree("videos/train", "again/test")
    ok(run("pack", "again", "again-data"))
    ok(run("pack", "videos/val", "other", "--into", "train"))
    model = arnet.load("runs/frame/checkpoints/last.ckpt")
    trainer = plain_trainer()
    trainer.fit(model, model.datamodule("other", num_workers=0))
    trainer.save_checkpoint("tuned.ckpt")
    assert score("tuned.ckpt", Path("out"), "--data.root", "again-data")["videos"]["leaked"] is None


def test_an_old_checkpoint_that_is_tuned_on_its_own_moved_dataset_is_checked(format_4):
    start = ("--init_from", "runs/frame/checkpoints/last.ckpt", "--model.network.backbone.width", 2)
    assert score(fit("data", "tuned", *start, method="tsm"), Path("out"))["videos"]["leaked"] == 0


def test_a_trainers_ckpt_path_brings_its_own_footage(first):
    model = arnet.load(fit(first / "later", "clean"))
    data = model.datamodule(num_workers=0)
    plain_trainer().test(model, data, ckpt_path=last(first / "run"), verbose=False, weights_only=True)
    assert model.leaks.found.sum() == 1


def test_someone_elses_fine_tune_of_a_published_network_was_trained_on_unknown_videos(first):
    torch.save(torchvision.models.video.r3d_18(num_classes=5).state_dict(), "theirs.pth")
    small = ("--data.frames", 2, "--data.size", 32, "--data.batch_size", 2)
    report = score(fit(first / "later", "run", "--init_from", "theirs.pth", *small, method="r3d"), Path("out"))
    assert report["videos"]["leaked"] is None and len(report["started_from"]) == 1
    probed = run("probe", "--ckpt_path", last(Path("run")), "--trainer.limit_test_batches", 1, "--data.num_workers", 0)
    assert "leaks are not ruled out" in ok(probed).out


def test_a_fusion_does_not_vouch_for_the_count_of_an_old_report():
    write_result("old", *scores_of([1, 0, 1]), trained_on_this_dataset=False)
    write_result("other", *scores_of([1, 1, 0]), method="tsn")
    assert json.loads(ok(run("fuse", "old", "other", "--json")).out)["videos"]["leaked"] is None


def test_a_mean_says_which_split_is_unchecked():
    for split in (1, 2, 3):
        videos = {"expected": 2, "evaluated": 2, "skipped": 0, "leaked": None if split == 2 else 0}
        report = write_result(f"{split}", *scores_of([1, 0]), benchmark="ucf101", official_split=split)
        Path(f"{split}/report.json").write_text(json.dumps(report | {"videos": videos}))
    assert ok(run("mean", 1, 2, 3)).out.endswith("Leaks are not ruled out on split 2: its report says why.\n")


def test_a_finished_run_is_not_the_fine_tune_of_a_starting_file_that_has_changed(first):
    start = fit(first / "data", "start")
    tuned = fit_arguments(first / "data", "tuned", *ONE_STEP, "--init_from", start, method="tsn")
    ok(run(*tuned))
    fit(first / "data", "start")  # which is finished, and so stays as it is
    assert "already finished" in ok(run(*tuned)).err
    fit(first / "data", "start", "--trainer.max_epochs", 2)
    refused(run(*tuned), f"{start} has changed", "--config tuned/config.yaml")
    assert "Resuming" in ok(run("fit", "--config", "tuned/config.yaml", "--trainer.max_epochs", 2)).err
