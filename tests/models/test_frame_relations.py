"""The mechanisms of STM, LCDC, ECO, TRN, T-C3D, the attention filters, AdaScan and Timeception."""

import math
from functools import partial
from itertools import combinations

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.models import Stream, cost
from arnet.models.backbones import ResNet
from arnet.models.backbones.deformable_resnet import DeformableResNet
from arnet.models.backbones.eco import EcoInception, EcoResNet
from arnet.models.heads.adascan import AdaScan
from arnet.models.heads.attention_filters import AttentionFilters, GaussianFilters
from arnet.models.heads.clip_aggregation import ClipAggregation
from arnet.models.heads.relations import TemporalRelations
from arnet.models.heads.timeception import Timeception, TimeceptionLayer
from arnet.models.operators.deformable import LocallyDeformable
from arnet.models.operators.stm import ChannelwiseMotion, SpatioTemporalMotion
from arnet.objectives.sparse_importance import SparseImportance
from tests.support.helpers import assert_published_size, build

NO_STRIDE = (1, 1, 1)
close = partial(torch.testing.assert_close, atol=1e-5, rtol=1e-4)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def differ(one, other):
    return not torch.allclose(one, other, atol=1e-4 * float(one.detach().abs().max()), rtol=0)


def sequence(values):
    """One video's ``(time, channels)`` values as features."""
    return torch.as_tensor(values, dtype=torch.float).T[None, :, :, None, None]


def test_stms_motion_is_the_next_frame_minus_this_one_and_zero_at_the_end():
    motion = ChannelwiseMotion(1, 1, reduction=1).eval()
    assert motion(torch.rand(1, 1, 3, 4, 4)).abs().amax((0, 1, 3, 4)).bool().tolist() == [True, True, False]
    for conv in (motion.reduce, motion.align, motion.restore):
        nn.init.dirac_(conv.weight)
    assert not motion(torch.rand(1, 1, 1, 4, 4).expand(1, 1, 3, 4, 4)).any()
    close(motion(sequence([[1], [3], [7]])), sequence([[2], [4], [0]]))


def test_stms_temporal_convolution_has_three_weights_a_channel_and_starts_as_a_shift():
    stm = SpatioTemporalMotion(32, 8, 3, NO_STRIDE)
    assert cost.parameter_count(stm.temporal) == 3 * 32 and stm.motion.align.weight.shape == (2, 1, 3, 3)
    shifted = stm.temporal(sequence([[1] * 32, [2] * 32, [3] * 32])).squeeze()
    assert shifted.tolist() == [[0, 1, 2]] * 8 + [[1, 2, 3]] * 16 + [[2, 3, 0]] * 8


@torch.no_grad()
def test_stm_can_start_as_the_image_convolution():
    stm, kernel = SpatioTemporalMotion(4, 6, 3, (1, 2, 2), start_as_image=True).eval(), torch.randn(6, 4, 3, 3)
    stm.start_from(kernel)
    clip = torch.randn(1, 4, 3, 5, 5)
    close(stm(clip), functional.conv3d(clip, kernel.unsqueeze(2), None, (1, 2, 2), (0, 1, 1)).relu())


@torch.no_grad()
def test_a_locally_deformable_convolution_is_a_warp_and_then_the_plain_one():
    layer, clip = LocallyDeformable(3, 4, 3, NO_STRIDE, dilation=2), torch.randn(1, 3, 1, 6, 6)
    frame, plain = clip[:, :, 0], partial(functional.conv2d, weight=layer.conv.weight, padding=2, dilation=2)
    close(layer(clip)[:, :, 0], plain(frame))

    nn.init.normal_(layer.offsets.weight, std=0.3)
    offsets = layer.offsets(frame)
    assert offsets.shape == (1, 2, 6, 6)
    places = torch.stack(torch.meshgrid(torch.arange(6), torch.arange(6), indexing="xy")) + offsets
    warped = functional.grid_sample(frame, places.permute(0, 2, 3, 1) / 2.5 - 1, align_corners=True)
    close(layer(clip)[:, :, 0], plain(warped))


@torch.no_grad()
def test_lcdcs_motion_is_zero_between_identical_frames_and_changes_sign_in_reverse():
    backbone = DeformableResNet(3, appearance=5, depth=50, width=4).eval()
    for layer in backbone.deformable_layers:
        nn.init.normal_(layer.offsets.weight, std=0.1)
    features = backbone(torch.randn(1, 3, 2, 48, 48)[:, :, [0, 0, 1, 0]])
    assert features.shape == (1, 5 + 3 * 2, 3, 3, 3) and backbone.channels == 11
    still, forth, back = (features[:, 5:] / features[:, 5:].abs().max()).unbind(2)
    close(still, torch.zeros_like(still))
    close(back, -forth)
    with pytest.raises(ArnetError, match="two frames"):
        backbone(torch.randn(1, 3, 1, 48, 48))


