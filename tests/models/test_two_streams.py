"""Very deep two-stream networks, convolutional fusion, and flow that is guessed from a still image."""

from functools import partial

import numpy as np
import pytest
import torch
from torch import nn

from arnet.augment.views import CORNERS_AND_CENTRE
from arnet.core.batch import Batch
from arnet.core.labels import LabelSpace
from arnet.models import Stream, cost
from arnet.models.backbones import TimmFrames
from arnet.models.backbones.weights import copy_image_weights
from arnet.models.front_ends import TvL1
from arnet.models.front_ends.hallucination import EncodedFlow, HallucinatedFlow, decode_flow, encode_flow
from arnet.models.fusions.convolutional import ConvFusion
from arnet.models.heads import SegmentConsensus
from arnet.objectives.hallucination import pixel_loss
from tests.support.helpers import build


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(scope="module")
def very_deep():
    with torch.device("meta"):
        return build("very-deep-two-stream", "paper", 101)


@pytest.fixture
def fusion():
    stream = partial(Stream, backbone=partial(TimmFrames, architecture="test_resnet"), head=SegmentConsensus)
    return ConvFusion(LabelSpace(("a", "b")), stream, stream).requires_grad_(False)


@pytest.fixture(scope="module")
def im2flow():
    torch.manual_seed(0)
    return build("im2flow", "tiny", 2)[0].eval()


def test_each_slice_of_the_flow_stem_is_the_colour_filters_mean(very_deep):
    layers = very_deep[0].network.streams["flow"].backbone.image_layers()
    stem, colour = layers["features.0"].to_empty(device="cpu"), torch.randn(64, 3, 3, 3)
    copy_image_weights({"features.0.weight": colour, "features.0.bias": torch.zeros(64)}, {"features.0": stem}, "vgg")
    torch.testing.assert_close(stem.weight, colour.mean(1, keepdim=True).expand(64, 20, 3, 3))


def test_very_deep_crops_have_five_places_and_four_sides(very_deep):
    rng = np.random.default_rng(0)
    boxes = {very_deep[1].augmentation.draw_box(rng, 256, 340) for _ in range(1000)}
    assert {rows for _, _, rows, _ in boxes} == {columns for *_, columns in boxes} == {256, 224, 192, 168}
    places = {
        (round(top / (256 - rows), 1), round(left / (340 - wide), 1)) for top, left, rows, wide in boxes if rows < 256
    }
    assert places == set(CORNERS_AND_CENTRE) and len(places) == 5


def test_very_deep_has_two_vgg16s_with_heavy_dropout_and_counts_flow_twice(very_deep):
    network = very_deep[0].network
    vgg16 = 138_357_544 - (1000 - 101) * 4097
    assert cost.parameter_count(network) == 2 * vgg16 + 64 * (20 - 3) * 9
    rates = [layer.p for layer in network.modules() if isinstance(layer, nn.Dropout) and layer.p]
    assert rates == [0.9, 0.9, 0.9, 0.8] and network.shares == {"rgb": 1, "flow": 2}


def test_identities_on_the_centre_tap_fuse_to_the_sum(fusion):
    fusion.fusion.weight.zero_()[:, :, 1, 1, 1] = torch.eye(96).repeat(1, 2)
    appearance, motion = torch.rand(2, 1, 96, 5, 4, 4)
    torch.testing.assert_close(fusion.fuse(appearance, motion), appearance + motion)


def test_the_fusion_starts_as_a_blur_of_one_part_rgb_and_three_parts_flow(fusion):
    kernel = fusion.fusion.weight
    torch.testing.assert_close(kernel.sum((2, 3, 4)), torch.cat([0.25 * torch.eye(96), 0.75 * torch.eye(96)], 1))
    assert float(kernel[0, 0, 0, 0, 0] / kernel[0, 0, 1, 1, 1]) == pytest.approx(np.exp(-1.5))


