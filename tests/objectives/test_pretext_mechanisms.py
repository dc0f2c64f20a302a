"""The mechanisms of arrow-of-time, motion-statistics, cycle-consistency and layer-separation."""

from functools import partial
from itertools import permutations

import pytest
import torch
from torch.nn import functional

from arnet.core.batch import Batch
from arnet.core.labels import LabelSpace
from arnet.models import Stream
from arnet.models.backbones import Inception, Plain3d, ResNet
from arnet.models.backbones.short_resnet import ShortResNet
from arnet.models.front_ends import FlowStack, TvL1
from arnet.models.heads import Features
from arnet.objectives.pretext.arrow_of_time import ArrowOfTime, TemporalCam
from arnet.objectives.pretext.borders import without_borders
from arnet.objectives.pretext.cycle_consistency import CycleConsistency, cycle_back, cycle_loss, kendalls_tau
from arnet.objectives.pretext.layer_separation import LayerSeparation, separation_loss
from arnet.objectives.pretext.motion_statistics import MotionStatistics
from arnet.objectives.pretext.statistics import appearance_labels, motion_labels, partitions

RESNET = partial(ResNet, depth=18, width=4)
C3D = partial(Plain3d, stages=((4,), (4,)), hidden=())


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def prepared(task, backbone=C3D):
    task.prepare(network := Stream(LabelSpace(()), backbone, Features))
    return task, network


def batch_of(clips, labels=None):
    return Batch(clips, torch.tensor(labels or [0] * len(clips)), torch.arange(len(clips)))


def panning(shifts):
    """A smooth texture, this many pixels to the right in each frame."""
    texture = functional.interpolate(torch.rand(1, 3, 8, 16), (32, 64), mode="bicubic").clamp(0.2, 1)
    return torch.stack([texture[..., 16 - shift : 48 - shift] for shift in shifts], 2)


def test_the_backward_sample_has_its_flow_reversed_and_negated_and_the_labels_are_balanced():
    shown, is_forwards = ArrowOfTime().questions(panning([0, 1, 3]).repeat(2, 1, 1, 1, 1))
    assert is_forwards.tolist() == [True, False, True, False]
    flow = FlowStack(TvL1(3, 2, 10), fields=2, subtract_mean=False)(shown[:2])
    vectors = flow[..., 8:24, 8:24].mean((2, 3, 4))
    torch.testing.assert_close(vectors, torch.tensor([[1.0, 0, 2, 0], [-2, 0, -1, 0]]), atol=0.1, rtol=0)


def test_the_activation_maps_mean_plus_the_bias_is_the_logit():
    cam, features = TemporalCam(3, groups=2, width=4, dropout=0.5).eval(), torch.randn(2, 3, 2, 5, 5)
    torch.testing.assert_close(cam.activation_map(features).mean((1, 2)) + cam.unit.bias, cam(features))
    assert not torch.allclose(cam(features), cam(features.flip(2)))


def test_black_bars_are_cut_off_and_other_clips_are_left_alone():
    clips = 0.5 + torch.rand(4, 3, 2, 20, 20) / 2
    clips[0, ..., :3, :], clips[0, ..., -4:, :], clips[0, ..., :2] = 0.03, 0, 0.05
    clips[1, ..., :15, :], clips[2] = 0, 0  # a dark scene, and a black one
    cut = without_borders(clips)
    assert cut[0].min() >= 0.5
    torch.testing.assert_close(cut[0, ..., 0, 0], clips[0, ..., 4, 3])
    torch.testing.assert_close(cut[1:], clips[1:])
    assert ArrowOfTime().questions(clips)[0][:2].min() >= 0.5


def test_a_clip_that_holds_a_frame_at_either_end_is_not_asked():
    task, network = prepared(ArrowOfTime(width=4))
    clips = torch.cat([panning(shifts) for shifts in ([0, 1, 1, 2], [0, 1, 2, 2], [0, 0, 1, 2])])
    assert task.outcomes(network, batch_of(clips))["answerable"].tolist() == [True, False, False]


def test_under_its_control_the_arrows_label_says_nothing_of_the_frames():
    brightening = torch.tensor([0.4, 0.6]).view(1, 1, 2, 1, 1).expand(400, 3, 2, 2, 2)
    for control, share in ((False, 1), (True, 0.5)):
        shown, is_forwards = ArrowOfTime(control=control).questions(brightening)
        brightens = shown[:, 0, 1, 0, 0] > shown[:, 0, 0, 0, 0]
        assert (brightens == is_forwards).float().mean() == pytest.approx(share, abs=0.07)


