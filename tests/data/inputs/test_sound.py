"""``pack --sound``."""

import io
import json
import tarfile
import wave
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest

from arnet.data.sound import RATE, has_sound, read_sound
from tests.support.helpers import noise_video, ok, read_json, refused, run, samples

FPS, FLASHES = 25, (10, 37)


def write_claps(path, codec="aac", rate=44100, video_delay=0.0, sound_delay=0.0, gap=None, loudness=0.8):
    """Two seconds, in which a click sounds as each white frame appears. Either stream may start late."""
    Path(path).parent.mkdir(exist_ok=True)
    times = sound_delay + np.arange(round((2 + video_delay - sound_delay) * rate)) / rate
    sound = loudness * sum(np.exp(-(((times - video_delay - flash / FPS) / 0.0003) ** 2)) for flash in FLASHES)
    with av.open(path, "w") as container:
        video = container.add_stream("mpeg4", FPS, {"bf": "2"}, width=32, height=32)
        audio = container.add_stream(codec, rate, layout="stereo")
        for number in range(2 * FPS):
            frame = av.VideoFrame.from_ndarray(np.full((48, 32), 235 if number in FLASHES else 16, np.uint8), "yuv420p")
            frame.pts = number + round(video_delay * FPS)
            container.mux(video.encode(frame))
        for start in range(0, len(sound), 1024):
            if not (gap and gap[0] < times[start] < gap[1]):
                values = np.stack([sound[start : start + 1024]] * 2).astype(np.float32)
                frame = av.AudioFrame.from_ndarray(values, "fltp", "stereo")
                frame.rate, frame.pts, frame.time_base = rate, start + round(sound_delay * rate), Fraction(1, rate)
                container.mux(audio.encode(frame))
        container.mux([*video.encode(None), *audio.encode(None)])


def click_after(sample, seconds):
    """Milliseconds from a moment to the loudest one near it."""
    around = read_sound(sample, seconds - 0.2, 0.4)
    assert around.max() > 0.3
    return 1000 * (around.argmax() / RATE - 0.2)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", {}),
        ("a.mp4", {"video_delay": 0.4}),
        ("a.mkv", {"codec": "pcm_s16le", "sound_delay": 0.25, "gap": (0.7, 1.1)}),
        ("a.webm.mkv", {"codec": "libopus", "rate": 48000}),
        ("a.avi", {"codec": "pcm_s16le", "rate": 22050}),
        ("a.ts", {"codec": "mp2", "video_delay": 0.2}),
    ],
)
def test_each_click_sounds_as_its_frame_is_shown_in_whole_videos_and_in_spans(name, options):
    write_claps(f"videos/{name}", **options)
    Path("videos/list.csv").write_text(f"path,start,end\n{name},0,end\n{name},1.01,1.9\n")
    ok(run("pack", "videos/list.csv", "data", "--sound"))
    whole, span = sorted(samples(Path("data"), "unlabelled"), key=lambda sample: -sample.facts.frames)
    moments = [(whole, FLASHES[0]), (whole, FLASHES[1]), (span, FLASHES[1] - 26)]
    assert [click_after(sample, sample.facts.seconds[frame]) for sample, frame in moments] == pytest.approx(
        [0] * 3, abs=1.5
    )
    assert not read_sound(span, -1, 1).any() and not read_sound(span, span.facts.frames / FPS, 1).any()


def test_videos_without_sound_are_counted_and_the_member_is_a_plain_wav():
    write_claps("videos/loud.mp4")
    write_claps("videos/muted.mkv", "pcm_s16le", loudness=0)
    noise_video(Path("videos/mute.mp4"))
    assert (
        "2 of them have no sound" in ok(run("pack", "videos", "data", "--sound", "true", "--keep_original", "true")).out
    )
    found = {sample.name: has_sound(sample) for sample in samples(Path("data"), "unlabelled")}
    assert found == {"loud.mp4": True, "muted.mkv": False, "mute.mp4": False}
    with tarfile.open("data/unlabelled/000000.tar") as tar:
        (member,) = (each for each in tar if each.name.endswith(".sound.wav"))
        with wave.open(io.BytesIO(tar.extractfile(member).read())) as sound:
            assert sound.getparams()[:4] == (1, 2, 16000, 32000)

    write_claps("videos/more.mp4", rate=48000)
    ok(run("pack", "videos", "data", "--append", "true"))
    assert json.loads(ok(run("inspect", "data", "--json")).out)["splits"]["unlabelled"]["silent"] == 2
    ok(run("pack", "videos", "plain"))
    assert read_json(Path("plain/dataset.json"))["splits"]["unlabelled"]["silent"] is None
    refused(run("pack", "videos", "plain", "--append", "true", "--sound"), "leave out --sound")
