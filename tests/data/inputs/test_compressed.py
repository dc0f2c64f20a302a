"""Packing for the compressed domain, and the motion vectors and residuals that are read back."""

import io
import shlex
from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
import pytest
import torch
from scipy import ndimage

from arnet import VideoDataModule
from arnet.augment.colour import Box, to_rgb
from arnet.augment.training import Augmentation
from arnet.core.channels import KEY_FRAME, RESIDUAL, RGB, VECTOR_STEPS, VECTORS
from arnet.data.inputs.compressed import predicted_frames, read_compressed
from arnet.data.store.packing import Packing
from arnet.data.store.shards import Sample
from arnet.data.video.container import UnusableVideoError
from arnet.data.video.decode import decode_frames
from arnet.data.video.encode import VideoFacts, encode_video
from arnet.models.ops.warping import warp
from tests.support.helpers import NO_WANDB, fit_arguments, last, ok, plain_decode, refused, run, score, spawn, write

COMPRESSED = Packing(compressed=True)


def texture(seed, height, width):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(height, width, 3)), (2, 2, 1))
    return 128 + 35 * noise / noise.std()


def panning(path, right, down, frames=26, height=88, width=120, seed=0):
    """A texture that moves by so many pixels in each frame. The sides are not whole macroblocks."""
    spectrum = np.fft.fft2(texture(seed, 128, 192), axes=(0, 1))
    shifted = (ndimage.fourier_shift(spectrum, (down * step, right * step, 0)) for step in range(frames))
    pixels = np.stack([np.fft.ifft2(each, axes=(0, 1)).real[:height, :width] for each in shifted])
    return write(path, pixels.clip(0, 255).astype(np.uint8), options={"crf": "10", "preset": "ultrafast"})


def stored(path):
    video, facts = encode_video(path, COMPRESSED)
    return Sample(video, path.name, (), facts)


