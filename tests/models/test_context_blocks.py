"""The mechanisms of A2-Net, CPNet, STC, GloRe, LGD, V4D and the discriminative filter banks."""

from functools import partial
from itertools import product

import pytest
import torch
from torch import nn
from torch.testing import assert_close

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.models import Stream, cost
from arnet.models.backbones import Inception, ResNet
from arnet.models.backbones.diffusion import DiffusionResNet
from arnet.models.backbones.local_branch import LocalBranchResNet
from arnet.models.backbones.slots import Insert
from arnet.models.heads import GlobalPool
from arnet.models.heads.filter_bank import FilterBank
from arnet.models.heads.path_kernel import PathKernel
from arnet.models.inserts.channel_correlation import ChannelCorrelation
from arnet.models.inserts.correspondences import CorrespondenceProposals, propose
from arnet.models.inserts.double_attention import DoubleAttention
from arnet.models.inserts.global_reasoning import GlobalReasoning
from arnet.models.inserts.residual_4d import Residual4d
from arnet.models.ops.two_paths import join_paths, split_paths
from arnet.models.streams.action_units import ActionUnits
from arnet.objectives.classifiers import PathsThenKernel, SeparateClassifiers
from tests.support.helpers import build

LABELS = LabelSpace(("a", "b", "c"))
NARROW = {"depth": 18, "width": 4}


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def opened(block):
    """With the output's scale at 1 instead of 0."""
    nn.init.ones_(block.output.norm.weight)
    return block.eval()


def added_rows(block, clip):
    return (block(clip) - clip).flatten(2).mT


@pytest.mark.parametrize("block", [DoubleAttention, GlobalReasoning, CorrespondenceProposals])
def test_a_new_block_is_the_identity(block):
    clip = torch.randn(2, 16, 3, 4, 5)
    assert torch.equal(block(16)(clip), clip)


@pytest.mark.parametrize(
    ("position", "expected"), [("after_last_norm", 5), ("before_last_relu", 0), ("block_output", -7)]
)
def test_where_a_resnet_puts_an_insert_that_always_gives_minus_seven(position, expected):
    insert = Insert(block=lambda channels: nn.Threshold(torch.inf, -7), position=position)
    block = ResNet(3, **NARROW, inserts={"constant": insert}).layer1[0]
    assert block(torch.full((1, 4, 2, 3, 3), 12.0)).unique().tolist() == [expected]


@pytest.mark.parametrize("position", ["after_last_norm", "before_last_relu"])
def test_an_inception_takes_inserts_meant_for_a_resnets_own_positions(position):
    with torch.device("meta"):
        backbone = Inception(3, inserts={"stc": Insert(block=ChannelCorrelation, position=position, stages=(4,))})
    assert sum(isinstance(layer, ChannelCorrelation) for layer in backbone.modules()) == 2


def test_double_attention_equals_the_product_over_all_pairs_of_positions():
    block, clip = opened(DoubleAttention(16)), torch.randn(2, 16, 3, 4, 5)
    gathering, distribution = block.gathering(clip), block.distribution(clip)
    assert_close(gathering.sum(2), torch.ones(2, 4))
    assert_close(distribution.sum(2), torch.ones(2, 60))
    pairs = distribution @ gathering
    assert pairs.shape == (2, 60, 60)
    assert_close(added_rows(block, clip), block.output.project(pairs @ block.features(clip.flatten(2).mT)))
    assert block.descriptors(clip).shape == block.descriptors(torch.randn(2, 16, 7, 2, 9)).shape == (2, 4, 4)


def test_double_attention_costs_the_papers_463_million_in_each_stage_of_its_resnet26():
    with torch.device("meta"):
        for channels, side in [(128, 56), (256, 28), (512, 14)]:
            counted = cost.multiply_adds(DoubleAttention(channels).eval(), torch.empty(1, channels, 8, side, side))
            assert counted == pytest.approx(463e6, rel=0.002)


