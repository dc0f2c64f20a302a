"""Teachers and students: MARS, D3D and fewer-frames distillation."""

from functools import partial

import pytest
import torch
from torch import nn

from arnet.core.batch import Batch
from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.models import Stream, cost
from arnet.models.backbones import Backbone
from arnet.models.front_ends import TvL1
from arnet.models.heads import GlobalPool
from arnet.models.heads.hierarchical_lstm import HierarchicalLstm
from arnet.models.streams.skipping import SkippingStream
from arnet.objectives.distillation import FeatureDistillation, FewerFrames, LogitDistillation
from tests.support.helpers import NO_WANDB, build, column, fit_arguments, last, ok, refused, run, weights

LABELS = LabelSpace(("a", "b"))
BRIEFLY = ("--trainer.limit_train_batches", 1, "--trainer.limit_val_batches", 1, "--data.batch_size", 4, *NO_WANDB)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


class Offset(Backbone):
    """The clip's colours plus a learned offset for each."""

    def __init__(self, in_channels, channels=3):
        super().__init__()
        self.channels, self.offset = channels, nn.Parameter(torch.zeros(3, 1, 1, 1))

    def forward(self, clip):
        return clip + self.offset


def pooled(labels, dropout=0.0, channels=3):
    return Stream(labels, partial(Offset, channels=channels), partial(GlobalPool, dropout=dropout, init_std=1.0))


def skipping(every, labels=LABELS):
    head = partial(HierarchicalLstm, hidden=4, dropout=0.0, init_std=1.0)
    return SkippingStream(labels, every, backbone=Offset, head=head)


def taught(objective, student):
    objective.prepare(student)
    objective.stage = "student"
    return objective


def batch_of(clips=None):
    return Batch(torch.rand(2, 3, 9, 2, 2) if clips is None else clips, torch.tensor([0, 1]), None)


@torch.no_grad()
def test_mars_compares_pooled_features_whatever_the_classifiers_and_the_dropout():
    student, batch = pooled(LABELS, dropout=0.5), batch_of()
    objective = taught(FeatureDistillation(teacher=pooled), student)
    assert not student.head.classifier.weight.equal(objective.teacher.head.classifier.weight)
    assert objective(student, batch)["loss_features"] == 0
    objective.teacher.backbone.offset[0] = 3
    figures = objective(student, batch)
    assert float(figures["loss_features"]) == pytest.approx(3**2 / 3)
    assert float(figures["loss"] - figures["loss_labels"]) == pytest.approx(50 * 3)


@pytest.mark.parametrize("mers", [False, True])
def test_labels_reach_the_trunk_in_mars_but_only_the_classifier_in_mers(mers):
    student = pooled(LABELS)
    objective = taught(FeatureDistillation(teacher=pooled, classifier_only=mers), student)
    nn.init.ones_(objective.teacher.backbone.offset)
    figures = objective(student, batch_of())
    figures["loss_labels"].backward(retain_graph=True)
    assert student.head.classifier.weight.grad.any() and (student.backbone.offset.grad is None) == mers
    student.zero_grad()
    figures["loss_features"].backward()
    assert student.backbone.offset.grad.any() and student.head.classifier.weight.grad is None


@torch.no_grad()
def test_d3d_compares_the_logits_themselves():
    student, batch = pooled(LABELS), batch_of()
    objective = taught(LogitDistillation(teacher=pooled), student)
    assert objective(student, batch)["loss_logits"] > 0.01  # equal features, but another classifier
    objective.teacher.load_state_dict(student.state_dict())
    assert objective(student, batch)["loss_logits"] == 0
    objective.teacher.head.classifier.bias += 2  # which leaves its probabilities as they were
    figures = objective(student, batch)
    assert float(figures["loss_logits"]) == pytest.approx(4) == float(figures["loss"] - figures["loss_labels"])


@pytest.mark.parametrize("kind", [FeatureDistillation, LogitDistillation, FewerFrames])
def test_each_stage_gives_gradients_to_its_own_network_alone(kind):
    student = pooled(LABELS)
    objective = taught(kind(teacher=pooled), student)
    for stage, learner, other in ("teacher", objective.teacher, student), ("student", student, objective):
        objective.stage = stage
        other.zero_grad()
        objective(student, batch_of())["loss"].backward()
        assert all(each.grad.any() for each in learner.parameters())
        assert all(each.grad is None for each in other.parameters())


@pytest.mark.parametrize("method", ["mars", "d3d"])
@torch.no_grad()
def test_only_the_teacher_computes_flow(method, monkeypatch):
    module, _ = build(method, "tiny", 2)
    monkeypatch.setattr(TvL1, "forward", lambda *_: 1 / 0)
    clips = torch.rand(1, 3, 8, 48, 48)
    assert module.eval()(clips).shape == (1, 2)
    with pytest.raises(ZeroDivisionError):
        module.objective.teacher(clips)


