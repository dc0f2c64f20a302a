"""The methods whose streams interact have their papers' mechanisms."""

from itertools import product

import pytest
import timm
import torch
from torch import nn

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.models.backbones import ResNet
from arnet.models.backbones.timm_stages import TimmStages
from arnet.models.fusions.compact_bilinear import CompactBilinear
from arnet.models.heads.lattice_lstm import LatticeLstm
from arnet.models.heads.temporal_max import TemporalMaxPool
from arnet.objectives.class_groups import ClassGroups
from arnet.objectives.varied_strides import VariedStrides
from tests.support.helpers import build, clips_for


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def tiny(method, *flags):
    module, data = build(method, "tiny", classes=7, flags=flags)
    return module.eval(), clips_for(data)


def reached(output, module):
    """The names of the parameters that `output` depends on."""
    names, parameters = zip(*module.named_parameters(), strict=True)
    gradients = torch.autograd.grad(output.sum(), parameters, retain_graph=True, allow_unused=True)
    return [name for name, gradient in zip(names, gradients, strict=True) if gradient is not None]


@pytest.mark.parametrize(("method", "neutral"), [("st-resnet", 0.0), ("multiplier", 1.0)])
def test_motion_enters_only_the_second_appearance_branch_of_each_stage(method, neutral):
    module, clips = tiny(method)
    network = module.network
    logits = network.stream_logits(clips)
    assert "flow.backbone.layer4.0.conv2.weight" in reached(logits["rgb"], network)
    assert "flow.backbone.layer4.1.conv1.weight" not in reached(logits["rgb"], network)
    assert all(name.startswith("flow.") for name in reached(logits["flow"], network))
    torch.testing.assert_close(logits["flow"], network.flow(clips))
    assert not torch.allclose(logits["rgb"], network.rgb(clips), atol=1e-3)
    assert set(module.objective(network, Batch(clips, torch.tensor([0, 1]), None))) == {"loss", "loss_rgb", "loss_flow"}

    stage, appearance = network.rgb.backbone.layer1, torch.rand(2, 8, 3, 5, 5)
    nn.init.normal_(stage[1].bn2.bias)
    with_neutral, with_zeros = (
        network.linked_stage(stage, appearance, torch.full_like(appearance, value)) for value in (neutral, 0.0)
    )
    torch.testing.assert_close(with_neutral, stage(appearance))
    skip_alone = (stage[0](appearance) + stage[1].bn2.bias.view(8, 1, 1, 1)).relu()  # here F(0) is the last bias
    assert torch.allclose(with_zeros, skip_alone) == (method == "multiplier")


@torch.no_grad()
def test_added_time_leaves_the_image_network_as_it_was():
    plain = ResNet(3, 18, 8, bottleneck=True).eval()
    flat = {key: each.squeeze(2) if each.ndim == 5 else each for key, each in plain.state_dict().items()}
    torch.save(flat, "image.pt")
    flags = [f"--model.network.{stream}.backbone.bottleneck=true" for stream in ("rgb", "flow")]
    trunks = {}
    for method in ("st-resnet", "multiplier"):
        module, _ = tiny(method, *flags, "--model.network.rgb.backbone.weights=image.pt")
        module.load_starting_weights()
        trunks[method] = module.network.rgb.backbone

    moving = torch.rand(1, 3, 4, 32, 32)
    torch.testing.assert_close(trunks["multiplier"](moving), plain(moving))
    still = moving[:, :, :1].expand(-1, -1, 17, -1, -1)  # eight temporal convolutions feel the ends for eight frames
    inflated, expected = trunks["st-resnet"](still), plain(still)
    torch.testing.assert_close(inflated[:, :, 8], expected[:, :, 8])
    assert not torch.allclose(inflated[:, :, 0], expected[:, :, 0], atol=1e-3)


