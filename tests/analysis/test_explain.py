"""``arnet explain``: the map is Grad-CAM's, and lies on the pixels and frames that the network read."""

import json
import shutil
from functools import partial
from pathlib import Path

import av
import matplotlib
import numpy as np
import pytest
import torch
from torch.nn.functional import interpolate

from arnet.analysis.feature_maps import Survey
from arnet.analysis.grad_cam import GradCam
from arnet.analysis.overlay import CAPTION_HEIGHT, FPS, Overlay
from arnet.augment.colour import Box
from arnet.augment.geometry import Geometry
from arnet.core.errors import ArnetError
from arnet.core.labels import LabelSpace
from arnet.data.pack.attachments import pack_in_memory
from arnet.data.store.packing import Packing
from arnet.models import Stream
from arnet.models.backbones import FusionCnn, ResNet, TimeSformer, TimmFrames, ViViT
from arnet.models.front_ends import FlowStack, Rgb, TvL1
from arnet.models.fusions import LateFusion
from arnet.models.heads import GlobalPool, SegmentConsensus
from arnet.models.streams import SkippingStream
from tests.contract.test_method_contract import extras_for, shaken, varied_clips
from tests.support.helpers import (
    METHODS,
    NO_WANDB,
    REPOSITORY,
    VARIANTS,
    every_method,
    fit_arguments,
    last,
    ok,
    refused,
    run,
    write,
)

LABELS = LabelSpace(("a", "b", "c"))
RESNET = partial(ResNet, depth=18, width=4)
VIT = {"width": 16, "depth": 2, "heads": 2, "size": 48, "frames": 4, "embedding_std": 1.0}


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def stream(backbone, head=SegmentConsensus, kind=Stream, **options):
    network = kind(LABELS, backbone=backbone, head=head, **options).eval()
    with torch.no_grad():
        network.head.classifier.weight.normal_(0.3)
    return network


def grad_cam(network, clip, layer=None, extras=None):
    survey = Survey(network)
    with torch.no_grad(), survey.watching():
        network(clip, **extras or {})
    return (cam := GradCam(network, survey, layer))(clip, 1, extras), cam


def assert_same_map(network, clip, expected, layer=None):
    """Up to a factor."""
    values = grad_cam(network, clip, layer)[0].values[0]
    assert expected.std() > 0.05 * expected.max() > 0
    torch.testing.assert_close(values / values.max(), expected / expected.max(), atol=1e-4, rtol=0)


def output_and_gradient(network, clip, layer):
    outputs = []
    with network.get_submodule(layer).register_forward_hook(lambda _, __, output: outputs.append(output)):
        score = network(clip)[0, 1]
    return outputs[-1].detach(), torch.autograd.grad(score, outputs[-1])[0]


def as_in_the_paper(maps, gradients, clip):
    """Of each step in ``(steps, channels, height, width)``."""
    cams = [(slopes.mean((1, 2))[:, None, None] * each).sum(0) for each, slopes in zip(maps, gradients, strict=True)]
    return on_pixels(torch.stack(cams).relu(), clip)


