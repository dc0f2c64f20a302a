"""The pieces that compute, correct or learn flow."""

import pytest
import torch
from torch.nn.functional import cross_entropy

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError
from arnet.models import cost
from arnet.models.front_ends import FlowStack, TvL1, unrolled_tvl1
from arnet.models.front_ends.flow import FlowFields
from arnet.models.front_ends.rgb_difference import RgbDifference
from arnet.models.front_ends.unrolled_tvl1 import UnrolledTvL1
from arnet.models.inserts.representation_flow import FeatureFlow, RepresentationFlow
from arnet.models.ops.primal_dual import Differences, LearnedDifferences, iterate
from tests.support.helpers import build, clips_for


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def waves(x, y):
    return 0.5 + 0.15 * ((x / 4).sin() + (y / 5).cos() + ((x + 2 * y) / 7).sin())


def drift(right, down, frames=2, side=48):
    time, y, x = torch.meshgrid(*map(torch.arange, (frames, side, side)), indexing="ij")
    return waves(x - right * time, y - down * time).expand(1, 3, -1, -1, -1)


def test_stored_flow_is_stacked_as_computed_flow_is():
    solver, clip = TvL1(2, 1, 3), torch.rand(2, 3, 6, 16, 20)
    fields = FlowFields(solver)(clip)
    assert fields.shape == (2, 2, 6, 16, 20) and torch.equal(fields[:, :, -1], fields[:, :, -2])
    stored = torch.cat([torch.zeros_like(clip), fields], 1)
    stack = FlowStack(solver, fields=2)
    torch.testing.assert_close(stack(stored), stack(clip))
    torch.testing.assert_close(FlowFields(bound=0.1)(stored), fields.clamp(-0.1, 0.1))
    torch.testing.assert_close(FlowStack(solver, fields=2, unit=4)(stored), stack(clip) / 4)


def test_rgb_difference_stacks_each_snippets_own_differences():
    clip = torch.tensor([0.0, 0.1, 0.3, 0.9, 0.8, 0.8]).view(6, 1, 1).expand(1, 3, 6, 1, 1)
    stacks = RgbDifference(2)(clip)[0, :, :, 0, 0]
    torch.testing.assert_close(0.229 * stacks[::3], torch.tensor([[0.1, -0.1], [0.2, 0.0]]))
    torch.testing.assert_close(0.224 * stacks[1::3], 0.229 * stacks[::3])


@pytest.mark.parametrize("stored", [True, False])
def test_subtracting_the_camera_leaves_only_the_actors_motion(stored):
    y, x = torch.meshgrid(torch.arange(64.0), torch.arange(80.0), indexing="ij")
    depth = 1 + 3e-4 * x - 2e-4 * y
    flow = torch.stack([(1.04 * x - 0.03 * y + 0.5) / depth - x, (0.03 * x + 1.02 * y - 2) / depth - y])
    flow[0, 12:40, 16:48] += 2.5  # an actor on a sixth of the frame
    clip = torch.stack([waves(x + flow[0], y + flow[1]), waves(x, y)]).expand(1, 3, -1, -1, -1)
    if stored:
        clip = torch.cat([clip, flow[None, :, None].expand(-1, -1, 2, -1, -1)], 1)
    left = FlowStack(fields=1, subtract_mean=False, subtract_camera=True)(clip)[0, :, 0]
    tolerance = 0.01 if stored else 0.15
    assert left[:, 46:-4, 4:-4].norm(dim=0).mean() < tolerance
    assert left[:, 18:34, 22:42].mean((1, 2)).tolist() == pytest.approx([2.5, 0], abs=tolerance)
    assert FlowStack(fields=1)(clip)[0, :, 0, 46:-4, 4:-4].norm(dim=0).mean() > 0.5  # the mean is not enough


def test_normalising_scales_each_clip_by_its_own_motion_and_then_clips():
    stored = torch.zeros(3, 5, 4, 2, 2)  # the last clip is still
    stored[:2, 3, 0, 0, 0], stored[:2, 4, 2, 0, 0] = torch.tensor([2.4, 24]), torch.tensor([-3.2, -32])
    stacks = FlowStack(fields=1, subtract_mean=False, bound=3, normalise=True)(stored)
    assert stacks[:, 0, 0, 0, 0].tolist() == pytest.approx([2.4 / 1.01, 24 / 10.01, 0])
    assert stacks[:, 1, 1, 0, 0].tolist() == [-3, -3, 0]


def test_a_still_scene_has_no_camera_motion():
    assert not FlowStack(fields=1, subtract_camera=True)(torch.zeros(1, 5, 2, 16, 16)).any()


def test_learned_differences_start_as_the_solvers():
    flow, mismatch, slope = torch.randn(3, 2, 9, 7), torch.randn(3, 1, 9, 7), 10 + torch.randn(3, 2, 9, 7)
    numbers = torch.tensor([0.15, 0.3, 0.25]).unbind()
    fixed, _ = iterate(flow, None, mismatch, slope, [Differences()] * 5)
    learned, _ = iterate(flow, None, mismatch, slope, [LearnedDifferences(2)] * 5, *numbers)
    torch.testing.assert_close(learned, fixed, atol=1e-3, rtol=0)


