"""A checkpoint carries the footage that it has seen, and scores leave that out."""

import json
import shutil

import lightning
import numpy as np
import pytest
import torch

import arnet
from arnet.data.store.dataset import Split
from arnet.data.store.footprints import FOOTPRINT, footprints_in, is_among
from arnet.data.video.signature import LENGTH
from tests.support.helpers import (
    NO_WANDB,
    class_folders,
    column,
    fit_arguments,
    last,
    noise_video,
    ok,
    read_csv,
    read_json,
    reencode,
    refused,
    run,
    score,
)
from tests.support.simulated import scores_of, write_result

ONE_STEP = (*NO_WANDB, "--trainer.limit_train_batches", 1)
CLASSES = ("jump", "run")


def fit(data, folder, *flags, method="tsn"):
    return ok(run(*fit_arguments(data, folder, *ONE_STEP, *flags, method=method)))


@pytest.fixture(scope="module")
def gone(tmp_path_factory):
    """A run whose dataset was deleted, and `later`, whose test split has 3 of its videos among 7."""
    folder = tmp_path_factory.mktemp("gone")
    class_folders(folder / "videos", count=3)
    ok(run("pack", folder / "videos", folder / "data", "--into", "train"))
    fit(folder / "data", folder / "run")
    shutil.rmtree(folder / "data")

    later = folder / "later-videos"
    class_folders(later / "train", count=2, seed=100)
    class_folders(later / "test", count=2, seed=200)
    shutil.copy(folder / "videos/jump/0.mp4", later / "test/jump/renamed.mp4")
    reencode(folder / "videos/jump/1.mp4", later / "test/jump/encoded.avi")
    reencode(folder / "videos/run/4.mp4", later / "test/run/encoded.avi")
    ok(run("pack", later, folder / "later"))
    return folder


SEEN = ["test/jump/encoded.avi", "test/jump/renamed.mp4", "test/run/encoded.avi"]


def test_renamed_and_re_encoded_videos_leak_though_the_dataset_is_gone(gone, tmp_path):
    report = score(last(gone / "run"), tmp_path / "out", "--data.root", gone / "later")
    assert (report["videos"]["leaked"], report["leaks"]) == (3, SEEN)
    rows = read_csv(tmp_path / "out/predictions.csv")
    right = [row["label"] == row["predicted"] for row in rows if row["video"] not in SEEN]
    assert len(rows) == 7 and report["metrics"]["top1"] == sum(right) / 4

    model = arnet.load(last(gone / "run"))
    trainer = lightning.Trainer(logger=False, enable_progress_bar=False)
    (logged,) = trainer.test(model, model.datamodule(gone / "later"), verbose=False)
    assert logged["test/top1"] == sum(right) / 4 and len(model.evaluation.scores.positions) == 4


def test_where_every_video_leaks_there_is_no_score(gone, tmp_path):
    ok(run("pack", gone / "videos", "again", "--into", "test"))
    report = score(last(gone / "run"), tmp_path / "out", "--data.root", "again")
    assert (report["metrics"], report["videos"]["leaked"], report["without_leaks"]["videos"]) == ({}, 6, 0)
    assert "no score" in report["notes"][0] and "top1" in report["with_leaks"]["metrics"]
    refused(run("compare", "out"), "out", "all its videos leak")
    refused(run("probe", "--ckpt_path", last(gone / "run"), "--data.root", "again"), "trained on all")


def test_the_footage_travels_through_fine_tunes_on_other_data(gone, toy, tmp_path):
    fit(toy, "second", "--init_from", last(gone / "run"))
    said = fit(gone / "later", "third", "--init_from", last(tmp_path / "second")).err
    assert "pre-trained on 3 of the held-out videos" in said
    shutil.rmtree("second")
    ok(run("fit", "--config", "third/config.yaml", "--trainer.max_epochs", 2))
    report = score(last(tmp_path / "third"), tmp_path / "out")
    assert report["leaks"] == SEEN and len(report["started_from"]) == 1


def test_the_footage_travels_from_a_teacher(gone, tmp_path):
    ok(run("pack", gone / "later-videos/train", "clean", "--into", "train"))
    fit("clean", "student", "--teacher", last(gone / "run"), method="liteeval")
    assert score(last(tmp_path / "student"), tmp_path / "out", "--data.root", gone / "later")["leaks"] == SEEN