def test_the_fused_feature_depends_on_where_the_motion_is_beside_the_appearance(fusion):
    appearance = torch.zeros(1, 96, 5, 4, 4)
    appearance[:, :, 2, 1, 1] = 1
    together, apart = appearance, appearance.roll((-1, -1), (3, 4))
    assert fusion.pool(together).equal(fusion.pool(apart))  # so the flow tower's scores would be the same
    matched, shifted = (float(fusion.pool(fusion.fuse(appearance, motion)).max()) for motion in (together, apart))
    assert shifted / matched == pytest.approx(0.75 + 0.25 / np.e)  # the flow's peak, and the appearance's diagonal tap


def test_vgg_is_fused_at_relu5_3_and_the_second_stage_trains_what_follows():
    with torch.device("meta"):
        module, _ = build("conv-fusion", "paper", 101)
        network = module.network
        maps = network.rgb.backbone.last_map(torch.empty(1, 3, 5, 224, 224))
    assert maps.shape == (1, 512, 5, 14, 14) and network.pool(maps).shape == (1, 512, 1, 7, 7)
    _, second = module.objective.stages(network)
    fully_connected = (7 * 7 * 512 + 1) * 4096 + 4097 * 4096 + 4097 * 101
    assert cost.parameter_count(nn.ModuleList(second.trains)) == (27 * 1024 + 1) * 512 + 2 * fully_connected


def test_the_flow_code_is_sine_cosine_and_speed_and_gives_the_flow_back():
    flow = torch.tensor([[3.0, -4.0], [0.0, 0.0], [-10.0, 0.0]])
    code = encode_flow(flow, full_speed=10)
    torch.testing.assert_close(code, torch.tensor([[-0.8, 0.6, 0], [0, 0, -1], [0, -1, 1]]))
    torch.testing.assert_close(decode_flow(code, full_speed=10), flow)


def test_a_wrong_direction_costs_in_proportion_to_the_true_speed():
    true = [encode_flow(torch.tensor([[speed, 0.0]]), full_speed=10) for speed in (0, 5, 10)]
    assert [float(3 * pixel_loss(each + torch.tensor([1, 0, 0]), each)) for each in true] == pytest.approx([0, 0.5, 1])
    assert float(3 * pixel_loss(true[0] + torch.tensor([0, 0, 1]), true[0])) == pytest.approx(1)


def test_the_target_is_the_mean_of_the_five_fields_after_the_middle_frame():
    clip = torch.zeros(1, 5, 11, 2, 2)
    clip[:, 3] = torch.arange(11.0).view(11, 1, 1)
    assert decode_flow(EncodedFlow()(clip), full_speed=20)[0, :, 0, 0, 0].tolist() == pytest.approx([7, 0])


@torch.no_grad()
def test_im2flow_predicts_from_one_frame_and_computes_no_flow(im2flow, monkeypatch):
    monkeypatch.setattr(TvL1, "forward", lambda *_: 1 / 0)
    clip = torch.rand(1, 3, 3, 48, 48)
    assert im2flow(clip).equal(im2flow(clip[:, :, 1:2].repeat(1, 1, 3, 1, 1)))
    assert HallucinatedFlow(width=2, levels=4)(torch.rand(1, 3, 1, 30, 41)).shape == (1, 3, 1, 30, 41)


def test_the_guess_learns_without_labels_from_pixels_and_from_the_teachers_features(im2flow):
    im2flow.objective.stage = "hallucination"
    first_layer = im2flow.network.streams["motion"].front_end.encoder[0].requires_grad_(True)
    figures = im2flow.objective(im2flow.network, Batch(torch.rand(2, 3, 3, 48, 48), None, None))
    torch.testing.assert_close(figures["loss"], figures["loss_pixels"] + 0.02 * figures["loss_content"])
    assert torch.autograd.grad(figures["loss_content"], first_layer.weight)[0].any()
