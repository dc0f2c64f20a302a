"""A sweep or a search never ranks runs on different videos together."""

import json
import re
import shutil
from pathlib import Path

import pytest
import torch

from arnet.cluster import evolution, sweep_local
from arnet.cluster.sweep_file import SweepFile
from arnet.cluster.sweep_runs import runs_of
from arnet.data.store.dataset import Split
from arnet.modules.leaks import digest_of_start
from tests.support.helpers import class_folders, last, ok, read_json, refused, run
from tests.support.simulated import scores_of, write_result

OUT = Path("runs/grid")


@pytest.fixture
def finish(trained, toy):
    """Gives a sweep of two seeds on `data`, and a function that makes one of its runs a finished one."""
    shutil.copytree(toy, "data")
    Path("grid.yaml").write_text("methods: [tsm]\nseeds: [0, 1]\nsettings: {data.root: data}")
    runs = runs_of(SweepFile.read(Path("grid.yaml")), OUT)

    def finished(seed):
        each = runs[seed]
        shutil.copytree(trained / "checkpoints", each.fit.folder / "checkpoints")
        each.fit.mark_finished()
        each.test.mark_finished()
        fingerprint = read_json(toy / "dataset.json")["splits"]["test"]["fingerprint"]
        write_result(each.test.folder, *scores_of([1, 1, 1]), dataset="data", dataset_fingerprint=fingerprint)
        return each.fit.folder

    return finished


def change(split):
    description = read_json(Path("data/dataset.json"))
    description["splits"][split]["fingerprint"] = "other"
    Path("data/dataset.json").write_text(json.dumps(description))


@pytest.mark.parametrize("flags", [(), ("--dry_run",), ("--slurm", "--dry_run")])
def test_appending_to_the_dataset_stops_the_sweep_before_any_run(finish, flags):
    finish(0)
    ok(run("sweep", "grid.yaml", "--dry_run"))
    ok(run("pack", class_folders(Path("more/train"), ["moving left", "moving right"]).parent, "data", "--append", True))
    refused(result := run("sweep", "grid.yaml", *flags), "trained on other videos than data now holds", "tsm-seed0.")
    assert not result.out and not (OUT / "tsm-seed1").exists()


@pytest.mark.parametrize(
    ("split", "verb", "folder"), [("val", "validated", "tsm-seed0"), ("test", "tested", "tsm-seed0/test")]
)
def test_other_held_out_videos_stop_it_until_the_named_folder_is_removed(finish, split, verb, folder):
    finish(0)
    change(split)
    refused(run("sweep", "grid.yaml", "--dry_run"), f"{verb} on other videos", f"remove {OUT / folder}.")
    shutil.rmtree(OUT / folder)
    ok(run("sweep", "grid.yaml", "--dry_run"))


def test_runs_are_checked_against_each_other_where_only_the_nodes_have_the_dataset(finish):
    finish(0)
    checkpoint = last(finish(1))
    shutil.rmtree("data")
    ok(run("sweep", "grid.yaml"))
    content = torch.load(checkpoint, weights_only=True)
    content["arnet"]["dataset_fingerprint"] = "other"
    torch.save(content, checkpoint)
    refused(run("sweep", "grid.yaml"), "1 of the sweep's runs trained on other videos than in runs/grid/tsm-seed")


def test_a_dataset_that_changes_during_the_sweep_gives_no_table(finish, monkeypatch):
    finish(0)
    monkeypatch.setattr(sweep_local.LocalSweep, "_finish", lambda *_: change("train") or True)
    refused(result := run("sweep", "grid.yaml"), "trained on other videos")
    assert not result.out


def test_a_search_stops_when_its_dataset_changes(toy, monkeypatch):
    shutil.copytree(toy, "data")

    def train(graph, settings, folder):
        (folder / "checkpoints").mkdir(parents=True)
        if folder.name == "0001":
            change("val")
        return graph, 1.0

    monkeypatch.setattr(evolution, "_train", train)
    command = ("evolve", "--out", "search", "--scale", "tiny", "--data.root", "data", "--population", 3, "--rounds", 0)
    refused(run(*command), "data changed during the search")
    assert len(read_json(Path("search/search.json"))["candidates"]) == 1


def test_a_search_outlives_a_setting_that_a_later_release_adds(toy, monkeypatch):
    brief = ("--scale", "tiny", "--data.size", 32, "--data.frames", 4, "--trainer.max_epochs", 1)
    command = ("evolve", "--out", "search", "--data.root", toy, "--population", 1, "--rounds", 0, *brief)

    def as_before(config, now=evolution.result_settings):
        return {key: value for key, value in now(config).items() if key != "data.whole_frame"}

    with monkeypatch.context() as patch:
        patch.setattr(evolution, "result_settings", as_before)
        ok(run(*command))
        assert "earlier release" not in ok(run(*command)).err
    config = Path("search/0000/config.yaml")
    config.write_text(re.sub(" +whole_frame: .*\n", "", config.read_text()))
    assert "earlier release" in ok(run(*command)).err
    refused(run(*command, "--data.whole_frame", "true", "--data.augmentation.crop", "stretched"), "other settings")
    refused(run(*command, "--optimizer.lr", 0.1), "other settings")


@pytest.mark.parametrize("key", ["init_from", "teacher"])
def test_a_starting_file_that_was_replaced_stops_the_sweep(finish, key):
    Path("start.ckpt").write_text("first")
    checkpoint = last(finish(0))
    content = torch.load(checkpoint, weights_only=True)
    content["arnet"]["config"][key] = "start.ckpt"
    content["arnet"]["started_from"] = [digest_of_start("start.ckpt")]
    torch.save(content, checkpoint)
    ok(run("sweep", "grid.yaml", "--dry_run"))
    Path("start.ckpt").write_text("second")
    refused(run("sweep", "grid.yaml", "--dry_run"), "started from other weights than start.ckpt now holds")


def test_a_bank_of_other_features_stops_the_sweep(finish):
    description = read_json(Path("data/dataset.json"))
    bank = Path("bank/dataset.json")
    bank.parent.mkdir()
    features = {"width": 8, "grid": 1, "audio": 0, "extractor": {"digest": "first"}}
    bank.write_text(json.dumps(description | {"features": features}))
    checkpoint = last(finish(0))
    content = torch.load(checkpoint, weights_only=True)
    content["arnet"]["data"]["bank"] = "bank"
    content["arnet"]["bank"] = features
    torch.save(content, checkpoint)
    ok(run("sweep", "grid.yaml", "--dry_run"))
    bank.write_text(bank.read_text().replace("first", "second"))
    refused(run("sweep", "grid.yaml", "--dry_run"), "read other features than bank now holds")


def test_the_table_scores_all_runs_without_the_videos_that_leak_for_one(finish):
    same_data = {"dataset": "data", "dataset_fingerprint": Split(Path("data"), "test").summary.fingerprint}
    write_result(finish(0) / "test", *scores_of([1, 1, 0]), leaks=["0.mp4"], without_leaks=None, **same_data)
    write_result(finish(1) / "test", *scores_of([0, 1, 1]), **same_data)
    result = ok(run("sweep", "grid.yaml", "--json"))
    assert [row["metrics"]["top1"] for row in json.loads(result.out)["runs"]] == [0.5, 1]
    assert "1 test videos leak" in result.err