def test_the_partitions_are_a_grid_rings_and_wedges():
    grid, rings, wedges = (blocks.argmax(0).view(16, 16) for blocks in partitions(16, 16, torch.device("cpu")))
    assert grid[::4, ::4].flatten().tolist() == list(range(16))
    assert rings[8, ::2].tolist() == [3, 2, 1, 0, 0, 1, 2, 3]
    assert wedges[[6, 0, 0, 6, 9, 15, 15, 9], [0, 6, 9, 15, 0, 6, 9, 15]].tolist() == list(range(8))


@pytest.mark.parametrize(("row", "column"), [(0, 0), (1, 2), (3, 1)])
def test_a_moving_patch_is_labelled_with_its_cell_whatever_the_camera_does(row, column):
    flow = torch.zeros(1, 2, 3, 32, 32)
    speeds = torch.tensor([[1.0, 4, 2], [3, 1, 2]])[..., None, None]
    flow[..., 8 * row + 2 : 8 * row + 6, 8 * column + 2 : 8 * column + 6] = speeds
    labels = motion_labels(flow)[0]
    assert labels[[0, 2]].tolist() == [4 * row + column + 1] * 2
    assert labels[12:].tolist() == [2, 1]
    assert torch.equal(motion_labels(flow + torch.tensor([5.0, -3]).view(2, 1, 1, 1))[0], labels)


def test_the_direction_is_that_of_the_motion_boundaries():
    flow = torch.zeros(1, 2, 1, 16, 16)
    flow[:, 0], flow[:, 1] = torch.arange(16.0), -torch.arange(16.0)[:, None]
    assert motion_labels(flow)[0, 1:12:2].tolist() == [1, 7] * 3  # rightwards, and upwards


def test_appearance_labels_name_the_blocks_whose_colour_changes_most_and_least():
    red, blue, green = torch.eye(3)[[0, 2, 1]].view(3, 3, 1, 1, 1)
    clip = torch.full((3, 3, 16, 16), 0.9)
    clip[:, 0, ::4, ::4] = 0.7  # every block changes a little
    clip[:, :2, 4:8, 8:12], clip[:, 2:, 4:8, 8:12], clip[:, :, 12:, :4] = red, blue, green
    labels = appearance_labels(clip[None])[0]
    assert labels[:4].tolist() == [7, 5, 13, 3] and labels[12] == 8


def test_the_target_has_14_and_13_entries_and_the_baseline_is_the_training_mean():
    task, network = prepared(MotionStatistics())
    clips = torch.rand(6, 5, 3, 16, 16)  # with stored flow
    labels = task.labels(clips)
    assert motion_labels(clips[:, 3:]).shape == (6, 14) and labels.shape == (6, 14 + 13)
    for part in clips.split(4):
        task(network, batch_of(part))["loss"].backward()
    task.eval()(network, batch_of(clips[:1]))
    torch.testing.assert_close(task(network, batch_of(clips))["baseline"], labels.var(0, correction=0).mean())


def test_a_cycle_returns_to_its_start_or_if_collapsed_to_the_middle():
    separated, collapsed = 10 * torch.eye(7), torch.ones(7, 4)
    assert cycle_back(separated, separated)[0].tolist() == list(range(7))
    mean, variance = cycle_back(collapsed, collapsed)
    torch.testing.assert_close(torch.stack([mean, variance]), torch.tensor([[3.0], [4]]).expand(2, 7))
    assert cycle_loss(mean, variance, 0.001)[0] == pytest.approx(9 / 4 + 0.001 * 0.6931, abs=1e-5)
    assert [kendalls_tau(separated, other) for other in (separated, separated.flip(0))] == [1, -1]


def test_the_cycle_loss_ignores_the_order_of_the_second_videos_frames():
    first, second = torch.randn(2, 9, 3) / 2
    loss, shuffled = (cycle_loss(*cycle_back(first, each), 0.001) for each in (second, second[torch.randperm(9)]))
    torch.testing.assert_close(loss, shuffled)
    assert not torch.allclose(loss, cycle_loss(*cycle_back(first, second + 1), 0.001))


