"""The 3D DenseNet and the Multi-Fiber network have their papers' mechanisms."""

import pytest
import torch
from torch import nn

from arnet.models.backbones.densenet import DenseLayer, Transition
from arnet.models.backbones.multi_fiber import FiberUnit
from tests.models.test_plain_networks import published, shapes
from tests.support.helpers import assert_published_size


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_a_dense_layer_appends_32_channels_and_a_transition_halves_everything():
    network, clip = published("densenet3d")
    maps = shapes(network, clip, DenseLayer | Transition)
    assert maps[:2] == [(96, 8, 28, 28), (128, 8, 28, 28)]
    assert [maps[6], maps[19], maps[44]] == [(128, 4, 14, 14), (256, 2, 7, 7), (512, 1, 3, 3)]
    assert maps[-1] == (1024, 1, 3, 3)
    assert sum(isinstance(layer, nn.Conv3d | nn.Linear) for layer in network.modules()) == 121

    clip, transition = torch.randn(2, 8, 3, 4, 5), Transition(8)
    grown = DenseLayer(8, 32)(clip)
    assert grown.shape[1] == 8 + 32 and torch.equal(grown[:, :8], clip)
    torch.testing.assert_close(transition(clip), nn.AvgPool3d(2)(transition.conv(clip)))


@pytest.mark.proof
@pytest.mark.parametrize(("depth", "channels"), [(169, 1664), (201, 1920)])
def test_a_deeper_densenet_has_its_depth(depth, channels):
    network, _ = published("densenet3d", f"densenet{depth}")
    assert sum(isinstance(layer, nn.Conv3d | nn.Linear) for layer in network.modules()) == depth
    assert network.backbone.channels == channels


def test_only_the_multiplexer_joins_the_fibers():
    unit, clip = FiberUnit(64, 64, fibers=16).eval(), torch.randn(1, 64, 3, 3, 3)

    def joined():
        """Whether each output fiber depends on each input fiber."""
        jacobian = torch.autograd.functional.jacobian(lambda clip: unit(clip).view(16, -1).sum(1), clip)
        return jacobian.reshape(16, 16, -1).any(2)

    assert joined().all()
    nn.init.zeros_(unit.multiplexer[-1][-1].weight)
    assert torch.equal(joined(), torch.eye(16, dtype=torch.bool))


def test_multi_fiber_has_the_published_size(shared):
    assert_published_size(shared, "multi-fiber", None, ("MF-Net", "3D, 16 fibres", "16x224x224"))