def test_validation_in_fit_leaves_out_what_the_starting_checkpoint_has_seen(gone, tmp_path):
    videos = shutil.copytree(gone / "later-videos", tmp_path / "videos")
    (videos / "test").rename(videos / "val")
    ok(run("pack", videos, "data"))
    fit("data", "tuned", "--init_from", last(gone / "run"))
    report = score(last(tmp_path / "tuned"), tmp_path / "out", command="validate")
    ((_, logged),) = column(tmp_path / "tuned", "val/top1")
    assert logged == pytest.approx(report["metrics"]["top1"]) != report["with_leaks"]["metrics"]["top1"]


def test_features_keep_what_identifies_their_videos(gone, trained, tmp_path):
    ok(run("pack", gone / "videos", "data", "--into", "train"))
    for source, out in ("data", "features"), (gone / "later", "later"):
        ok(run("extract", "--ckpt_path", last(trained), "--data.root", source, "--out", out))
    fit("features", "head", method="loupe")
    assert score(last(tmp_path / "head"), tmp_path / "out", "--data.root", "later")["leaks"] == SEEN


def test_a_seen_video_gives_away_its_group_but_equal_group_names_of_other_footage_do_not(gone, tmp_path):
    shutil.copy(gone / "videos/jump/0.mp4", "seen.mp4")
    for number in range(4):
        noise_video(tmp_path / f"{number}.mp4", 300 + number)
    rows = ["seen.mp4,jump,test,a", "0.mp4,jump,test,a", "1.mp4,run,test,b", "2.mp4,run,train,c", "3.mp4,jump,train,d"]
    (tmp_path / "list.csv").write_text("\n".join(["path,label,split,recording", *rows]))
    ok(run("pack", "list.csv", "data"))
    assert score(last(gone / "run"), tmp_path / "out", "--data.root", "data")["leaks"] == ["0.mp4", "seen.mp4"]


def test_a_report_names_the_benchmark_that_the_weights_were_pre_trained_on(gone, tmp_path):
    content = torch.load(last(gone / "run"), weights_only=True)
    content["arnet"]["pretrained_on"] = ["imagenet-1k", "kinetics700"]
    torch.save(content, "pretrained.ckpt")
    data = shutil.copytree(gone / "later", tmp_path / "data")
    own = score("pretrained.ckpt", tmp_path / "own", "--data.root", data)
    assert (own["pretrained_on"], own["videos"]["leaked"]) == (["imagenet-1k", "kinetics700"], 3)
    description = read_json(data / "dataset.json") | {"benchmark": "kinetics400"}
    (data / "dataset.json").write_text(json.dumps(description))
    report = score("pretrained.ckpt", tmp_path / "out", "--data.root", data)
    assert report["videos"]["leaked"] is None and report["leaks"] == SEEN
    assert "pre-trained on kinetics700, which shares videos with kinetics400" in " ".join(report["notes"])


def leaky_result(out, right, leaks, **changes):
    """As `test` writes it, with the leaks left out of the headline."""
    report = write_result(out, *scores_of(right), method=out, **changes)
    kept = [is_right for number, is_right in enumerate(right) if f"{number}.mp4" not in leaks]
    clean = {"videos": len(kept), "metrics": {"top1": sum(kept) / len(kept)}}
    whole = {"videos": len(right), "metrics": {"top1": report["metrics"]["top1"]}}
    changes |= {"metrics": clean["metrics"], "without_leaks": clean, "with_leaks": whole, "leaks": leaks}
    write_result(out, *scores_of(right), method=out, **changes)


def test_compare_and_fuse_leave_out_the_videos_that_leak_for_any_result(tmp_path):
    leaky_result("tsm", [1, 1, 1, 0, 0, 0], ["0.mp4", "1.mp4"])
    write_result("tsn", *scores_of([0, 0, 1, 1, 0, 0]), method="tsn")
    (table,) = json.loads(ok(run("compare", "tsm", "tsn", "--baseline", "tsn", "--json")).out)["tables"]
    assert {row["name"]: row["metrics"]["top1"]["mean"] for row in table["rows"]} == {"tsn": 0.5, "tsm": 0.25}
    assert (table["videos"]["evaluated"], table["videos"]["left_out"]) == (4, 2)
    fused = json.loads(ok(run("fuse", "tsm", "tsn", "--weights", 2, 1, "--json")).out)
    assert (fused["metrics"]["top1"], fused["with_leaks"]["metrics"]["top1"]) == (0.25, 0.5)