def test_the_student_ignores_the_frames_on_which_its_target_depends():
    student, clips = skipping(4), torch.rand(2, 3, 9, 2, 2, requires_grad=True)
    teacher = taught(FewerFrames(), student).teacher
    for network, read in (student, [0, 4, 8]), (teacher, list(range(9))):
        (gradient,) = torch.autograd.grad(network(clips).sum(), clips)
        assert gradient.abs().sum((0, 1, 3, 4)).nonzero().flatten().tolist() == read


@torch.no_grad()
def test_both_terms_vanish_for_a_copy_that_skips_nothing():
    for every in (1, 2):
        student = skipping(every)
        figures = taught(FewerFrames(), student)(student, batch_of())
        assert [bool(figures[name].abs() < 1e-7) for name in ("loss_features", "loss_predictions")] == [every == 1] * 2


@pytest.mark.parametrize("multi_label", [False, True])
@torch.no_grad()
def test_fewer_frames_adds_the_squared_distance_and_the_divergence_from_the_teacher(multi_label):
    student = pooled(LabelSpace(("a", "b"), multi_label))
    objective = taught(FewerFrames(teacher=pooled), student)
    for network in (student, objective.teacher):
        network.head.classifier.weight.zero_()
    objective.teacher.backbone.offset += 1
    objective.teacher.head.classifier.bias[0] = torch.tensor(3.0).log()  # 3 to 1, where the student says evens
    figures = objective(student, batch_of()._replace(labels=torch.eye(2)))
    assert float(figures["loss_features"]) == pytest.approx(3)
    assert float(figures["loss_predictions"]) == pytest.approx(0.1308, abs=1e-4)  # 0.75 ln 1.5 + 0.25 ln 0.5
    added = float(figures["loss"] - figures["loss_labels"])
    assert added == pytest.approx(3.1308 / (2 if multi_label else 1), abs=1e-4)


@torch.no_grad()
def test_the_lower_lstm_reads_each_block_afresh():
    head, features = HierarchicalLstm(3, 2, hidden=4), torch.randn(1, 3, 10, 1, 1)
    states = head.block_states(features)
    assert states.shape == (1, 4, 16)  # blocks of 3, 3, 3 and 1 frames
    features[:, :, 4] *= -1
    assert (head.block_states(features) != states).any(2).tolist() == [[False, True, False, False]]


def test_a_teacher_must_fit():
    with pytest.raises(ArnetError, match="have 5 values and the student's 3"):
        FeatureDistillation(teacher=partial(pooled, channels=5)).prepare(pooled(LABELS))
    with pytest.raises(ArnetError, match="`teacher`"):
        LogitDistillation().prepare(pooled(LABELS))


@pytest.mark.parametrize(
    "method", ["mars", *(pytest.param(method, marks=pytest.mark.proof) for method in ("d3d", "fewer-frames"))]
)
def test_a_teacher_that_was_trained_apart_teaches_from_the_first_step_and_stays_as_it_was(method, toy, tmp_path):
    ok(run(*fit_arguments(toy, "teacher", "--variant", "teacher", *BRIEFLY, method=method)))
    teacher = last(tmp_path / "teacher")
    ok(run(*fit_arguments(toy, "student", "--teacher", teacher, *BRIEFLY, method=method, epochs=2)))
    assert len(column(tmp_path / "student", "train/loss_labels")) == 2
    kept = weights(last(tmp_path / "student"))
    for name, tensor in weights(teacher).items():
        assert kept[name.replace("network.", "objective.teacher.", 1)].equal(tensor), name


@pytest.mark.proof
def test_fit_refuses_a_teacher_of_another_width(toy, tmp_path):
    wider = ("--variant", "teacher", "--model.network.backbone.width", 16)
    ok(run(*fit_arguments(toy, "teacher", *wider, *BRIEFLY, method="mars")))
    student = fit_arguments(toy, "student", "--teacher", last(tmp_path / "teacher"), *BRIEFLY, method="mars")
    refused(run(*student), "512 values", 256, "--teacher")


@pytest.mark.proof
def test_the_students_cost_what_their_plain_networks_do():
    for student, plain, size in ("mars", "resnext3d", 112), ("d3d", "s3d", 224):
        with torch.device("meta"):
            networks = [build(method, "paper")[0].network.eval() for method in (student, plain)]
            clip = torch.empty(1, 3, 64, size, size)
            ours, theirs = ((cost.parameter_count(each), cost.multiply_adds(each, clip)) for each in networks)
        assert ours == theirs


@pytest.mark.proof
def test_on_stored_features_neither_the_teacher_nor_the_student_has_a_trunk(trained, toy, tmp_path):
    ok(run("extract", "--ckpt_path", last(trained), "--data.root", toy, "--out", "features"))
    ok(run(*fit_arguments("features", "run", *BRIEFLY, method="fewer-frames", epochs=2)))
    assert [step for step, _ in column(tmp_path / "run", "train/loss_features")] == [1]
    owners = {name.partition(".head.")[0] for name in weights(last(tmp_path / "run"))}
    assert owners == {"network", "objective.teacher"}
