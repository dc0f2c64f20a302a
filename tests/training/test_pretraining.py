"""Pre-training without labels, and what follows it: fine-tuning, a linear probe and retrieval."""

import json
import shutil

import numpy as np
import pytest
import torch
import yaml

from arnet import VideoDataModule
from arnet.config.downstream import default_run_dir
from arnet.data.loading.notes import training_notes
from arnet.metrics.retrieval import retrieve
from arnet.metrics.statistics import standard_error
from arnet.modules.checkpoint import CheckpointMetadata
from arnet.objectives.pretext.clip_order import ClipOrder
from tests.support.helpers import (
    NO_WANDB,
    assert_same_run,
    class_folders,
    column,
    fit_arguments,
    last,
    ok,
    read_csv,
    read_json,
    refused,
    run,
    score,
    spawn,
    weights,
)

ONE_STEP = (*NO_WANDB, "--trainer.limit_train_batches", 1, "--data.batch_size", 4)
ONE_EPOCH = (*ONE_STEP, "--trainer.max_epochs", 1, "--trainer.limit_val_batches", 1)


def pretrain(data, folder, *flags, epochs=1):
    return run(*fit_arguments(data, folder, *ONE_STEP, *flags, method="cubic-puzzles", epochs=epochs))


@pytest.fixture(scope="module")
def pretrained(toy, tmp_path_factory):
    ok(pretrain(toy, folder := tmp_path_factory.mktemp("pretext") / "run", "--monitor", "loss", epochs=3))
    return last(folder)


def trunk(checkpoint):
    return {name: each for name, each in weights(checkpoint).items() if name.startswith("network.backbone")}


def test_best_has_the_least_loss(pretrained):
    losses = [value for _, value in column(pretrained.parents[1], "val/loss")]
    best = torch.load(pretrained.with_name("best.ckpt"), weights_only=True)
    assert len(set(losses)) == 3 and best["epoch"] == np.argmin(losses)


def test_the_report_repeats_at_any_batch_size_and_is_ranked_with_no_classifier(pretrained, tmp_path):
    one, other = (score(pretrained, tmp_path / str(n), "--protocol", "3x1", "--data.batch_size", n) for n in (1, 12))
    assert one["pretext"] == other["pretext"] and one["videos"]["evaluated"] == 11
    rows, figures = read_csv(tmp_path / "1" / "answers.csv"), one["pretext"]
    assert figures["loss"] == pytest.approx(np.mean([float(row["loss"]) for row in rows]), abs=1e-5)
    assert figures["gain"] == pytest.approx(figures["accuracy"] - 1 / 48)
    refused(run("compare", tmp_path / "1"), "pretext")


def test_videos_of_one_recording_count_as_one_in_the_standard_error():
    values = np.array([0.0, 1.0, 1.0, 0.5])
    alone = standard_error(values, list("abcd"))
    assert alone == pytest.approx(values.std(ddof=1) / 2)
    assert standard_error(values.repeat(5), np.repeat(list("abcd"), 5)) == pytest.approx(alone)
    assert standard_error(values, list("aaaa")) is None


def test_a_linear_probe_changes_nothing_but_its_classifier(pretrained, toy, tmp_path):
    start = ("fit", "--init_from", pretrained, "--data.root", toy, *ONE_EPOCH)
    ok(run(*start, "--recipe", "linear-probe", "--model.batch_norm", "precise"))
    probe = last(tmp_path / "runs/cubic-puzzles-linear-probe")
    torch.testing.assert_close(trunk(probe), trunk(pretrained), atol=0, rtol=0)
    assert weights(probe)["network.head.classifier.bias"].ne(0).all()


@pytest.mark.proof
def test_fine_tuning_starts_from_the_trunk_with_the_downstream_clips_and_resumes(pretrained, toy, tmp_path):
    ok(run("fit", "--init_from", pretrained, "--data.root", toy, *ONE_EPOCH, "--optimizer.lr", "0.0001"))
    folder = tmp_path / "runs/cubic-puzzles-finetune"
    before, after = (trunk(each)["network.backbone.conv1.weight"] for each in (pretrained, last(folder)))
    assert 0 < (after - before).abs().max() < 2e-4
    data = yaml.safe_load((folder / "config.yaml").read_text())["data"]
    assert [data[key] for key in ("frames", "snippet", "size", "unlabelled")] == [8, 1, 32, False]
    assert "already finished" in ok(run("fit", "--config", folder / "config.yaml")).err