def on_pixels(cams, clip):
    return interpolate(cams[None], clip.shape[3:], mode="bilinear")[0].repeat_interleave(clip.shape[2] // len(cams), 0)


@pytest.mark.parametrize("strides", [(1, 1, 1, 1), (1, 2, 1, 1)])
@pytest.mark.parametrize("layer", [None, "backbone.layer2", "backbone.layer3.0.conv2"])
def test_a_resnets_map_is_the_papers(strides, layer):
    network, clip = stream(partial(RESNET, stage_strides=strides)), torch.rand(1, 3, 4, 96, 96)
    maps, gradients = (each[0].transpose(0, 1) for each in output_and_gradient(network, clip, layer or "backbone"))
    expected = as_in_the_paper(maps, gradients, clip)
    network.backbone.requires_grad_(False)
    assert_same_map(network, clip, expected, layer)
    assert network.head.classifier.weight.requires_grad and not network.backbone.conv1.weight.requires_grad


def patches_of(tokens, leading=1):
    return tokens[..., leading:, :].reshape(-1, 3, 3, tokens.shape[-1]).movedim(-1, 1)


@pytest.mark.parametrize(
    "backbone",
    [
        *(partial(TimeSformer, attention=each, **VIT) for each in ("divided", "joint", "space_only")),
        *(partial(ViViT, attention=each, **VIT) for each in ("joint", "factorised_encoder")),
    ],
)
def test_a_class_token_has_the_papers_map_at_a_layer_and_by_default_that_of_all_it_attends_to(backbone, monkeypatch):
    network, clip = stream(backbone, GlobalPool), torch.rand(1, 3, 4, 48, 48)
    first, second = (f"backbone.encoder.blocks.{number}.norm1" for number in range(2))
    tokens, gradients = map(patches_of, output_and_gradient(network, clip, second))
    assert_same_map(network, clip, as_in_the_paper(tokens, gradients, clip), second)
    with pytest.raises(ArnetError, match="gives no map"):  # its patches have no gradient
        grad_cam(network, clip, "backbone.encoder.blocks.1")

    def fixed_attention(query, key, value):
        return (query @ key.mT / query.shape[-1] ** 0.5).softmax(-1).detach() @ value

    with monkeypatch.context() as patch:
        patch.setattr("arnet.models.transformer.attention", fixed_attention)
        products = [patches_of(torch.mul(*output_and_gradient(network, clip, layer))) for layer in (first, second)]
    assert_same_map(network, clip, on_pixels(sum(products).sum(1).relu(), clip))


def test_averaged_tokens_have_the_papers_map_and_pixels_beyond_the_last_patch_have_none():
    network = stream(partial(ViViT, attention="factorised_dot_product", **VIT), GlobalPool)
    clip = torch.rand(1, 3, 4, 56, 56)
    maps, gradients = (each[0].transpose(0, 1) for each in output_and_gradient(network, clip, "backbone"))
    assert_same_map(
        network, clip, torch.nn.ZeroPad2d((0, 8, 0, 8))(as_in_the_paper(maps, gradients, clip[..., 8:, 8:]))
    )
    assert grad_cam(network, clip)[0].seen[0].sum() == 4 * 48 * 48


def test_a_map_returns_to_frames_that_were_skipped_to_and_run_in_interleaved_chunks():
    skipping, plain = stream(RESNET, kind=SkippingStream, every=2, frames_at_once=2), stream(RESNET)
    plain.load_state_dict(skipping.state_dict())
    clip, expected = torch.rand(1, 3, 10, 64, 64), torch.zeros(10, 64, 64)
    for layer in (None, "backbone.layer2"):
        expected[::2] = grad_cam(plain, clip[:, :, ::2], layer)[0].values[0]
        assert_same_map(skipping, clip, expected, layer)


def test_a_foveas_map_is_on_the_middle_of_the_first_and_last_frames():
    network = stream(partial(FusionCnn, fusion="late", multiresolution=True, width=0.05, grid=2))
    (heat, _), expected = (
        grad_cam(network, torch.rand(1, 3, 4, 64, 64), "backbone.towers.fovea"),
        torch.zeros(4, 64, 64),
    )
    expected[[0, 3], 16:48, 16:48] = 1
    assert torch.equal(heat.seen[0], expected.bool()) and not (heat.values[0] * (1 - expected)).any()


def test_sure_streams_keep_their_maps_which_cover_their_snippets():
    rgb = stream(RESNET, front_end=Rgb(snippet=3))
    flow = stream(RESNET, front_end=FlowStack(TvL1(warps=1, iterations=2), fields=2))
    fusion = LateFusion(LABELS, {"rgb": lambda _: rgb, "flow": lambda _: flow}, {"flow": 3}).eval()
    for each in (rgb, flow):
        each.head.classifier.bias.data[1] = 1000
    clip = torch.rand(1, 3, 6, 64, 64)
    of_rgb, of_flow = (grad_cam(each, clip)[0] for each in (rgb, flow))
    assert of_rgb.seen[0, :, 0, 0].tolist() == [0, 1, 0, 0, 1, 0] and of_flow.seen[0].all() and of_flow.values.any()
    assert_same_map(fusion, clip, of_rgb.values[0, 1::3].repeat_interleave(3, 0) / 3 + 3 * of_flow.values[0])
    assert fusion.labels is LABELS


def explain(video, checkpoint, *flags):
    return json.loads(ok(run("explain", video, "--ckpt_path", checkpoint, "--json", *flags)).out)


def seeing_brightness(checkpoint, path, sign=1):
    """A checkpoint in which every layer passes on the brightness at its centre, and every class scores that."""
    content = torch.load(checkpoint, weights_only=True)
    for name, values in content["state_dict"].items():
        values.fill_(name.endswith(("weight", "running_var")) * (sign if "classifier" in name else 1))
        if values.ndim == 5:
            values.zero_()[..., values.shape[3] // 2, values.shape[4] // 2] = 1 / values.shape[1]
    torch.save(content, path)
    return path


def shown(result):
    """The picture of each frame that the result lists, without its caption."""
    with av.open(result["out"]) as video:
        pictures = [frame.to_ndarray(format="rgb24", threads=1) for frame in video.decode(video=0)]
    return [pictures[round(frame["shown_at"] * FPS)][:-CAPTION_HEIGHT].astype(int) for frame in result["frames"]]


def centre(weights):
    """As shares of the height and the width."""
    return [
        (np.average(places, weights=weights) + 0.5) / side
        for places, side in zip(np.indices(weights.shape), weights.shape, strict=True)
    ]


@pytest.mark.parametrize("whole_frame", ["true", "false"])
def test_the_overlay_is_upright_and_on_the_object_in_every_view_and_frame(trained, tmp_path, whole_frame):
    # Just above ImageNet's mean, so that a gradient passes wherever the object lies.
    upright = np.full((16, 96, 64, 3), 119, np.uint8)
    for number, frame in enumerate(upright):
        frame[14 + 4 * number :][:10, 10 + 2 * number :][:, :10] = 255
    video = write(
        tmp_path / "a.mov", np.rot90(upright, -1, (1, 2)).copy(), prepare=lambda s: s.set_display_rotation(90)
    )
    checkpoint = seeing_brightness(last(trained), tmp_path / "bright.ckpt")
    flags = ("--protocol", "2x10", "--data.frames", 2, "--layer", "backbone.conv1", "--data.whole_frame", whole_frame)
    result = explain(video, checkpoint, *flags)
    assert [(each["frame"], each["seconds"]) for each in result["frames"]] == [(n, n / 25) for n in (2, 6, 10, 14)]
    assert (result["views"], result["layers"]) == (20, [{"name": "backbone.conv1", "side": 24}])
    for frame, picture in zip(result["frames"], shown(result), strict=True):
        assert picture.shape == (720, 480, 3)
        colourfulness, square = np.ptp(picture, axis=2), upright[frame["frame"], ..., 0] == 255
        assert centre(colourfulness > 40) == pytest.approx(centre(square), abs=0.025)


def test_overlapping_views_are_averaged_and_one_scale_serves_all_frames(tmp_path):
    sample = pack_in_memory(str(write(tmp_path / "black.mp4", np.zeros((2, 16, 32, 3), np.uint8))), Packing())
    overlay, ones = Overlay(Geometry(Box(0, 0, 16, 32), (16, 32), 16)), torch.ones(2, 16, 16)
    for left, values in ((0, [4.0, 2.0]), (8, [4.0, 0.0])):
        overlay.add([0, 1], ones * torch.tensor(values)[:, None, None], ones, (0, left), mirrored=False)
    overlay.write(tmp_path / "out.mp4", sample, "")
    pictures = shown({"out": "out.mp4", "frames": [{"shown_at": 0}, {"shown_at": 0.5}]})
    heat = np.array([[1, 1, 1, 0], [0.5, 0.25, 0, 0]])
    expected = 255 * 0.7 * heat[..., None] * matplotlib.colormaps["turbo"](heat)[..., :3]
    assert np.stack(pictures)[:, 240, 120::240] == pytest.approx(expected, abs=4)


def test_it_explains_what_predict_says_in_a_video_that_browsers_play(trained, toy_videos):
    video = min((toy_videos / "test").rglob("*.mp4"))
    top, other = json.loads(ok(run("predict", "--ckpt_path", last(trained), "--json", video)).out)[0]["predictions"]
    result = explain(video, last(trained))
    assert {key: result[key] for key in top} == top and result["out"] == f"{video.stem}.gradcam.mp4"
    with av.open(result["out"]) as written:
        codec = written.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.colorspace, written.duration / 1e6) == ("h264", "yuv420p", 1, 4)
    assert (content := Path(result["out"]).read_bytes()).index(b"moov") < content.index(b"mdat")
    printed = ok(run("explain", video, "--ckpt_path", last(trained), "--label", other["label"], "--out", "b:c.mp4")).out
    assert f"{other['score']:.1%}  {other['label']}" in printed and Path("b:c.mp4").read_bytes() != content


def test_a_map_of_zeros_is_said_to_be_so_and_what_the_crop_leaves_out_is_dimmed(trained, tmp_path):
    video = write(tmp_path / "grey.mp4", np.full((2, 48, 96, 3), 200, np.uint8))
    result = explain(video, seeing_brightness(last(trained), tmp_path / "dark.ckpt", sign=-1))
    assert result["empty"] and [frame["share"] for frame in result["frames"]] == [0, 0]
    assert "zero everywhere" in ok(run("explain", video, "--ckpt_path", "dark.ckpt")).out
    assert shown(result)[0].min() > 150
    picture = shown(explain(video, "dark.ckpt", "--data.whole_frame", "false", "--out", "centre.mp4"))[0]
    assert np.ptp(picture, axis=2).max() < 5
    rows, columns = (picture[..., 0] > 150).nonzero()  # 48 of 55x110, from (3, 31)
    assert [rows.min(), rows.max(), columns.min(), columns.max()] == pytest.approx([26, 445, 271, 689], abs=3)


def test_bad_requests_are_refused_and_nothing_is_lost(trained, toy_videos, tmp_path):
    video = Path(shutil.copy(min(toy_videos.rglob("*.mp4")), "clip.mp4"))
    Path("link.mp4").symlink_to(video)
    content, attempt = video.read_bytes(), partial(run, "explain", "--ckpt_path", last(trained))
    refused(attempt(video, "--out", "link.mp4"), "link.mp4 is an input")
    refused(attempt(video, "--label", "moving rihgt"), "Did you mean 'moving right'?")
    refused(attempt("absent.mp4"), "absent.mp4: file not found")
    assert video.read_bytes() == content and {path.name for path in tmp_path.iterdir()} == {"clip.mp4", "link.mp4"}
    for layer, message in {"backbone.layr3": "mean 'backbone.layer3'", "head": "no map.* backbone.layer4"}.items():
        with pytest.raises(ArnetError, match=message):
            grad_cam(stream(RESNET), torch.rand(1, 3, 1, 64, 64), layer)


def one_step(data, folder, method, *flags):
    steps = ("--trainer.limit_train_batches", 1, "--data.batch_size", 4, "--trainer.limit_val_batches", 0)
    ok(run(*fit_arguments(data, folder, *NO_WANDB, *steps, *flags, method=method)))
    return last(Path(folder))


@pytest.mark.proof
@every_method
def test_every_method_is_explained(method, toy_for, toy_videos):
    video, checkpoint = min(toy_videos.rglob("*.mp4")), one_step(toy_for(method), "run", method)
    result = explain(video, checkpoint)
    top, _ = json.loads(ok(run("predict", "--ckpt_path", checkpoint, "--json", video)).out)[0]["predictions"]
    assert {key: result[key] for key in top} == top
    assert result["layers"] and len(shown(result)) == len(result["frames"]) > 0
    assert sum(frame["share"] for frame in result["frames"]) == pytest.approx(0 if result["empty"] else 1)


@pytest.mark.proof
@pytest.mark.parametrize(("method", "variant"), [*((each, None) for each in METHODS), *VARIANTS])
def test_the_frames_with_a_map_are_those_that_the_score_depends_on(method, variant):
    module, data = shaken(method, variant)
    network, clip, extras = module.network.eval(), varied_clips(data, 1), extras_for(data, 1)
    heat, cam = grad_cam(network, clip, extras=extras)
    assert cam.grids and heat.values.isfinite().all() and not heat.values[~heat.seen].any()
    mapped = heat.seen.any(0).flatten(1).any(1)
    if method not in ("scsampler", "lfb"):  # whose other frames serve the sampler, or fill the bank
        changed = clip.where(mapped[:, None, None], torch.rand_like(clip))
        torch.testing.assert_close(network(changed, **extras), network(clip, **extras))
    if method == "scsampler" and variant != "uniform":
        chosen = network.saliency(network.candidates(clip))[0].topk(network.top).indices
        assert set((mapped.nonzero()[:, 0] // network.snippet).tolist()) == set(chosen.tolist())


@pytest.mark.proof
def test_a_stream_is_explained_alone_and_key_frames_get_their_own_map(toy_for, toy_videos):
    video, checkpoint = min(toy_videos.rglob("*.mp4")), one_step(toy_for("coviar"), "run", "coviar")
    keys, vectors, both = (
        {frame["frame"] for frame in explain(video, checkpoint, "--out", "map.mp4", *flags)["frames"]}
        for flags in (("--stream", "key_frames"), ("--stream", "vectors"), ())
    )
    assert keys == {number // 12 * 12 for number in vectors} and not keys & vectors and both == keys | vectors


@pytest.mark.proof
@pytest.mark.parametrize(
    ("architecture", "size", "layers", "side"),
    [
        ("test_vit", 160, [f"blocks.{number}.norm1" for number in range(6)], 10),
        ("test_vit2", 160, ["norm"], 10),
        ("deit_tiny_distilled_patch16_224", 224, [f"blocks.{number}.norm1" for number in range(12)], 14),
        ("eva02_tiny_patch14_224", 224, ["norm"], 16),
        ("swin_tiny_patch4_window7_224", 224, ["norm"], 7),
        ("test_convnext", 160, ["norm_pre"], 5),
        ("vgg11", 64, ["features.19"], 4),
    ],
)
def test_timm_models_are_mapped_frame_by_frame(architecture, size, layers, side):
    network, clip = stream(partial(TimmFrames, architecture=architecture)), torch.rand(1, 3, 2, size, size)
    heat, cam = grad_cam(network, clip)
    assert cam.grids == {f"backbone.model.{layer}": side for layer in layers} and heat.values.any()
    torch.testing.assert_close(heat.values[0, 1:] * 2, grad_cam(network, clip[:, :, 1:])[0].values[0])
    if side == 7:
        maps, gradients = (each.movedim(-1, 1) for each in output_and_gradient(network, clip, "backbone.model.norm"))
        assert_same_map(network, clip, as_in_the_paper(maps, gradients, clip))


@pytest.mark.proof
def test_what_the_docs_list_is_refused_and_a_stored_bank_is_not(trained, toy, toy_videos):
    video = min(toy_videos.rglob("*.mp4"))
    page = (REPOSITORY / "docs" / "guides" / "explain.md").read_text(encoding="utf-8")
    ok(run("extract", "--ckpt_path", last(trained), "--data.root", toy, "--out", "features"))
    assert explain(video, one_step(toy, "banked", "lfb", "--data.bank", "features"))["layers"]

    people = torch.load(last(trained), weights_only=True)
    people["arnet"]["config"]["model"]["class_path"] = "arnet.modules.DetectionModule"
    torch.save(people, "people.ckpt")
    mixer = ("--data.size", 224, "--data.frames", 1, "--model.network.backbone")
    mixer += (json.dumps({"class_path": "arnet.models.backbones.TimmFrames", "architecture": "gmlp_ti16_224"}),)
    refusals = {
        "stored features": (one_step("features", "stored", "adascan"),),
        "each person": ("people.ckpt",),
        "known to give a map": (one_step(toy, "mixer", "tsn", *mixer),),
        "no gradient": (one_step(toy, "sampler", "scsampler"), "--layer", "glance.backbone.layer1"),
    }
    rows = page.partition("## Refusals")[2].split("\n## ")[0].split("\n| ")[2:]
    assert len(rows) == len(refusals)
    for row, (reason, arguments) in zip(rows, refusals.items(), strict=True):
        assert reason in row
        refused(run("explain", video, "--out", "refused.mp4", "--ckpt_path", *arguments), reason)
