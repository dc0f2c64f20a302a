"""Methods that train in stages within one run."""

import pytest
import torch
from lightning import Callback
from torch import nn

from arnet.models.ops.chunks import in_chunks
from arnet.modules.optimisation import Schedule
from arnet.modules.staging import Staging
from arnet.objectives import Supervised
from arnet.objectives.base import Stage
from tests.support.helpers import NO_WANDB, assert_same_run, column, fit_arguments, last, ok, refused, run, weights


class TrunkThenHead(Supervised):
    def stages(self, network):
        return [Stage("trunk", 1, [network]), Stage("head", 1, [network.head], lr=0.5)]

    def begin(self, network):
        network.head.classifier.bias += 1  # shows if it runs twice


class StopAt(Callback):
    def __init__(self, step: int):
        self.step = step

    def on_train_batch_end(self, trainer, *_):
        trainer.should_stop = trainer.global_step == self.step


def fit(toy, folder, *flags, epochs=2):
    own = ("--model.objective", "tests.modules.test_stages.TrunkThenHead", *NO_WANDB)
    return ok(run(*fit_arguments(toy, folder, *own, *flags, epochs=epochs)))


def trunk(folder):
    return {key: value for key, value in weights(last(folder)).items() if ".backbone." in key}


def test_a_later_stage_holds_the_rest_still_and_a_run_resumes_or_extends_within_it(toy, tmp_path):
    whole, cut = tmp_path / "whole", tmp_path / "cut"
    assert "Stage 2 of 2, head, begins at step 3." in fit(toy, whole).err
    fit(toy, cut, "--trainer.callbacks", "{class_path: tests.modules.test_stages.StopAt, init_args: {step: 3}}")
    assert not (cut / "checkpoints" / "best.ckpt").exists()
    refused(run("test", "--ckpt_path", last(cut), "--trust", __name__), "before its method's last stage")
    first_stage = trunk(cut)
    fit(toy, cut)
    assert_same_run(whole, cut)
    torch.testing.assert_close(trunk(whole), first_stage, rtol=0, atol=0)  # with the running statistics

    assert "Stage" not in fit(toy, whole, epochs=5).err
    torch.testing.assert_close(trunk(whole), first_stage, rtol=0, atol=0)
    assert len(column(whole, "train/loss")) == 15
    assert float(weights(last(whole))["network.head.classifier.bias"].mean()) == pytest.approx(2, abs=0.1)


def test_each_stage_has_its_own_schedule_and_the_last_always_gets_a_step():
    staging = Staging([Stage("a", 1, []), Stage("b", 2, [], lr=0.5)])
    staging.plan(total=6, epoch_steps=3)
    factors = [staging.factor(Schedule("step", steps=(0.5,)), step) for step in range(6)]
    assert factors == pytest.approx([1, 0.1, 0.5, 0.5, 0.05, 0.05])
    staging.plan(total=1, epoch_steps=1)
    assert staging.due(0) == 2


def test_a_method_without_a_teacher_refuses_one(toy, trained):
    refused(run(*fit_arguments(toy, "run", "--teacher", last(trained))), "no teacher", "--init_from")
    refused(run(*fit_arguments(toy, "run", "--model.taught", "true", *NO_WANDB)), "--teacher")


def test_chunks_give_the_outputs_and_gradients_of_one_pass():
    layer, items, sizes = nn.Linear(3, 2), torch.randn(7, 3), []
    expected = layer(items)
    gradients = torch.autograd.grad(expected.square().sum(), layer.weight)
    layer.register_forward_pre_hook(lambda _, inputs: sizes.append(len(inputs[0])))
    chunked = in_chunks(layer, items, 3)
    assert sizes == [3, 2, 2]
    torch.testing.assert_close(chunked, expected)
    torch.testing.assert_close(torch.autograd.grad(chunked.square().sum(), layer.weight), gradients)
