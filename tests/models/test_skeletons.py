"""The joint graphs, the normalisation of poses, and each skeleton method's mechanism."""

import numpy as np
import pytest
import torch
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.transform import Rotation

from arnet.core.skeletons import SKELETONS
from arnet.data.video.sampling import Sampling
from arnet.models.skeletons import AsGcn, Poses, StGcn
from arnet.models.skeletons.graphs import subsets, transitions
from arnet.models.skeletons.links import LinkDecoder
from arnet.models.skeletons.shift_gcn import FrameShift, JointShift

NTU, COCO = SKELETONS["ntu"], SKELETONS["coco"]
HIPS, BACK, LEFT_SHOULDER, LEFT_ELBOW, LEFT_WRIST, LEFT_HAND, RIGHT_SHOULDER, RIGHT_FOOT = 0, 1, 4, 5, 6, 7, 8, 19


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def adjacency(skeleton):
    linked = np.eye(skeleton.joints)
    linked[range(skeleton.joints), skeleton.parents] = 1
    return np.maximum(linked, linked.T)


def bones_from(joint):
    return torch.from_numpy(shortest_path(adjacency(NTU))[joint])


def reach(block, joint, frame=10, *others):
    """``(time, joints)`` marks of where a change to one joint in one frame shows."""
    features = torch.randn(1, 21, 25, block.graph_conv.linear.in_features)
    changed = features.clone()
    changed[0, frame, joint] += 10 * torch.randn(features.shape[3])
    return (block(changed, *others) != block(features, *others)).any(3)[0]


def people(skeleton, frames=6):
    return 1 + torch.rand(2, 3, frames, skeleton.joints, skeleton.bodies)


@pytest.mark.parametrize("kind", SKELETONS)
def test_the_subsets_are_disjoint_and_sum_to_the_normalised_adjacency_of_one_tree(kind):
    skeleton = SKELETONS[kind]
    linked, parts = adjacency(skeleton), subsets(skeleton)
    assert np.isfinite(shortest_path(linked)).all() and linked.sum() == 3 * skeleton.joints - 2
    assert len(parts) == 3 and parts.ne(0).sum(0).max() == 1
    np.testing.assert_allclose(parts.sum(0), linked / linked.sum(1, keepdims=True), rtol=1e-6)
    towards_the_centre = [[joint, parent] for joint, parent in enumerate(skeleton.parents) if joint != parent]
    assert parts[1].nonzero().tolist() == towards_the_centre


def test_bones_of_real_skeletons_keep_their_length_better_than_other_pairs_do(shared):
    lines = (shared / "data/annotations/ntu-rgbd/S001C001P001R001A001.skeleton").read_text().splitlines()
    ntu = np.array([line.split()[:3] for line in lines if len(line.split()) == 12], float).reshape(-1, 25, 3)
    files = sorted((shared / "data/msr-action3d/skeleton/real3d").glob("*_s01_*"))
    msr = np.concatenate([np.loadtxt(file)[:, :3].reshape(-1, 20, 3) for file in files])
    for kind, poses in {"ntu": ntu, "msr-action3d": msr[msr.any((1, 2))]}.items():
        distances = np.linalg.norm(poses[:, :, None] - poses[:, None], axis=3)
        lengths = distances[:, range(len(poses[0])), SKELETONS[kind].parents]
        assert lengths.mean(0).max() < 0.6 and lengths.std(0).max() < 0.04
        assert np.median(lengths.std(0)) < 0.4 * np.median(distances.std(0))


def test_a_short_sequence_is_looped_and_a_long_one_is_not():
    sequence = people(NTU, 9)
    for length, shown in [(3, [0, 1, 2, 0, 1, 2, 0]), (1, [0] * 7), (7, list(range(7))), (9, list(range(1, 8)))]:
        loaded = sequence[:, :, Sampling(7, 1).spread(length, 30, 1)[0]]
        assert Poses(NTU, "joint", centre="none", upright=False)(loaded).equal(sequence[:, :, shown])


def test_the_cameras_place_and_angle_are_taken_out_and_what_is_missing_stays_zero():
    clips, front_end = people(NTU), Poses(NTU, "joint")
    turned = torch.einsum("dc,nctvm->ndtvm", torch.tensor(Rotation.random(rng=0).as_matrix()).float(), clips) + 5
    for each in (clips, turned):
        each[:, :, 0] = each[0, ..., 1] = each[:, :, 3, LEFT_HAND] = 0
    poses = front_end(clips)
    torch.testing.assert_close(front_end(turned), poses, atol=1e-4, rtol=0)
    assert not (poses[:, :, 0].any() or poses[0, ..., 1].any() or poses[:, :, 3, LEFT_HAND].any())
    start = poses[0, :, 1, :, 0].T
    assert not poses[:, :, :, BACK, 0].any() and start[HIPS, 2] < 0 and abs(start[HIPS, 1]) < 1e-5
    shoulders = (clips[0, :, 1, RIGHT_SHOULDER, 0] - clips[0, :, 1, LEFT_SHOULDER, 0]).norm()
    torch.testing.assert_close(start[RIGHT_SHOULDER] - start[LEFT_SHOULDER], torch.tensor([shoulders, 0, 0]))
    assert not front_end(torch.zeros_like(clips)).any()


