"""The rates and regularisers of the `finetune` recipe."""

from functools import partial

import pytest
import timm
import torch
from lightning import Callback, Trainer
from lightning.pytorch.plugins import MixedPrecision
from timm.models import VisionTransformer

from arnet import VideoDataModule
from arnet.data.store.dataset import Description
from arnet.models import Stream
from arnet.models.backbones import ResNet, TimeSformer
from arnet.models.backbones.slots import Operator
from arnet.models.heads import GlobalPool
from arnet.models.operators import Pseudo3d
from arnet.modules import VideoModule
from tests.support.helpers import NO_WANDB, assert_same_run, column, ok, refused, resolved, run

BACKBONE = "model.network.backbone"
VIT = {"width": 16, "depth": 2, "heads": 2, "size": 32, "frames": 2}
ADDED = ("new_layer_lr", "layer_decay", "batch_scaling", "drop_path", "gradient_clip_val", "fine_tuning")


def settings_of(method, *flags):
    return resolved("--method", method, *flags)


def additions(settings):
    return {name: value for key, value in settings.items() for name in ADDED if name in key and value}


@pytest.mark.parametrize(
    ("method", "flags", "rate"),
    [
        ("tsm", (), 2e-5),
        ("tsn", (), 2e-5),
        ("i3d", ("--model.batch_norm", "frozen"), 2e-5),
        ("i3d", ("--model", "FrameModule"), 2e-5),
        ("i3d", (), 1e-4),
        ("actionvlad", (), 1e-4),
        ("tsm", ("--model.batch_norm", "train", f"--{BACKBONE}.weights", "null"), 1e-4),
        ("r2plus1d", ("--recipe", "finetune"), 1e-4),
    ],
)
def test_only_a_trunk_with_frozen_batch_norm_gets_the_low_rate(method, flags, rate):
    settings = settings_of(method, *flags)
    assert settings["optimizer.lr"] == rate
    assert settings.get("model.new_layer_lr") == (10 if rate == 2e-5 else None)
    assert (settings["schedule.reference_batch"], settings["schedule.batch_scaling"]) == (8, "sqrt")


def test_a_method_keeps_its_own_factor_for_the_classifier():
    assert [settings_of(method)["model.classifier_lr"] for method in ("tsn", "adascan")] == [5, 100]


@pytest.mark.parametrize("flags", [("timesformer",), ("vivit",), ("tsn", f"--{BACKBONE}", "ViViT")])
def test_a_transformer_gets_drop_path_layer_decay_and_clipping(flags):
    settings = settings_of(*flags)
    keys = ("optimizer.lr", f"{BACKBONE}.drop_path", "model.layer_decay", "trainer.gradient_clip_val")
    assert [settings[key] for key in keys] == [1e-4, 0.1, 0.75, 1]


def test_the_user_can_turn_them_off():
    settings = settings_of("vivit", f"--{BACKBONE}.drop_path", 0, "--model.layer_decay", 1)
    assert (settings[f"{BACKBONE}.drop_path"], settings["model.layer_decay"]) == (0, 1)


@pytest.mark.parametrize("flags", [("--optimizer.lr", 0.01), ("--optimizer", "SGD")])
def test_a_rate_or_optimiser_of_the_user_is_not_multiplied(flags):
    settings = settings_of("tsn", *flags)
    assert not additions(settings) and not settings.get("schedule.reference_batch")
    assert "model.classifier_lr" not in settings
    assert additions(settings_of("vivit", *flags)).keys() == {"drop_path", "gradient_clip_val"}


@pytest.mark.parametrize(("method", "scale"), [("tsm", "small"), ("tsm", "tiny"), ("vivit", "small")])
def test_the_smaller_scales_keep_their_own_optimiser(method, scale):
    assert not additions(settings_of(method, "--scale", scale))


@pytest.fixture
def vit_file(tmp_path):
    torch.save(VisionTransformer(32, embed_dim=16, depth=2, num_heads=2).state_dict(), tmp_path / "vit.pt")
    return str(tmp_path / "vit.pt")


def module_with(toy, backbone, **arguments):
    return VideoModule(Description.read(toy).classes, partial(Stream, backbone=backbone, head=GlobalPool), **arguments)


def fit(module, toy, **options):
    quiet = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False}
    trainer = Trainer(max_steps=2, limit_val_batches=0, enable_model_summary=False, **quiet, **options)
    trainer.fit(module, VideoDataModule(toy, frames=2, size=32, batch_size=2, num_workers=0))
    return trainer


def factors(module, toy, *names):
    groups = fit(module, toy).optimizers[0].param_groups
    by_parameter = {parameter: group["lr_scale"] for group in groups for parameter in group["params"]}
    return [by_parameter[module.network.get_parameter(name)] for name in names]


