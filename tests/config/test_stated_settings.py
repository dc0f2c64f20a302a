"""What the user states is what trains."""

import inspect
from pathlib import Path

import pytest
import yaml
from lightning import Trainer

from arnet.core.errors import ArnetError
from tests.support.helpers import build, ok, refused, resolved, run

BACKBONE = "model.network.backbone"
RESNET = {"class_path": "arnet.models.backbones.ResNet"}
MOBILENET = {"class_path": "arnet.models.backbones.TimmFrames", "architecture": "mobilenetv3_small_100"}


def settings(*flags):
    return resolved(*flags)


def method_file(backbone, **more):
    head = {"class_path": "arnet.models.heads.SegmentConsensus", "dropout": 0.8}
    network = {"class_path": "arnet.models.Stream", "backbone": backbone, "head": head}
    model = {"class_path": "arnet.modules.FrameModule", "network": network}
    Path("mine.yaml").write_text(yaml.safe_dump({"model": model, **more}))
    return "--method", "mine.yaml"


def test_a_runs_config_cannot_be_given_another_name():
    Path("run.yaml").write_text(ok(run("fit", "--method", "tsm", "--scale", "tiny", "--print_config")).out)
    config = ("--config", "run.yaml", "--data.root=")
    for flag, value in [("--method", "tsn"), ("--scale", "paper"), ("--recipe", "linear-probe")]:
        with pytest.raises(ArnetError, match=f'{flag[2:]}="{value}" cannot change it'):
            settings(*config, flag, value)
    assert settings(*config, "--method", "tsm", "--scale", "tiny", "--recipe", "finetune") == settings(*config)


@pytest.mark.parametrize("scale", ["small", "tiny"])
@pytest.mark.parametrize(
    "backbone",
    [MOBILENET | {"weights": "mobilenetv3_small_100.lamb_in1k"}, RESNET | {"depth": 34, "weights": "resnet34.tv_in1k"}],
)
def test_a_backbone_that_the_user_names_keeps_its_size(backbone, scale):
    Path("config.yaml").write_text(yaml.safe_dump({BACKBONE: backbone}))
    by_flags = [word for key, value in backbone.items() for word in (f"--{BACKBONE}.{key}", value)]
    for flags in (
        method_file(backbone),
        ("--method", "c3d", "--config", "config.yaml"),
        ("--method", "c3d", *by_flags),
    ):
        chosen = settings(*flags, "--scale", scale)
        own = {key.removeprefix(f"{BACKBONE}."): value for key, value in chosen.items() if key.startswith(BACKBONE)}
        assert own == backbone


def test_weights_alone_name_a_network_except_at_tiny_which_says_so(capsys):
    flags = method_file(RESNET | {"weights": "resnet50.tv_in1k", "frozen_stages": 2})
    small = settings(*flags, "--scale", "small")
    assert small[f"{BACKBONE}.weights"] == "resnet50.tv_in1k" and f"{BACKBONE}.depth" not in small
    tiny = settings(*flags, "--scale", "tiny")
    assert [tiny[f"{BACKBONE}.{key}"] for key in ("weights", "width", "frozen_stages")] == [None, 8, 0]
    assert f"without mine.yaml's {BACKBONE}.weights" in capsys.readouterr().err


def test_the_users_method_file_beats_the_scale_and_the_default_recipe_but_not_a_named_one():
    own = {"data": {"frames": 12, "protocol": "tsm-accurate"}, "optimizer": {"lr": 0.25}, "trainer": {"max_epochs": 3}}
    flags = method_file(RESNET, **own, scales={"tiny": {"data.frames": 2}})
    keys = ("data.frames", "optimizer.lr", "trainer.max_epochs", "model.network.head.dropout")
    for scale in ("paper", "small"):
        assert [settings(*flags, "--scale", scale)[key] for key in keys] == [12, 0.25, 3, 0.8]
    small = settings(*flags, "--scale", "small")
    assert (small["data.size"], small["data.protocol"], small[f"{BACKBONE}.depth"]) == (112, "10x3", 18)
    assert settings(*flags, "--scale", "tiny")["data.frames"] == 2
    assert settings(*flags, "--recipe", "tsm-kinetics400")["optimizer.lr"] == 0.02


