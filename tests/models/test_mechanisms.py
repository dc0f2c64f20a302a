"""Each method has its paper's mechanism."""

from itertools import product

import numpy as np
import pytest
import timm
import torch
from torch import nn
from torch.nn.functional import cross_entropy

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.models.backbones import ResNet, TimmFrames
from arnet.models.backbones.slots import Operator
from arnet.models.front_ends import FlowStack, TvL1
from arnet.models.inserts import NonLocal, TemporalShift
from arnet.models.layers import Conv3d
from arnet.models.operators import Conv, Factorised
from tests.support.helpers import build, clips_for, plain_decode


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_tsn_takes_the_loss_of_the_mean_logits_in_any_order():
    module, data = build("tsn", "tiny", classes=4)
    network, clips, labels = module.network.eval(), clips_for(data), torch.tensor([0, 3])
    clips = clips * torch.linspace(0, 1, 8).view(8, 1, 1)
    nn.init.normal_(network.head.classifier.weight)
    alone = torch.stack([network(clips[:, :, [time]]) for time in range(8)])
    loss = module.objective(network, Batch(clips, labels, None))["loss"]
    torch.testing.assert_close(loss, cross_entropy(alone.mean(0), labels))
    assert torch.stack([cross_entropy(logits, labels) for logits in alone]).mean() > loss + 1e-3
    torch.testing.assert_close(network(clips[:, :, torch.randperm(8)]), network(clips))


def test_partial_batch_norm_trains_only_the_first():
    module, data = build("tsn", "tiny", flags=["--model.batch_norm", "partial"])
    module.freeze_for_training()
    module.train()(clips_for(data))
    norms = [layer for layer in module.modules() if isinstance(layer, nn.BatchNorm3d)]
    assert [(norm.weight.requires_grad, bool(norm.running_mean.any())) for norm in norms] == [(True, True)] + [
        (False, False)
    ] * 19


def test_the_shift_moves_an_eighth_each_way_within_each_video():
    clip = torch.tensor([[1.0, 2, 3], [4, 5, 6]]).view(2, 1, 3, 1, 1).expand(2, 16, 3, 1, 1)
    first, second = TemporalShift(16)(clip).squeeze().tolist()
    assert first == [[2, 3, 0]] * 2 + [[0, 1, 2]] * 2 + [[1, 2, 3]] * 12
    assert second == [[5, 6, 0]] * 2 + [[0, 4, 5]] * 2 + [[4, 5, 6]] * 12
    assert TemporalShift(16, online=True)(clip)[0].squeeze().tolist() == [[0, 1, 2]] * 2 + [[1, 2, 3]] * 14
    assert torch.autograd.gradcheck(TemporalShift(8), torch.rand(2, 8, 3, 1, 1, dtype=torch.double, requires_grad=True))


def test_tsm_shifts_every_residual_branch_and_no_skip_path():
    tsm, tsn = (build(method, "tiny")[0] for method in ("tsm", "tsn"))
    assert tsm.state_dict().keys() == tsn.state_dict().keys()
    assert sum(isinstance(layer, TemporalShift) for layer in tsm.modules()) == 8
    block, clip = tsm.network.backbone.layer1[0].eval(), torch.rand(2, 8, 4, 5, 5)
    assert not torch.equal(block(clip), clip)
    nn.init.zeros_(block.bn2.weight)
    assert torch.equal(block(clip), clip)


def test_the_factorised_convolution_matches_the_3d_weight_count_and_is_not_linear():
    operator = Factorised(64, 64, 3, (1, 1, 1)).eval()
    assert operator.spatial.weight.shape == (144, 64, 1, 3, 3) and operator.temporal.weight.shape == (64, 144, 3, 1, 1)
    assert operator.spatial.weight.numel() + operator.temporal.weight.numel() == 110_592 == 64 * 64 * 27
    clip = torch.randn(1, 64, 4, 6, 6)
    assert (operator(clip) + operator(-clip)).abs().mean() > 0.1
    strided = Factorised(8, 8, 3, (2, 2, 2))
    assert (strided.spatial.stride, strided.temporal.stride) == ((1, 2, 2), (2, 1, 1))


@pytest.mark.parametrize("stride", [(1, 1, 1), (2, 2, 2)])
def test_a_convolution_run_as_2d_equals_the_3d_one(stride):
    conv, clip = Conv(4, 6, 3, stride), torch.randn(2, 4, 5, 7, 7)
    torch.testing.assert_close(conv(clip), nn.Conv3d.forward(conv, clip))


