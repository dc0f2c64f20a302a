"""The networks without batch norm or skip connections have their papers' mechanisms."""

import pytest
import torch
import torchvision
from torch import nn

from arnet.core.errors import ArnetError
from arnet.models.backbones import ResNet
from arnet.models.backbones.densenet import DenseNet3d
from arnet.models.backbones.fusion_cnn import FusionCnn
from arnet.models.backbones.multi_fiber import MultiFiber
from arnet.models.backbones.plain_3d import Plain3d
from arnet.models.backbones.pooled_alexnet import PooledAlexNet
from arnet.models.backbones.shot_pyramids import ShotPyramids
from arnet.models.backbones.slots import Insert
from arnet.models.front_ends.dynamic_images import DynamicImages
from arnet.models.inserts.rank_pooling import RankPooling, rank_coefficients
from arnet.models.layers import Conv3d
from arnet.models.ops.grids import Halve, pool_to_bins
from tests.support.helpers import assert_published_size, build


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def tiny(method):
    return build(method, "tiny", classes=5)[0].network.eval()


def published(method, variant=None):
    """The network, and one of its clips, on the meta device."""
    with torch.device("meta"):
        module, data = build(method, "paper", 101, variant=variant)
        return module.network.eval(), torch.empty(1, 3, data.sampling.frames, data.size, data.size)


def size(module):
    return sum(parameter.numel() for parameter in module.parameters())


def outputs(network, clip, kind):
    """What each layer of this kind gives, in order."""
    seen = []
    layers = [layer for layer in network.modules() if isinstance(layer, kind)]
    hooks = [layer.register_forward_hook(lambda _, __, output: seen.append(output)) for layer in layers]
    network(clip)
    for hook in hooks:
        hook.remove()
    return seen


def shapes(network, clip, kind):
    return [tuple(output.shape[1:]) for output in outputs(network, clip, kind)]


def frames_behind(value, clip):
    (gradient,) = torch.autograd.grad(value, clip, retain_graph=True)
    return gradient.abs().sum((0, 1, 3, 4)).nonzero().flatten().tolist()


def moving(frames, side=48):
    """A texture that slides by a pixel a frame."""
    image = torch.rand(1, 3, side, side)
    return torch.stack([image.roll(time, -1) for time in range(frames)], 2).requires_grad_()


def differ(first, second):
    return (first - second).abs().max() > 0.01 * first.abs().max()


def test_single_frame_is_the_published_network_and_ignores_order():
    network, clip = published("single-frame")
    first = network.backbone.towers["frame"][0][0]
    assert (first.weight.shape, first.stride) == ((96, 3, 1, 11, 11), (1, 3, 3))
    assert [shape[0] for shape in shapes(network, clip, nn.Conv3d | nn.Linear)][:7] == [
        *(96, 256, 384, 384, 256, 4096, 4096)
    ]
    assert shapes(network, clip, Halve)[-1] == (256, 1, 7, 7)
    network, clip = tiny("single-frame"), moving(6)
    torch.testing.assert_close(network(clip[:, :, torch.randperm(6)]), network(clip))


def test_response_normalisation_has_the_papers_constants():
    norm = FusionCnn(3, width=0.125, grid=1).towers["frame"][1]
    middle = norm(torch.full((1, 5, 1, 1, 1), 100.0))[0, 2]
    assert float(middle) == pytest.approx(100 / (2 + 1e-4 * 5 * 100**2) ** 0.5)


def test_early_fusion_ends_time_in_its_first_convolution():
    network, clip = published("early-fusion")
    assert size(network) - size(published("single-frame")[0]) == 96 * 11 * 11 * 3 * 9
    assert [shape[1] for shape in shapes(network, clip, nn.Conv3d)] == [1] * 5
    network, clip = tiny("early-fusion"), moving(10)
    assert differ(network(clip), network(clip.flip(2)))


def test_late_fusion_joins_two_frames_in_its_first_connected_layer():
    late, single = (published(method)[0].backbone for method in ("late-fusion", "single-frame"))
    assert size(late.towers) == size(single.towers)
    assert [each.connected.layers[0][0].in_features for each in (single, late)] == [7 * 7 * 256, 2 * 7 * 7 * 256]
    network, clip = tiny("late-fusion"), moving(16)
    assert frames_behind(network(clip).sum(), clip) == [0, 15]
    assert differ(network(clip), network(clip[:, :, [15, *range(1, 15), 0]]))