def test_videos_are_aligned_within_their_class():
    task, network = prepared(CycleConsistency(width=8, embedding=4, temperature=1e-6))
    task.eval()
    clips = torch.rand(4, 3, 6, 8, 8)
    mixed = task.outcomes(network, batch_of(clips, [1, 0, 1, 2]))
    assert mixed["answerable"].tolist() == [True, False, True, False]
    torch.testing.assert_close(mixed["error"][::2], task.outcomes(network, batch_of(clips[::2]))["error"])
    unlabelled = task.outcomes(network, batch_of(clips))
    assert unlabelled["answerable"].all() and not torch.allclose(unlabelled["error"][::2], mixed["error"][::2])


def test_a_3d_backbone_cannot_tell_a_frame_its_index():
    task, network = prepared(CycleConsistency(width=8))
    embedded = task.eval().embed(network, torch.rand(1, 3, 1, 8, 8).expand(-1, -1, 8, -1, -1))[0]
    torch.testing.assert_close(embedded, embedded[:1].expand(4, -1))


def test_a_short_resnet_starts_from_a_whole_ones_weights(tmp_path):
    whole = ResNet(3, width=2)
    image = {key: each.squeeze(2) if each.ndim == 5 else each for key, each in whole.state_dict().items()}
    torch.save(image, tmp_path / "whole.pt")
    short = ShortResNet(3, width=2, weights=str(tmp_path / "whole.pt"))
    short.load_starting_weights()
    clip = torch.rand(2, 3, 1, 32, 32)
    assert torch.equal(short(clip), whole.layer3[:3](whole.layer2(whole.layer1(whole.stem(clip)))))
    assert short(clip).shape == (2, short.channels, 1, 2, 2)


def test_the_separation_loss_ignores_the_order_of_sources_and_outputs():
    outputs, sources = torch.rand(2, 4, 3, 2, 4, 4), torch.rand(2, 2, 3, 2, 4, 4)
    loss = separation_loss(outputs, sources)
    torch.testing.assert_close(separation_loss(outputs, sources.flip(1)), loss)
    torch.testing.assert_close(separation_loss(outputs[:, [2, 0, 3, 1]], sources), loss)
    for places in permutations(range(4), 2):
        assert separation_loss(outputs.index_copy(1, torch.tensor(places), sources), sources).tolist() == [0, 0]
    assert (separation_loss(sources.mean(1, keepdim=True).expand_as(outputs), sources) > 0.1).all()


def test_the_separation_loss_counts_edges_and_needs_two_different_outputs():
    black, stripes = torch.zeros(1, 2, 3, 1, 2, 2), torch.tensor([0.0, 1]).expand(1, 2, 3, 1, 2, 2)
    assert separation_loss(stripes, black) == 0.5 + 1
    assert separation_loss(torch.cat([black[:, :1], black[:, 1:] + 1], 1), black) == 0.5


@pytest.mark.parametrize("backbone", [RESNET, C3D, partial(Inception, width=0.05, stem_stride=2, pool_time=True)])
def test_the_corrector_adds_to_the_candidates_of_any_backbone(backbone):
    task, network = prepared(LayerSeparation(layers=3, width=2, corrector=RESNET), backbone)
    clips = torch.rand(2, 3, 3, 36, 36)
    task(network, batch_of(clips))["loss"].backward()
    assert all(each.grad is not None for each in (*task.parameters(), *network.parameters()))
    with torch.no_grad():
        corrected = task.separate(network, clips)
        task.corrector_decoder.output.bias += 1
        assert corrected.shape == (2, 3, 3, 3, 36, 36)
        torch.testing.assert_close(task.separate(network, clips), corrected + 1)


@pytest.mark.parametrize("videos", [1, 2, 3, 4, 5])
def test_the_control_of_layer_separation_shows_neither_source(videos):
    task, network = prepared(LayerSeparation(width=2, control=True))
    shown = []
    network.front_end.register_forward_pre_hook(lambda _, inputs: shown.append(inputs[0]))
    clips = torch.rand(videos, 3, 2, 8, 8)
    changed = clips.clone()
    changed[[0, -1]] = 0  # the first blend's sources
    for each in (clips, changed):
        task.eval()(network, batch_of(each))
    assert torch.equal(shown[0][0], shown[1][0])