@pytest.mark.parametrize("motion", [(1, 0), (0, -1)])
def test_untrained_tvnet_recovers_a_one_pixel_translation(motion):
    with torch.no_grad():
        flow = UnrolledTvL1(fields=1)(drift(*motion))[0, :, 0, 6:-6, 6:-6]
    assert (flow - torch.tensor(motion).view(2, 1, 1)).norm(dim=0).mean() < 0.3


@pytest.mark.parametrize("clip", [drift(0, 0), torch.zeros(1, 3, 2, 48, 48)], ids=["texture", "black"])
def test_tvnet_gives_zero_and_finite_gradients_for_identical_frames(clip):
    front_end = UnrolledTvL1(fields=1, iterations=5)
    flow = front_end(clip)
    flow.sum().backward()
    assert not flow.any() and all(each.grad.isfinite().all() for each in front_end.parameters())


def test_tvnets_energy_is_variation_plus_weighted_mismatch():
    front_end, ramp = UnrolledTvL1(), 10 * torch.arange(4.0).expand(4, 4)
    pairs, flow = torch.stack([ramp, ramp - 10])[None], torch.zeros(1, 2, 4, 4)
    assert front_end.energy(pairs, flow).item() == pytest.approx(0.15 * 10)
    flow[:, 0] = 1  # right, except in the last column, which leaves the frame
    assert front_end.energy(pairs, flow).item() == pytest.approx(0.15 * 10 / 4)
    flow[:, 1, 2:] = -1  # changes no brightness, but makes a step along one row in four
    assert front_end.energy(pairs, flow).item() == pytest.approx(0.15 * 10 / 4 + 1 / 4)


def test_tvnets_kernels_and_initial_flow_learn_from_the_labels_and_the_energy_joins_the_loss():
    module, data = build("tvnet", "tiny", classes=4)
    clips, labels, front_end = clips_for(data), torch.tensor([1, 2]), module.network.eval().front_end
    (loss := cross_entropy(module.network(clips), labels)).backward()
    assert front_end.initial_flow.grad.any() and front_end.steps[1].change.grad.all()
    energy = front_end.energy(pairs := front_end.pairs(clips), front_end.flow(pairs))
    torch.testing.assert_close(module.objective(module.network, Batch(clips, labels, None))["loss"], loss + energy / 10)


def test_tvnet_has_the_same_gradients_when_it_recomputes_in_parts(monkeypatch):
    front_end, clip = UnrolledTvL1(fields=3, iterations=3, size=8), torch.rand(1, 3, 4, 16, 16)
    whole = torch.autograd.grad(front_end(clip).square().mean(), list(front_end.parameters()))
    monkeypatch.setattr(unrolled_tvl1, "_PIXELS_AT_ONCE", 256)
    parts = torch.autograd.grad(front_end(clip).square().mean(), list(front_end.parameters()))
    torch.testing.assert_close(parts, whole)


def test_feature_flow_is_zero_for_constant_features_and_has_finite_gradients():
    features = torch.randn(2, 3, 1, 8, 8).relu().repeat(1, 1, 4, 1, 1).requires_grad_()
    layer = FeatureFlow(3, 10)
    flow = layer(features)
    flow.sum().backward()
    assert flow.shape == (2, 6, 3, 8, 8) and not flow.any()
    assert all(each.grad.isfinite().all() for each in (features, *layer.parameters()))


def test_each_channels_flow_has_the_sign_of_its_own_blobs_shift():
    y, x = torch.meshgrid(torch.arange(15.0) - 7, torch.arange(15.0) - 7, indexing="ij")
    shifts = [(1, 0), (-1, 0), (0, 1), (0, -1)]
    blobs = [(-((x - right * t) ** 2 + (y - down * t) ** 2) / 12).exp() for right, down in shifts for t in (0, 1)]
    flow = FeatureFlow(4, 10)(torch.stack(blobs).view(1, 4, 2, 15, 15))
    assert flow[0, :, 0, 4:-4, 4:-4].mean((1, 2)).view(2, 4).T.round().tolist() == [list(each) for each in shifts]


def test_lambda_theta_and_tau_learn_and_iterations_share_their_parameters():
    layer = FeatureFlow(2, 10)
    assert [each.item() for each in layer.settings()] == pytest.approx([0.15, 0.3, 0.25])
    layer(torch.rand(1, 2, 3, 8, 8)).square().sum().backward()
    assert layer.change.grad.all() and layer.differences.change.grad.all()
    assert len({cost.parameter_count(RepresentationFlow(64, iterations=count)) for count in (2, 10, 50)}) == 1


def test_flow_of_flow_follows_res3_and_starts_by_changing_nothing():
    with torch.device("meta"):
        block = build("flow-of-flow", "paper")[0].network.backbone.layer2[-1].after.flow
    shapes = [tuple(conv.weight.shape[:2]) for layer in block.layers for conv in layer[::2]]
    assert shapes == [(32, 512), (64, 64), (32, 64), (512, 64)]
    block, features = RepresentationFlow(8, 2), torch.rand(2, 8, 3, 6, 6)
    assert torch.equal(block(features), features)
    with pytest.raises(ArnetError, match="needs 3 frames"):
        block(features[:, :, :2])
