"""bLVNet-TAM has its paper's mechanism and size, and gated-tam joins it to gate-shift."""

import re
from itertools import pairwise

import pytest
import torch
from torch import nn

from arnet.core.errors import ArnetError
from arnet.models.backbones import ResNet
from arnet.models.backbones.big_little import BigLittle
from arnet.models.backbones.slots import Insert
from arnet.models.inserts import TemporalShift
from arnet.models.inserts.aggregation import TemporalAggregation
from arnet.models.inserts.gate_shift import GateShift
from arnet.models.inserts.gated import Gated
from tests.support.helpers import assert_published_size, build, clips_for


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_aggregation_weighs_three_frames_for_each_channel_then_applies_relu():
    aggregation = TemporalAggregation(2)
    assert sum(parameter.numel() for parameter in aggregation.parameters()) == 3 * 2
    aggregation.weight.data = torch.tensor([[100.0, 10, 1], [1, 0, -1]])
    clip = torch.tensor([1.0, 2, 3]).view(1, 1, 3, 1, 1).expand(1, 2, 3, 1, 1)
    assert aggregation(clip).squeeze().tolist() == [[12, 123, 230], [0, 0, 2]]
    with pytest.raises(ValueError, match="odd"):
        TemporalAggregation(2, span=4)


def test_one_hot_aggregation_is_the_temporal_shift():
    aggregation, clip = TemporalAggregation(16), torch.rand(2, 16, 4, 3, 5)
    aggregation.weight.data = torch.eye(3)[[2, 2, 0, 0, *[1] * 12]]
    torch.testing.assert_close(aggregation(clip), TemporalShift(16)(clip))


def test_aggregation_starts_as_the_identity_in_a_resnet():
    plain, clip = ResNet(3, 18, 8).eval(), torch.randn(1, 3, 4, 32, 32)
    inserted = ResNet(3, 18, 8, inserts={"tam": Insert(block=TemporalAggregation, position="branch_input")}).eval()
    assert len(inserted.load_state_dict(plain.state_dict(), strict=False).missing_keys) == 8
    torch.testing.assert_close(inserted(clip), plain(clip))


def test_big_and_little_take_alternate_frames_and_big_works_at_half_the_resolution():
    backbone, calls = build("tam", "tiny")[0].network.backbone, {}
    for layer in backbone.modules():
        layer.register_forward_hook(lambda layer, inputs, output: calls.update({layer: (inputs[0], output)}))
    assert backbone(torch.randn(1, 3, 8, 64, 64)).shape == (1, 256, 4, 2, 2)
    stages = [backbone.layer0, backbone.layer1, backbone.layer2, backbone.layer3]
    for stage in stages:
        aggregated = calls[stage.before.aggregation][1]
        assert torch.equal(calls[stage.little][0], aggregated[:, :, [0, 2, 4, 6]])
        assert torch.equal(calls[stage.big][0], aggregated[:, :, [1, 3, 5, 7]])
    for earlier, stage in pairwise(stages):
        assert torch.equal(calls[stage][0], calls[earlier][1].repeat_interleave(2, 2))
    # Channels and side.
    assert [calls[stage.big][1].shape[1::3] for stage in stages[1:]] == [(32, 8), (64, 4), (128, 2)]
    assert [calls[stage.little][1].shape[1::3] for stage in stages[1:]] == [(16, 16), (32, 8), (64, 4)]
    assert sum(isinstance(layer, TemporalAggregation) for layer in calls) == 4 + len(backbone.layer4)


def test_big_little_takes_any_size_but_no_odd_clip_or_slot_that_it_lacks():
    backbone = BigLittle(3, 26, 8).eval()
    assert backbone(torch.randn(1, 3, 2, 50, 75)).shape == (1, 256, 1, 2, 3)
    with pytest.raises(ArnetError, match=r"`data\.frames` must be even, not 7"):
        backbone(torch.randn(1, 3, 7, 48, 48))
    with pytest.raises(ValueError, match="only at branch_input and block_output"):
        BigLittle(3, inserts={"tam": Insert(block=TemporalAggregation, position="after_spatial")})


def test_big_little_loads_a_checkpoint_with_the_image_networks_names(tmp_path):
    source = BigLittle(3, 26, 8)
    stage_0 = "b_conv0 bn_b0 l_conv0 bn_l0 l_conv1 bn_l1 l_conv2 bn_l2 bl_init bn_bl_init".split()
    layers = [layer for layer in source.layer0.modules() if isinstance(layer, nn.Conv2d | nn.BatchNorm2d)]
    layers = layers[:6] + layers[8:] + layers[6:8]  # the image network widens Little before it fuses
    for tensor in source.state_dict().values():
        tensor.copy_(torch.rand(tensor.shape))
    image = nn.ModuleDict(zip(stage_0, layers, strict=True)).state_dict()
    image |= {key: tensor for key, tensor in source.state_dict().items() if re.match(r"conv1|bn1|layer[1-4]", key)}
    assert {"layer1.big.0.downsample.1.weight", "layer2.little_e.0.weight", "layer3.fusion.0.bn3.bias"} < image.keys()
    torch.save({"state_dict": {f"module.{key}": tensor for key, tensor in image.items()}}, tmp_path / "bl.pth.tar")
    loaded = BigLittle(3, 26, 8, weights=str(tmp_path / "bl.pth.tar"))
    loaded.load_starting_weights()
    torch.testing.assert_close(loaded.state_dict(), source.state_dict())


@pytest.mark.parametrize(("variant", "depth", "frames"), [(None, 50, 8), (None, 50, 16), ("resnet101", 101, 8)])
def test_size_and_cost_match_the_published_network(shared, variant, depth, frames):
    row = ("bLVNet-TAM", f"depth {depth}, alpha 2, beta 4, {frames}x2 frames", f"{2 * frames}x224x224")
    assert_published_size(shared, "tam", variant, row)


def test_gated_tam_starts_as_the_image_network_and_its_gates_learn_at_once():
    (gated, data), (plain, _) = (build(method, "tiny", classes=5) for method in ("gated-tam", "tsn"))
    assert not gated.load_state_dict(plain.state_dict(), strict=False).unexpected_keys
    clips = clips_for(data)
    logits = gated.eval()(clips)
    torch.testing.assert_close(logits, plain.eval()(clips))
    logits.sum().backward()
    assert [bool(layer.gate.conv.weight.grad.any()) for layer in gated.modules() if isinstance(layer, Gated)] == [
        True
    ] * 8


def test_an_open_gate_reaches_two_frames_each_way():
    block = next(layer for layer in build("gated-tam", "tiny")[0].modules() if isinstance(layer, Gated))
    nn.init.constant_(block.gate.conv.bias, 20)
    clip = torch.tensor([0.0, 0, 0, 4, 0, 0, 0]).view(1, 1, 7, 1, 1).expand(1, 8, 7, 1, 1)
    assert block(clip).squeeze().tolist() == [[0, 2, 2, 0, 0, 0, 0]] * 4 + [[0, 0, 0, 0, 2, 2, 0]] * 4


def test_gated_aggregation_over_three_frames_starts_as_gate_shift():
    gated, gate_shift = Gated(8, lambda channels: TemporalAggregation(channels, 3, "shift", relu=False)), GateShift(8)
    nn.init.normal_(gated.gate.conv.weight, std=0.2)
    gate_shift.gate, clip = gated.gate, torch.randn(2, 8, 5, 3, 3)
    torch.testing.assert_close(gated(clip), gate_shift(clip))
