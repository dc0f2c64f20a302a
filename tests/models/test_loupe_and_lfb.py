"""The mechanisms of LOUPE and of long-term feature banks."""

from functools import partial

import pytest
import torch

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.models import Stream
from arnet.models.backbones.stored import StoredFeatures
from arnet.models.front_ends import Unchanged
from arnet.models.heads import GlobalPool
from arnet.models.heads.clusters import ClusterPooling
from arnet.models.heads.feature_bank import FeatureBankHead
from arnet.models.heads.loupe import ContextGate, Loupe
from arnet.models.streams.banked import BankedStream
from tests.support.helpers import build


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def shaken(layer):
    for parameter in layer.parameters():
        parameter.data.add_(torch.randn_like(parameter), alpha=0.3)
    return layer.eval()


def test_a_context_gate_halves_at_zero_and_never_enlarges():
    gate, vectors = ContextGate(6).eval(), 5 * torch.randn(50, 6)
    torch.nn.init.zeros_(gate.weights.weight)
    assert torch.equal(gate(vectors), vectors / 2)
    gated = shaken(gate)(vectors)
    assert (gated.abs() <= vectors.abs()).all() and not torch.allclose(gated, vectors / 2)


def test_loupe_gates_before_and_after_two_experts_a_class():
    head, features = Loupe(6, 3, clusters=2, hidden=4).eval(), torch.randn(2, 6, 5, 1, 1)
    mixture, seen = head.classifier, {}
    for layer in (head.gate.weights, mixture.gate.weights, mixture.mixing):
        torch.nn.init.zeros_(layer.weight)
    head.reduce.register_forward_hook(lambda _, __, output: seen.update(vector=output))
    probabilities = head(features).sigmoid()
    # Each gate halves, and each expert has a third of the say: the third always says no.
    experts = mixture.experts(seen["vector"] / 2).view(2, 3, 2).sigmoid()
    torch.testing.assert_close(probabilities, experts.sum(2) / 3 / 2)


@pytest.mark.parametrize("encoding", ["vlad", "rvlad", "fisher", "words"])
def test_loupe_pools_sound_apart_and_ignores_order(encoding):
    head = shaken(Loupe(6, 3, audio=2, encoding=encoding, clusters=4, audio_clusters=2, hidden=5))
    features = torch.randn(2, 6, 7, 1, 1)
    assert [tuple(each.assignment.weight.shape) for each in head.poolings] == [(4, 4), (2, 2)]
    torch.testing.assert_close(head(features[:, :, torch.randperm(7)]), head(features))
    pooled = []
    for pooling in head.poolings:
        pooling.register_forward_hook(lambda _, __, output: pooled.append(output))
    head(features)
    head(features * torch.tensor([1, 1, 1, 1, -1, -1]).view(6, 1, 1, 1))
    assert torch.equal(pooled[0], pooled[2]) and not torch.allclose(pooled[1], pooled[3])


def test_netvlad_sums_residuals_to_the_assigned_centre():
    pooling = ClusterPooling(2, 2).eval()
    pooling.assignment.weight.data = torch.tensor([[50.0, 0], [-50, 0]])  # by the sign of x
    pooling.centres.data = torch.tensor([[1.0, 0], [-1, 0]])
    descriptors = torch.tensor([[[2.0, 1], [3, 3], [-1, -7]]])
    # The residuals sum to (3, 4) and (0, -7).
    assert (pooling(descriptors)[0] * 2**0.5).tolist() == pytest.approx([0.6, 0.8, 0, -1], abs=1e-5)


@pytest.mark.parametrize("operator", ["non_local", "mean", "max"])
def test_only_filled_slots_of_the_bank_count_and_they_get_no_gradient(operator):
    head, features = shaken(FeatureBankHead(4, 3, 5, operator, width=8)), torch.randn(1, 4, 2, 1, 1, requires_grad=True)
    bank, mask = torch.randn(1, 4, 5, requires_grad=True), torch.tensor([[True, True, True, False]])
    logits = head(features, bank, mask)
    for slot in range(4):
        changed = bank.detach().clone()
        changed[0, slot] += 9
        assert torch.equal(head(features, changed, mask), logits) == (slot == 3)
    logits.sum().backward()
    assert bank.grad is None and features.grad.any()
    assert head(features, bank, torch.zeros_like(mask)).isfinite().all()


def banked(**arguments):
    """Over pixels themselves, so that an entry is its snippet's mean."""
    trunk = {"backbone": StoredFeatures, "front_end": Unchanged(1)}
    teacher, head = partial(Stream, head=GlobalPool, **trunk), partial(FeatureBankHead, width=8)
    return shaken(BankedStream(LabelSpace(("a", "b")), head, teacher, clip_frames=2, hop=2, **arguments, **trunk))


def test_the_teacher_fills_the_bank_from_the_snippets_around_the_clip():
    network, clips = banked(snippets_at_once=4), torch.arange(12.0).view(2, 1, 6, 1, 1)
    assert network.fill_bank(clips)[0].flatten(1).tolist() == [[0.5, 2.5, 4.5], [6.5, 8.5, 10.5]]
    assert network.forward_features(clips).flatten(1).tolist() == [[2, 3], [8, 9]]
    clips.requires_grad_()
    logits = network(clips)
    assert not torch.allclose(network(clips.index_fill(2, torch.tensor([5]), -20)), logits)
    logits.sum().backward()
    assert (clips.grad[0].flatten() != 0).tolist() == [False, False, True, True, False, False]


def test_a_bank_of_boxes_has_an_entry_for_each_that_is_there():
    clips = torch.tensor([1.0, 1, 1, 5, 5, 5]).expand(1, 1, 4, 6, 6)
    boxes = torch.zeros(1, 4, 2, 4)
    boxes[0, 1] = torch.tensor([[0, 0, 0.3, 1], [0.7, 0, 1, 1]])
    boxes[0, 3, 0] = torch.tensor([0.7, 0, 1, 1])
    bank, mask = banked(box_size=2).fill_bank(clips, boxes)
    assert mask.tolist() == [[True, True, True, False]] and bank[mask].flatten().tolist() == pytest.approx([1, 5, 5])
    with pytest.raises(ArnetError, match=r"`data\.boxes`"):
        banked(box_size=2)(clips)


def test_lfb_trains_its_teacher_and_then_holds_it():
    module, _ = build("lfb", "tiny", 2)
    network, batch = module.network, Batch(torch.rand(2, 3, 10, 32, 32), torch.tensor([0, 1]), None)
    for stage, learners in (("teacher", {"teacher"}), ("bank", {"backbone", "head"})):
        module.begin_next_stage()
        module.train().zero_grad()
        assert module.objective.stage == stage and network.teacher.training == (stage == "teacher")
        assert torch.equal(network.backbone.bn1.running_mean, network.teacher.backbone.bn1.running_mean)
        module.objective(network, batch)["loss"].backward()
        assert {name.split(".")[0] for name, each in network.named_parameters() if each.grad is not None} == learners
