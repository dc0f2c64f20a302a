"""Damaged, newer and hostile files get one sentence, and run no code."""

import json
import shutil
import sys
import tarfile
from pathlib import Path

import pytest
import torch
from jsonargparse import ArgumentParser

from tests.support.helpers import NO_WANDB, fit_arguments, last, read_json, refused, run, spawn
from tests.support.payload import Payload


@pytest.fixture
def data(toy, tmp_path):
    return shutil.copytree(toy, tmp_path / "data")


def flip_a_bit(path, share=0.5):
    content = bytearray(path.read_bytes())
    content[int(len(content) * share)] ^= 1
    path.write_bytes(content)


def test_a_missing_dataset():
    refused(run(*fit_arguments("nowhere", "run")), "nowhere", "does not exist")


def test_a_shard_cut_at_a_header(data):
    shard = data / "train" / "000000.tar"
    with tarfile.open(shard) as tar:
        shard.write_bytes(shard.read_bytes()[: tar.getmembers()[10].offset])
    refused(run(*fit_arguments(data, "run")), shard, "damaged")


@pytest.mark.parametrize("workers", [0, 2])
def test_a_flipped_bit_in_a_shard(data, workers):
    flip_a_bit(data / "train" / "000000.tar")
    refused(run(*fit_arguments(data, "run", *NO_WANDB, "--data.num_workers", workers)), "000000.tar", "damaged")


@pytest.mark.proof
def test_a_damaged_shard_on_the_second_rank(trained, data, tmp_path):
    flip_a_bit(data / "test" / "000000.tar", share=0.9)
    two = ("--trainer.accelerator", "cpu", "--trainer.devices", 2, *NO_WANDB)
    result = spawn("test", "--ckpt_path", last(trained), "--data.root", data, "--out", "out", *two)
    assert result.status != 0 and "000000.tar is damaged" in result.err and "Traceback" not in result.err
    assert not (tmp_path / "out" / "report.json").exists()


@pytest.mark.parametrize("name", ["dataset.json", "test/index.npz", "test/videos.json", "test/000000.tar"])
@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:40])])
def test_a_missing_or_cut_file(trained, data, name, harm):
    harm(data / name)
    refused(run("test", "--ckpt_path", last(trained), "--data.root", data), Path(name).name)


def test_a_newer_dataset(data):
    (data / "dataset.json").write_text(json.dumps(read_json(data / "dataset.json") | {"format_version": 6, "new": 1}))
    refused(run(*fit_arguments(data, "run")), "dataset.json", "format version 6", "upgrade")


def edited(change):
    def harm(path):
        content = torch.load(path, weights_only=True)
        change(content)
        torch.save(content, path)

    return harm


@pytest.mark.parametrize("command", [["test"], ["predict", "a.mp4"]])
@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (Path.unlink, "does not exist"),
        (lambda path: path.write_bytes(path.read_bytes()[:9999]), "damaged"),
        (flip_a_bit, "damaged"),
        (edited(lambda content: content.update(extra=Payload())), "more than weights"),
        (edited(lambda content: content.update(format_version=6)), "format version 6"),
        (edited(lambda content: content.pop("format_version")), "arnet did not write it"),
        (edited(lambda content: content["state_dict"].popitem()), "cannot be loaded"),
    ],
)
def test_a_bad_checkpoint(trained, tmp_path, command, harm, cause):
    harm(Path(shutil.copy(last(trained), "model.ckpt")))
    refused(run(*command, "--ckpt_path", "model.ckpt"), "model.ckpt", cause)
    assert not (tmp_path / "ran").exists()


def test_a_damaged_checkpoint_is_not_trained_over(trained, toy, tmp_path):
    flip_a_bit(last(shutil.copytree(trained, tmp_path / "run", symlinks=True)))
    refused(run(*fit_arguments(toy, "run", epochs=3)), "last.ckpt", "damaged")


@pytest.mark.parametrize(
    "network",
    [{"class_path": "stranger.Net"}, "stranger.Net", '{"class_path": "stranger.Net"}', "arnet.modules.loading.Path"],
)
def test_a_checkpoint_imports_nothing_untrusted(trained, tmp_path, monkeypatch, network):
    (tmp_path / "stranger.py").write_text("class Net: pass")
    monkeypatch.syspath_prepend(tmp_path)
    rename = edited(lambda content: content["arnet"]["config"]["model"]["init_args"].update(network=network))
    rename(Path(shutil.copy(last(trained), "model.ckpt")))
    refused(run("test", "--ckpt_path", "model.ckpt"), "model.ckpt", "--trust")
    assert "stranger" not in sys.modules

    # The restriction ends with the loading, so a program's own parser works as before.
    parser = ArgumentParser(exit_on_error=False)
    parser.add_argument("--encoder", type=json.JSONEncoder)
    assert parser.parse_args(["--encoder", "json.JSONEncoder"]).encoder.class_path == "json.JSONEncoder"