def decoded(sample, numbers):
    out = np.empty((len(numbers), sample.facts.height * 3 // 2, sample.facts.width), np.uint8)
    return out, decode_frames(sample.video, sample.facts, numbers, out)


@pytest.fixture(scope="module")
def pan(tmp_path_factory):
    return stored(panning(tmp_path_factory.mktemp("pan") / "pan.mp4", 2, -1))


@pytest.fixture(scope="module")
def cut(tmp_path_factory):
    """A still picture that gives way to flat grey at frame 5, and to another picture at frame 17."""
    scenes = [texture(0, 48, 64)] * 5 + [np.full((48, 64, 3), 30)] * 12 + [texture(1, 48, 64)] * 13
    return write(tmp_path_factory.mktemp("cut") / "cut.mp4", np.stack(scenes).clip(0, 255).astype(np.uint8))


def test_key_frames_come_every_12_frames_even_across_cuts_and_the_bytes_repeat(cut):
    sample = stored(cut)
    with av.open(io.BytesIO(sample.video)) as container:
        kinds = "".join(av.video.frame.PictureType(frame.pict_type).name for frame in container.decode(video=0))
        assert container.streams.video[0].codec_context.name == "mpeg4"
    assert kinds == 2 * ("I" + 11 * "P") + "IPPPPP"
    assert stored(cut) == sample


def test_frames_decode_alone_as_they_do_in_a_player(pan):
    numbers = [25, 0, 11, 12, 7, 7]
    assert np.array_equal(decoded(pan, numbers)[0], plain_decode(pan.video)[numbers])


def test_colour_tags_survive(tmp_path):
    pixels = np.full((2, 32, 48, 3), (215, 40, 30), np.uint8)
    path = write(tmp_path / "a.mp4", pixels, prepare=lambda stream: setattr(stream.codec_context, "colorspace", 1))
    sample, shown = stored(path), plain_decode(path.read_bytes(), "rgb24")[0].astype(int)
    assert np.abs(shown - pixels[0]).max() > 10  # so the tag matters
    assert decoded(sample, [1])[1] == 1
    assert np.abs(read_compressed(sample, [1], True)[0, 2:5].transpose(1, 2, 0) - shown).max() < 4
    assert np.abs(plain_decode(sample.video, "rgb24")[0] - shown).max() < 4


@pytest.mark.parametrize("rate", [Fraction(30000, 1001), Fraction(1, 7), 90_000])
def test_odd_rates_give_the_facts_that_h264_gives(tmp_path, rate):
    path = write(tmp_path / "a.mp4", np.zeros((14, 16, 16, 3), np.uint8), rate=rate)
    sample = stored(path)
    for codec in ("h264", "mpeg4"):
        assert replace(sample.facts, packets=None) == replace(encode_video(path, Packing(codec=codec))[1], packets=None)
    assert read_compressed(sample, [13], True).shape == (1, 8, 16, 16)


def test_a_varying_rate_keeps_its_times(tmp_path):
    times = [0, 10, 20, 500, 510, 2000]
    with av.open(tmp_path / "a.mp4", "w") as container:
        stream = container.add_stream("libx264", 25, width=16, height=16, time_base=Fraction(1, 1000))
        for time in times:
            frame = av.VideoFrame.from_ndarray(np.zeros((24, 16), np.uint8), "yuv420p")
            frame.pts, frame.time_base = time, Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    sample = stored(tmp_path / "a.mp4")
    with av.open(io.BytesIO(sample.video)) as container:
        assert [round(1000 * frame.time) for frame in container.decode(video=0)] == sample.facts.times == times


def test_a_video_too_wide_for_mpeg4_is_refused_with_the_reason(tmp_path):
    with pytest.raises(UnusableVideoError, match="8191 pixels"):
        stored(write(tmp_path / "a.mp4", np.zeros((1, 16, 8200, 3), np.uint8)))


@pytest.mark.parametrize(
    ("numbers", "snippet", "length", "moved"),
    [
        ([0, 5, 12, 13, 24], 1, 25, [1, 5, 11, 13, 23]),
        ([0, 1, 5, 6, 11, 12, 12, 13], 2, 25, [1, 2, 5, 6, 10, 11, 10, 11]),
        ([0, 1, 2, 2], 4, 3, [1, 2, 2, 2]),
        (range(1, 14), 13, 25, [*range(1, 12), 11, 13]),
        ([0, 0], 1, 1, [0, 0]),
    ],
)
def test_sampled_frames_move_off_key_frames(numbers, snippet, length, moved):
    facts = VideoFacts(length, 25, 16, 16, False, True, "")
    assert predicted_frames(np.array([numbers]), facts, snippet).tolist() == [moved]


def in_view_before(right, down):
    """Which of a panning video's pixels were in the frame before this motion. The others have no source."""
    y, x = np.mgrid[:88, :120]
    return (right <= x) & (x <= 119 + right) & (down <= y) & (y <= 87 + down)


@pytest.mark.parametrize("speed", [(2, -1), (-1.5, 0.5), (5, 3)])
def test_accumulated_vectors_give_the_pan_and_restart_at_each_key_frame(tmp_path, speed):
    sample = stored(panning(tmp_path / "pan.mp4", *speed))
    since_key = np.arange(26) % 12
    for accumulate, steps in ((True, since_key), (False, since_key > 0)):
        fields = read_compressed(sample, range(26), accumulate)[:, :2] / VECTOR_STEPS
        true = np.outer(steps, speed)
        seen = [field[:, in_view_before(*motion)].T for field, motion in zip(fields, true, strict=True)]
        errors = [np.linalg.norm(each - motion, axis=1).mean() for each, motion in zip(seen, true, strict=True)]
        print(f"{speed}: frame 11 has {seen[11].mean(0).round(2)} for {true[11]}; mean error {np.mean(errors):.3f}")
        assert np.array_equal([np.median(each, 0) for each in seen], true)
        assert np.mean(errors) < 0.05 * np.linalg.norm(true, axis=1).mean()


@pytest.mark.parametrize(("accumulate", "origin"), [(True, 12), (False, 22)])
def test_the_earlier_frame_moved_by_the_vectors_plus_the_residual_is_the_frame(pan, accumulate, origin):
    planes, colourspace = decoded(pan, [12, origin, 23])
    pictures = 255 * to_rgb(torch.from_numpy(planes), colourspace, Box(0, 0, 88, 120), (88, 120))
    key_frame, earlier, frame = pictures.round().split(1)
    motion, key, residual = torch.from_numpy(read_compressed(pan, [23], accumulate)).float().split([2, 3, 3], 1)
    assert torch.equal(key, key_frame)
    seen = warp(torch.ones_like(key), -motion / VECTOR_STEPS) == 1
    assert (warp(earlier, -motion / VECTOR_STEPS) + residual - frame)[seen].abs().max() < 0.51  # rounding
    assert seen.float().mean() > 0.7 and residual[seen].abs().mean() < 0.2 * (frame - earlier).abs().mean()


def test_blocks_without_prediction_have_no_motion_and_leave_all_to_the_residual(cut):
    after, again, key_frame = read_compressed(stored(cut), [5, 5, 0], True)
    assert not after[:2].any() and np.abs(after[2:5] + after[5:] - 30).max() <= 2
    assert np.array_equal(after, again) and not key_frame[[0, 1, 5, 6, 7]].any()


def test_vectors_follow_the_crop_its_scale_and_the_mirror(tmp_path):
    for seed, name in enumerate(["one", "other"]):
        panning(tmp_path / "videos" / "train" / name / "0.mp4", 2, -1, frames=12, seed=seed)
    ok(run("pack", "videos", "data", "--compressed", "true"))
    crops = Augmentation("jitter", sides=(0.5,), flip=True)  # 44 pixels, which are then doubled
    data = VideoDataModule("data", 3, size=88, batch_size=2, num_workers=0, augmentation=crops, fields="compressed")
    data.setup("fit")
    loader, directions = data.train_dataloader(), set()
    for batch in (batch for _ in range(4) for batch in loader):
        for clip, mirrored in zip(data.on_after_batch_transfer(batch, 0).clips, batch.mirror, strict=True):
            rgb, vectors, key, residual = (clip[part].transpose(0, 1) for part in (RGB, VECTORS, KEY_FRAME, RESIDUAL))
            x, y = vectors.flatten(2).median(2).values.T
            steps = -y / 2
            assert steps.tolist() == pytest.approx(steps.round().tolist()) and (steps // 4).tolist() == [0, 1, 2]
            assert x.tolist() == pytest.approx(((-4 if mirrored else 4) * steps).tolist())
            seen = warp(torch.ones_like(key), -vectors) > 0.999
            assert (warp(key, -vectors) + residual - rgb)[seen].abs().mean() < 0.01
            directions.add(mirrored)
    assert directions == {False, True}


def test_plain_data_is_refused_with_a_pack_command_that_serves_every_method(toy, tmp_path):
    quick = (*NO_WANDB, "--trainer.limit_train_batches", 1, "--trainer.limit_val_batches", 1, "--data.num_workers", 0)
    result = run(*fit_arguments(toy, "refused", *quick, method="coviar"))
    refused(result, "--compressed true")
    command = shlex.split(result.err.splitlines()[-1].partition("arnet pack ")[2].split("`")[0].rstrip("."))
    ok(run("pack", *command))
    for method in ("coviar", "tsn"):
        ok(run(*fit_arguments(command[1], method, *quick, method=method)))


@pytest.mark.proof
def test_small_scale_accuracy_of_coviar(shared, tmp_path):
    ucf9 = shared / "data" / "ucf9"
    lists = ("--annotations", ucf9 / "ucfTrainTestlist", "--split", 1)
    ok(spawn("pack", ucf9, "data", "--format", "ucf101", *lists, "--compressed", "true"))
    flags = ("--data.root", "data", "--run_dir", "run", "--seed_everything", 0, *NO_WANDB)
    ok(run("fit", "--method", "coviar", "--scale", "small", *flags))
    metrics = score(last(tmp_path / "run"), tmp_path / "out")["metrics"]
    print(f"coviar, seed 0: top-1 {metrics['top1']:.1%}, mean class accuracy {metrics['mean_class_accuracy']:.1%}")
    assert metrics["top1"] >= 0.83  # within 8 points of tsn, as the other methods that start from image weights
    motion = score(last(tmp_path / "run"), tmp_path / "vectors", "--stream", "vectors")["metrics"]["top1"]
    print(f"its motion vectors alone: top-1 {motion:.1%}")
    assert motion >= 0.33  # the commonest class is under a sixth of the test