def test_pretrained_blocks_decay_with_depth_and_new_layers_do_not(toy, vit_file):
    backbone = partial(TimeSformer, weights=vit_file, **VIT)
    module = module_with(toy, backbone, new_layer_lr=10, classifier_lr=5, layer_decay=0.5)
    expected = {
        "backbone.patch_embed.weight": 0.25,
        "backbone.encoder.pos_embed": 0.25,
        "backbone.encoder.blocks.0.attn.qkv.weight": 0.5,
        "backbone.encoder.blocks.0.temporal_attn.qkv.weight": 0.5,  # a copy of the spatial one
        "backbone.encoder.blocks.1.mlp.fc1.weight": 1,
        "backbone.encoder.norm.weight": 1,
        "backbone.encoder.blocks.0.temporal_fc.weight": 10,
        "backbone.time_embed": 10,
        "head.classifier.weight": 50,
    }
    assert factors(module, toy, *expected) == list(expected.values())


def test_only_the_half_of_an_operator_that_image_weights_leave_is_new(toy, tmp_path):
    image = timm.models.ResNet(timm.models.resnet.BasicBlock, (2, 2, 2, 2))
    torch.save(image.state_dict(), tmp_path / "image.pt")
    operators = {"p3d": Operator(conv=Pseudo3d, target="first", stages=(1,))}
    backbone = partial(ResNet, depth=18, weights=str(tmp_path / "image.pt"), operators=operators)
    names = [f"backbone.layer1.0.{name}.weight" for name in ("conv1.spatial", "conv1.temporal", "conv2")]
    assert factors(module_with(toy, backbone, new_layer_lr=10), toy, *names) == [1, 10, 1]


def test_no_layer_that_a_checkpoint_filled_is_new(toy):
    source, module = (module_with(toy, partial(TimeSformer, **VIT), new_layer_lr=10) for _ in range(2))
    trunk = {key: value for key, value in source.state_dict().items() if "head" not in key}
    module.load_state_dict(trunk, strict=False)
    names = ("backbone.time_embed", "backbone.patch_embed.weight", "head.classifier.weight")
    assert factors(module, toy, *names) == [1, 1, 10]
    assert factors(source, toy, *names) == [10, 10, 10]


@pytest.mark.parametrize("fused", [None, True])
@pytest.mark.parametrize("precision", ["bf16-mixed", "16-mixed"])
def test_a_fused_optimiser_steps_with_unscaled_clipped_gradients(toy, precision, fused):
    class Norms(Callback):
        def on_train_start(self, trainer, module):
            trainer.optimizers[0].register_step_post_hook(self.record)

        def record(self, optimizer, *_):
            assert all(group["fused"] for group in optimizer.param_groups)
            assert getattr(optimizer, "grad_scale", None) is None
            norms.append(float(torch.nn.utils.get_total_norm([each.grad for each in module.parameters()])))

    norms = []
    module = module_with(toy, partial(TimeSformer, **VIT), optimizer=partial(torch.optim.AdamW, fused=fused))
    scaler = torch.amp.GradScaler("cpu", init_scale=64) if precision == "16-mixed" else None
    fit(module, toy, plugins=MixedPrecision(precision, "cpu", scaler), gradient_clip_val=0.01, callbacks=Norms())
    assert norms == pytest.approx([0.01, 0.01], rel=1e-3)


def test_the_rate_follows_the_total_batch_and_the_run_resumes_exactly(toy, vit_file, tmp_path):
    sizes = [f"--{BACKBONE}.{key}={value}" for key, value in (VIT | {"weights": vit_file}).items()]
    command = ["fit", "--method", "timesformer", "--data.root", toy, *sizes, *NO_WANDB, "--data.num_workers", 0]
    command += ["--data.frames", 2, "--data.size", 32, "--data.batch_size", 16, "--trainer.accumulate_grad_batches", 2]
    command += ["--schedule.shape", "constant", "--schedule.warmup", 0, "--trainer.log_every_n_steps", 1]
    whole, resumed = tmp_path / "whole", tmp_path / "resumed"
    ok(run(*command, "--run_dir", whole, "--trainer.max_epochs", 2))
    assert [rate for _, rate in column(whole, "train/lr")] == pytest.approx([2e-4] * 4)
    for epochs in (1, 2):
        ok(run(*command, "--run_dir", resumed, "--trainer.max_epochs", epochs))
    assert_same_run(whole, resumed)


@pytest.mark.parametrize(("name", "value"), [("layer_decay", 0), ("layer_decay", 1.5), ("new_layer_lr", 0)])
def test_factors_out_of_range_are_refused(toy, name, value):
    refused(run("fit", "--method", "tsm", "--scale", "tiny", "--data.root", toy, f"--model.{name}", value), name)