@pytest.mark.parametrize("mixed", [False, True])
@pytest.mark.parametrize(
    ("frames", "side", "time", "kernel", "stride"),
    [(2, 6, 3, 3, 1), (3, 1, 3, 3, 2), (7, 12, 7, 7, 2), (5, 4, 7, 1, 2), (6, 2, 7, 1, 2), (4, 1, 1, 3, 2)],
)
def test_a_convolution_has_the_right_gradient_on_a_small_clip(frames, side, time, kernel, stride, mixed):
    conv = Conv(16, 32, kernel, (stride,) * 3, time)
    clip = torch.randn(4, 16, frames, side, side).contiguous(memory_format=torch.channels_last_3d)
    with torch.autocast("cpu", torch.bfloat16, enabled=mixed):
        output = conv(clip)
    (gradient,) = torch.autograd.grad(output.float().square().sum(), conv.weight)
    (exact,) = torch.autograd.grad(nn.Conv3d.forward(conv.double(), clip.double()).square().sum(), conv.weight)
    torch.testing.assert_close(gradient.double(), exact, rtol=0, atol=0.02 * float(exact.abs().max()))


@pytest.mark.parametrize("channels", [2, 4, 7])
@pytest.mark.parametrize("convolve", [Conv.forward, Conv3d.forward])
def test_a_narrow_shortcut_never_strides_in_the_kernel_that_would_corrupt_memory(channels, convolve, monkeypatch):
    conv, strides = Conv(channels, 8, 1, (2, 2, 2)), []
    clip = torch.randn(4, channels, 8, 12, 11).contiguous(memory_format=torch.channels_last_3d)
    for name, plain in [("conv2d", torch.conv2d), ("conv3d", torch.conv3d)]:
        monkeypatch.setattr(
            nn.functional, name, lambda *given, plain=plain, **more: strides.extend(given[3]) or plain(*given, **more)
        )
    (gradient,) = torch.autograd.grad(convolve(conv, clip).sum(), conv.weight)
    assert set(strides) == {1}
    exact = clip[:, :, ::2, ::2, ::2].sum((0, 2, 3, 4))
    torch.testing.assert_close(gradient.flatten(1), exact.expand(8, -1), atol=1e-3, rtol=0)


@torch.no_grad()
def test_the_non_local_block_starts_as_the_identity_and_then_equals_a_double_loop():
    block, clip = NonLocal(6, subsample=False).eval(), torch.randn(1, 6, 3, 2, 2)
    assert torch.equal(block(clip), clip)
    for parameter in block.parameters():
        nn.init.normal_(parameter, std=0.4)

    places = list(product(range(3), range(2), range(2)))
    theta, phi, g = (conv(clip)[0] for conv in (block.theta, block.phi, block.g))
    gathered = torch.zeros_like(g)
    for i in places:
        affinities = [(theta[:, *i] @ phi[:, *j]).exp() for j in places]
        gathered[:, *i] = sum(f * g[:, *j] for f, j in zip(affinities, places, strict=True)) / sum(affinities)
    torch.testing.assert_close(block(clip), clip + block.norm(block.project(gathered[None])))
    torch.testing.assert_close(block.attention(clip).sum(-1), torch.ones(1, 12))

    changed = clip.clone()
    changed[..., -1, -1, -1] += 1
    assert (block(changed) - block(clip))[..., 0, 0, 0].abs().max() > 1e-3


def test_non_local_has_two_blocks_in_res3_and_three_in_res4():
    with torch.device("meta"):
        backbone = build("non-local", "paper")[0].network.backbone
    places = [name.partition(".after")[0] for name, layer in backbone.named_modules() if isinstance(layer, NonLocal)]
    assert places == ["layer2.1", "layer2.3", "layer3.1", "layer3.3", "layer3.5"]


def test_a_frozen_trunk_leaves_the_inserts_and_head_to_train():
    module, _ = build("non-local", "tiny", flags=["--model.frozen_trunk", "true"])
    module.freeze_for_training()
    for name, parameter in module.named_parameters():
        assert parameter.requires_grad == ("non_local" in name or "head" in name)


@torch.no_grad()
def test_two_stream_averages_the_softmaxes_of_unshared_streams():
    with torch.device("meta"):
        stem = build("two-stream", "paper")[0].network.streams["flow"].backbone.layers[0]
    assert stem.weight.shape == (96, 20, 7, 7)

    module, data = build("two-stream", "tiny", classes=4)
    network, clips = module.network.eval(), clips_for(data)
    rgb, flow = network.streams.values()
    assert not set(rgb.parameters()) & set(flow.parameters())
    torch.testing.assert_close(network(clips).softmax(1), (rgb(clips).softmax(1) + flow(clips).softmax(1)) / 2)
    losses = module.objective(network, Batch(clips, labels := torch.tensor([1, 2]), None))
    torch.testing.assert_close(losses["loss"], cross_entropy(rgb(clips), labels) + cross_entropy(flow(clips), labels))