def test_proposals_are_the_nearest_features_of_the_other_frames():
    clip = torch.randn(2, 8, 3, 4, 5)
    rows, frames = clip.flatten(2).mT, torch.arange(60) // 20
    distances = torch.cdist(rows, rows).masked_fill(frames[:, None] == frames, torch.inf)
    nearest, displacements = propose(clip, 8)
    assert torch.equal(nearest, distances.argsort(2)[..., :8])
    assert displacements[..., 0].all()
    assert propose(clip[:, :, :2, :1, :3], 8)[1][..., 0].abs().tolist() == [[[0.5] * 3] * 6] * 2
    with pytest.raises(ArnetError, match=r"`data\.frames`"):
        propose(clip[:, :, :1], 8)


def test_a_moved_features_first_proposal_is_its_true_displacement():
    clip = torch.randn(1, 8, 4, 5, 10)
    clip[0, :, 1, 3, 2] = clip[0, :, 2, 1, 6] = 9
    first = propose(clip, 8)[1][0, :, 0].view(4, 5, 10, 3)
    assert first[1, 3, 2].tolist() == pytest.approx([1 / 4, -2 / 5, 4 / 10])
    assert first[2, 1, 6].tolist() == pytest.approx([-1 / 4, 2 / 5, -4 / 10])


def test_one_mlp_reads_each_proposal_and_their_maximum_is_added():
    block, clip = opened(CorrespondenceProposals(16)), torch.randn(1, 16, 3, 4, 5)
    assert (block.query.out_features, block.output.project.in_features) == (4, 8)
    (nearest,), (displacements,) = propose(clip, 8)
    rows = clip[0].flatten(1).T
    first_layer = torch.cat([block.query.weight, block.match.weight, block.displacement.weight], 1)
    results = [
        block.mlp(torch.cat([rows, rows[nearest[:, k]], displacements[:, k]], 1) @ first_layer.T) for k in range(8)
    ]
    assert_close(added_rows(block, clip)[0], block.output.project(torch.stack(results).amax(0)))


def test_only_stcs_space_pooled_gate_sees_the_order_of_frames():
    block, clip = ChannelCorrelation(16, frames=4), torch.randn(2, 16, 4, 3, 3)
    spatial, temporal = block.gates(clip)
    assert all(gate.min() > 0 and gate.max() < 1 for gate in (spatial, temporal))
    assert_close(block.gates(clip.flatten(3)[..., torch.randperm(9)].view_as(clip)), (spatial, temporal))
    shuffled_spatial, shuffled_temporal = block.gates(clip[:, :, [2, 0, 3, 1]])
    assert_close(shuffled_temporal, temporal)
    assert (shuffled_spatial - spatial).abs().max() > 0.01
    assert_close(block(clip)[:, :, 1, 2, 0], clip[:, :, 1, 2, 0] * (spatial + temporal) / 2)
    assert_close(block.gates(clip.repeat_interleave(2, 2)), (spatial, temporal))


@pytest.mark.parametrize("size", [(3, 4, 5), (1, 2, 2)])
def test_glore_has_one_learned_adjacency_and_one_map_for_both_projections(size):
    block, clip = opened(GlobalReasoning(16)), torch.randn(1, 16, *size)
    adjacency = dict(block.named_parameters())["adjacency.weight"]
    assert adjacency.shape == (4, 4)
    rows = clip[0].flatten(1).T
    maps = block.projection(rows).T
    nodes = maps @ block.reduce(rows) / len(rows)
    assert nodes.shape == (4, 8)
    reasoned = ((torch.eye(4) - adjacency) @ nodes - block.adjacency.bias[:, None]).relu() @ block.update.weight.T
    assert_close(added_rows(block, clip)[0], block.output.project(maps.T @ reasoned))


def test_lgds_local_path_starts_as_the_plain_resnet():
    arguments = NARROW | {"halve_time_after": (0, 1)}
    diffused, plain, clip = DiffusionResNet(3, **arguments), ResNet(3, **arguments), torch.randn(2, 3, 8, 40, 40)
    assert not plain.load_state_dict(diffused.state_dict(), strict=False).missing_keys
    assert diffused.image_layers().keys() == plain.image_layers().keys()
    local, vector = split_paths(diffused(clip))
    assert local.shape == (2, 32, 2, 2, 2) and vector.any()
    assert_close(local, plain(clip))


