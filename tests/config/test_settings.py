import json
import subprocess
import sys

import pytest
import torch
import yaml

import arnet
from arnet.cli import COMMANDS
from arnet.config.config_tree import flatten
from arnet.config.methods import resolve
from arnet.core import experiments
from tests.support.helpers import NO_WANDB, build, fit_arguments, last, ok, refused, run, score


def settings(*flags):
    return dict(flatten(yaml.safe_load(ok(run("fit", *flags, "--print_config")).out)))


def test_method_recipe_scale_file_and_flags_win_in_that_order_wherever_they_stand(tmp_path):
    (tmp_path / "mine.yaml").write_text("data: {size: 100, frames: 5}\noptimizer: {lr: 1e-5}\n")
    groups = [
        ("--method", "tsm"),
        ("--recipe", "ucf101"),
        ("--scale", "small"),
        ("--config", "mine.yaml"),
        ("--data.size=64",),
    ]
    forwards, backwards = (settings(*(word for group in order for word in group)) for order in (groups, groups[::-1]))
    assert forwards == backwards
    assert forwards["data.average"] == "logits"  # the method's
    assert forwards["data.augmentation.flip"] is True  # the recipe's
    assert forwards["optimizer.class_path"] == "torch.optim.AdamW"  # the scale's
    assert (forwards["data.frames"], forwards["optimizer.lr"]) == (5, 1e-5)  # the file's
    assert forwards["data.size"] == 64  # the flag's


def test_a_flag_reaches_any_argument_and_beats_a_pieces_own_shrinking():
    backbone = "model.network.backbone"
    flags = [f"--{backbone}.inserts.shift.block.fraction", "0.25", f"--{backbone}.depth", "34"]
    chosen = settings("--method", "tsm", "--scale", "tiny", *flags)
    assert [chosen[f"{backbone}.{key}"] for key in ("inserts.shift.block.fraction", "depth", "width")] == [0.25, 34, 8]


def test_a_flag_changes_one_field_of_the_augmentation():
    chosen = settings("--method", "tsm", "--scale", "tiny", "--data.augmentation.flip", "true")
    assert [chosen[f"data.augmentation.{key}"] for key in ("flip", "sides", "colour")] == [True, [0.8, 1.0], 0.2]


def test_classes_can_be_swapped_by_flag():
    chosen = settings("--method", "tsn", "--optimizer.momentum", "0.8", "--optimizer", "SGD", "--model", "ClipModule")
    assert (chosen["optimizer.class_path"], chosen["optimizer.momentum"]) == ("torch.optim.SGD", 0.8)
    assert (chosen["model.batch_norm"], chosen["model.network.backbone.depth"]) == ("precise", 50)


def test_paper_scale_names_the_papers_weights_and_own_data_is_never_mirrored():
    assert settings("--method", "tsm")["model.network.backbone.weights"] == "resnet50.tv_in1k"
    for method in experiments.names("method"):
        assert resolve({"method": method}, expects_data=False)["data"]["augmentation"]["flip"] is False


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ((), "learning rate 0.0025 (the recipe's 0.02 is for a batch of 128)"),
        (("--trainer.accumulate_grad_batches", 2), "Total batch size 32, learning rate 0.005 "),
        (("--optimizer.lr", 0.02), "Total batch size 16, learning rate 0.02."),
    ],
)
def test_a_recipes_rate_follows_the_batch_unless_the_user_sets_it(toy, flags, said):
    narrow = [f"--model.network.backbone.{flag}" for flag in ("depth=18", "width=8", "weights=null")]
    recipe = ["--method", "tsm", "--recipe", "kinetics400", "--data.size", 32, "--data.batch_size", 16]
    assert said in ok(run("fit", *recipe, *narrow, "--data.root", toy, "--trainer.fast_dev_run", "true", *flags)).err


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--method", "tsmm"), "Did you mean 'tsm'"),
        (("--method", "R2plus1D"), "Did you mean 'r2plus1d'"),
        (("--scale", "smal"), "Did you mean 'small'"),
        (("--recipe", "ucf"), "Did you mean 'ucf101'"),
        (("--data.batchsize", 2), "Did you mean '--data.batch_size'"),
        (("--trainer.max_epoch", 2), "Did you mean '--trainer.max_epochs'"),
        (("--data.augmentation.flp", 1), "Did you mean '--data.augmentation.flip'"),
        (("--optimizer.lr", -1), "Invalid learning rate"),
        (("--seed_everything", -1), "--seed_everything"),
        (("--model.bias_lr", 0), "above 0"),
        (("--trainer.precision", "bf16-true"), "bf16-mixed"),
        (("--rundir", "x"), "Did you mean '--run_dir'"),
        (("--optimizer.weightdecay", 0), "Did you mean '--optimizer.weight_decay'"),
        (("--model.network.backbone.dept", 18), "Did you mean '--model.network.backbone.depth'"),
        (("--model.network.backbone.depth", 19), "--model.network.backbone.depth: "),
        (("--model.network.backbone.inserts.shift.block.fraction", 0.9), "fraction must be"),
        (("--data.frames", "many"), "--data.frames: "),
        (("--data.frames", 0), "at least 1"),
        (("--data.protocol", "10x4"), "1, 3, 5 or 10 crops"),
        (("--trainer.accelerator", "abacus"), "abacus"),
        (("--config", "none.yaml"), "none.yaml does not exist"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(toy, tmp_path, flags, said):
    refused(run(*fit_arguments(toy, "run"), *flags), said)
    assert not (tmp_path / "run").exists()


def test_a_mistyped_key_in_a_file_or_command_gets_a_suggestion(toy, tmp_path):
    (tmp_path / "mine.yaml").write_text("trainer: {max_epoch: 1}")
    refused(run(*fit_arguments(toy, "run"), "--config", "mine.yaml"), "Did you mean '--trainer.max_epochs'")
    refused(run("tset"), "Did you mean 'test'")


def test_a_users_own_piece_trains_from_yaml_and_loads_only_when_trusted(toy, tmp_path, monkeypatch):
    (tmp_path / "my_pieces.py").write_text(
        "import pathlib, torch\n"
        "pathlib.Path('imported').touch()\n"
        "class Gain(torch.nn.Module):\n"
        "    def __init__(self, channels: int, gain: float = 1.0):\n"
        "        super().__init__()\n"
        "        self.gain = gain\n"
        "    def forward(self, clip):\n"
        "        return clip * self.gain\n"
    )
    (tmp_path / "mine.yaml").write_text(
        "model.network.backbone.inserts.gain.block: {class_path: my_pieces.Gain, gain: 0.5}"
    )
    monkeypatch.syspath_prepend(tmp_path)
    ok(run(*fit_arguments(toy, "run", "--config", "mine.yaml", *NO_WANDB)))
    (tmp_path / "imported").unlink()
    del sys.modules["my_pieces"]

    refused(run("test", "--ckpt_path", last(tmp_path / "run")), "last.ckpt", "--trust my_pieces")
    assert not (tmp_path / "imported").exists()
    assert score(last(tmp_path / "run"), tmp_path / "out", "--trust", "my_pieces")["videos"]["evaluated"] == 11
    assert arnet.load(last(tmp_path / "run"), ["my_pieces"]).network.backbone.layer1[0].after.gain.gain == 0.5


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command):
    assert f"usage: arnet {command}" in ok(run(command, "--help")).out


