"""What every hand-crafted method must do, at `tiny`. A new method's file is picked up by itself."""

import json
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest
import torch

import arnet
from arnet.core import experiments
from arnet.core.recording import Recording
from arnet.data.inputs.read_sample import read_whole
from arnet.modules.classical import ClassicalModule
from tests.support.helpers import (
    NO_WANDB,
    about,
    build,
    fit_arguments,
    last,
    methods_of,
    ok,
    refused,
    run,
    samples,
    score,
    weights,
)
from tests.support.performers import pack_performers, perform, rendered

IN_THE_DEFAULT_SUITE = ("st-pyramid", None)
CASES = [
    (method, variant)
    for method in methods_of("classical")
    for variant in (None, *experiments.read("method", method).get("variants", {}))
]
every_case = pytest.mark.parametrize(
    ("method", "variant"),
    [pytest.param(*case, marks=() if case == IN_THE_DEFAULT_SUITE else pytest.mark.proof) for case in CASES],
)


class Fit(NamedTuple):
    module: ClassicalModule
    checkpoint: object
    data: object
    modality: str


@pytest.fixture(scope="module")
def performers(tmp_path_factory):
    return cache(
        lambda modality: pack_performers(tmp_path_factory.mktemp(modality), modality, {"train": 10, "test": 4})
    )


@pytest.fixture(scope="module")
def fitted(performers, tmp_path_factory):
    @cache
    def fit(method, variant=None, modality=None):
        folder, flags, modules = tmp_path_factory.mktemp("run"), ["--variant", variant] if variant else [], []
        descriptor = build(method, "tiny", 2, variant=variant)[0].network.descriptor
        data = performers(modality := modality or descriptor.reads[0])
        if descriptor.trained_by:
            ok(run(*fit_arguments(data, folder / "start", *NO_WANDB, method=descriptor.trained_by)))
            flags += ["--init_from", last(folder / "start")]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(ClassicalModule, "on_fit_end", lambda module: modules.append(module))
            ok(run(*fit_arguments(data, folder, *NO_WANDB, *flags, method=method)))
        if descriptor.trained_by:
            last(folder / "start").unlink()  # its own checkpoint must be enough
        return Fit(modules[0], last(folder), data, modality)

    return fit


@torch.no_grad()
def describe(module, recording):
    return {name: np.asarray(rows, np.float32) for name, rows in module.network.descriptor(recording).items()}


def held_out(data):
    return [read_whole(sample) for sample in samples(data, "test")]


@every_case
def test_it_tells_hops_from_strides_in_test_and_in_predict(method, variant, fitted, tmp_path):
    fit = fitted(method, variant)
    assert score(fit.checkpoint, tmp_path / "out", "--report_clips", 0)["metrics"]["top1"] == 1
    video = next((fit.data.with_name("files") / "test" / "stride").iterdir())
    (predicted,) = json.loads(ok(run("predict", video, "--ckpt_path", fit.checkpoint, "--json")).out)
    assert predicted["predictions"][0]["label"] == "stride"


@every_case
def test_its_checkpoint_is_plain_tensors_that_give_the_same_scores(method, variant, fitted):
    fit = fitted(method, variant)
    stored, loaded = weights(fit.checkpoint), arnet.load(fit.checkpoint)
    assert stored and all(type(each) is torch.Tensor for each in stored.values())
    recordings = held_out(fit.data)[:2]
    logits = fit.module([describe(fit.module, each) for each in recordings])
    alone = torch.cat([loaded([describe(loaded, each)]) for each in recordings])
    torch.testing.assert_close(alone, logits, atol=0, rtol=0)


@every_case
def test_short_still_empty_and_small_input_is_scored(method, variant, fitted):
    fit, rng = fitted(method, variant), np.random.default_rng(1)
    frames = rendered(perform("hop", rng), fit.modality, rng)
    usual = describe(fit.module, Recording(frames, fit.modality))
    for awkward in (frames[:1], frames[:2], frames[:1].repeat(20, 0), 0 * frames, frames[:, 20:27, 25:34].copy()):
        described = describe(fit.module, Recording(awkward, fit.modality))
        assert {name: rows.shape[1:] for name, rows in described.items()} == {
            name: rows.shape[1:] for name, rows in usual.items()
        }
        assert all(np.isfinite(rows).all() for rows in described.values()) and fit.module([described]).isfinite().all()


@every_case
def test_its_scores_depend_on_the_order_of_frames_as_it_says(method, variant, fitted):
    fit = fitted(method, variant)
    recordings = held_out(fit.data)[:2]
    forwards, backwards = (
        fit.module([describe(fit.module, each._replace(frames=each.frames[::step].copy())) for each in recordings])
        for step in (1, -1)
    )
    assert torch.allclose(forwards, backwards, atol=1e-4, rtol=1e-4) != about(method, variant)["order_aware"]


@pytest.mark.proof
@pytest.mark.parametrize("method", methods_of("classical"))
def test_it_learns_from_each_modality_that_it_reads_and_refuses_the_rest(method, fitted, performers, tmp_path):
    reads = fitted(method, None).module.modalities
    for modality in reads[1:]:
        assert score(fitted(method, None, modality).checkpoint, tmp_path / modality)["metrics"]["top1"] == 1
    for modality in {"video", "depth", "silhouette"} - set(reads):
        refused(run(*fit_arguments(performers(modality), modality, *NO_WANDB, method=method)), f"holds {modality}")


@pytest.mark.proof
@pytest.mark.parametrize(("method", "variant"), CASES)
@pytest.mark.parametrize("scale", ["small", "paper"])
def test_its_larger_descriptors_run(method, variant, scale):
    module, rng = build(method, scale, 2, variant=variant)[0].eval(), np.random.default_rng(0)
    modality = module.modalities[0]
    described = describe(module, Recording(rendered(perform("hop", rng, 17), modality, rng), modality))
    assert all(len(rows) and np.isfinite(rows).all() for rows in described.values())
