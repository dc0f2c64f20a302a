"""The Inception backbone, and its methods: I3D, GSM, S3D and MiCT."""

import pytest
import timm
import torch
import torchvision
from torch import nn
from torch.nn.modules.batchnorm import _BatchNorm

from arnet.core.errors import ArnetError
from arnet.models.backbones.inception import Inception
from arnet.models.backbones.slots import Insert, Operator
from arnet.models.inserts.gate_shift import GateShift
from arnet.models.inserts.separable import FeatureGate, TemporalUnit
from arnet.models.operators import Conv, Factorised
from tests.support.helpers import assert_published_size, build


@pytest.fixture(autouse=True)
def seeded_without_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def randomised(model):
    """Weights and statistics that keep the input's signal through every layer."""
    for layer in model.modules():
        if isinstance(layer, nn.Conv2d | nn.Conv3d):
            nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
        elif isinstance(layer, _BatchNorm):
            for tensor, mean in [(layer.weight, 1), (layer.bias, 0), (layer.running_var, 1), (layer.running_mean, 0)]:
                tensor.normal_(mean, 0.05)
    return model.eval()


def started_from(image_model, method, tmp_path, *flags):
    torch.save(image_model.state_dict(), file := tmp_path / "image.pt")
    network = build(method, "paper", 5, ["--model.network.backbone.weights", file, *flags])[0].network
    network.backbone.load_starting_weights()
    return network.eval()


def googlenet():
    """As published: with auxiliary classifiers, and turning ImageNet's normalisation into pixels in [-1, 1]."""
    return randomised(torchvision.models.GoogLeNet(transform_input=True, init_weights=False))


def googlenet_features(model, images):
    seen = []
    model.inception5b.register_forward_hook(lambda layer, inputs, output: seen.append(output))
    model(torchvision.transforms.functional.normalize(images, (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)))
    return seen[0]


def of_type(kind, network):
    return {name: layer for name, layer in network.named_modules() if isinstance(layer, kind)}


@pytest.mark.parametrize(
    ("method", "variant", "row"),
    [
        ("i3d", None, ("I3D", "Inception-v1 RGB, ImageNet init", "64x224x224")),
        ("i3d", "flow", ("I3D", "Inception-v1 flow (2 channels), ImageNet init", "64x224x224")),
        ("i3d", "resnet50-8x8", ("I3D", "ResNet-50, 8x8", "8x256x256")),
        ("i3d", "resnet50-32x2", ("I3D", "ResNet-50, 32x2, ImageNet init", "32x256x256")),
        ("gsm", None, ("GSM", "InceptionV3", "8x229x229")),
        ("gsm", "bn-inception", ("GSM", "BN-Inception", "8x224x224")),
        ("s3d", "ungated", ("S3D", "no gating", "16x224x224")),
    ],
)
def test_size_and_cost_match_the_published_network(shared, method, variant, row):
    assert_published_size(shared, method, variant, row)


def test_i3d_gives_googlenets_features_on_a_still_video(tmp_path):
    image_model, image = googlenet(), torch.rand(1, 3, 36, 36)
    network = started_from(image_model, "i3d", tmp_path)
    for conv, image_conv, time in [
        (network.backbone.layer0[0].branches[0][0].conv, image_model.conv1.conv, 7),
        (network.backbone.layer4[1].branches[2][1].conv, image_model.inception5b.branch3[1].conv, 3),
    ]:
        assert conv.kernel_size == (time, time, time)
        assert all(torch.equal(plane, image_conv.weight / time) for plane in conv.weight.unbind(2))
    # A step of the last stage sees 99 frames, and steps are 8 frames apart.
    features = network.forward_features(image[:, :, None].expand(-1, -1, 112, -1, -1))
    expected = googlenet_features(image_model, image)
    assert features.shape[2] == 14 and expected.std() > 0.1
    torch.testing.assert_close(features[:, :, 6], expected, atol=1e-4, rtol=1e-4)
    assert not torch.allclose(features[:, :, 0], expected, atol=1e-2)


