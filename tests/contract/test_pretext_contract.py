"""What every pretext method must do, at `tiny`. A new method's file is picked up by itself."""

import json
from functools import cache

import pytest
import torch

import arnet
from arnet.config.downstream import check_downstream
from arnet.core import experiments
from arnet.core.batch import BatchWithExtras
from arnet.data.synthetic import write_sounding_videos
from tests.contract.test_method_contract import shaken, varied_clips
from tests.support.helpers import NO_WANDB, build, fit_arguments, last, methods_of, ok, run, score, weights

PRETEXTS = methods_of("pretext")
VARIANTS = [(method, name) for method in PRETEXTS for name in experiments.read("method", method).get("variants", {})]
every_pretext = pytest.mark.parametrize("method", PRETEXTS)
BRIEFLY = (*NO_WANDB, "--trainer.limit_train_batches", 2, "--data.batch_size", 4)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(scope="module")
def data_for(toy, tmp_path_factory):
    @cache
    def sounding():
        write_sounding_videos(
            videos := tmp_path_factory.mktemp("sounding") / "videos", {"train": 8, "val": 4, "test": 4}
        )
        ok(run("pack", videos, videos.with_name("data"), "--sound", "true"))
        return videos.with_name("data")

    return lambda method: sounding() if experiments.read("method", method)["data"].get("sound") else toy


def a_batch(data, root):
    """Varied clips, with the sounds of real videos if the task needs any."""
    aids = {}
    if data.settings["sound"]:
        sounding = data.with_settings(root=root())
        sounding.setup("fit")
        aids = sounding.training_pipeline()(sounding.training.read([0, 1, 2, 3])).aids
    return BatchWithExtras(varied_clips(data, 4), torch.tensor([0, 1, 0, 1]), torch.arange(4), {}, aids)


def assert_keeps_the_contract(method, variant, data_for):
    module, data = shaken(method, variant)
    task, batch = module.objective, a_batch(data, lambda: data_for(method))
    assert not any(getattr(layer, "weights", None) for layer in module.modules() if hasattr(layer, "image_layers"))
    module.freeze_for_training()
    waiting = {name for name, each in module.train().named_parameters() if each.requires_grad}
    for stage in module.staging.stages or [None]:
        if stage:
            module.begin_next_stage()
        task(module.network, batch)["loss"].backward()
    gradients = {name: each.grad for name, each in module.named_parameters() if name in waiting}
    assert [
        name for name, each in gradients.items() if each is None or not (each.isfinite().all() and each.any())
    ] == []

    def outcomes(batch):
        torch.manual_seed(1)
        return task.outcomes(module.eval().network, batch)

    with torch.no_grad():
        plain = outcomes(batch)
        assert {"loss", task.figure, "baseline"} <= set(plain) and {each.shape for each in plain.values()} == {(4,)}
        if data.unlabelled and method != "cycle-consistency":  # which pairs by whatever labels the loader reads
            torch.testing.assert_close(
                outcomes(batch._replace(labels=torch.tensor([1, 1, 0, 0]))), plain, atol=0, rtol=0
            )
        with torch.autocast("cpu", torch.bfloat16):
            assert outcomes(batch)["loss"].isfinite().all()
        task.control = True
        assert not torch.equal(outcomes(batch)["loss"], plain["loss"])


@every_pretext
def test_gradients_outcomes_labels_bf16_and_control(method, data_for):
    assert_keeps_the_contract(method, None, data_for)


@pytest.mark.proof
@pytest.mark.parametrize(("method", "variant"), VARIANTS)
def test_a_variant_keeps_the_contract(method, variant, data_for):
    assert_keeps_the_contract(method, variant, data_for)


@pytest.mark.proof
@every_pretext
def test_each_scale_and_recipe_builds_a_network_that_takes_its_clips(method):
    content, sizes = experiments.read("method", method), []
    check_downstream(content.get("downstream"))
    for scale, recipe in [
        ("tiny", "finetune"),
        ("small", "finetune"),
        *(("paper", name) for name in content["recipes"]),
    ]:
        with torch.device("meta"):
            module, data = build(method, scale, flags=("--recipe", recipe))
            clips, _ = data.example(2, data.sampling.frames, data.size)
            assert module.eval()(clips).shape == (2, module.network.backbone.channels)
        sizes.append(sum(each.numel() for each in module.parameters()))
    assert sizes[0] < sizes[1] < sizes[2]


@pytest.mark.proof
@every_pretext
def test_it_is_profiled_trained_tested_probed_and_retrieved_from(method, data_for, toy, tmp_path):
    data, checkpoint = data_for(method), last(tmp_path / "run")
    assert json.loads(ok(run("profile", "--method", method, "--scale", "tiny", "--json")).out)["parameters"] > 0
    ok(run(*fit_arguments(data, "run", *BRIEFLY, method=method, epochs=2)))
    assert checkpoint.with_name("best.ckpt").exists()
    one, other = (
        score(checkpoint, tmp_path / str(size), "--protocol", "2x1", "--data.batch_size", size) for size in (2, 6)
    )
    assert one["pretext"] == other["pretext"]
    assert one["videos"]["evaluated"] + one["videos"]["unanswerable"] == one["videos"]["expected"]

    probe = ("--recipe", "linear-probe", "--trainer.max_epochs", 1, "--run_dir", "probe")
    ok(run("fit", "--init_from", checkpoint, "--data.root", toy, *probe, *BRIEFLY))
    before, after = weights(checkpoint), weights(last(tmp_path / "probe"))
    trunk = {name: each for name, each in before.items() if name.startswith("network.")}
    torch.testing.assert_close({name: after[name] for name in trunk}, trunk, atol=0, rtol=0)
    assert arnet.load(last(tmp_path / "probe")).labels.classes == ("moving left", "moving right")

    found = json.loads(ok(run("retrieve", "--ckpt_path", checkpoint, "--data.root", toy, "--json")).out)
    assert found["metrics"]["recall50"] == 1