def test_slow_fusion_sees_4_then_6_then_10_frames():
    clip = moving(10)
    maps = outputs(tiny("slow-fusion"), clip, nn.Conv3d)[:3]
    assert [each.shape[2] for each in maps] == [4, 2, 1]
    units = [each[:, :, 0].max() for each in maps]
    assert [frames_behind(unit, clip) for unit in units] == [list(range(count)) for count in (4, 6, 10)]


def test_multiresolution_has_two_towers_and_its_fovea_misses_the_corners():
    network, clip = published("multiresolution")
    towers, read = network.backbone.towers, []
    for tower in towers.values():
        tower.register_forward_pre_hook(lambda _, inputs: read.append(inputs[0].shape[-2:]))
    assert shapes(network, clip, type(towers["fovea"])) == [(256, 1, 7, 7)] * 2
    assert read == [(89, 89)] * 2

    network, clip = tiny("multiresolution"), torch.rand(1, 3, 1, 48, 48)
    edited = clip.clone()
    edited[..., :12, :12] = 1
    (context, fovea), (new_context, new_fovea) = (outputs(network, x, type(towers["fovea"])) for x in (clip, edited))
    assert differ(context, new_context) and torch.equal(fovea, new_fovea)


@pytest.mark.parametrize(("fusion", "frames"), [("early", 8), ("slow", 11), ("late", 1)])
def test_a_fusion_names_the_frames_that_it_needs(fusion, frames):
    with pytest.raises(ArnetError, match=r"data\.frames"):
        FusionCnn(3, fusion, width=0.03, grid=1)(torch.rand(1, 3, frames, 24, 24))


def test_c3d_keeps_time_through_its_first_pool(shared):
    assert_published_size(shared, "c3d", None, ("C3D", "no batch norm, Sports-1M pretraining", "16x112x112"))
    network, clip = published("c3d")
    assert size(network) == 78_409_573
    pooled = shapes(network, clip, Halve)
    assert (pooled[0], pooled[-1]) == ((64, 16, 56, 56), (512, 1, 4, 4))


def test_ltc_reads_sixty_frames_through_five_convolutions():
    network, clip = published("ltc")
    assert clip.shape[2:] == (60, 58, 58)
    assert [shape[0] for shape in shapes(network, clip, nn.Conv3d | nn.Linear)] == [
        *(64, 128, 256, 256, 256, 2048, 2048, 101)
    ]
    assert shapes(network, clip, Halve)[-1] == (256, *network.backbone.connected.grid) == (256, 3, 1, 1)
    network, clip = published("ltc", "100-frames")
    assert shapes(network, clip, Halve)[-1] == (256, *network.backbone.connected.grid) == (256, 6, 2, 2)
    clip = moving(60, 58)
    frames = frames_behind(tiny("ltc")(clip).sum(), clip)
    assert frames[-1] - frames[0] > 40