def test_i3d_pools_time_only_after_its_second_stage():
    with torch.device("meta"):
        backbone = build("i3d", "paper")[0].network.backbone
        shapes = [(features := backbone.stem(torch.empty(1, 3, 64, 224, 224))).shape[1:]]
        shapes += [(features := stage(features)).shape[1:] for stage in backbone.stages]
    assert shapes == [(64, 32, 56, 56), (192, 32, 56, 56), (480, 32, 28, 28), (832, 16, 14, 14), (1024, 8, 7, 7)]
    assert all(len(set(conv.kernel_size)) == 1 for conv in of_type(nn.Conv3d, backbone).values())


def test_gsm_starts_as_timms_inception_v3_on_each_frame(tmp_path):
    image_model, clip = randomised(timm.create_model("inception_v3")), torch.rand(1, 3, 2, 107, 107)
    network = started_from(image_model, "gsm", tmp_path)
    expected = image_model.forward_features(2 * clip[0].transpose(0, 1) - 1)
    assert (expected[0] - expected[1]).std() > 0.01
    torch.testing.assert_close(network.forward_features(clip)[0].transpose(0, 1), expected, atol=1e-4, rtol=1e-4)
    widths = [module.gate.conv.in_channels for module in of_type(GateShift, network).values()]
    assert widths == [64] * 4 + [192] * 5 + [320] * 2


def test_gate_shift_starts_as_the_identity_and_an_open_gate_shifts_each_half():
    module, clip = GateShift(4), torch.tensor([1.0, 2, 3]).view(1, 1, 3, 1, 1).expand(1, 4, 3, 1, 1)
    assert module.gate.conv.weight.numel() == 27 * 4
    assert torch.equal(module(clip), clip)
    module.gate.conv.bias.fill_(20)
    assert module(clip).squeeze().tolist() == [[2, 3, 0]] * 2 + [[0, 1, 2]] * 2
    module.gate.conv.bias.copy_(torch.tensor([0.5, 0]).atanh())
    torch.testing.assert_close(module(clip).squeeze(), torch.tensor([[1.5, 2.5, 1.5]] * 2 + [[1, 2, 3]] * 2))


def test_gate_shift_can_interleave_each_half():
    numbered = torch.arange(8.0).view(1, 8, 1, 1, 1).expand(1, 8, 2, 1, 1)
    assert GateShift(8, interleave=True)(numbered)[0, :, 0].flatten().tolist() == [0, 2, 1, 3, 4, 6, 5, 7]


def test_s3d_follows_each_spatial_convolution_with_a_temporal_one_of_its_width_and_a_gate():
    with torch.device("meta"):
        gated, top_heavy = (build("s3d", "paper", variant=name)[0].network.backbone for name in (None, "top-heavy"))
    stem, *units = [unit for unit in gated.modules() if hasattr(unit, "bn") and unit.conv.kernel_size[1] > 1]
    assert stem.after[0].conv.weight.shape == (64, 64, 7, 1, 1) and len(units) == 19
    for unit in units:
        (temporal, gate), width = unit.after, unit.conv.out_channels
        assert unit.conv.kernel_size == (1, 3, 3) and temporal.conv.weight.shape == (width, width, 3, 1, 1)
        assert gate.linear.weight.shape == (width, width)
    assert [name[:8] for name in of_type(TemporalUnit, top_heavy)] == ["layer4.0"] * 2 + ["layer4.1"] * 2


def test_the_feature_gate_is_one_number_a_channel_for_the_whole_clip():
    gate, clip = FeatureGate(4), torch.rand(1, 4, 5, 3, 3) + 1
    nn.init.normal_(gate.linear.weight)
    ratios = (gate(clip) / clip).flatten(2)
    torch.testing.assert_close(ratios, ratios[..., :1].expand_as(ratios))
    changed = clip.clone()
    changed[:, :, -1] += 3
    assert (gate(changed) - gate(clip))[:, :, 0].abs().max() > 0.01
    nn.init.zeros_(gate.linear.weight)
    assert torch.equal(gate(clip), clip / 2)