@pytest.mark.proof
def test_a_method_takes_the_trunk_if_it_fits_and_otherwise_says_why(toy, tmp_path):
    ok(run(*fit_arguments(toy, "order", *ONE_EPOCH, method="clip-order")))
    start = ("--init_from", last(tmp_path / "order"), *ONE_EPOCH, "--model.linear_probe", "true")
    ok(run(*fit_arguments(toy, "fits", *start, method="r2plus1d")))
    torch.testing.assert_close(trunk(last(tmp_path / "fits")), trunk(last(tmp_path / "order")), atol=0, rtol=0)
    refused(run(*fit_arguments(toy, "no", *start, method="r3d")), "another shape", "Without --method")
    other_input = ("--model.network.front_end", "arnet.models.front_ends.DynamicImages")
    refused(run(*fit_arguments(toy, "no", *start, *other_input, method="r2plus1d")), "Rgb front end")
    refused(run(*fit_arguments(toy, "no", *start, method="trn")), "more than a linear probe")


def test_what_needs_a_classifier_or_labels_is_refused_in_a_line(pretrained, toy, toy_videos):
    video = next(toy_videos.rglob("*.mp4"))
    refused(run("predict", "--ckpt_path", pretrained, video), "does not apply", "--init_from")
    refused(run(*fit_arguments(toy, "run", "--data.unlabelled", "true")), "needs labels")


def test_a_checkpoint_cannot_make_fine_tuning_import_or_set_what_it_likes(pretrained, toy, tmp_path):
    content = torch.load(pretrained, weights_only=True)
    for layer, word in [
        ({"model": {"network": {"head": {"class_path": "this.Head"}}}}, "cannot be used"),
        ({"model": {"classes": {"class_path": "this.Names"}}}, "--trust"),
        ({"model": {"objective": {"class_path": "arnet.objectives.SceneDebiasing"}}}, "model.objective"),
        ({"trainer": {"logger": {"class_path": "this.Logger"}}}, "trainer.logger"),
    ]:
        content["arnet"]["config"]["downstream"] = layer
        torch.save(content, tmp_path / "altered.ckpt")
        result = run("fit", "--init_from", tmp_path / "altered.ckpt", "--data.root", toy)
        refused(result, word)
        assert "Zen" not in result.out
    assert (
        default_run_dir(CheckpointMetadata({"method": "a", "variant": "/../../b"}), False) == "runs/a-_.._.._b-finetune"
    )


def test_a_test_list_without_labels_is_never_trained_on(tmp_path):
    def trains_on(root):
        (data := VideoDataModule(root, size=32, unlabelled=True)).setup("fit")
        return data.training.name, " ".join(training_notes(data))

    class_folders(tmp_path / "videos/train", count=1)
    class_folders(tmp_path / "more", count=1, seed=10)
    (tmp_path / "more/run").rename(tmp_path / "videos/test")
    ok(run("pack", "videos", "contest"))
    name, notes = trains_on("contest")
    assert name == "train" and "may be a test list" in notes
    (tmp_path / "videos/test").rename(tmp_path / "videos/unlabelled")
    ok(run("pack", "videos", "footage"))
    name, notes = trains_on("footage")
    assert name == "unlabelled" and "test list" not in notes

    described = read_json(path := tmp_path / "contest/dataset.json")
    as_submission = {"benchmark": "ssv2", "splits": {"unlabelled": described["splits"]["unlabelled"]}}
    path.write_text(json.dumps(described | as_submission))
    refused(pretrain("contest", "run"), "test videos of ssv2")


def test_recall_counts_a_query_once_its_class_is_among_its_nearest():
    angles = torch.arange(60) * 0.02
    gallery = torch.stack([angles.cos(), angles.sin()], 1) * torch.linspace(1, 9, 60)[:, None]
    classes = torch.full((60,), 3).index_put((torch.tensor([0, 4, 30]),), torch.tensor([0, 1, 2]))
    found = retrieve(torch.tensor([[1.0, 0]] * 4), gallery, torch.eye(5)[[0, 1, 2, 4]], torch.eye(5)[classes])
    assert found.recalls() == {"recall1": 0.25, "recall5": 0.5, "recall10": 0.5, "recall20": 0.5, "recall50": 0.75}
    assert list(found.chance().values()) == pytest.approx([0.75 * count / 60 for count in (1, 5, 10, 20, 50)])


def test_retrieval_finds_a_copy_and_names_it_as_a_leak(pretrained, trained, tmp_path):
    class_folders(tmp_path / "videos/train", count=2)
    class_folders(tmp_path / "videos/test", count=1, seed=10)
    shutil.copy(tmp_path / "videos/train/run/2.mp4", tmp_path / "videos/test/run/copy.mp4")
    ok(run("pack", "videos", "data"))
    for checkpoint in (pretrained, last(trained)):
        found = json.loads(ok(run("retrieve", "--ckpt_path", checkpoint, "--data.root", "data", "--json")).out)
        assert found["leaks"] == ["test/run/copy.mp4"] and found["videos"]["queries"] == 3
        assert 3 * found["with_leaks"]["recall1"] == pytest.approx(1 + 2 * found["metrics"]["recall1"])
    assert "copy.mp4" in ok(run("retrieve", "--ckpt_path", pretrained, "--data.root", "data")).out