@pytest.mark.parametrize(
    ("method", "layers"), [("st-resnet", ["conv1", "conv3"]), ("multiplier", ["after_spatial.temporal"])]
)
def test_only_the_second_unit_of_each_stage_is_temporal(method, layers):
    with torch.device("meta"):
        network = build(method, "paper")[0].network
    for stream in (network.rgb, network.flow):
        kernels = stream.backbone.named_modules()
        temporal = [name for name, layer in kernels if getattr(layer, "kernel_size", None) == (3, 1, 1)]
        assert temporal == [f"layer{stage}.1.{layer}" for stage in (1, 2, 3, 4) for layer in layers]


def test_temporal_max_pooling_scores_each_window():
    head = TemporalMaxPool(1, 1, window=3, stride=2, dropout=0.0)
    nn.init.ones_(head.classifier.weight)
    assert head(torch.tensor([1.0, 4, 2, 0, 1]).view(1, 1, 5, 1, 1)).item() == (4 + 2) / 2
    assert head(torch.tensor([1.0, 4]).view(1, 1, 2, 1, 1)).item() == 4


@pytest.mark.parametrize("lengths", [(3, 4), (3, 4, 2)])
def test_compact_bilinear_is_the_count_sketch_of_the_outer_product(lengths):
    fusion, vectors = CompactBilinear(lengths, 7), [torch.randn(length) for length in lengths]
    expected = torch.zeros(7)
    for places in product(*map(range, lengths)):
        factors = list(zip(fusion.sketches, vectors, places, strict=True))
        term = torch.stack([sketch.signs[place] * vector[place] for sketch, vector, place in factors]).prod()
        expected[sum(sketch.hashes[place] for sketch, _, place in factors) % 7] += term
    torch.testing.assert_close(fusion(*vectors), expected, atol=1e-5, rtol=0)
    assert not list(fusion.parameters()) and len(fusion.state_dict()) == 2 * len(lengths)


def test_the_pyramids_attention_is_a_softmax_over_space_that_motion_steers():
    module, clips = tiny("stcb")
    network, seen = module.network, []
    network.attention.register_forward_hook(lambda _, __, attention: seen.append(attention))
    logits = network(clips)
    assert seen[0].shape == (2, 4, 1)
    torch.testing.assert_close(seen[0].sum(1), torch.ones(2, 1))
    assert {"rgb.backbone.conv1.weight", "flow.backbone.conv1.weight"} <= set(reached(seen[0], network))
    assert [name for name in reached(logits, network) if name.endswith("classifier.bias")] == ["head.classifier.bias"]
    assert [len(each.sketches) for each in (network.over_time, network.at_positions, network.over_streams)] == [3, 2, 3]
    with pytest.raises(ArnetError, match=r"data\.frames=3"):
        network(clips[:, :, :6])


def test_class_groups_are_nested_and_hold_the_true_class():
    ranking = torch.tensor([7.0, 6, 5, 4, 3, 2, 1]).expand(2, 1, 7)
    space = LabelSpace(tuple("abcdefg"))
    ranked_last, ranked_second = ClassGroups().groups(ranking, torch.tensor([6, 1]), space)[:, 0].tolist()
    assert ranked_last == [[1, 1, 1, 1, 0, 0, 1], [1, 1, 0, 0, 0, 0, 1], [0, 0, 0, 0, 0, 0, 1]]
    assert ranked_second == [[1, 1, 1, 1, 1, 0, 0], [1, 1, 1, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0, 0]]
    two_labels = torch.tensor([[0.0, 0, 0, 0, 0, 1, 1]])
    groups = ClassGroups().groups(ranking[:1], two_labels, LabelSpace(space.classes, multi_label=True))
    assert groups[0, 0, 1:].tolist() == [[1, 0, 0, 0, 0, 1, 1], [0, 0, 0, 0, 0, 1, 1]]