def test_keypoints_mean_the_same_in_a_picture_of_any_size():
    clips, front_end = people(COCO), Poses(COCO, "joint")
    larger = torch.cat([640 * clips[:, :2] + 100, clips[:, 2:]], 1)
    clips[..., 1] = larger[..., 1] = 0
    torch.testing.assert_close(front_end(larger), front_end(clips))
    assert front_end(clips)[:, 2].equal(clips[:, 2]) and not front_end(torch.zeros_like(clips)).any()


def test_bones_and_motions_are_differences_where_both_ends_are_seen():
    clips = people(NTU)
    clips[:, :, 2, LEFT_ELBOW] = 0
    joints, bones, motion = (Poses(NTU, signal)(clips) for signal in ("joint", "bone", "joint_motion"))
    torch.testing.assert_close(bones[:, :, 0, LEFT_WRIST], joints[:, :, 0, LEFT_WRIST] - joints[:, :, 0, LEFT_ELBOW])
    torch.testing.assert_close(motion[:, :, 0], joints[:, :, 1] - joints[:, :, 0])
    assert not (bones[:, :, 2, LEFT_WRIST].any() or motion[:, :, 1:3, LEFT_ELBOW].any() or motion[:, :, -1].any())


@pytest.mark.parametrize(("skeleton", "axes"), [(NTU, 3), (COCO, 2)])
def test_random_turning_keeps_the_bones_lengths_and_is_only_for_training(skeleton, axes):
    clips, front_end = people(skeleton), Poses(skeleton, "bone", turn=30)
    turned, plain = front_end(clips), front_end.eval()(clips)
    assert plain.equal(Poses(skeleton, "bone")(clips)) and (turned - plain).abs().max() > 0.05
    torch.testing.assert_close(turned[:, :axes].norm(dim=1), plain[:, :axes].norm(dim=1))


def test_an_st_gcn_block_spreads_a_change_by_one_bone_and_four_frames():
    block = StGcn(3, NTU, stages=(2,)).eval().blocks[1]
    near_in_time = (torch.arange(21) - 10).abs() <= 4
    assert reach(block, LEFT_ELBOW).equal(near_in_time[:, None] & (bones_from(LEFT_ELBOW) <= 1))


def test_an_as_gcn_block_reaches_four_bones_and_along_its_links_any_joint():
    backbone, clips = AsGcn(3, NTU, stages=(2,), link_frames=4, future=2).eval(), people(NTU)
    links = backbone.links(clips)
    assert links.shape == (4, 3, 25, 25) and not torch.allclose(links[0], links[2], rtol=1e-4, atol=0)
    torch.testing.assert_close(links.sum(3), torch.full((4, 3, 25), 0.5))
    assert reach(backbone.blocks[1], LEFT_HAND, 10, links[:1])[10, RIGHT_FOOT]
    backbone.link_weight = 0
    assert reach(backbone.blocks[1], LEFT_HAND, 10, backbone.links(clips)[:1])[10].equal(bones_from(LEFT_HAND) <= 4)
    fourth = transitions(NTU).matrix_power(4).fill_diagonal_(0)
    torch.testing.assert_close(backbone.blocks[1].graph_conv.graph[-2:].sum(0), fourth)


def test_as_gcn_does_not_see_the_poses_that_it_predicts():
    backbone, clips = AsGcn(3, NTU, 4, (1,), link_frames=4, future=2).eval(), people(NTU)
    for first, is_seen in [(-2, False), (-3, True)]:
        other = torch.cat([clips[:, :, :first], 2 * clips[:, :, first:]], 2)
        assert backbone(other).equal(backbone(clips)) != is_seen


def test_the_links_decoder_hears_only_of_linked_joints_and_of_earlier_frames():
    decoder, poses, links = LinkDecoder(3, 16, 3, 0.0), torch.randn(1, 4, 5, 3), torch.zeros(1, 5, 5, 3)
    links[0, 0, 3, 1] = 1
    changed = poses.clone()
    changed[0, 1, 3] += 1
    differs = (decoder(changed, links) != decoder(poses, links)).any(3)[0]
    assert differs.nonzero().tolist() == [[1, 3], [2, 0], [2, 3], [3, 0], [3, 3]]


def test_the_joint_shift_is_a_permutation_that_gives_each_joint_a_channel_of_every_joint():
    features = torch.arange(25.0).view(1, 1, 25, 1).expand(1, 1, 25, 64)
    shifted = JointShift(25, 64)(features)
    assert shifted[0, 0].tolist() == [[(joint + channel) % 25 for channel in range(64)] for joint in range(25)]
    assert all(len(set(row)) == 25 for row in shifted[0, 0].tolist())
    assert JointShift(25, 64, -1)(shifted).equal(features)


def test_the_frame_shift_interpolates_and_its_amounts_get_a_gradient():
    features = torch.tensor([2.0, 4, 8, 16]).view(1, 4, 1, 1).expand(1, 4, 1, 4)
    shift, halving = FrameShift(4), FrameShift(4, stride=2)
    shift.frames.data, halving.frames.data = torch.tensor([0.5, 0, -1.25, 9]), torch.zeros(4)
    shifted = shift(features)[0, :, 0].T
    assert shifted.tolist() == [[3, 6, 12, 8], [2, 4, 8, 16], [0, 1.5, 3.5, 7], [0, 0, 0, 0]]
    assert halving(features)[0, :, 0, 0].tolist() == [3, 12]
    shifted[:, 2].sum().backward()
    assert shift.frames.grad.tolist() == [8, 8, 2, 0]