@pytest.mark.proof
def test_it_trains_on_unlabelled_shards_and_held_out_videos_among_them_are_named(toy, toy_videos, tmp_path):
    ok(run("pack", toy_videos / "val" / "moving left", "footage", "--format", "unlabelled"))
    assert "3 videos without labels" in ok(pretrain("footage", "run")).err
    checkpoint = last(tmp_path / "run")
    assert len(score(checkpoint, tmp_path / "out", "--data.root", toy, command="validate")["leaks"]) == 3
    tuned = ok(run("fit", "--init_from", checkpoint, "--data.root", toy, *ONE_EPOCH))
    assert "pre-trained on 3 of the held-out videos" in tuned.err

    shutil.rmtree("footage")  # what was seen travels in the checkpoints, through a resume and a further start
    folder = tmp_path / "runs/cubic-puzzles-finetune"
    ok(run("fit", "--config", folder / "config.yaml", "--trainer.max_epochs", 2))
    ok(run("fit", "--config", folder / "config.yaml", "--init_from", last(folder), "--run_dir", "again"))
    for each in (folder, tmp_path / "again"):
        report = score(last(each), each / "out", command="validate")
        assert len(report["leaks"]) == 3 == report["videos"]["evaluated"] - report["without_leaks"]["videos"]
        assert any("were trained on 3" in note for note in report["notes"])
    assert score(last(folder), tmp_path / "clean")["leaks"] == []


@pytest.mark.proof
@pytest.mark.parametrize(("first", "then", "flags"), [("tsm", "tsm", ONE_STEP), ("two-stream", "tdd", NO_WANDB)])
def test_a_classifier_passes_its_held_out_videos_on_as_leaks(first, then, flags, toy, toy_videos, tmp_path):
    ok(run("pack", toy_videos / "val", "web", "--into", "train"))
    ok(run(*fit_arguments("web", "weak", *ONE_STEP, method=first)))
    ok(run(*fit_arguments(toy, "tuned", *flags, "--init_from", last(tmp_path / "weak"), method=then)))
    videos = score(last(tmp_path / "tuned"), tmp_path / "out", command="validate")["videos"]
    assert videos["leaked"] == videos["evaluated"] > 0


@pytest.mark.proof
def test_short_videos_are_left_out_and_counted(toy, tmp_path):
    ok(run(*fit_arguments(toy, "run", *ONE_STEP, "--data.stride", 10, method="clip-order")))
    videos = score(last(tmp_path / "run"), tmp_path / "out")["videos"]
    assert 0 < videos["unanswerable"] == 11 - videos["evaluated"]
    refused(run("test", "--ckpt_path", last(tmp_path / "run"), "--data.stride", 40, *NO_WANDB), "too short")
    refused(run(*fit_arguments(toy, "none", *NO_WANDB, "--data.stride", 40, method="clip-order")), "too short")


@pytest.mark.proof
def test_partners_are_other_videos_and_of_the_same_class_if_labels_are_read(toy, tmp_path, monkeypatch):
    asked, outcomes = [], ClipOrder.outcomes
    monkeypatch.setattr(ClipOrder, "partners", 2)
    monkeypatch.setattr(ClipOrder, "outcomes", lambda *given: asked.append(given[2]) or outcomes(*given))
    ok(run(*fit_arguments(toy, "run", *ONE_EPOCH, "--data.unlabelled", "false", method="clip-order")))
    asked.clear()
    score(last(tmp_path / "run"), tmp_path / "out", "--protocol", "2x1")
    assert [int(each.positions[0]) for each in asked] == np.arange(11).repeat(2).tolist()
    assert all(len(each.positions.unique()) == 3 and len(each.labels.unique()) == 1 for each in asked)
    assert {int(each.labels[0]) for each in asked} == {0, 1}


@pytest.mark.proof
def test_a_stopped_run_resumes_to_the_same_bits_and_two_devices_give_the_same_figures(toy, tmp_path):
    steady = ("--schedule.shape", "constant", "--schedule.warmup", 0)
    for folder, epochs in [("whole", 2), ("halves", 1), ("halves", 2)]:
        ok(pretrain(toy, folder, *steady, epochs=epochs))
    assert_same_run(tmp_path / "whole", tmp_path / "halves")
    checkpoint = last(tmp_path / "whole")
    ok(spawn("test", "--ckpt_path", checkpoint, "--out", "two", "--trainer.devices", 2, *NO_WANDB))
    two, one = read_json(tmp_path / "two/report.json"), score(checkpoint, tmp_path / "one")
    assert two["pretext"] == pytest.approx(one["pretext"], abs=1e-5) and two["videos"] == one["videos"]