def test_the_settings_name_the_recipe_that_is_used():
    default, asked = settings("--method", "c3d"), settings("--method", "c3d", "--recipe", "finetune")
    assert (default["recipe"], default["trainer.max_epochs"]) == ("from-scratch", 100)
    assert (asked["recipe"], asked["trainer.max_epochs"]) == (
        "finetune",
        settings("--method", "tsm")["trainer.max_epochs"],
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("trainer:\n  max_epochs: 3\ntrainer:\n  logger: false\n", "trainer is given twice, again on line 3"),
        ("trainer.max_epochs: 3\ntrainer: {max_epochs: 4}\n", "trainer.max_epochs is given twice"),
        ("a: &a [*a]", "more than 100000 values"),
    ],
)
def test_a_key_that_is_given_twice_is_refused(text, said):
    Path("mine.yaml").write_text(text)
    refused(run("fit", "--method", "tsm", "--config", "mine.yaml", "--print_config"), "mine.yaml", said)
    refused(run("fit", "--method", "mine.yaml", "--print_config"), "mine.yaml", said)


def test_a_repeated_key_is_refused_in_a_flag_and_in_the_config_of_a_test(trained):
    refused(run("fit", "--method", "tsm", "--model.class_weights", "{a: 1, a: 2}"), "a is given twice")
    Path("mine.yaml").write_text("data: {frames: 2}\ndata: {size: 32}\n")
    command = ("test", "--ckpt_path", trained / "checkpoints/last.ckpt", "--config", "mine.yaml")
    refused(run(*command), "mine.yaml", "data is given twice")


def test_named_image_weights_bring_their_own_normalisation_unless_one_is_stated():
    def mean(*flags):
        module, _ = build("tsn", "small", flags=flags)
        return module.network.front_end.mean.flatten().tolist()

    timm = "class_path: arnet.models.backbones.TimmFrames"
    backbone = f"{{{timm}, architecture: test_resnet, weights: test_resnet.r160_in1k}}"
    assert mean() == pytest.approx([0.485, 0.456, 0.406])
    assert mean("--model.network.backbone", backbone) == [0.5] * 3
    own = "{class_path: arnet.models.front_ends.Rgb, mean: [0, 0, 0]}"
    assert mean("--model.network.backbone", backbone, "--model.network.front_end", own) == [0] * 3


@pytest.mark.parametrize(("old", "new"), [("method: tsm", "method: tsn"), ("scale: tiny", "scale: small")])
def test_a_name_that_is_edited_in_a_runs_config_is_refused(old, new):
    text = ok(run("fit", "--method", "tsm", "--scale", "tiny", "--print_config")).out.replace(old, new)
    Path("run.yaml").write_text(text)
    with pytest.raises(ArnetError, match="of method tsm, scale tiny, recipe finetune, so editing those names"):
        settings("--config", "run.yaml", "--data.root=")
    Path("run.yaml").write_text(text.replace("resolved_for", "# resolved_for"))
    assert settings("--config", "run.yaml", "--data.root=")[new.split(": ")[0]] == new.split(": ")[1]


def test_a_runs_config_is_no_method_file():
    Path("run.yaml").write_text(ok(run("fit", "--method", "tsm", "--scale", "tiny", "--print_config")).out)
    refused(run("fit", "--method", "run.yaml", "--scale", "small", "--print_config"), "run.yaml", "as --config")


def test_the_scale_and_recipe_of_a_method_file_apply_unless_a_flag_names_others():
    flags = method_file(RESNET, scale="tiny", recipe="linear-probe")
    assert settings(*flags) == settings(*flags, "--scale", "tiny", "--recipe", "linear-probe")
    assert (settings(*flags)["data.size"], settings(*flags)["model.linear_probe"]) == (48, True)
    assert settings(*flags, "--scale", "paper")["data.size"] == 224


def test_a_stride_is_taken_literally_in_a_whole_section_and_over_a_runs_config(toy):
    command = ("fit", "--method", "c3d", "--print_config")
    Path("run.yaml").write_text(ok(run(*command, "--data.root", toy)).out)
    assert settings("--config", "run.yaml")["data.adaptive_stride"]
    for flags in [
        ("--config", "run.yaml", "--data.stride", 5),
        ("--method", "c3d", "--data", f"{{root: {toy}, stride: 5}}"),
    ]:
        assert settings(*flags)["data.stride"] == 5 and not settings(*flags).get("data.adaptive_stride")


def test_one_batch_is_not_all_of_them_whichever_order_typing_gave_lightnings_union(monkeypatch):
    monkeypatch.setitem(inspect.unwrap(Trainer.__init__).__annotations__, "limit_train_batches", float | int | None)
    limits = ("--trainer.limit_train_batches", 1, "--trainer.limit_val_batches", 1.0)
    printed = ok(run("fit", "--method", "tsm", "--print_config", *limits)).out
    assert "limit_train_batches: 1\n" in printed and "limit_val_batches: 1.0\n" in printed
