"""The library gives what the commands print, prints none of it, and leaves the process as it was."""

import json
import os
from pathlib import Path

import pytest

import arnet
from tests.support.helpers import last, ok, read_json, run


@pytest.fixture(autouse=True)
def silent_and_tidy(capsys):
    environment = {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}
    yield
    assert capsys.readouterr().out == ""
    assert {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"} == environment


def printed(*arguments):
    return json.loads(ok(run(*arguments, "--json")).out)


def test_methods_are_listed():
    (tsm,) = [method for method in arnet.methods() if method.slug == "tsm"]
    assert (tsm.family, tsm.order_aware) == ("2d", True)


def test_a_dataset_is_inspected(toy):
    found = arnet.inspect(toy)
    assert found.splits["train"].videos == read_json(toy / "dataset.json")["splits"]["train"]["videos"]
    assert found.damaged == []
    assert found.to_json() == printed("inspect", toy)


def test_hashtags_give_a_manifest_and_a_call_that_packs_it():
    Path("posts.csv").write_text("path,hashtags\na.mp4,#jump\nb.mp4,#lunch\n")
    Path("names.txt").write_text("jumping\nrunning\n")
    manifest = arnet.hashtags(Path("posts.csv"), "names.txt", "manifest.csv")
    assert (manifest.videos, manifest.labels) == (2, {"jumping": 1, "running": 0})
    assert "arnet.pack(" in str(manifest)


def test_a_preview_is_the_commands(toy):
    drawn = arnet.preview(toy, out="ours.png", clips=2, settings={"scale": "tiny"})
    ok(run("preview", toy, "--out", "theirs.png", "--clips", 2, "--scale", "tiny"))
    assert drawn.clips == 2
    assert drawn.path.read_bytes() == Path("theirs.png").read_bytes()


def test_a_loaded_model_retrieves_as_its_checkpoint_does(trained):
    found = arnet.retrieve(arnet.load(last(trained)))
    assert found.metrics == printed("retrieve", "--ckpt_path", last(trained))["metrics"] != {}


def test_a_probe_gives_what_it_writes(trained):
    result = arnet.probe(last(trained), out="probed")
    assert result.probes["original"].largest_score_change == 0
    assert result.to_json() == read_json(Path("probed/probe.json"))


def test_a_profile_counts_the_classes_that_it_is_given():
    two, three = (arnet.profile("tsn", scale="tiny", classes=count) for count in (2, 3))
    assert two.figures["parameters"] < three.figures["parameters"]
    assert two.training is None
    with pytest.raises(arnet.ArnetError, match=r"^`classes` must be from 2"):
        arnet.profile("tsn", classes=1)


def test_scoring_leaves_the_environment_and_a_training_modules_mode(trained, monkeypatch):
    for name in ("WANDB_SILENT", "WANDB_ERROR_REPORTING"):
        monkeypatch.delenv(name, raising=False)
    module = arnet.load(last(trained)).train()
    modes = [layer.training for layer in module.modules()]
    arnet.evaluate(module, "out", settings={"wandb.mode": "disabled"}, report_clips=0)
    arnet.retrieve(module)
    assert [layer.training for layer in module.modules()] == modes
    assert not {"WANDB_SILENT", "WANDB_ERROR_REPORTING"} & os.environ.keys()
