"""`pack --flow`: what is stored, and what a network gets of it."""

import json
import shlex
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product

import cv2
import numpy as np
import pytest
import torch

import arnet
from arnet.augment.training import Augmentation
from arnet.core import experiments
from arnet.core.batch import Batch
from arnet.core.channels import RGB, VECTOR_STEPS, VECTORS
from arnet.data.inputs.flow import encode_fields, encode_flow, read_flow
from arnet.data.store.shards import FLOW
from arnet.data.synthetic import write_video
from arnet.models.front_ends import TvL1
from arnet.models.front_ends.flow import FlowFields
from tests.support.helpers import (
    METHODS,
    NO_WANDB,
    VARIANTS,
    build,
    clips_for,
    fit_arguments,
    last,
    ok,
    read_csv,
    refused,
    run,
    samples,
    score,
    write,
)

RIGHT, DOWN = 2, -1


def texture(frames=6, height=64, width=96, seed=0, split=False):
    """Blurred noise that drifts. With `split`, the lower right quarter stands still."""
    time, y, x = np.meshgrid(*map(np.arange, (frames, height, width)), indexing="ij")
    time = np.where(split & (y >= height / 2) & (x >= width / 2), 0, time)
    noise = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(128, 128)), (0, 0), 1.5)
    grey = (128 + 45 * noise / noise.std()).clip(0, 255).astype(np.uint8)
    return grey[(y - DOWN * time) % 128, (x - RIGHT * time) % 128, None].repeat(3, -1)


def pack_drifts(folder, *flags, **options):
    for number, name in enumerate(f"{split}/{label}" for split in ("train", "test") for label in "ab"):
        write_video(folder / "videos" / name / "0.mp4", texture(seed=number, **options))
    ok(run("pack", folder / "videos", folder / "data", *flags))
    return folder / "data"


@pytest.fixture(scope="module")
def drifting(tmp_path_factory):
    return pack_drifts(tmp_path_factory.mktemp("drifting"), "--flow", "dis", split=True)


def pixels(sample, numbers):
    return read_flow(sample, numbers) / VECTOR_STEPS


@pytest.mark.parametrize("method", ["dis", "tvl1"])
def test_each_field_leads_to_the_next_frame_and_the_last_is_zero(method, tmp_path):
    positions = [0, 1, 4, 4]
    write_video(tmp_path / "videos" / "0.mp4", texture(frames=5, height=48, width=64)[positions])
    ok(run("pack", "videos", "data", "--format", "unlabelled", "--flow", method, "--short_side", 24))
    (sample,) = samples(tmp_path / "data", "unlabelled")
    fields = pixels(sample, [3, 1, 0, 2, 1])
    assert fields.shape == (5, 2, 24, 32) and not fields[0].any()
    halved = np.outer([0, 3, 1, 0, 3], [RIGHT, DOWN]) / 2
    np.testing.assert_allclose(np.median(fields, (2, 3)), halved, atol=0.2)


def test_flow_of_an_original_that_is_stored_sideways_is_upright(tmp_path):
    write(tmp_path / "videos" / "0.mp4", texture(), prepare=lambda stream: stream.set_display_rotation(90))
    ok(run("pack", "videos", "data", "--format", "unlabelled", "--flow", "dis", "--keep_original", "true"))
    (field,) = pixels(samples(tmp_path / "data", "unlabelled")[0], [2])
    assert field.shape == (2, 96, 64)
    np.testing.assert_allclose(np.median(field, (1, 2)), [DOWN, -RIGHT], atol=0.1)


@pytest.mark.parametrize("shape", [(1, 32, 32), (3, 2, 2), (3, 8, 400), (3, 400, 8)])
def test_a_video_of_any_shape_has_flow(shape, tmp_path):
    write_video(tmp_path / "videos" / "0.mp4", texture(*shape))
    ok(run("pack", "videos", "data", "--format", "unlabelled", "--flow", "dis"))
    assert read_flow(samples(tmp_path / "data", "unlabelled")[0], [0]).shape == (1, 2, *shape[1:])


def test_storage_keeps_zero_exactly_and_loses_little_up_to_its_bound(drifting):
    sample = samples(drifting, "test")[0]
    y, x = np.mgrid[:64, :96]
    wave = np.stack([np.sin(x / 9) * np.cos(y / 7), np.cos(x / 11 + y / 13)], -1)
    fields = np.stack([wave, 0 * wave, 20 * wave, np.full_like(wave, 500)])
    sample = replace(sample, attachments={FLOW: encode_fields(iter(fields), 64, 96)})
    small, zero, large, beyond = pixels(sample, range(4)).transpose(0, 2, 3, 1)
    assert not zero.any()
    assert np.linalg.norm(small - wave, axis=-1).mean() < 0.1
    assert np.linalg.norm(large - 20 * wave, axis=-1).mean() < 0.4
    np.testing.assert_allclose(beyond, 78, atol=2)


