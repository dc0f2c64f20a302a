"""A skeleton's adjacency matrices. Rows are the joints that receive, and columns those that give."""

import torch
from torch import Tensor

from arnet.core.skeletons import Skeleton


def transitions(skeleton: Skeleton) -> Tensor:
    """``(joints, joints)``: the adjacency with self-loops, each row divided by its sum."""
    linked = torch.eye(skeleton.joints, device="cpu")
    for joint, parent in enumerate(skeleton.parents):
        linked[joint, parent] = linked[parent, joint] = 1
    return linked / linked.sum(1, keepdim=True)


def subsets(skeleton: Skeleton, hops: int = 1) -> Tensor:
    """``(1 + 2 * hops, joints, joints)``: each joint itself, and two parts of each power of :func:`transitions`.

    The first part has the joints that are nearer to the centre (centripetal), and the second the others.
    """
    depths = torch.tensor([_depth(skeleton, joint) for joint in range(skeleton.joints)], device="cpu")
    step = transitions(skeleton)
    is_nearer = depths < depths[:, None]
    parts = [step.diag().diag()]
    for power in range(1, hops + 1):
        reached = step.matrix_power(power).clone().fill_diagonal_(0)
        parts += [reached * is_nearer, reached * ~is_nearer]
    return torch.stack(parts).to(torch.get_default_device())


def _depth(skeleton: Skeleton, joint: int) -> int:
    return 0 if joint == skeleton.centre else 1 + _depth(skeleton, skeleton.parents[joint])