def test_lgds_vector_adds_one_offset_everywhere_and_is_updated_from_both_paths():
    backbone = DiffusionResNet(3, depth=18, width=16).eval()
    diffusion, block = backbone.diffusions[1], backbone.layer1[1]
    local, (vector, other) = torch.rand(1, 16, 2, 3, 3), torch.rand(2, 1, 16)
    updated = diffusion(block, local, vector)[1]
    assert not torch.allclose(diffusion(block, local, other)[1], updated)
    assert not torch.allclose(diffusion(block, 2 * local, vector)[1], updated)

    nn.init.normal_(diffusion.global_to_local[1].weight)
    sums = []
    block.before_last_relu.append(nn.Identity()).register_forward_hook(lambda layer, given, total: sums.append(total))
    for each in (vector, other):
        diffusion(block, local, each)
    offset = diffusion.global_to_local(other - vector)
    assert offset.abs().min() > 1e-3
    assert_close(sums[1] - sums[0], offset[..., None, None, None].expand_as(local))


def test_lgds_sketches_estimate_the_second_order_kernel_of_each_path():
    local, vectors = torch.randn(2, 8, 1, 2, 2), torch.randn(2, 8)
    sketches = PathKernel(16, 3, sketch_size=8192).kernel_features(join_paths(local, vectors)).chunk(2, 1)
    for sketch, rows in zip(sketches, (local.flatten(2), vectors[..., None]), strict=True):
        exact = (rows @ rows.mT).flatten(1)
        assert_close(torch.cosine_similarity(*sketch, 0), torch.cosine_similarity(*exact, 0), atol=0.03, rtol=0)


def test_lgd_trains_each_path_and_then_the_joint_classifier():
    network = Stream(LABELS, partial(DiffusionResNet, **NARROW), partial(PathKernel, sketch_size=16))
    objective, batch = PathsThenKernel(), Batch(torch.rand(2, 3, 2, 40, 40), torch.tensor([0, 2]), None)
    reached = {}
    for stage in objective.stages(network):
        objective.stage = stage.name
        network.zero_grad()
        objective(network, batch)["loss"].backward()
        learning = {each for each in network.parameters() if each.grad is not None}
        assert learning == set(nn.ModuleList(stage.trains).parameters())
        reached[stage.name] = {name.split(".")[0] for name, each in network.head.named_parameters() if each in learning}
    assert list(reached.items()) == [("paths", {"local_path", "global_path"}), ("kernel", {"classifier"})]


def v4d(moved=True):
    backbone = partial(ResNet, **NARROW, inserts={"across": Insert(block=Residual4d, stages=(2,), start=1)})
    network = ActionUnits(LABELS, sections=2, clip_frames=2, backbone=backbone, head=partial(GlobalPool, init_std=1))
    if moved:
        nn.init.normal_(network.backbone.layer2[1].after.across.conv.weight, std=0.2)
    return network.eval()


def test_a_new_v4d_is_the_3d_network_averaged_over_units():
    network, clips = v4d(moved=False), torch.rand(2, 3, 4, 16, 16)
    plain = Stream(LABELS, partial(ResNet, **NARROW), GlobalPool).eval()
    assert not plain.load_state_dict(network.state_dict(), strict=False).missing_keys
    assert_close(network(clips), (plain(clips[:, :, :2]) + plain(clips[:, :, 2:])) / 2)


@pytest.mark.parametrize("space", [1, 3])
def test_a_4d_convolution_is_a_loop_of_3d_ones_over_adjacent_units_of_one_video(space):
    block, units = Residual4d(2, (3, 3, space)), torch.randn(2, 4, 2, 3, 4, 5)
    with pytest.raises(ArnetError, match="Clipwise"):
        block(units[0])
    block.clips, kernels = 4, nn.init.normal_(block.conv.weight).detach().chunk(3, 1)
    expected = units.clone()
    for unit, offset in product(range(4), (-1, 0, 1)):
        if 0 <= unit + offset < 4:
            expected[:, unit] += nn.functional.conv3d(units[:, unit + offset], kernels[offset + 1], padding="same")
    assert_close(block(units.flatten(0, 1)), expected.flatten(0, 1))


def test_a_units_features_depend_on_its_neighbour_and_never_on_another_video():
    network, clips = v4d(), torch.rand(2, 3, 8, 16, 16)
    changed = clips.clone()
    changed[0, :, 6:] = 0
    difference = (network.forward_features(changed) - network.forward_features(clips)).unflatten(2, (4, 2))
    assert (difference.abs().amax((1, 3, 4, 5)) > 1e-6).tolist() == [[False, False, True, True], [False] * 4]


