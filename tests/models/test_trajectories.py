"""TrajectoryNet and StNet have their papers' mechanisms."""

import pytest
import torch
from torch import nn
from torch.nn import functional

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError
from arnet.models.backbones import ResNet
from arnet.models.front_ends.motion_net import MotionNet
from arnet.models.inserts.temporal_conv import TemporalBlock
from arnet.models.inserts.trajectory import TrajectoryConv
from arnet.models.ops.warping import warp
from tests.support.helpers import build, clips_for


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def random_trajectory_conv(**options):
    conv = TrajectoryConv(2, **options)
    nn.init.normal_(conv.weight)
    nn.init.normal_(conv.bias)
    return conv


def test_warping_is_bilinear_with_zeros_outside():
    image, flow = torch.rand(2, 3, 5, 9), 3 * torch.randn(2, 2, 5, 9)
    grid = torch.stack([(torch.arange(9) + flow[:, 0]) / 4 - 1, (torch.arange(5)[:, None] + flow[:, 1]) / 2 - 1], -1)
    torch.testing.assert_close(warp(image, flow), functional.grid_sample(image, grid, align_corners=True))


def test_with_zero_flow_a_trajectory_conv_is_a_temporal_conv():
    conv, clip = random_trajectory_conv(), torch.rand(2, 2, 4, 5, 6)
    conv.flow = torch.zeros(2, 4, 4, 5, 6)
    torch.testing.assert_close(conv(clip), functional.conv3d(clip, conv.weight, conv.bias, padding=(1, 0, 0)))


def test_along_the_true_flow_a_moving_pattern_looks_still():
    conv, pattern = random_trajectory_conv(motion_channels=False), torch.rand(1, 2, 8, 10)
    moving = torch.stack([pattern.roll((step, 2 * step), (2, 3)) for step in (-1, 0, 1)], 2)
    still = functional.conv3d(torch.stack([pattern] * 3, 2), conv.weight, conv.bias)[:, :, 0]
    # At twice the features' size, 2 pixels right and 1 down are 4 and 2.
    conv.flow = torch.tensor([-4.0, -2, 4, 2]).view(1, 4, 1, 1, 1).repeat(1, 1, 3, 16, 20).requires_grad_()
    output = conv(moving)[:, :, 1]
    torch.testing.assert_close(output[..., 1:-1, 2:-2], still[..., 1:-1, 2:-2])
    output.sum().backward()
    assert conv.flow.grad[:, :, 1].any(-1).any(-1).all()


def test_trajectorynet_gives_each_frame_the_flow_to_both_neighbours():
    flags = ("--model.network.flow.warps", 3, "--model.network.flow.iterations", 20)
    network, seen = build("trajectorynet", "tiny", flags=flags, variant="tvl1")[0].network.eval(), []
    conv = network.backbone.layer2[0].after_spatial.trajectory
    conv.register_forward_pre_hook(lambda layer, _: seen.append(layer.flow))
    pattern = functional.interpolate(torch.rand(1, 3, 12, 12), (48, 48), mode="bicubic")
    network(torch.stack([pattern.roll(2 * step, 3) for step in range(3)], 2))
    assert seen[0][0].flatten(2).median(2).values.round().T.tolist() == [[0, 0, 2, 0], [-2, 0, 2, 0], [-2, 0, 0, 0]]
    assert conv.flow is None
    with pytest.raises(ArnetError, match=r"`data\.frames`"):
        network(pattern[:, :, None])


def test_motion_net_learns_from_both_losses():
    module, data = build("trajectorynet", "tiny", classes=2)
    losses = module.objective(module.network, Batch(clips_for(data), torch.tensor([0, 1]), None))
    for name in ("loss_labels", "loss_flow"):
        assert torch.autograd.grad(losses[name], module.network.flow.encoder[0][0][0].weight, retain_graph=True)[
            0
        ].any()
    torch.testing.assert_close(losses["loss"], losses["loss_labels"] + losses["loss_flow"])


def test_motion_nets_loss_is_least_at_the_true_flow():
    first = functional.interpolate(torch.rand(4, 3, 8, 8), (96, 96), mode="bicubic").clamp(0, 1)

    def loss(pixels):
        right = torch.tensor([pixels, 0.0]).view(1, 2, 1, 1)
        pyramid = [right.expand(4, 2, 96 // step, 96 // step) / step for step in (16, 8, 4)]
        return MotionNet(1).loss(first, first.roll(4, 3), pyramid)

    assert min((-4, 0, 4, 8), key=loss) == 4


@torch.no_grad()
def test_stnets_stem_reads_15_channels_and_starts_as_the_image_stem():
    plain = ResNet(3, 18, 8)
    flat = {key: each.squeeze(2) if each.ndim == 5 else each for key, each in plain.state_dict().items()}
    torch.save(flat, "image.pt")
    module, data = build("stnet", "tiny", flags=["--model.network.backbone.weights=image.pt"])
    module.load_starting_weights()
    stem, frames = module.network.backbone.conv1, torch.rand(1, 3, 2, 16, 16)
    assert stem.super_images(clips_for(data)).shape == (2, 15, 4, 48, 48)
    torch.testing.assert_close(stem(frames.repeat_interleave(5, 2)), plain.conv1(frames))

    nn.init.normal_(stem.weight, std=0.05)
    clip = torch.rand(1, 3, 10, 16, 16)
    torch.testing.assert_close(stem(clip), functional.conv3d(clip, stem.weight, None, (5, 2, 2), (0, 3, 3)))
    with pytest.raises(ArnetError, match=r"data\.snippet=5"):
        stem(frames)


@torch.no_grad()
def test_stnet_sees_the_order_of_its_super_images():
    module, data = build("stnet", "tiny")
    images = clips_for(data).unflatten(2, (4, 5)) * torch.linspace(0.2, 1, 4).view(4, 1, 1, 1)
    logits, reordered = (module.eval()(each.flatten(2, 3)) for each in (images, images[:, :, [2, 0, 3, 1]]))
    assert (logits - reordered).abs().max() > 0.01 * logits.abs().max()


@pytest.mark.parametrize(
    ("scale", "variant", "last_blocks"),
    [("tiny", None, (1, 1)), ("paper", None, (3, 5)), ("paper", "resnet101", (3, 22))],
)
def test_stnet_has_a_temporal_block_after_res3_and_res4(scale, variant, last_blocks):
    with torch.device("meta"):
        module, _ = build("stnet", scale, variant=variant)
    trunk = module.network.backbone
    places = [name.partition(".after")[0] for name, layer in trunk.named_modules() if isinstance(layer, TemporalBlock)]
    assert places == [f"layer2.{last_blocks[0]}", f"layer3.{last_blocks[1]}"]
    assert (len(trunk.layer2) - 1, len(trunk.layer3) - 1) == last_blocks
    if scale == "paper":
        millions = sum(each.numel() for each in module.parameters()) / 1e6
        assert millions == pytest.approx(52.15 if variant else 33.16, rel=0.01)
