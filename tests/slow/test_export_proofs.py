"""Every method in ONNX Runtime, and the forms of export that cost too much for the default suite."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import torch
import torchvision

import arnet
from arnet.models.inserts import TemporalShift
from tests.published.test_published import randomised
from tests.support.exporting import (
    assert_matches,
    assert_names_no_path,
    documented,
    documented_code,
    documented_refusals,
    export,
    frames_for,
    make_sensitive,
    plain_outputs,
    predicted,
)
from tests.support.helpers import NO_WANDB, every_method, fit_arguments, last, ok, refused, run, spawn

pytestmark = pytest.mark.proof


def briefly_fitted(data, method, *flags):
    brief = ("--data.batch_size", 8, "--trainer.limit_train_batches", 4, "--trainer.limit_val_batches", 0)
    ok(run(*fit_arguments(data, "run", *brief, *NO_WANDB, *flags, method=method)))
    return last(Path("run"))


@every_method
def test_onnx_runtime_matches_the_checkpoint_unless_the_docs_say_why_not(method, toy_for):
    checkpoint = briefly_fitted(toy_for(method), method)
    if reason := documented_refusals().get(method):
        refused(run("export", "--ckpt_path", checkpoint, "--out", "model.onnx"), "cannot be exported", reason)
        return
    export(make_sensitive(checkpoint, "model.ckpt"), "model.onnx")
    scores, logits, spread = assert_matches("model.onnx", "model.ckpt")
    print(f"{method}: scores within {scores:.1e}, logits within {logits:.1e}; scores span {spread:.2f}")


def test_a_program_runs_without_arnet_and_its_export_is_quiet(trained):
    checkpoint = make_sensitive(last(trained), Path("model.ckpt").resolve())
    assert ok(spawn("export", "--ckpt_path", checkpoint, "--out", "model.pt2")).err == ""
    with zipfile.ZipFile("model.pt2") as archive:
        assert_names_no_path(b"".join(name.encode() + archive.read(name) for name in archive.namelist()), checkpoint)
    module = arnet.load(checkpoint)
    torch.save(frames := frames_for(module, 5), "frames.pt")
    more = "torch.save(model(torch.load('frames.pt')), 'found.pt'); assert about['classes'][0] == 'moving left'"
    code = f"import sys; sys.modules['arnet'] = None\n{documented_code('model.pt2')}{more}"
    subprocess.run([sys.executable, "-c", code], check=True, timeout=600)
    for found, expected in zip(torch.load("found.pt"), plain_outputs(module, frames), strict=True):
        assert found.numpy() == pytest.approx(expected, abs=1e-4)


def test_an_export_that_loses_the_shift_fails(trained, monkeypatch):
    monkeypatch.setattr(TemporalShift, "_joined", lambda self, frames: frames)
    refused(run("export", "--ckpt_path", last(trained), "--out", "model.onnx"), "was not written")
    assert list(Path().iterdir()) == []


def test_a_network_that_fixes_the_batch_size_is_refused_in_one_line(trained, monkeypatch):
    monkeypatch.setattr(TemporalShift, "forward", lambda self, clip: clip * len(clip))
    refused(result := run("export", "--ckpt_path", last(trained), "--out", "model.onnx"), "batch size", "len()")
    assert len(result.err.splitlines()) == 1 and list(Path().iterdir()) == []


def test_ten_crops_of_several_clips_score_real_videos_as_predict_does(trained, shared):
    """The classes are left and right, so the mirrored crops' scores change places."""
    checkpoint = make_sensitive(last(trained), "model.ckpt")
    export(checkpoint, "model.onnx", "--protocol", "2x10")
    for name in ("kinetics/clean_and_jerk.mp4", "formats/video_90.mov", "hmdb51/RATRACE_wave_f_nm_np1_fr_goo_37.avi"):
        video = shared / "data" / "videos" / name
        expected = predicted(checkpoint, video, "--protocol", "2x10")
        assert documented("def score")["score"]("model.onnx", video) == pytest.approx(expected, abs=0.02)


def test_the_colour_stream_of_a_late_fusion(toy):
    checkpoint = make_sensitive(briefly_fitted(toy, "two-stream"), "model.ckpt")
    refused(run("export", "--ckpt_path", checkpoint, "--out", "model.onnx"), "--stream rgb")
    assert export(checkpoint, "model.onnx", "--stream", "rgb")["metadata"]["stream"] == "rgb"
    module = arnet.load(checkpoint)
    module.network = module.network.streams["rgb"]
    assert_matches("model.onnx", checkpoint, module=module)


def test_a_published_checkpoint_with_its_weights_in_a_second_file(shared, monkeypatch):
    monkeypatch.setattr("torch.onnx._internal.exporter._onnx_program._LARGE_MODEL_THRESHOLD", 10**6)
    torch.save(randomised(torchvision.models.video.mc3_18()).state_dict(), "mc3.pth")
    cheap = ("--protocol", "2x3", "--data.frames", 4)
    assert export("mc3.pth", "out/mc3.onnx", *cheap)["files"] == ["out/mc3.onnx", "out/mc3.onnx.data"]
    video = shared / "data" / "videos" / "kinetics" / "ta_chi.mp4"
    scores = documented("def score")["score"]("out/mc3.onnx", video)
    assert len(scores) == 400 and scores == pytest.approx(predicted("mc3.pth", video, *cheap), rel=0.1, abs=1e-5)