@pytest.mark.parametrize("kernel", [3, 5, 7])
def test_a_clip_shorter_than_the_kernel_gets_the_right_gradient_in_bf16(kernel):
    conv = Conv3d(16, 16, (kernel, 3, 3), padding=(kernel // 2, 1, 1))
    for frames in range(1, kernel + 2):
        clip = torch.randn(4, 16, frames, 4, 4)
        exact = nn.functional.conv3d(clip, conv.weight, conv.bias, padding=conv.padding)
        with torch.autocast("cpu", torch.bfloat16):
            rounded = conv(clip).float()
        expected, got = (torch.autograd.grad(each.square().sum(), conv.weight)[0] for each in (exact, rounded))
        torch.testing.assert_close(got, expected, atol=0.03 * float(expected.abs().max()), rtol=0)


@pytest.mark.parametrize("sides", [(5, 7, 9), (1, 2, 3), (2, 3, 4)])
def test_bins_are_those_of_adaptive_pooling(sides):
    maps = torch.randn(2, 3, *sides)
    torch.testing.assert_close(pool_to_bins(maps, (2, 3, 4)), nn.AdaptiveAvgPool3d((2, 3, 4))(maps))
    torch.testing.assert_close(pool_to_bins(maps, (2, 3, 4), torch.amax), nn.AdaptiveMaxPool3d((2, 3, 4))(maps))


def test_stpp_describes_shots_of_any_size_and_keeps_their_time_bins():
    network = tiny("stpp")
    pyramids = network.backbone
    for sides, shots in [((4, 32, 32), 1), ((3, 21, 50), 1), ((9, 40, 17), 3)]:
        assert pyramids(torch.rand(1, 3, *sides)).shape == (1, pyramids.trunk.channels * (1 + 8), shots, 1, 1)
    early = torch.zeros(1, 1, 4, 6, 6)
    early[0, 0, 0, 0, 0] = 1
    assert pyramids.describe(early).tolist() == [[1, 1, 0, 0, 0, 0, 0, 0, 0]]
    assert pyramids.describe(early.flip(2)).tolist() == [[1, 0, 0, 0, 0, 1, 0, 0, 0]]

    clip = moving(8, 32)
    assert frames_behind(pyramids(clip)[:, :, 1].sum(), clip) == [4, 5, 6, 7]
    assert differ(network(clip), network(clip.roll(4, 2)))


def test_rank_pooling_has_the_papers_weights_and_ignores_what_is_still():
    assert rank_coefficients(3) == pytest.approx([-4 / 3, 2 / 3, 2 / 3])
    assert [sum(rank_coefficients(frames)) for frames in (2, 10, 100)] == pytest.approx([0] * 3, abs=1e-9)
    windows = torch.tensor([3.0, 6, 9, 5, 5, 5]).view(1, 1, 6, 1, 1)
    assert RankPooling(1, 3)(windows).flatten().tolist() == pytest.approx([6, 0])
    assert not DynamicImages()(torch.rand(1, 3, 1, 8, 8).expand(-1, -1, 20, -1, -1)).any()
    with pytest.raises(ArnetError, match=r"`data\.frames`"):
        DynamicImages()(torch.rand(1, 3, 8, 8, 8))


def test_each_dynamic_image_is_rescaled_alone():
    clip = moving(4, 16)
    images = DynamicImages(4)(torch.cat([clip, 0.1 * clip], 2))
    torch.testing.assert_close(images[:, :, 0], images[:, :, 1])
    assert (images[:, :, 0] * 0.226 * 255).square().mean().sqrt().item() == pytest.approx(15.26, abs=0.01)


def test_rank_pooling_trains_through_feature_maps():
    pooling = Insert(block=lambda channels: RankPooling(channels, 3), stages=(1,), start=1)
    backbone, clip = ResNet(3, 18, 4, inserts={"rank": pooling}).eval(), moving(6, 32)
    features = backbone(clip)
    assert features.shape[2] == 2 and frames_behind(features[:, :, 1].sum(), clip) == [3, 4, 5]


def test_multiple_dynamic_images_are_max_pooled_before_the_connected_layers():
    network, clip = tiny("dynamic-image"), torch.rand(1, 3, 8, 64, 64)
    trunk = network.backbone
    first, second = (trunk.features(image) for image in network.front_end(clip).unbind(2))
    expected = network.head.classifier(trunk.classifier(torch.maximum(first, second).flatten(1)))
    torch.testing.assert_close(network(clip), expected)
    assert differ(network(clip), network(clip.flip(2)))


@pytest.mark.proof
def test_the_pooled_alexnet_takes_torchvisions_weights(tmp_path):
    peer, image = torchvision.models.alexnet().eval(), torch.randn(1, 3, 224, 224)
    torch.save(peer.state_dict(), tmp_path / "alexnet.pth")
    trunk = PooledAlexNet(3, weights=str(tmp_path / "alexnet.pth")).eval()
    trunk.load_starting_weights()
    features = trunk(torch.stack([image, image], 2)).flatten(1)
    torch.testing.assert_close(peer.classifier[-1](features), peer(image))


@pytest.mark.parametrize(
    "backbone",
    [
        lambda: FusionCnn(3, multiresolution=True, width=0.03),
        lambda: Plain3d(3, width=0.03),
        lambda: DenseNet3d(3, (1, 1, 1, 1), 2),
        lambda: MultiFiber(3, (1, 1), 8, 2, 4),
    ],
)
def test_a_clip_of_any_size_is_taken(backbone):
    backbone = backbone().eval()
    for sides in [(1, 2, 2), (3, 37, 21)]:
        assert backbone(torch.rand(1, 3, *sides)).shape[1] == backbone.channels


@pytest.mark.parametrize(
    ("piece", "arguments"),
    [
        (FusionCnn, {"width": 0}),
        (FusionCnn, {"width": 0.03, "grid": 0}),
        (Plain3d, {"stages": ((),)}),
        (ShotPyramids, {"trunk": Plain3d, "levels": ((1, 0, 1),)}),
        (RankPooling, {"window": 1}),
        (DenseNet3d, {"growth": 0}),
        (MultiFiber, {"fibers": 5}),
    ],
)
def test_a_bad_argument_is_named(piece, arguments):
    with pytest.raises(ValueError, match=list(arguments)[-1]):
        piece(3, **arguments)