def test_co2fi_keeps_its_grouper_apart_and_fuses_one_moment_with_five():
    module, clips = tiny("co2fi")
    network = module.network
    losses = module.objective(network, Batch(clips, torch.tensor([0, 6]), None))
    assert all(".grouper" in name for name in reached(losses["loss_grouper"], network))
    others = losses["loss_groups"] + losses["loss_integration"] + losses["loss_fusion"] + network(clips).sum()
    assert not any(".grouper" in name for name in reached(others, network))

    features = torch.randn(2, 1, 5, 32, requires_grad=True)
    moments = [
        torch.autograd.grad(network.fuse(*features)[:, direction, -1].sum(), features)[0].any(-1)[:, 0].int().tolist()
        for direction in (0, 1)
    ]
    assert moments == [[[0, 0, 1, 0, 0], [1] * 5], [[1] * 5, [0, 0, 1, 0, 0]]]
    with pytest.raises(ArnetError, match=r"data\.frames=5"):
        network(clips[:, :, :6])


@pytest.mark.proof
@torch.no_grad()
def test_side_outputs_are_the_last_convolutions_of_vggs_stages_3_to_5():
    image = timm.create_model("vgg16").eval()
    torch.save(image.state_dict(), "vgg.pt")
    trunk, frame = TimmStages(3, "vgg16", "vgg.pt", grid=2), torch.rand(1, 3, 32, 32)
    trunk.load_starting_weights()
    sides = [nn.functional.adaptive_avg_pool2d(image.features[:end](frame), 2) for end in (16, 23, 30)]
    torch.testing.assert_close(trunk(frame[:, :, None])[:, :, 0], torch.cat(sides, 1))


@torch.no_grad()
def test_a_lattice_with_tied_filters_is_a_convolutional_lstm():
    sizes = [LatticeLstm(3, 2, hidden=4, grid=grid).hidden_to_memory.weight.numel() for grid in (1, 2, 3)]
    assert sizes == [4 * 4 * 9 * positions for positions in (1, 4, 9)]

    head, maps, shared = LatticeLstm(3, 2, hidden=4, grid=3), torch.randn(2, 3, 4, 3, 3), torch.randn(4, 4, 3, 3)
    head.hidden_to_memory.weight.copy_(shared.flatten(1))
    conv = nn.Conv2d(3 + 4, 4 * 4, 3, padding=1)
    to_memory = torch.cat([head.input_to_memory.weight, shared], 1)
    conv.weight.copy_(torch.cat([head.input_and_forget_gates.weight, head.output_gate.weight, to_memory]))
    conv.bias.copy_(torch.cat([head.input_and_forget_gates.bias, head.output_gate.bias, head.input_to_memory.bias]))
    hidden = memory = torch.zeros(2, 4, 3, 3)
    for step in maps.unbind(2):
        admit, keep, show, candidate = conv(torch.cat([step, hidden], 1)).chunk(4, 1)
        memory = keep.sigmoid() * memory + admit.sigmoid() * candidate.tanh()
        hidden = show.sigmoid() * memory.tanh()
    torch.testing.assert_close(head.hidden_maps(maps)[:, :, -1], hidden)

    head.hidden_to_memory.weight[5] = 0
    silent = ~head.hidden_to_memory(hidden).any(1).any(0)
    assert silent.int().tolist() == [[0, 0, 0], [0, 0, 1], [0, 0, 0]]


def test_l2stms_streams_share_only_their_input_and_forget_gates():
    rgb, flow = tiny("l2stm")[0].network.streams.values()
    shared = [name for name, parameter in rgb.named_parameters() if parameter in set(flow.parameters())]
    assert shared == ["head.input_and_forget_gates.weight", "head.input_and_forget_gates.bias"]


def test_varied_strides_draw_every_span_and_keep_snippets_whole():
    clips = torch.arange(10).view(1, 1, 10, 1, 1).expand(100, 3, 10, 1, 1)
    drawn = {tuple(frames) for frames in VariedStrides(steps=3, snippet=2).sample(clips)[:, 0, :, 0, 0].tolist()}
    assert drawn == {(0, 1, 2, 3, 4, 5), (2, 3, 4, 5, 6, 7), (4, 5, 6, 7, 8, 9), (0, 1, 4, 5, 8, 9)}
    with pytest.raises(ArnetError, match=r"`data\.frames`"):
        VariedStrides(steps=6, snippet=2).sample(clips)