@pytest.mark.parametrize("key", ["started_from", "validation_fingerprint"])
def test_seeds_are_not_pooled_if_their_starting_file_or_their_validation_videos_changed(key):
    for seed, digest in enumerate("aab"):
        changed = {key: [digest] if key == "started_from" else digest}
        write_result(
            f"results/{seed}", *scores_of([1, 0, 1]), seed=seed, settings={"init_from": "start.ckpt"}, **changed
        )
    (table,) = json.loads(ok(run("compare", "results", "--json")).out)["tables"]
    assert sorted(row["seeds"] for row in table["rows"]) == [[0, 1], [2]]


def test_a_second_dataset_may_not_hold_a_re_encoded_test_video(gone):
    flags = ("--data.second_root", "second", *ONE_STEP)
    ok(run("pack", gone / "videos", "second", "--into", "train"))
    videos = shutil.copytree(gone / "later-videos", "videos", ignore=shutil.ignore_patterns("renamed.mp4"))
    ok(run("pack", videos, "data"))
    refused(run(*fit_arguments("data", "run", *flags, method="cool-tsn")), "second", "holds out")


def test_a_footprint_has_88_bytes_and_is_the_same_in_every_release(gone):
    (stored,) = torch.load(last(gone / "run"), weights_only=True)["arnet"]["footage"].values()
    assert stored.numel() * stored.element_size() == 6 * 88
    index = {
        "digests": np.array(["ab" * 32], "S64"),
        "rows": {"frames": np.array([30])},
        "profiles": np.array([(0.0, 1.0, 30.0)], [("start", "f8"), ("end", "f8"), ("fps", "f8")]),
        "signatures": (np.arange(LENGTH) ** 2 % 251).astype(np.uint8)[None],
    }
    (footprint,) = footprints_in(index, 1)
    assert (footprint["motion"][:4].tolist(), footprint["look"][:4].tolist()) == ([-16, 46, 21, 6], [-27, -45, -42, 16])


def test_spans_of_one_file_are_seen_only_where_they_overlap():
    spans = np.zeros(4, FOOTPRINT)
    spans[["source", "start", "end"]] = [(7, 0, 2), (7, 1.9, 3), (7, 2.04, 4), (8, 0, 2)]
    assert is_among(spans[1:], spans[:1]).tolist() == [True, False, False]


@pytest.mark.parametrize("name", ["gestures", "grid"])
def test_clips_that_look_alike_are_no_leaks_but_their_copies_are(name, shared, tmp_path):
    videos = sorted((shared / "data" / name).rglob("*.mp4"))
    ok(run("pack", shared / "data" / name, "data", "--format", "unlabelled", "--keep_original", "true"))
    footprints = Split(tmp_path / "data", "unlabelled").footprints()
    assert len(footprints) == len(videos) == 880
    for fold in range(5):
        is_held_out = np.arange(880) % 5 == fold
        assert not is_among(footprints[is_held_out], footprints[~is_held_out]).any()
    for number, video in enumerate(videos[::88]):
        reencode(video, tmp_path / f"copies/{number}.avi", rate=25)
    ok(run("pack", "copies", "copied"))
    assert is_among(Split(tmp_path / "copied", "unlabelled").footprints(), footprints).all()


def test_a_group_on_both_sides_of_an_earlier_releases_dataset_leaks(gone, tmp_path):
    rows = ["0.mp4,jump,test,a", "1.mp4,run,test,b", "2.mp4,run,train,a", "3.mp4,jump,train,c"]
    for number in range(4):
        noise_video(tmp_path / f"{number}.mp4", 400 + number)
    (tmp_path / "list.csv").write_text("\n".join(["path,label,split,recording", *rows]))
    ok(run("pack", "list.csv", "data"))
    index = dict(np.load("data/test/index.npz"))
    np.savez("data/test/index.npz", **index | {"leaked": np.zeros(2, bool)})
    description = read_json(tmp_path / "data/dataset.json") | {"format_version": 4}
    (tmp_path / "data/dataset.json").write_text(json.dumps(description))
    assert score(last(gone / "run"), tmp_path / "out", "--data.root", "data")["leaks"] == ["0.mp4"]
