"""What a newcomer to the Python interface is likely to try, and to get wrong."""

import random
from pathlib import Path

import lightning
import numpy as np
import pytest
import torch
from torch import nn
from torchmetrics import MetricCollection
from torchmetrics.classification import MulticlassF1Score

import arnet
from arnet.callbacks.resuming import StepSeeds
from arnet.config.trainer import seeded
from arnet.models.layers import per_frame
from arnet.modules import VideoModule

SMALL = {"data.frames": 2, "data.size": 32, "data.num_workers": 0}
ONE_STEP = SMALL | {"trainer.max_steps": 1, "trainer.logger": False}
QUIET = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False, "enable_model_summary": False}
METHOD = """
model:
  network:
    class_path: arnet.models.Stream
    backbone: {class_path: arnet.models.backbones.ResNet}
    head: {class_path: arnet.models.heads.GlobalPool}
"""


class Pooling(nn.Module):
    """Like a torchvision model without its classifier. `bias` has no type and no default."""

    channels = 4

    def __init__(self, in_channels, bias):
        super().__init__()
        self.layers = nn.Sequential(nn.Conv2d(in_channels, 4, 3, 4, bias=bias), nn.AdaptiveAvgPool2d(1), nn.Flatten())

    def forward(self, clips):
        return per_frame(self.layers, clips)


def build(toy, settings=None, method="tsn"):
    return arnet.build(method, scale="tiny", data=toy, settings=SMALL | (settings or {}))


@pytest.fixture
def checkpoint(trained):
    return trained / "checkpoints" / "last.ckpt"


def test_build_follows_lightnings_seed_unless_it_is_given_one(toy):
    stated, _ = build(toy, {"seed_everything": 5})
    with seeded(5):
        followed, data = build(toy)
        _, own_data = build(toy, {"seed_everything": 0})
    torch.testing.assert_close(followed.state_dict(), stated.state_dict(), rtol=0, atol=0)
    assert (data.seed, followed.metadata.config["seed_everything"], own_data.seed) == (5, 5, 0)


def test_fit_says_that_it_does_not_follow_lightnings_seed(toy, capsys):
    with seeded(5):
        arnet.fit("tsn", scale="tiny", data=toy, settings=ONE_STEP)
    assert "add seed_everything=5 to its settings" in capsys.readouterr().err


def test_step_seeds_give_the_callers_generators_back(toy):
    trainer = lightning.Trainer(max_steps=1, callbacks=[StepSeeds(0)], **QUIET)
    before = random.getstate()
    trainer.fit(*build(toy))
    assert random.getstate() == before


def test_an_argument_without_a_type_or_a_default_must_be_set(toy):
    own = {"model.network.backbone": Pooling}
    with pytest.raises(arnet.ArnetError, match=r"Set `model\.network\.backbone\.bias`"):
        build(toy, own)
    module, _ = build(toy, own | {"model.network.backbone.bias": None})
    assert module.network.backbone.module.layers[0].bias is None


def test_explain_offers_the_layers_of_a_backbone_that_pools(toy, toy_videos):
    module, _ = build(toy, {"model.network.backbone": Pooling, "model.network.backbone.bias": True})
    video = next(toy_videos.rglob("*.mp4"))
    with pytest.raises(arnet.ArnetError, match=r"pass `layer`\. Choose from backbone\.module\.layers\.0"):
        arnet.explain(module, video)
    arnet.explain(module, video, layer="backbone.module.layers.0", out="map.mp4")
    assert Path("map.mp4").exists()


def test_a_method_that_names_no_task_classifies(toy):
    Path("mine.yaml").write_text(METHOD)
    module, _ = build(toy, method="mine.yaml")
    assert type(module) is VideoModule


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (METHOD + "scales: {smal: {data.frames: 6}}", "scale 'smal'. Did you mean 'small'"),
        (METHOD.replace("    class_path: arnet.models.Stream\n", ""), "`model.network` names no class_path"),
    ],
    ids=["scale", "class_path"],
)
def test_a_mistake_in_a_method_file_is_named(toy, text, said):
    Path("mine.yaml").write_text(text)
    with pytest.raises(arnet.ArnetError, match=said):
        build(toy, method="mine.yaml")


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"seed": 1}, "Did you mean 'seed_everything'"),
        ({"model.backbone": Pooling}, "no setting `model.backbone`. Did you mean 'model.network.backbone'"),
        ({"trainer.precision": "fp16"}, "'16-mixed'"),
        ({"schedule": torch.optim.lr_scheduler.StepLR}, "set its arguments and no class.$"),
        ({"metrics": [MulticlassF1Score(2)]}, "must give each metric a name"),
    ],
)
def test_a_mistaken_setting_is_told_what_to_write(toy, settings, said):
    with pytest.raises(arnet.ArnetError, match=said):
        arnet.fit("tsn", scale="tiny", data=toy, settings=settings)


def test_a_setting_among_the_arguments_is_told_where_it_goes():
    with pytest.raises(TypeError, match=r"fit\(\) .* 'max_epochs'\. Any setting goes in the mapping `settings`"):
        arnet.fit("tsn", max_epochs=2)
    with pytest.raises(TypeError, match="Did you mean 'run_dir'"):
        arnet.fit("tsn", rundir="run")


def test_a_result_in_place_of_its_path_is_told_which_to_pass(trained, checkpoint):
    with pytest.raises(arnet.ArnetError, match=r"such as `run\.checkpoint`, not Run"):
        arnet.evaluate(arnet.Run(trained, None, checkpoint, 1, {}))
    with pytest.raises(arnet.ArnetError, match=r"pass .*best\.ckpt or .*last\.ckpt"):
        arnet.load(trained)
    metrics = MetricCollection({"f1": MulticlassF1Score(2)})
    report = arnet.evaluate(checkpoint, "results", settings={"trainer.logger": False}, metrics=metrics, report_clips=0)
    assert "f1" in report.metrics
    with pytest.raises(arnet.ArnetError, match=r"pass `report\.path`"):
        arnet.compare([report])
    assert len(arnet.compare([report.path]).tables) == 1
    assert "top1" in repr(report) and "fingerprint" not in repr(report)


def test_other_wrong_types_get_a_sentence(checkpoint):
    with pytest.raises(arnet.ArnetError, match="must give each metric a name"):
        arnet.evaluate(checkpoint, metrics=[MulticlassF1Score(2)])
    with pytest.raises(arnet.ArnetError, match="`trust` takes the names of modules"):
        arnet.load(checkpoint, trust=[Pooling])
    with pytest.raises(arnet.ArnetError, match="not list of ndarray"):
        arnet.load(checkpoint).predict([np.zeros((8, 8, 3), np.uint8)])


def test_a_loaded_models_loader_suits_the_machine(checkpoint):
    model = arnet.load(checkpoint)
    assert model.datamodule().num_workers == "auto"
    assert model.datamodule(num_workers=0).num_workers == 0


def test_a_notebook_shows_the_table_of_methods():
    assert repr(arnet.methods()).startswith("slug")