@pytest.mark.parametrize("multi_label", [False, True])
def test_logits_invert_probabilities(multi_label):
    labels = LabelSpace(("a", "b", "c"), multi_label)
    probabilities = labels.probabilities(torch.tensor([[0.3, -2.0, 1.0], [200.0, -200.0, 0.0]]))
    assert labels.logits(probabilities).isfinite().all()
    torch.testing.assert_close(labels.probabilities(labels.logits(probabilities)), probabilities)


def drifting_texture(right, down, frames=3):
    time, y, x = torch.meshgrid(torch.arange(frames), torch.arange(64), torch.arange(64), indexing="ij")
    x, y = x - right * time, y - down * time
    return (0.5 + 0.15 * ((x / 4).sin() + (y / 5).cos() + ((x + 2 * y) / 7).sin())).expand(1, 3, -1, -1, -1)


def test_flow_finds_a_known_motion_and_a_flip_negates_its_x_component():
    stack, clip = FlowStack(fields=2, subtract_mean=False), drifting_texture(3, -1.5)
    for frames, expected in [(clip, [3, -1.5] * 2), (clip.flip(-1), [-3, -1.5] * 2)]:
        centre = stack(frames)[0, :, 0, 12:-12, 12:-12]
        torch.testing.assert_close(centre, torch.tensor(expected).view(4, 1, 1).expand_as(centre), atol=0.1, rtol=0)


def test_adding_a_constant_vector_to_the_flow_changes_nothing():
    class Panned(TvL1):
        def forward(self, first, second):
            return super().forward(first, second) + torch.tensor([4.0, -7.0]).view(2, 1, 1)

    clip = torch.rand(2, 3, 11, 24, 24)
    still, panned = (FlowStack(solver(warps=1, iterations=5))(clip) for solver in (TvL1, Panned))
    assert still.shape == (2, 20, 1, 24, 24) and still.std() > 0.1
    torch.testing.assert_close(panned, still)


@pytest.mark.parametrize("scene", ["RubberWhale", "Hydrangea"])
def test_flow_is_within_a_third_of_a_pixel_on_middlebury(shared, scene):
    folder = shared / "data" / "flow" / scene
    frames = np.concatenate(
        [plain_decode((folder / f"frame{number}.png").read_bytes(), "rgb24") for number in (10, 11)]
    )
    truth = torch.from_numpy(np.fromfile(folder / "flow10.flo", "<f4", offset=12)).view(388, 584, 2).permute(2, 0, 1)
    flow = FlowStack(fields=1, subtract_mean=False)(torch.from_numpy(frames).permute(3, 0, 1, 2)[None] / 255)
    assert (flow[0, :, 0] - truth).norm(dim=0)[truth.abs().amax(0) < 1e9].mean() < 1 / 3


def saved_image_model(tmp_path, name):
    model = timm.create_model(name).eval()
    for layer in model.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.running_mean.normal_(std=0.1)
            nn.init.uniform_(layer.weight, 0.5, 1)
    torch.save(model.state_dict(), tmp_path / "image.pt")
    return model, str(tmp_path / "image.pt")


@pytest.mark.parametrize("depth", [18, 50])
@torch.no_grad()
def test_an_inflated_resnet_gives_the_image_features_on_a_still_video(tmp_path, depth):
    image_model, file = saved_image_model(tmp_path, f"resnet{depth}")
    inflated = Operator(conv=lambda *shape: Conv(*shape, time=3), target="first", stages=(2,), every=2)
    backbone = ResNet(3, depth, weights=file, operators={"res3": inflated}).eval()
    backbone.load_starting_weights()
    image = torch.randn(1, 3, 32, 32)
    middle = backbone(image[:, :, None].expand(-1, -1, 5, -1, -1))[:, :, 2]
    torch.testing.assert_close(middle, image_model.forward_features(image), atol=1e-4, rtol=1e-4)


@torch.no_grad()
@pytest.mark.proof
def test_two_streams_vgg_takes_timms_weights(tmp_path):
    image_model, file = saved_image_model(tmp_path, "vgg11")
    backbone, image = TimmFrames(3, "vgg11", file).eval(), torch.randn(1, 3, 224, 224)
    backbone.load_starting_weights()
    expected = image_model.forward_head(image_model.forward_features(image), pre_logits=True)
    torch.testing.assert_close(backbone(image[:, :, None]).flatten(1), expected)


@pytest.mark.parametrize(
    ("stored", "depth", "cause"), [("resnet18", 34, "lack.*layer1.2"), ("resnet34", 18, "another network")]
)
def test_weights_of_another_network_are_refused(tmp_path, stored, depth, cause):
    with pytest.raises(ArnetError, match=cause):
        ResNet(3, depth, weights=saved_image_model(tmp_path, stored)[1]).load_starting_weights()
