"""Keeping frames folded into the batch from one 2D layer to the next.

`per_frame` folds time into the batch and back around every layer. PyTorch does that without a copy. ONNX has no
strides, so there each fold copies the features, and parts a convolution from the norm and ReLU that it could fuse with.
"""

import torch
from torch.fx import GraphModule, Node

aten = torch.ops.aten
_ANY_LAYOUT = (aten.relu.default, aten.relu_.default, aten.add.Tensor, aten.contiguous.default, aten.cat.default)


def keep_frames_folded(module: GraphModule) -> None:
    """Move each unfolding past the operations that do not mind, and drop it where a fold follows."""
    graph = module.graph
    for node in list(graph.nodes):
        if _is(node, aten.flatten.using_ints, 0, 1) and _is(swap := node.args[0], aten.transpose.int, 1, 2):
            if frames := _folded(swap.all_input_nodes[0]):
                node.replace_all_uses_with(frames)
        elif node.target in _ANY_LAYOUT and _acts_on_frames(node):
            _move_before_unfolding(node)
    graph.eliminate_dead_code()
    module.recompile()


def _is(node: object, operation: object, *arguments: int) -> bool:
    return isinstance(node, Node) and node.target is operation and node.args[1 : 1 + len(arguments)] == arguments


def _folded(clip: Node) -> Node | None:
    """The ``(batch * time, channels, height, width)`` frames that `clip` was unfolded from, if it was."""
    if _is(clip, aten.transpose.int, 1, 2) and _is(split := clip.all_input_nodes[0], aten.unflatten.int, 0):
        frames = split.all_input_nodes[0]
        return frames if (frames.meta["val"].ndim, clip.meta["val"].ndim) == (4, 5) else None
    return None


def _acts_on_frames(node: Node) -> bool:
    clips = node.all_input_nodes
    if not all(map(_folded, clips)):
        return False
    if node.target is aten.cat.default:
        return node.args[1:] == (1,)
    return len({str(clip.meta["val"].shape) for clip in clips}) == 1  # nothing is broadcast


def _move_before_unfolding(node: Node) -> None:
    clips = node.all_input_nodes
    value = node.meta["val"]
    if node.target is aten.contiguous.default:
        node.replace_all_uses_with(clips[0])
        return
    sizes = clips[0].all_input_nodes[0].args[2]
    with node.graph.inserting_before(node.next):
        split = node.graph.call_function(aten.unflatten.int, (node, 0, sizes))
        unfolded = node.graph.call_function(aten.transpose.int, (split, 1, 2))
    node.replace_all_uses_with(unfolded, lambda user: user is not split)
    node.args = torch.fx.map_arg(node.args, _folded)
    split.meta["val"] = value.transpose(1, 2)
    unfolded.meta["val"] = value
    node.meta["val"] = value.transpose(1, 2).flatten(0, 1)
