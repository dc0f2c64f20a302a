"""What every shipped method must do. A new method's file is picked up by itself."""

import json

import pytest
import torch
from helpers import NO_WANDB, build, clips_for, fit_arguments, last, ok, read_csv, run, score
from torch.utils.flop_counter import FlopCounterMode

import arnet
from arnet.core import experiments
from arnet.core.batch import Batch

every_method = pytest.mark.parametrize("method", experiments.names("method"))


@every_method
def test_it_builds_with_each_recipe_and_scale(method):
    recipes = experiments.read("method", method)["recipes"]
    sizes = []
    for scale, flags in [
        ("tiny", ()),
        ("small", ()),
        ("paper", ()),
        *(("paper", ("--recipe", name)) for name in recipes),
    ]:
        with torch.device("meta"):
            module, _ = build(method, scale, 10, flags)
        sizes.append(sum(parameter.numel() for parameter in module.parameters()))
    assert sizes[0] < sizes[1] < sizes[2] and len(set(sizes[2:])) == 1


@every_method
@pytest.mark.parametrize("scale", ["tiny", "paper"])
def test_training_steps_reach_every_trainable_parameter(method, scale):
    module, data = build(method, scale, classes=5)
    module.freeze_for_training()
    module.train()
    batch = Batch(clips_for(data, 2 if scale == "tiny" else 1), torch.tensor([1, 3])[: 1 + (scale == "tiny")], None)
    trainable = {name: parameter for name, parameter in module.named_parameters() if parameter.requires_grad}
    optimizer = torch.optim.SGD(trainable.values(), lr=1e-6)
    # A block that starts as the identity passes gradients on only from its second step.
    for _ in range(2):
        optimizer.zero_grad()
        module.objective(module.network, batch)["loss"].backward()
        optimizer.step()
    assert [name for name, each in trainable.items() if not (each.grad.isfinite().all() and each.grad.any())] == []


@every_method
@torch.no_grad()
def test_scores_ignore_batch_mates_survive_bf16_and_see_order_as_declared(method):
    module, data = build(method, "tiny", classes=5)
    module.eval()
    clips = clips_for(data, 3)
    logits = module(clips)
    assert logits.shape == (3, 5)
    torch.testing.assert_close(module(clips[1:2]), logits[1:2], atol=1e-4, rtol=1e-4)
    with torch.autocast("cpu", torch.bfloat16):
        torch.testing.assert_close(module(clips).float(), logits, atol=0.1 * float(logits.abs().max()), rtol=0)
    sees_order = not torch.allclose(module(clips.flip(2)), logits, atol=1e-5 * float(logits.abs().max()), rtol=0)
    assert sees_order == experiments.read("method", method)["about"]["order_aware"]


@every_method
def test_it_trains_and_predicts_the_scores_that_it_tests(method, toy, toy_videos, tmp_path):
    ok(run(*fit_arguments(toy, "run", *NO_WANDB, method=method)))
    checkpoint = last(tmp_path / "run")
    assert score(checkpoint, tmp_path / "out", "--protocol", "2x3")["videos"]["evaluated"] == 11
    rows = read_csv(tmp_path / "out" / "predictions.csv")[:3]
    videos = [toy_videos / row["video"] for row in rows]
    predicted = json.loads(ok(run("predict", "--ckpt_path", checkpoint, "--protocol", "2x3", "--json", *videos)).out)
    for row, result in zip(rows, predicted, strict=True):
        assert result["predictions"][0] == {
            "label": row["predicted"],
            "score": pytest.approx(float(row["score"]), abs=1e-5),
        }

    # Scoring the saved file repeats what the module in memory scored at the end of training.
    logged = [row for row in read_csv(tmp_path / "run" / "metrics.csv") if row["val/top1"]][-1]
    validated = score(checkpoint, tmp_path / "val", command="validate")
    assert validated["metrics"]["top1"] == pytest.approx(float(logged["val/top1"]))
    assert not arnet.load(checkpoint).training


@pytest.mark.parametrize(
    ("method", "row"),
    [
        ("tsn", ("TSN", "ResNet-50", "8x224x224")),
        ("tsm", ("TSM", "ResNet-50, uniform sampling", "8x224x224")),
        ("r2plus1d", ("R(2+1)D", "18 layers, middle width from the formula for each conv", "16x112x112")),
        (
            "non-local",
            ("Non-local", "I3D ResNet-50, 32x2, 5 embedded-Gaussian blocks, output convs without bias", "32x256x256"),
        ),
    ],
)
def test_size_and_cost_match_the_published_network(shared, method, row):
    rows = read_csv(shared / "reference-figures.csv")
    (reference,) = [each for each in rows if (each["method"], each["variant"], each["input"]) == row]
    with torch.device("meta"):
        module, _ = build(method, "paper", int(reference["classes"]))
        with FlopCounterMode(display=False) as counter:
            module(torch.empty(1, 3, *map(int, reference["input"].split("x"))))
    assert sum(parameter.numel() for parameter in module.parameters()) == int(reference["parameters"])
    assert counter.get_total_flops() / 2e9 == pytest.approx(float(reference["gmacs_per_view"]), abs=0.01)