def test_methods_are_listed_without_importing_torch():
    program = "import sys; from arnet.cli import main; main(['methods', '--json']); sys.exit('torch' in sys.modules)"
    listed = json.loads(subprocess.check_output([sys.executable, "-c", program]))
    assert {
        method["slug"]: (method["family"], method["input"], method["order_aware"]) for method in listed
    }.items() >= {
        "non-local": ("context", "rgb", True),
        "r2plus1d": ("3d", "rgb", True),
        "tsm": ("2d", "rgb", True),
        "tsn": ("2d", "rgb", False),
        "two-stream": ("motion", "rgb+flow", True),
    }.items()


@pytest.mark.parametrize(
    ("method", "flags", "tested"),
    [
        ("tsn", (), (25, 224, 10)),
        ("tsn", ("--data.frames", "16"), (16, 224, 10)),
        ("r2plus1d", ("--data.size", "224"), (16, 224, 10)),
        ("non-local", ("--data.frames", "8"), (8, 256, 30)),
        ("tsm", ("--data.size", "112"), (8, 112, 1)),
        ("tsm", ("--data.size", "112", "--data.protocol", "tsm-accurate"), (8, 256, 30)),
    ],
)
def test_the_users_size_and_frames_reach_the_test(method, flags, tested):
    with torch.device("meta"):
        protocol = build(method, "paper", flags=flags)[1].test_protocol
    assert (protocol.frames, protocol.size, protocol.views) == tested


def test_a_size_that_the_protocol_would_ignore_is_refused(trained):
    refused(run("test", "--ckpt_path", last(trained), "--protocol", "r2plus1d", "--data.size", 64), "--protocol 10x1")


def test_a_piece_that_the_user_brings_shrinks_too(tmp_path):
    (tmp_path / "mine.yaml").write_text("model.network.backbone: {class_path: arnet.models.backbones.CnnM, grid: 3}")
    chosen = settings("--method", "tsn", "--scale", "tiny", "--config", "mine.yaml")
    assert (chosen["model.network.backbone.width"], chosen["model.network.backbone.grid"]) == (0.125, 3)


def test_a_runs_config_keeps_its_network_when_the_method_has_gained_an_argument(tmp_path):
    config = yaml.safe_load(ok(run("fit", "--method", "tsn", "--variant", "flow", "--print_config")).out)
    solver = config["model"]["init_args"]["network"]["init_args"]["front_end"]["init_args"]["solver"]["init_args"]
    assert solver.pop("interpolation") == "bicubic"
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config | {"data": {"snippet": 6}}))
    assert settings("--config", "config.yaml")["model.network.front_end.solver.interpolation"] == "bilinear"


def test_off_is_a_method_though_yaml_reads_it_as_false(tmp_path):
    (tmp_path / "mine.yaml").write_text("method: off\nscale: tiny")
    assert settings("--config", "mine.yaml")["method"] == "off"
