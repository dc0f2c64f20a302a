"""A backbone's `weights` under a plain Trainer."""

import copy

import pytest
import timm
import torch
from lightning import Trainer

from arnet import VideoDataModule
from arnet.core.errors import ArnetError
from arnet.data.store.dataset import Description
from arnet.models import Stream
from arnet.models.backbones import TimmFrames
from arnet.models.heads import GlobalPool
from arnet.modules import VideoModule

STEM = "network.backbone.model.conv1.0.weight"


@pytest.fixture
def image_file(tmp_path):
    torch.manual_seed(1)
    torch.save(timm.create_model("test_resnet").state_dict(), tmp_path / "image.pt")
    torch.manual_seed(2)
    return tmp_path / "image.pt"


def network_from(file):
    def backbone(channels):
        return TimmFrames(channels, "test_resnet", str(file))

    return lambda labels: Stream(labels, backbone=backbone, head=GlobalPool)


def module_for(toy, network, kind=VideoModule):
    """Its rate is 0, so a fit leaves the weights that it started from."""
    return kind(Description.read(toy).classes, network, optimizer=lambda groups: torch.optim.SGD(groups, lr=0))


def fit(module, toy, steps=1, **options):
    quiet = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False}
    trainer = Trainer(max_steps=steps, limit_val_batches=0, enable_model_summary=False, **quiet)
    trainer.fit(module, VideoDataModule(toy, frames=2, size=32, batch_size=2, num_workers=0), **options)
    return trainer


def holds_image_weights(module, file):
    return module.get_parameter(STEM).equal(torch.load(file)["conv1.0.weight"])


class OwnOptimiser(VideoModule):
    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=0)

    def on_train_batch_start(self, batch, batch_idx):
        """There is no schedule."""


@pytest.mark.parametrize("kind", [VideoModule, OwnOptimiser])
def test_the_fit_loads_them_and_the_constructor_does_not(toy, image_file, kind):
    module = module_for(toy, network_from(image_file), kind)
    assert not holds_image_weights(module, image_file)
    fit(module, toy)
    assert holds_image_weights(module, image_file)


def test_weights_that_cannot_be_loaded_stop_the_fit(toy, tmp_path):
    (tmp_path / "broken.pt").write_text("no weights")
    with pytest.raises(ArnetError, match=r"broken\.pt"):
        fit(module_for(toy, network_from(tmp_path / "broken.pt")), toy)


def test_neither_a_second_fit_nor_a_resumed_one_reads_them_again(toy, image_file):
    module = module_for(toy, network_from(image_file))
    fit(module, toy).save_checkpoint("saved.ckpt")
    image_file.write_text("gone")
    resumed = module_for(toy, network_from(image_file))
    fit(resumed, toy, steps=2, ckpt_path="saved.ckpt")
    fit(module, toy)
    assert resumed.get_parameter(STEM).equal(module.get_parameter(STEM))


@pytest.mark.parametrize("path", ["", "network", "network.backbone", "network.backbone.model"])
def test_they_never_replace_a_loaded_state(toy, image_file, path):
    module, source = (module_for(toy, network_from(image_file)) for _ in range(2))
    module = copy.deepcopy(module)
    module.get_submodule(path).load_state_dict(source.get_submodule(path).state_dict())
    image_file.write_text("gone")
    fit(module, toy)
    assert module.get_parameter(STEM).equal(source.get_parameter(STEM))


def test_they_never_replace_a_state_that_was_loaded_before_the_module_was_built(toy, image_file):
    source = module_for(toy, network_from(image_file))
    network = network_from(image_file)(source.labels)
    network.load_state_dict(source.network.state_dict())
    module = module_for(toy, lambda labels: network)
    fit(module, toy)
    assert module.get_parameter(STEM).equal(source.get_parameter(STEM))


def test_they_fill_what_a_partial_state_left(toy, image_file):
    module = module_for(toy, network_from(image_file))
    own = "network.backbone.model.layer1.0.conv1.weight"
    module.load_state_dict({own: torch.ones_like(module.get_parameter(own))}, strict=False)
    fit(module, toy)
    assert holds_image_weights(module, image_file)
    assert module.get_parameter(own).eq(1).all()
