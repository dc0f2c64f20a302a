"""A plain ``nn.Module`` as a backbone or a head, and what its likely mistakes are told."""

import copy
from functools import partial

import pytest
import torch
from torch import nn

from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.models import Stream
from arnet.models.heads import GlobalPool
from arnet.models.trained import untrained
from arnet.modules import FrameModule, VideoModule
from arnet.modules.starting import start_from_weights

CLIPS = torch.rand(2, 3, 4, 8, 8)
LABELS = LabelSpace(("a", "b", "c"))


class Net(nn.Module):
    def __init__(self, in_channels, shape=lambda features: features, channels=5):
        super().__init__()
        self.layer = nn.Conv3d(in_channels, 5, 1)
        self.norms = nn.Sequential(nn.BatchNorm3d(5), nn.BatchNorm3d(5))
        self.shape = shape
        self.channels = channels

    def forward(self, clip):
        return self.shape(self.norms(self.layer(clip)))


class Loading(Net):
    calls = 0

    def load_starting_weights(self):
        self.calls += 1
        self.layer.weight.fill_(7)


class OptionFirst(Net):
    def __init__(self, width=3):
        super().__init__(width)


class ForImages(nn.Module):
    channels = 5

    def __init__(self, in_channels):
        super().__init__()
        self.layer = nn.Conv2d(in_channels, 5, 1)

    def forward(self, clip):
        return self.layer(clip)


class Mlp(nn.Module):
    def __init__(self, in_channels, classes, axes=(2, 3, 4), last=lambda logits: logits):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(in_channels, 4), nn.Linear(4, classes))
        self.axes = axes
        self.last = last

    def forward(self, features):
        return self.last(self.layers(features.mean(self.axes).movedim(1, -1)))


def module_of(backbone=Net, head=Mlp, classes=LABELS.classes, kind=VideoModule):
    return kind(classes=list(classes), network=partial(Stream, backbone=backbone, head=head))


@pytest.mark.parametrize(("axes", "shape"), [((3, 4), (2, 5, 4, 1, 1)), ((2, 3, 4), (2, 5, 1, 1, 1))])
def test_pooled_features_get_their_axes_back(axes, shape):
    network = Stream(LABELS, partial(Net, shape=lambda features: features.mean(axes)), GlobalPool)
    assert network.forward_features(CLIPS).shape == shape


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"backbone": partial(Net, channels=None)}, "set `self.channels`"),
        ({"backbone": partial(Net, channels=6)}, r"gives \(2, 5, 4, 8, 8\) .* its 6 channels"),
        ({"backbone": partial(Net, shape=lambda features: features.mean(2))}, r"gives \(2, 5, 8, 8\)"),
        ({"backbone": partial(Net, shape=lambda features: [features])}, "one tensor, not a list"),
        ({"backbone": OptionFirst}, "would get in_channels as its `width`"),
        ({"head": ForImages}, r"constructor with \(self, in_channels, classes\)"),
        ({"backbone": ForImages}, r"\(2, 3, 4, 8, 8\), ForImages failed: test_plain.py, line \d+: .*conv2d"),
        ({"head": partial(Mlp, axes=(3, 4))}, r"gives \(2, 4, 3\) .* pool over time"),
        ({"head": partial(Mlp, last=nn.Softmax(1))}, "gives probabilities"),
    ],
)
def test_a_mistake_is_named(parts, words):
    with pytest.raises(ArnetError, match=words):
        module_of(**parts)(CLIPS)


def test_its_own_weights_load_once_and_only_those_layers_count_as_trained():
    module = module_of(Loading)
    module.load_starting_weights()
    module.load_starting_weights()
    own = module.network.backbone.module
    assert own.calls == 1 and (own.layer.weight == 7).all()
    assert untrained(own.modules()) == list(own.norms)


def test_they_never_load_over_a_checkpoint():
    module = module_of(Loading)
    module.load_state_dict(module_of().state_dict())
    module.load_starting_weights()
    assert module.network.backbone.module.calls == 0


def test_random_layers_are_not_frozen():
    with pytest.raises(ArnetError, match="Net backbone has frozen layers but no starting weights"):
        module_of(kind=FrameModule).load_starting_weights()


def test_other_classes_replace_only_the_last_layer_of_a_head():
    trained = module_of()
    new = module_of(classes=("c", "d"))
    start_from_weights(new, trained.state_dict(), LABELS.classes, "old.ckpt")
    before, after = (each.network.head.module.layers for each in (trained, new))
    assert after[0].weight.equal(before[0].weight) and after[1].weight[0].equal(before[1].weight[2])


def test_a_copy_of_a_head_takes_another_classifier():
    head = copy.deepcopy(module_of().network.head)
    head.classifier = nn.Linear(4, 9)
    assert head(torch.rand(2, 5, 1, 1, 1)).shape == (2, 9)