@pytest.mark.parametrize(
    "make", [DeformableResNet, partial(EcoResNet, width_3d=2), partial(EcoResNet, width_3d=2, full=False)]
)
def test_the_resnets_with_new_layers_take_a_plain_ones_weights(make, tmp_path):
    plain = ResNet(3, depth=18, width=4)
    image = {name: each.squeeze(2) if each.ndim == 5 else each for name, each in plain.state_dict().items()}
    torch.save(image, tmp_path / "image.pth")
    backbone = make(3, depth=18, width=4, weights=str(tmp_path / "image.pth"))
    backbone.load_starting_weights()
    assert torch.equal(backbone.layer2[1].conv2.weight, plain.layer2[1].conv2.weight)
    for layer in getattr(backbone, "deformable_layers", [])[-1:]:
        assert torch.equal(layer.conv.weight, image["layer4.1.conv2.weight"]) and not layer.offsets.weight.any()


def watch_3d_input(backbone):
    seen = []
    backbone.network_3d.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))
    return seen


def test_ecos_3d_network_reads_96_maps_of_28_and_the_whole_has_its_published_size():
    with torch.device("meta"):
        clip, full, lite = torch.empty(1, 3, 16, 224, 224), EcoInception(3).eval(), EcoInception(3, full=False).eval()
        for backbone, channels in ((full, 512 + 1024), (lite, 512)):
            seen = watch_3d_input(backbone)
            assert backbone(clip).shape == (1, channels, 4, 7, 7) and seen[0].shape == (1, 96, 16, 28, 28)
    # As the TSM paper (Lin, Gan and Han, 2019) lists it.
    assert cost.parameter_count(full) + 1537 * 400 == pytest.approx(47.5e6, rel=0.01)


@torch.no_grad()
@pytest.mark.parametrize("make", [partial(EcoInception, width=0.125), partial(EcoResNet, depth=18, width=4)])
def test_only_ecos_3d_network_sees_frame_order(make):
    backbone, clip = make(3, width_3d=2).eval(), torch.randn(1, 3, 4, 32, 32)
    seen = watch_3d_input(backbone)
    forth, back = backbone(clip).mean((2, 3, 4)), backbone(clip.flip(2)).mean((2, 3, 4))
    close(seen[1], seen[0].flip(2))
    close(forth[:, 8:], back[:, 8:])
    assert differ(forth[:, :8], back[:, :8])


def test_trn_has_an_mlp_for_each_size_and_sees_frame_order():
    head, features = TemporalRelations(6, 5).eval(), torch.randn(1, 6, 8, 1, 1)
    assert [mlp.in_features for mlp in head.relations] == [256 * size for size in range(2, 9)]
    assert differ(head(features), head(features.flip(2)))
    with pytest.raises(ArnetError, match="relates 8 frames, but a clip has 4"):
        head(features[:, :, :4])


@pytest.mark.parametrize("training", [True, False])
def test_trns_subsets_are_distinct_and_in_time_order_and_drawn_only_in_training(training):
    head = TemporalRelations(6, 5, width=2).train(training)
    for size in range(2, 9):
        subsets = head.choose(size)
        assert len(set(subsets)) == (3 if size < 8 else 1)
        assert all(len(each) == size and list(each) == sorted(set(each) & set(range(8))) for each in subsets)
    assert (head.choose(4) != head.choose(4)) == training
    every = TemporalRelations(6, 5, frames=5, width=2, subsets=10).train(training)
    assert every.choose(3) == list(combinations(range(5), 3))


@pytest.mark.parametrize(
    ("variant", "row"),
    [
        (None, ("TRN", "multi-scale, ResNet-50, 256-d frame features", "8x224x224")),
        (None, ("TRN", "multi-scale, ResNet-50, 256-d frame features", "8x256x256")),
        ("bn-inception", ("TRN", "multi-scale, BN-Inception, 256-d frame features", "8x224x224")),
    ],
)
def test_trn_has_its_published_size(shared, variant, row):
    assert_published_size(shared, "trn", variant, row)