def test_threads_store_the_same_bytes(drifting):
    sample = samples(drifting, "test")[0]
    with ThreadPoolExecutor(3) as pool:
        again = set(pool.map(lambda _: encode_flow(sample.video, sample.facts, "dis"), range(3)))
    assert again == {sample.attachments[FLOW]}


def batches(data, stage, passes=1):
    data.setup(stage)
    loader = data.train_dataloader() if stage == "fit" else data.test_dataloader()
    return torch.cat([data.on_after_batch_transfer(batch).clips for _ in range(passes) for batch in loader])


def assert_agrees_with_the_colours(clips):
    computed = FlowFields(TvL1(warps=2, iterations=15))(clips[:, RGB])
    errors = (clips[:, VECTORS] - computed)[:, :, 0].norm(dim=1).flatten(1)
    assert errors.median(1).values.max() < 0.2 and errors.mean(1).max() < 0.45


def test_all_ten_crops_have_scaled_and_mirrored_vectors(drifting):
    data = arnet.VideoDataModule(drifting, 1, snippet=2, size=48, num_workers=0, fields="flow", protocol="1x10")
    clips = batches(data, "test")[:10]
    scale = data.protocol.short_side / 64
    # The top rows of the two upper crops move, and the lower right crop's own corner does not.
    moving = clips[[0, 1, 5, 6]][:, VECTORS, 0, 4:12].flatten(2).median(2).values
    expected = scale * torch.tensor([[RIGHT, DOWN]] * 2 + [[-RIGHT, DOWN]] * 2)
    torch.testing.assert_close(moving, expected, atol=0.1, rtol=0)
    assert clips[3, VECTORS, 0, -12:, -12:].abs().max() < 0.2 > clips[8, VECTORS, 0, -12:, :12].abs().max()
    assert_agrees_with_the_colours(clips)


def test_training_crops_have_scaled_and_mirrored_vectors(drifting, tmp_path):
    def training_clips(root, **augmentation):
        changes = Augmentation(flip=True, **augmentation)
        options = {"snippet": 2, "size": 48, "num_workers": 0, "fields": "flow", "augmentation": changes, "seed": 0}
        return batches(arnet.VideoDataModule(root, 1, **options), "fit", passes=5)

    clips = training_clips(pack_drifts(tmp_path, "--flow", "dis"), crop="jitter", sides=(0.5,))
    x, y = clips[:, VECTORS, 0].flatten(2).median(2).values.T  # 32 pixels become 48
    assert x.min() < 0 < x.max()
    torch.testing.assert_close(torch.stack([x.abs(), y]), torch.tensor([[3.0], [-1.5]]).expand(2, 10), atol=0.1, rtol=0)
    assert_agrees_with_the_colours(clips)
    assert_agrees_with_the_colours(training_clips(drifting, crop="resized", sides=(0.6, 1.0)))


def test_fit_test_and_predict_read_stored_flow_instead_of_solving(drifting, tmp_path, monkeypatch):
    monkeypatch.delattr(TvL1, "_refine")
    ok(run(*fit_arguments(drifting, "run", *NO_WANDB, "--variant", "flow", method="tsn")))
    checkpoint = last(tmp_path / "run")
    score(checkpoint, tmp_path / "out")
    row = read_csv(tmp_path / "out" / "predictions.csv")[0]
    said = ok(run("predict", "--ckpt_path", checkpoint, "--json", drifting.with_name("videos") / row["video"]))
    best = {"label": row["predicted"], "score": pytest.approx(float(row["score"]), abs=1e-5)}
    assert json.loads(said.out)[0]["predictions"][0] == best
    evaluate = ("test", "--ckpt_path", checkpoint, "--out", "again", *NO_WANDB)
    refused(run(*evaluate, "--data.root", pack_drifts(tmp_path)), "arnet pack", "--flow dis")


def test_the_pack_command_in_the_error_mends_a_dataset_without_flow(tmp_path):
    flags = ("--variant", "flow", "--data.fields", "flow", *NO_WANDB)
    refused(result := run(*fit_arguments(pack_drifts(tmp_path, frames=2), "run", *flags, method="tsn")), "--flow")
    ok(run(*shlex.split(result.err.split("`")[-2])[1:]))
    arnet.VideoDataModule("NEW_FOLDER", size=48, fields="flow").setup("fit")


def stacks_flow(method, variant):
    content = experiments.read("method", method)
    return "FlowStack" in str(content["variants"][variant] if variant else content["model"])


@pytest.mark.proof
@pytest.mark.parametrize(
    ("method", "variant"), [case for case in [*product(METHODS, [None]), *VARIANTS] if stacks_flow(*case)]
)
def test_every_network_on_flow_stacks_takes_stored_flow(method, variant):
    module, data = build(method, "tiny", classes=5, variant=variant)
    colours, vectors = clips_for(data), torch.randn_like(clips_for(data)[:, :2])
    clips = torch.cat([colours, vectors], 1)
    assert module.objective(module.network, Batch(clips, torch.tensor([1, 3]), None))["loss"].isfinite()
    assert module.eval()(clips).shape == (2, 5)
