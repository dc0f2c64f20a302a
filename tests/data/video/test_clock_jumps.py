"""A recorder's clock that is set midway, and pauses that only look like that."""

from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest

import arnet
from arnet.data.sound import RATE, read_sound
from arnet.data.store.dataset import Split
from arnet.data.store.packing import Packing
from arnet.data.video.encode import encode_video
from arnet.data.video.long_playback import play_long
from tests.support.footage import record
from tests.support.helpers import counted, counting, ok, plain_decode, run, samples, write


def with_gap(name, seconds, after=30, codec="libx264"):
    """60 frames at 10 a second."""
    times = [100 * number + 1000 * seconds * (number >= after) for number in range(60)]
    return Path(record(name, counting(range(60)), milliseconds=times, codec=codec))


def last_times(path):
    """Of the last frame, as packing and as a timeline see it."""
    with play_long(str(path)) as playback:
        *_, final = playback
    return encode_video(path, Packing())[1].seconds[-1], final.seconds


def test_spans_after_a_forward_jump_hold_their_own_frames():
    with_gap("a.ts", 3600)
    Path("labels.csv").write_text("path,label,start,end\na.ts,before,1,2\na.ts,after,4,5\n")
    ok(run("pack", "labels.csv", "data", "--into", "train"))
    found = {each.labels[0]: counted(plain_decode(each.video)) for each in samples(Path("data"), "train")}
    assert found == {"before": list(range(10, 20)), "after": list(range(40, 50))}


@pytest.mark.parametrize(("name", "seconds", "after"), [("a.ts", 3600, 30), ("a.ts", 11, 2), ("a.m2ts", 30_000, 30)])
def test_a_jump_takes_no_time(name, seconds, after):
    assert last_times(with_gap(name, seconds, after)) == pytest.approx((5.9, 5.9), abs=0.002)


@pytest.mark.parametrize(("name", "seconds"), [("a.mp4", 3600), ("a.mkv", 3600), ("a.ts", 5)])
def test_a_still_screen_and_a_short_loss_of_signal_keep_their_time(name, seconds):
    assert last_times(with_gap(name, seconds)) == pytest.approx((5.9 + seconds,) * 2, abs=0.002)


def test_a_time_lapse_is_no_series_of_jumps():
    path = write(Path("a.ts"), counting(range(10)), rate=Fraction(1, 20))
    assert last_times(path) == pytest.approx((180, 180))


def test_sound_stays_with_its_frames_across_a_jump():
    """Four seconds, with the clock set an hour forward after two, and a tone in the last one."""
    Path("videos").mkdir()
    with av.open("videos/a.ts", "w") as container:
        video = container.add_stream("mpeg2video", 25, width=32, height=32)
        audio = container.add_stream("mp2", 48000, layout="mono")
        for number in range(250):  # of 16 ms
            jump = 3600 * (number >= 125)
            if number % 5 == 0:
                for step in range(2):
                    picture = av.VideoFrame.from_ndarray(np.zeros((48, 32), np.uint8), "yuv420p")
                    picture.pts = 2 * number // 5 + step + 25 * jump
                    container.mux(video.encode(picture))
            if number % 3 == 0:
                tone = 20000 * np.sin(np.arange(1152) * np.pi / 24) * (number * 0.016 >= 3)
                for step in range(2):
                    sound = av.AudioFrame.from_ndarray(tone[None].astype(np.int16), "s16", "mono")
                    sound.rate, sound.time_base = 48000, Fraction(1, 48000)
                    sound.pts = 768 * number + 1152 * step + 48000 * jump
                    container.mux(audio.encode(sound))
        container.mux([*video.encode(None), *audio.encode(None)])
    packed = arnet.pack("videos", "data", format="unlabelled", sound=True)
    loud = np.abs(read_sound(Split(packed.root, "unlabelled")[0], 0, 4)) > 0.3
    assert loud.argmax() / RATE == pytest.approx(3, abs=0.1)
