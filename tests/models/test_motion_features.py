"""The mechanisms of CoViAR, DMC-Net, OFF and MFNet."""

from functools import partial

import pytest
import torch
from torch import nn

from arnet.core.batch import Batch
from arnet.core.channels import KEY_FRAME, RESIDUAL, RGB, VECTORS
from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.models import Stream, cost
from arnet.models.backbones import ResNet
from arnet.models.flow_discriminator import FlowDiscriminator
from arnet.models.front_ends import TvL1
from arnet.models.front_ends.compressed import KeyFrames, MotionCue, MotionVectors, Residuals
from arnet.models.fusions.logit_mean import LogitFusion
from arnet.models.heads import SegmentConsensus
from arnet.models.inserts.motion_filter import DISPLACEMENTS, MotionBlock, motion_filter
from arnet.models.streams.flow_guided import FlowGuided, space_time_gradients
from arnet.objectives.flow_guided import TrunkThenLevels
from arnet.objectives.motion_cue import AdversarialMotionCue

LABELS = LabelSpace(("a", "b"))
PIECES = {"backbone": partial(ResNet, depth=18, width=4), "head": SegmentConsensus}


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def fusion(shares=None, **front_ends):
    streams = {name: partial(Stream, front_end=each, **PIECES) for name, each in front_ends.items()}
    return LogitFusion(LABELS, streams, shares)


def reached(loss, module):
    gradients = torch.autograd.grad(loss, list(module.parameters()), retain_graph=True, allow_unused=True)
    return [each is not None and bool(each.any()) for each in gradients]


@torch.no_grad()
def test_each_coviar_stream_reads_only_its_own_channels_and_their_logits_add():
    network = fusion({"key": 2}, key=KeyFrames(), vectors=MotionVectors(), residuals=Residuals()).eval()
    clips = torch.rand(1, 11, 2, 32, 32)
    before = network.stream_logits(clips)
    for channels, readers in ((RGB, []), (KEY_FRAME, ["key"]), (VECTORS, ["vectors"]), (RESIDUAL, ["residuals"])):
        changed = clips.clone()
        changed[:, channels] = 0
        after = network.stream_logits(changed)
        assert [name for name in before if not torch.equal(before[name], after[name])] == readers
    torch.testing.assert_close(4 * network(clips), 2 * before["key"] + before["vectors"] + before["residuals"])
    with pytest.raises(ArnetError, match=r'data\.fields="compressed"'):
        network(clips[:, RGB])


def test_dmc_nets_generator_is_tiny_and_corrects_the_motion_vectors():
    generator, clips = MotionCue(), torch.randn(1, 11, 2, 16, 16)
    assert cost.parameter_count(generator) == 4584
    assert not torch.equal(generator(clips), clips[:, VECTORS])
    nn.init.zeros_(generator.correction.weight)
    nn.init.zeros_(generator.correction.bias)
    assert torch.equal(generator(clips), clips[:, VECTORS])


def test_three_losses_teach_dmc_nets_generator_and_only_its_own_the_discriminator():
    network = fusion(cue=(generator := MotionCue(snippet=2)))
    objective = AdversarialMotionCue(TvL1(1, 1, 2), FlowDiscriminator(4, 1, 2))
    batch = Batch(torch.rand(2, 11, 4, 32, 32), torch.tensor([0, 1]), None)
    logged = []
    for stage in objective.stages(network):
        objective.stage = stage.name
        logged.append(sorted(name.removeprefix("loss_") for name in objective(network, batch) if name != "loss"))
    assert logged == [["flow"], ["cue", "flow"], ["adversarial", "cue", "discriminator", "flow"]]

    losses = objective(network, batch)
    for name in ("loss_cue", "loss_flow", "loss_adversarial"):
        assert all(reached(losses[name], generator)) and not any(reached(losses[name], objective))
    assert all(reached(losses["loss_discriminator"], objective))
    assert not any(reached(losses["loss_discriminator"], generator))
    own = losses["loss_cue"] + 10 * losses["loss_flow"] + losses["loss_adversarial"]
    torch.testing.assert_close(losses["loss"], own + 0.01 * losses["loss_discriminator"])

    without_pictures = batch.clips.clone()
    without_pictures[:, RGB] = torch.nan  # from which no flow could be computed
    assert torch.equal(network.eval()(without_pictures), network(batch.clips))