def test_ungated_s3d_is_torchvisions():
    theirs, clip = randomised(torchvision.models.video.s3d()), torch.rand(1, 3, 18, 72, 72)
    backbone = build("s3d", "paper", variant="ungated")[0].network.backbone.eval()
    backbone.load_state_dict(dict(zip(backbone.state_dict(), theirs.features.state_dict().values(), strict=True)))
    torch.testing.assert_close(backbone(clip), theirs.features(clip), atol=1e-4, rtol=1e-4)


def test_mict_without_its_four_3d_kernels_is_googlenet_on_each_frame(tmp_path):
    image_model, clip = googlenet(), torch.rand(1, 3, 16, 70, 70)
    network = started_from(image_model, "mict", tmp_path)
    expected = googlenet_features(image_model, clip[0, :, ::8].transpose(0, 1)).transpose(0, 1)[None]
    assert not torch.allclose(network.forward_features(clip), expected, atol=1e-2)
    kernels = [conv.weight for conv in of_type(nn.Conv3d, network).values() if conv.kernel_size[0] > 1]
    assert len(kernels) == 4
    for kernel in kernels:
        kernel.zero_()
    torch.testing.assert_close(network.forward_features(clip), expected, atol=1e-4, rtol=1e-4)


def test_a_tube_adds_its_two_paths():
    network = build("mict", "tiny")[0].network.eval()
    block, clip = network.backbone.layer2[0], torch.rand(1, 24, 4, 8, 8)
    mixed = network.mix(1, block, clip)
    assert mixed.shape == (1, block.channels, 2, 4, 4)
    torch.testing.assert_close(mixed, block(clip[:, :, ::2]) + network.residues[1](clip))


@pytest.mark.parametrize("layout", ["v1", "bn", "v3"])
def test_every_layout_takes_operators_and_inserts_and_odd_sizes(layout):
    positions = ("branch_input", "after_spatial", "before_last_norm", "block_output")
    inserts = {position: Insert(block=FeatureGate, position=position, stages=(2,), every=9) for position in positions}
    operators = {"factorised": Operator(conv=Factorised, stages=(2, 3, 4))}
    backbone = Inception(3, layout, 0.125, operators=operators, inserts=inserts, pool_time=True).eval()
    assert len(of_type(FeatureGate, backbone)) == 5 and of_type(Factorised, backbone)
    assert backbone(torch.rand(1, 3, 7, 77, 83)).shape[:3] == (1, backbone.channels, 2)


def test_frozen_stages_leave_the_later_ones_to_train():
    backbone = Inception(3, width=0.125, frozen_stages=2)
    assert {name[:6] for name, each in backbone.named_parameters() if each.requires_grad} == {"layer3", "layer4"}


@pytest.mark.parametrize(
    ("arguments", "shape", "flag"),
    [
        ({"layout": "v3"}, (1, 64, 64), "`data.size`"),
        ({}, (1, 14, 14), "`data.size`"),
        ({"pool_time": True, "pool_edges": "padded"}, (2, 32, 32), "`data.frames`"),
    ],
)
def test_too_small_a_clip_names_its_flag(arguments, shape, flag):
    with pytest.raises(ArnetError, match=flag):
        Inception(3, width=0.125, **arguments).eval()(torch.rand(1, 3, *shape))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Inception(3, "v3", operators={"stem": Operator(conv=Conv, target="stem")}), "unpadded"),
        (lambda: GateShift(5), "equal groups"),
        (lambda: GateShift(6, interleave=True), "multiple of 4"),
        (lambda: TemporalUnit(4, time=2), "odd"),
    ],
)
def test_bad_arguments_are_refused(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
