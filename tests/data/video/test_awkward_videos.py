"""Videos as phones, cameras and broken downloads leave them."""

import json
import shutil
import struct
from fractions import Fraction

import av
import kornia
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import arnet
from arnet.augment.colour import Box, to_rgb
from arnet.augment.training import Augmentation
from arnet.core.labels import LabelSpace
from arnet.core.protocol import resolve_protocol
from arnet.data.loading.pipelines import EvaluationPipeline, TrainingPipeline
from arnet.data.store.packing import Packing
from arnet.data.store.shards import Sample
from arnet.data.video.container import UnusableVideoError, open_container
from arnet.data.video.decode import decode_frames
from arnet.data.video.encode import encode_video
from arnet.data.video.sampling import Sampling
from tests.support.helpers import (
    NO_WANDB,
    class_folders,
    counted,
    counting,
    fit_arguments,
    last,
    noise_video,
    ok,
    read_csv,
    refused,
    run,
    samples,
    score,
    write,
)

NOISE = np.random.default_rng(0).integers(0, 256, (40, 64, 64, 3), np.uint8)


def shown(sample):
    """All frames of a stored video, as the network gets them: each (3, height, width), from 0 to 255."""
    facts = sample.facts
    frames = np.empty((facts.frames, facts.height * 3 // 2, facts.width), np.uint8)
    colourspace, size = decode_frames(sample.video, facts, range(facts.frames), frames), (facts.height, facts.width)
    for start in range(0, facts.frames, 16):
        yield from 255 * to_rgb(torch.from_numpy(frames[start : start + 16]), colourspace, Box(0, 0, *size), size)


def thumbnail(picture):
    return torch.nn.functional.adaptive_avg_pool2d(picture.float(), 12)


@pytest.mark.parametrize("keep_original", [False, True])
def test_every_real_video_gives_the_frames_of_a_plain_decode(shared, tmp_path, keep_original):
    folder = shared / "data" / "videos"
    ok(run("pack", folder, "data", "--format", "unlabelled", "--keep_original", keep_original))
    assert [row["path"] for row in read_csv(tmp_path / "data/skipped.csv")] == ["formats/definitely-not-a-video.mp4"]
    stored = {sample.name: sample for sample in samples(tmp_path / "data", "unlabelled")}
    for truth in filter(lambda row: row["codec"], read_csv(folder / "facts.csv")):
        with open_container(str(folder / truth["file"]), {}) as container:
            convert = av.video.reformatter.VideoReformatter().reformat
            plain = [
                thumbnail(torch.from_numpy(convert(frame, format="rgb24", threads=1).to_ndarray()).permute(2, 0, 1))
                for frame in container.decode(video=0)
            ]
        plain = torch.stack(plain).rot90(int(truth["rotation_ccw"]) // 90, (2, 3))
        ours = torch.stack([thumbnail(frame) for frame in shown(stored[truth["file"]])])
        assert len(ours) == int(truth["decoded_frames"])
        # Colour is stored at half the resolution, so it is compared over the frame, and brightness in each place.
        assert (ours - plain).mean((2, 3)).abs().max() < 4, truth["file"]
        assert kornia.color.rgb_to_grayscale(ours - plain).abs().mean((1, 2, 3)).max() < 4, truth["file"]
        # A frame early or late would be near in colour, but its changes would not be.
        changes = [each.diff(dim=0).flatten() for each in (ours, plain)]
        if changes[1].abs().mean() > 0.5:
            assert torch.cosine_similarity(*changes, dim=0) > 0.8, truth["file"]


@pytest.mark.parametrize(
    ("name", "codec", "muxing"),
    [
        ("a.mp4", "libx264", {}),
        ("a.mp4", "libx264", {"movflags": "faststart"}),
        ("a.mp4", "libx264", {"movflags": "frag_keyframe+empty_moov"}),
        ("a.mkv", "libx264", {}),
        ("a.avi", "mpeg4", {}),
        ("a.flv", "flv", {}),
        ("a.ts", "libx264", {}),
        ("a.mpg", "mpeg2video", {}),
        ("a.wmv", "wmv2", {}),
        ("a.gif", "gif", {}),
    ],
)
def test_a_file_that_is_cut_short_is_unusable_and_the_whole_one_is_not(tmp_path, name, codec, muxing):
    path = write(tmp_path / name, NOISE, codec, pixel_format="rgb8" if codec == "gif" else "yuv420p", muxing=muxing)
    whole = path.read_bytes()
    assert encode_video(path, Packing())[1].frames == 40
    for share in (0.37, 0.61):
        path.write_bytes(whole[: int(len(whole) * share)])
        with pytest.raises(UnusableVideoError, match="truncated"):
            encode_video(path, Packing(keep_original=share > 0.5))


def test_whole_files_that_state_no_size_or_end_in_a_cameras_own_data_are_usable(tmp_path):
    live = write(tmp_path / "live.webm", NOISE, "libvpx", muxing={"live": "1"})
    with (trailer := write(tmp_path / "phone.mp4", NOISE)).open("ab") as file:
        file.write(b"\x7f\xff\xff\xffSEFH and the rest of a vendor's trailer")
    assert [encode_video(path, Packing())[1].frames for path in (live, trailer)] == [40, 40]


def test_three_of_a_hundred_are_named_and_counted_and_nothing_takes_their_place(trained, toy_videos, tmp_path):
    rows = [f"{number}.mp4,moving {'left' if number % 2 else 'right'},test" for number in range(100)]
    (tmp_path / "labels.csv").write_text("\n".join(["path,label,split", *rows]))
    for number in range(97):
        shutil.copy(toy_videos / "test/moving left/0001.mp4", tmp_path / f"{number}.mp4")
    (tmp_path / "98.mp4").touch()
    with av.open(tmp_path / "99.mp4", "w") as container:
        stream = container.add_stream("aac", 8000)
        sound = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.float32), "fltp", "mono")
        sound.sample_rate = 8000
        container.mux([*stream.encode(sound), *stream.encode(None)])
    ok(run("pack", "labels.csv", "data"))
    assert [tuple(row.values()) for row in read_csv(tmp_path / "data/skipped.csv")] == [
        ("97.mp4", "file not found"),
        ("98.mp4", "empty file"),
        ("99.mp4", "has no video stream"),
    ]
    tested = ok(run("test", "--ckpt_path", last(trained), "--data.root", "data", "--out", "out", *NO_WANDB))
    assert "97 of 100 test videos" in tested.out
    assert {row["video"] for row in read_csv(tmp_path / "out/predictions.csv")} == {f"{n}.mp4" for n in range(97)}


def test_odd_videos_are_trained_on_scored_and_predicted(tmp_path):
    """A header that claims 400 of 250 frames, a title that is not UTF-8, and videos of one and of five frames."""
    folder = class_folders(tmp_path / "videos/train", count=1) / "run"
    lying = write(folder / "lying.avi", counting(range(250)), "mpeg4")
    content = bytearray(lying.read_bytes().replace(b"Lavf", b"L\xe9\xfff"))
    for tag, offset in ((b"avih", 24), (b"strh", 40)):
        struct.pack_into("<I", content, content.index(tag) + offset, 400)
    lying.write_bytes(content)
    with open_container(str(lying), {}) as container:
        assert container.streams.video[0].frames == 400
    odd = [lying, noise_video(folder / "one.mp4", frames=1), noise_video(folder / "five.mp4", frames=5)]
    shutil.copytree(tmp_path / "videos/train", tmp_path / "videos/test")

    ok(run("pack", "videos", "data"))
    frames = {sample.name: sample.facts.frames for sample in samples(tmp_path / "data", "train")}
    assert [frames[f"train/run/{path.name}"] for path in odd] == [250, 1, 5]
    ok(run(*fit_arguments("data", "run", *NO_WANDB, "--data.frames", 32, "--data.stride", 2)))
    assert score(last(tmp_path / "run"), tmp_path / "out", "--protocol", "3x1")["videos"]["evaluated"] == 5
    assert len(json.loads(ok(run("predict", "--ckpt_path", last(tmp_path / "run"), "--json", *odd)).out)) == 3


@pytest.mark.parametrize("keep_original", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_front_cameras_mirrored_video_is_shown_as_players_show_it(tmp_path, degrees, keep_original):
    pixels = NOISE[:1, :4, :6].repeat(16, 1).repeat(16, 2) // 64 * 40 + 60
    path = write(tmp_path / "a.mp4", pixels, prepare=lambda stream: stream.set_display_rotation(degrees, hflip=True))
    video, facts = encode_video(path, Packing(keep_original=keep_original))
    (ours,) = shown(Sample(video, "", (), facts))
    # FFmpeg documents the flip as following the turn.
    assert np.abs(ours.permute(1, 2, 0).numpy() - np.rot90(pixels[0], degrees // 90)[:, ::-1]).mean() < 8


def test_a_rotated_phone_clip_is_predicted_as_the_upright_one(trained, toy_videos, tmp_path):
    with av.open(toy_videos / "test/moving left/0001.mp4") as container:
        convert = av.video.reformatter.VideoReformatter().reformat
        pixels = np.stack(
            [convert(frame, format="rgb24", threads=1).to_ndarray() for frame in container.decode(video=0)]
        )
    paths = [
        write(
            tmp_path / f"{turns}.mp4",
            np.ascontiguousarray(np.rot90(pixels, -turns, (1, 2))),
            options={"qp": "0"},
            prepare=lambda stream, turns=turns: stream.set_display_rotation(90 * turns),
        )
        for turns in range(4)
    ]
    results = json.loads(ok(run("predict", "--ckpt_path", last(trained), "--json", *paths)).out)
    scores = [{each["label"]: each["score"] for each in result["predictions"]}["moving left"] for result in results]
    assert scores == pytest.approx(scores[:1] * 4, abs=0.005)


def write_timed(path, hundredths):
    """Each frame shows its own time."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", 30)
        encoder = stream.codec_context
        encoder.height, encoder.width, encoder.time_base = 32, 80, Fraction(1, 100)
        convert = av.video.reformatter.VideoReformatter().reformat
        for time, picture in zip(hundredths, counting(hundredths), strict=True):
            frame = convert(av.VideoFrame.from_ndarray(picture, "rgb24"), format="yuv420p", threads=1)
            frame.pts, frame.time_base = time, Fraction(1, 100)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


@pytest.mark.parametrize("keep_original", [False, True])
def test_a_stride_spans_the_same_seconds_at_any_frame_rate(tmp_path, keep_original):
    for rate in (15, 24, 30, 60):
        write(tmp_path / f"videos/train/run/{rate}.mp4", counting(np.arange(6 * rate) * 100 // rate), rate=rate)
    write_timed(tmp_path / "videos/train/run/varying.mp4", [*range(0, 300, 2), *range(300, 600, 5)])
    ok(run("pack", "videos", "data", "--keep_original", keep_original))
    data = arnet.VideoDataModule("data", frames=4, stride=12, size=32, num_workers=0)
    data.setup("fit")
    loader, starts = data.train_dataloader(), []
    for batch in (batch for _ in range(12) for batch in loader):
        for clip in batch.pixels.view(5, 4, 48, 80):
            times = np.array(counted(clip))
            assert times - times[0] == pytest.approx([0, 40, 80, 120], abs=3)
            starts.append(times[0])
    assert min(starts) < 50 and max(starts) > 420


@pytest.fixture(scope="module")
def counting_video(tmp_path_factory):
    folder = tmp_path_factory.mktemp("counting")

    def stored(length, form):
        path = folder / f"{length}.{'avi' if form == 'avi' else 'mp4'}"
        if not path.exists():
            write(path, counting(range(length)), "mpeg4" if form == "avi" else "libx264", {"g": "25", "bf": "2"})
        video, facts = encode_video(path, Packing(keep_original=form != "packed"))
        return Sample(video, path.name, ("a",), facts)

    return stored


@given(
    length=st.integers(1, 130),
    form=st.sampled_from(["packed", "mp4", "avi"]),
    sampling=st.builds(Sampling, st.integers(1, 32), st.none() | st.integers(1, 16), st.integers(1, 4), st.booleans()),
    clips=st.none() | st.integers(1, 4),
)
def test_for_any_length_and_sampling_the_decoder_gives_exactly_the_frames_asked_for(
    counting_video, length, form, sampling, clips
):
    sample = counting_video(length, form)
    labels = LabelSpace(("a",))
    if clips is None:
        pipeline = TrainingPipeline(sampling=sampling, labels=labels, augmentation=Augmentation(), size=16)
        asked = sampling.draw(length, 25, np.random.default_rng([0, 0, 0]))
    else:
        protocol = resolve_protocol(f"{clips}x1", sampling.frames, 16, "logits")
        pipeline = EvaluationPipeline(sampling=sampling, labels=labels, protocol=protocol)
        asked = sampling.spread(length, 25, clips)
    batch = pipeline.decode([sample])
    assert counted(batch.pixels.view(-1, 48, 80)) == asked.ravel().tolist()


def test_1080p_is_shrunk_and_training_logs_its_wait_for_data(tmp_path):
    class_folders(tmp_path / "videos/train", count=1, frames=3, height=1080, width=1920)
    ok(run("pack", "videos", "data"))
    assert {(each.facts.height, each.facts.width) for each in samples(tmp_path / "data", "train")} == {(256, 454)}
    ok(run(*fit_arguments("data", "run", *NO_WANDB, epochs=2)))
    rows = read_csv(tmp_path / "run/metrics.csv")
    waits = [float(value) for row in rows for key, value in row.items() if "wait" in key and value]
    assert waits and all(0 < wait <= 1 for wait in waits)


def test_8k_packs_and_videos_past_the_limits_are_refused(tmp_path):
    write(tmp_path / "8k.avi", np.zeros((1, 4320, 7680, 3), np.uint8), "mjpeg", pixel_format="yuvj420p")
    assert encode_video(tmp_path / "8k.avi", Packing())[1].width == 454
    (tmp_path / "videos").mkdir()
    (tmp_path / "videos/huge.y4m").write_bytes(b"YUV4MPEG2 W16000 H16000 F30:1 C420\nFRAME\n")
    refused(run("pack", "videos", "data"), "huge.y4m", "16000x16000 pass the limit")
    with pytest.raises(UnusableVideoError, match="limit of 48 hours"):
        encode_video(write(tmp_path / "days.mkv", NOISE[:20], rate=Fraction(1, 10_000)), Packing())
