"""Class names and paths stay text, whatever YAML would make of them."""

import json
import shutil
from pathlib import Path

import torch
from hypothesis import given
from hypothesis import strategies as st

import arnet
from arnet.core.yaml_text import dump_yaml, load_yaml
from tests.support.helpers import NO_WANDB, class_folders, fit_arguments, last, ok, run, score

NARROW = ("--model.network.backbone.width", 2, *NO_WANDB)


@given(st.text(st.characters(exclude_categories=())) | st.text("019.eE+-_:xo", max_size=6))
def test_any_text_survives_as_a_key_and_as_a_value(text):
    assert load_yaml(dump_yaml({text: [text]})) == {text: [text]}


def test_keys_and_names_are_text_and_rates_are_numbers():
    content = load_yaml("{007: 1e-4, off: 1E2, null: true, data.root: 2024, methods: [off], variant: null}")
    assert content == {
        "007": 1e-4,
        "off": 100.0,
        "null": True,
        "data.root": "2024",
        "methods": ["off"],
        "variant": None,
    }


def packed(classes, data):
    for seed, split in enumerate(("train", "test")):
        class_folders(Path("videos", split), classes, count=1, seed=100 * seed)
    ok(run("pack", "videos", data))


def predicted(checkpoint, video):
    (result,) = json.loads(ok(run("predict", "--ckpt_path", checkpoint, "--json", video)).out)
    return {each["label"] for each in result["predictions"]}


def test_odd_names_train_are_weighted_resume_and_are_scored():
    classes = ("007", "1E2", "7", "a.b", "null", "off", "yes", "\U0001f44d")
    packed(classes, data := "\U0001f4c1 data")
    ok(run(*fit_arguments(data, "1e3", *NARROW, "--model.class_weights", "{007: 5, off: 4, 1E2: 3, a.b: 2, null: 6}")))
    module = arnet.load(last(Path("1e3")))
    assert module.labels.classes == classes
    assert module.class_weights == {"007": 5, "off": 4, "1E2": 3, "a.b": 2, "null": 6}
    assert "from step 1" in ok(run("fit", "--config", "1e3/config.yaml", "--trainer.max_epochs", 2)).err
    assert score(last(Path("1e3")), Path("out"))["videos"]["evaluated"] == 8


def test_a_checkpoint_that_holds_such_a_name_as_a_number_opens():
    packed(("1E2", "2A1"), "data")
    ok(run(*fit_arguments("data", "run", *NARROW)))
    content = torch.load(checkpoint := last(Path("run")), weights_only=True)
    content["arnet"]["config"]["model"]["init_args"]["classes"] = [100.0, "2A1"]  # as format 4 has it
    torch.save(content, checkpoint)
    assert predicted(checkpoint, "videos/test/2A1") == {"1E2", "2A1"}

    shutil.move("data", "moved")
    assert arnet.load(checkpoint).labels.classes == ("100.0", "2A1")
    assert score(checkpoint, Path("out"), "--data.root", "moved")["videos"]["evaluated"] == 2
    assert "from step 1" in ok(run(*fit_arguments("moved", "run", *NARROW, epochs=2))).err
    assert arnet.load(checkpoint).labels.classes == ("1E2", "2A1")