def test_dmc_nets_target_is_the_flow_of_the_step_that_the_vectors_describe():
    network = fusion(cue=(generator := MotionCue(snippet=2)))
    nn.init.zeros_(generator.correction.weight)
    nn.init.zeros_(generator.correction.bias)
    objective = AdversarialMotionCue(TvL1(1, 3, 20), FlowDiscriminator(4, 1, 2))
    objective.stage = "generator"
    scene = nn.functional.interpolate(torch.rand(1, 3, 8, 8), (32, 33), mode="bicubic")
    clips = torch.zeros(1, 11, 2, 32, 32)
    clips[:, RGB] = torch.stack([scene[..., 1:], scene[..., :-1]], 2)  # one pixel to the right

    def loss(x):
        clips[:, VECTORS.start, 1] = x
        return objective(network, Batch(clips, torch.tensor([0]), None))["loss_flow"]

    assert 100 * loss(1) < loss(0) < loss(-1)


def test_offs_gradients_are_orthogonal_to_the_flow_of_a_moving_ramp():
    time, y, x = torch.meshgrid(torch.arange(3.0), torch.arange(6.0), torch.arange(7.0), indexing="ij")
    right, down = 2, -0.5
    ramp = 3 * (x - right * time) + 5 * (y - down * time)
    slope_x, slope_y, change = space_time_gradients(ramp[None, None])[0, :, :, 1:-1, 1:-1]
    assert [each.unique().tolist() for each in (slope_x, slope_y, change)] == [[3], [5], [-3.5]]
    assert not (right * slope_x + down * slope_y + change).any()
    assert not space_time_gradients(torch.rand(1, 1, 1, 6, 7).expand(1, 1, 3, 6, 7))[:, 2].any()


def test_offs_spatial_kernels_are_sobels_and_constant():
    impulse = torch.zeros(1, 1, 2, 3, 3)
    impulse[..., 1, 1] = 8
    slope_x, slope_y, _ = (gradients := space_time_gradients(impulse))[0, :, 0]
    assert slope_x.tolist() == slope_y.T.tolist() == [[1, 0, -1], [2, 0, -2], [1, 0, -1]]
    assert not gradients.requires_grad


def test_offs_levels_each_learn_on_a_held_trunk_whose_scores_they_join():
    network, objective = FlowGuided(LABELS, reduced=4, width=4, **PIECES), TrunkThenLevels()
    clips = torch.rand(2, 3, 3, 48, 48)
    _, second = objective.stages(network)
    assert set(nn.ModuleList(second.trains).parameters()).isdisjoint(network.backbone.parameters())
    objective.stage = second.name
    losses = objective(network, Batch(clips, torch.tensor([0, 1]), None))
    taught = [[any(reached(losses[f"loss_level{number}"], level)) for level in network.levels] for number in (1, 2, 3)]
    assert taught == [[True, False, False], [True, True, False], [True, True, True]]

    features, levels = network.eval().trunk_and_levels(clips)
    assert torch.equal(features, network.forward_features(clips))
    torch.testing.assert_close(network(clips), network.head(features) + network.level_heads[2](levels[2]))
    with pytest.raises(ArnetError, match=r"`data\.frames`"):
        network(clips[:, :, :1])


@pytest.mark.parametrize(("right", "down"), DISPLACEMENTS)
def test_exactly_one_of_the_motion_filters_five_maps_cancels_a_move_of_a_pixel(right, down):
    frame = torch.rand(1, 1, 6, 6)
    differences = motion_filter(torch.stack([frame, frame.roll((down, right), (2, 3))], 2))[0]
    assert [not each[0, 1:-1, 1:-1].any() for each in differences] == [each == (right, down) for each in DISPLACEMENTS]
    assert len(differences) == 5 and not differences[:, 1].any()


@pytest.mark.parametrize(("merge", "merged"), [("sum", 5 * 4), ("concatenate", 64 + 5 * 4)])
def test_a_motion_blocks_only_kernels_are_its_two_1x1_convolutions(merge, merged):
    block = MotionBlock(64, merge=merge)
    assert [each.numel() for each in block.parameters() if each.ndim > 1] == [64 * 4, merged * 64]
    assert block(torch.rand(2, 64, 3, 4, 4)).shape == (2, 64, 3, 4, 4)