def test_t_c3d_takes_a_clip_from_each_segment_and_one_loss_reaches_them_all():
    module, data = build("t-c3d", "tiny", 5, ("--data.frames", 3))
    frames, generator = data.sampling.snippet, np.random.default_rng(0)
    for _ in range(20):
        clips = data.sampling.draw(90, 30, generator).reshape(3, frames)
        assert (clips[:, 1:] - clips[:, :-1] == 1).all() and (clips // 30 == [[0], [1], [2]]).all()

    video = torch.rand(1, 3, 3, frames, 32, 32, requires_grad=True)
    logits = module.eval()(video.flatten(2, 3))
    functional.cross_entropy(logits, torch.tensor([1])).backward()
    assert video.grad.abs().amax((0, 1, 3, 4, 5)).all()
    close(module(video[:, :, [2, 0, 1]].flatten(2, 3)), logits)
    assert differ(module(video.flip(3).flatten(2, 3)), logits)


@torch.no_grad()
@pytest.mark.parametrize(
    ("function", "expected"), [("mean", [2, 2]), ("max", [3, 4]), ("weighted", [2.5, 1]), ("attention", [1.5, 3])]
)
def test_t_c3ds_aggregations(function, expected):
    head = ClipAggregation(2, 2, function, clips=2).eval()
    nn.init.eye_(head.classifier.weight)
    if function == "weighted":
        head.shares.copy_(torch.tensor([0.25, 0.75]))
    if function == "attention":
        head.query.copy_(torch.tensor([0, math.log(3) / 4]))
    assert head(sequence([[1, 4], [3, 0]]))[0].tolist() == pytest.approx(expected)


def test_a_static_filter_is_three_numbers_that_place_evenly_spaced_gaussians():
    filters = GaussianFilters(levels=1, gaussians=3, spread=1.0)
    assert cost.parameter_count(filters) == 3
    for steps, peaks in ((9, [1, 4, 7]), (27, [4, 13, 22])):
        rows = filters.weights(steps)[0]
        close(rows.sum(1), torch.ones(3))
        assert rows.argmax(1).tolist() == peaks
        assert filters(torch.randn(2, steps, 5)).shape == (2, 3 * 5)
    filters(torch.randn(2, 9, 5)).square().sum().backward()
    assert filters.settings.grad.all()


def test_adaptive_filters_move_differently_for_each_video():
    head, moves = AttentionFilters(4, 5, hidden=8, cells=6, iterations=3), []
    head.move.register_forward_hook(lambda _, __, move: moves.append(move))
    head(torch.randn(2, 4, 10, 1, 1)).sum().backward()
    assert len(moves) == 2 and differ(*moves[0]) and differ(*moves)
    assert head.move.weight.grad.all()


@torch.no_grad()
def test_adascan_is_the_weighted_mean_and_looks_only_backwards():
    head, frames = AdaScan(4, 5, hidden=(8, 8)).eval(), torch.randn(6, 4)
    pooled, importances = head.scan(sequence(frames))
    weights = torch.cat([torch.ones(1), importances[0]])
    close(pooled[0], weights @ frames / weights.sum())
    close(head.score(3 * pooled), head(sequence(frames)))

    frames[3] += 1
    assert (head.scan(sequence(frames))[1] != importances)[0].tolist() == [False, False, True, True, True]
    nn.init.constant_(head.importance[-1].bias, 100)
    close(head.scan(sequence(frames))[0][0], frames.mean(0))


def test_adascans_loss_adds_the_entropy_of_the_importances(monkeypatch):
    backbone, head = partial(ResNet, depth=18, width=4), partial(AdaScan, hidden=(4, 4))
    network, batch = (
        Stream(LabelSpace(("a", "b")), backbone, head),
        Batch(torch.rand(1, 3, 3, 32, 32), torch.tensor([1]), None),
    )
    one_frame_matters = torch.tensor([[0.0, 1.0]])
    monkeypatch.setattr(network.head, "scan", lambda features: (torch.zeros(1, 32), one_frame_matters))
    figures = SparseImportance(entropy_weight=2)(network, batch)
    entropy = math.log(1 + math.e) - math.e / (1 + math.e)
    assert figures["loss"].item() == pytest.approx(math.log(2) + 2 * entropy)


@pytest.mark.parametrize("dilated", [False, True])
def test_a_timeception_layer_halves_time_and_mixes_neither_groups_nor_positions(dilated):
    layer, features = TimeceptionLayer(64, 8, dilated).eval(), torch.randn(1, 64, 16, 3, requires_grad=True)
    for branch in layer.branches:
        nn.init.constant_(branch[-1].bias, 10)  # the ReLU then hides nothing
    output = layer(features)
    assert output.shape == (1, 80, 8, 3)
    output[0, 2::8, 4, 1].sum().backward()  # after the shuffle, every eighth channel is one group's
    channels, steps, positions = (each.unique().tolist() for each in features.grad[0].nonzero().T)
    assert channels == list(range(16, 24)) and positions == [1]
    assert set(steps) <= set(range(8 - 3, 10 + 3)) and max(steps) - min(steps) >= 6


@pytest.mark.parametrize(("channels", "groups", "layers", "millions"), [(1024, 8, 4, 2.83), (2048, 16, 4, 5.58)])
def test_timeception_has_its_published_size(channels, groups, layers, millions):
    with torch.device("meta"):
        head = Timeception(channels, 157, layers, groups)
    assert cost.parameter_count(head) == pytest.approx(millions * 1e6, rel=0.01)


def test_timeception_trains_on_one_video_and_refuses_one_too_short():
    head = Timeception(32, 5, layers=2, groups=2, hidden=8)
    assert head(torch.randn(1, 32, 4, 1, 1)).isfinite().all()
    with pytest.raises(ArnetError, match="need 4 time steps, but a clip has 3"):
        head(torch.randn(2, 32, 3, 1, 1))


def test_partial_batch_norm_leaves_the_motion_modules_new_norms_learning():
    module, _ = build("stm", "tiny", 5, ("--model.batch_norm", "frozen"))
    module.freeze_for_training()
    norms = {name: each for name, each in module.train().named_modules() if isinstance(each, torch.nn.BatchNorm3d)}
    assert {(name.endswith("motion.norm"), each.training) for name, each in norms.items()} == {
        (True, True),
        (False, False),
    }