def test_v4d_averages_the_combinations_of_one_unit_from_each_section():
    network, clips = v4d(), torch.rand(2, 3, 10, 16, 16)
    units = clips.split(2, 2)
    each = torch.stack([network(torch.cat(pair, 2)).softmax(1) for pair in product(units[:2], units[2:])])
    assert len(each) == 6 and each.std(0).max() > 1e-3
    assert_close(network(clips).softmax(1), each.mean(0))
    for training, count, flag in [
        (False, 1, "data.frames=2"),
        (True, 3, "data.frames=2"),
        (False, 64, "`protocol`"),
    ]:
        with pytest.raises(ArnetError, match=flag):
            network.train(training)(torch.rand(1, 3, 2 * count, 16, 16))


def test_v4d_resnet18_has_the_papers_cost():
    """Its table says 256 pixels, but the 3.7 billion that it gives to the two 4D blocks is their cost at 224."""
    with torch.device("meta"):
        module, _ = build("v4d", "paper", 200, variant="resnet18")
        gmacs = cost.multiply_adds(module.eval(), torch.empty(1, 3, 4 * 4, 224, 224)) / 1e9
    assert gmacs == pytest.approx(58.8, rel=0.01)
    blocks = nn.ModuleList(layer for layer in module.modules() if isinstance(layer, Residual4d))
    assert cost.parameter_count(blocks) == 9 * (128**2 + 256**2)


def test_each_class_has_its_own_filters_whose_maxima_join_the_usual_logits():
    head, features = FilterBank(8, 3, filters=5, init_std=1).eval(), torch.randn(1, 8, 2, 3, 3, requires_grad=True)
    assert head.bank.classifier.weight.shape == (15, 8)
    maxima = torch.einsum("fc,cthw->fthw", head.bank.classifier.weight, features[0]).amax((1, 2, 3))
    logits = head.separate_logits(features)
    assert_close(logits["cross_channel"][0], torch.stack([own.mean() for own in maxima.split(5)]))
    assert_close(logits["max"][0], head.over_maxima.classifier(maxima))
    assert_close(logits["average"], head.classifier(features.mean((2, 3, 4))))
    assert_close(head(features), logits["average"] + logits["cross_channel"] + logits["max"])
    for response in head.maxima(features).flatten():
        assert torch.autograd.grad(response, features, retain_graph=True)[0].any(1).sum() == 1


def test_the_filters_read_their_own_upsampled_last_stage_and_there_are_four_losses():
    network = Stream(LABELS, partial(LocalBranchResNet, **NARROW), partial(FilterBank, two_paths=True))
    backbone, clips = network.backbone, torch.rand(2, 3, 2, 64, 64)
    features = network.forward_features(clips)
    assert features.shape[3:] == (4, 4)
    logits, lasts = network.head.separate_logits(features), [backbone.layer4[1].conv2, backbone.local.stage[1].conv2]
    for name, reached in [("average", [True, False]), ("cross_channel", [False, True]), ("max", [False, True])]:
        gradients = torch.autograd.grad(logits[name][0, 0], [conv.weight for conv in lasts], retain_graph=True)
        assert [bool(gradient.any()) for gradient in gradients] == reached
    losses = SeparateClassifiers()(network, Batch(clips, torch.tensor([0, 2]), None))
    assert_close(losses.pop("loss"), sum(losses.values()))
    assert list(losses) == ["loss_average", "loss_cross_channel", "loss_max", "loss_sum"]


def test_both_last_stages_start_from_the_image_weights(tmp_path):
    image = {key: each.squeeze(2) if each.ndim == 5 else each for key, each in ResNet(3, **NARROW).state_dict().items()}
    torch.save(image, tmp_path / "image.pth")
    backbone = LocalBranchResNet(3, **NARROW, weights=str(tmp_path / "image.pth"))
    backbone.load_starting_weights()
    for stage in (backbone.layer4, backbone.local.stage):
        assert torch.equal(stage[1].conv2.weight.squeeze(2), image["layer4.1.conv2.weight"])
