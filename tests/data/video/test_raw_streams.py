"""Videos without an everyday container: raw streams, which hold no times, and recorders' own formats."""

import io
import json
import struct
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from arnet.data.store.packing import Packing
from arnet.data.video.container import UnusableVideoError, open_video
from arnet.data.video.decode import decode_frames
from arnet.data.video.encode import encode_video
from arnet.data.video.footage import Footage
from arnet.data.video.long_playback import play_long
from tests.support.faults import serving_files
from tests.support.footage import colour_checkpoint, frames_of, record, spans
from tests.support.helpers import counted, counting, last, ok, plain_decode, refused, run, samples, write

QUIET_HEVC = {"x265-params": "log-level=none:pools=none"}


def photograph(pixels):
    Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG", quality=95)
    return file.getvalue()


def motion_jpeg(name, pictures):
    Path(name).write_bytes(b"".join(map(photograph, pictures)))
    return Path(name)


def rate_and_end(path, raw_rate=None):
    """The rate that packing finds, and the time of the last frame in a timeline."""
    facts = encode_video(Footage(path, raw_rate=raw_rate), Packing())[1]
    with play_long(str(path), raw_rate=raw_rate) as playback:
        *_, final = playback
    return facts.fps, final.seconds


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [("a.h264", "libx264", {}), ("a.hevc", "libx265", QUIET_HEVC), ("a.m2v", "mpeg2video", {})],
)
def test_a_raw_stream_has_the_rate_that_it_states_unless_another_is_given(name, codec, options):
    path = write(Path(name), counting(range(21)), codec, options, rate=10)
    assert rate_and_end(path) == pytest.approx((10, 2))
    assert rate_and_end(path, raw_rate=40) == pytest.approx((40, 0.5))


def test_a_video_with_times_of_its_own_keeps_them():
    assert rate_and_end(write(Path("a.mp4"), counting(range(21)), rate=10), raw_rate=40) == pytest.approx((10, 2))


def test_pack_asks_for_a_rate_that_is_not_stated_and_cuts_spans_by_it():
    motion_jpeg("cage.mjpeg", counting(range(60)))
    Path("labels.csv").write_text("path,label,start,end\ncage.mjpeg,groom,1,2\ncage.mjpeg,rear,4,5\n")
    refused(run("pack", "labels.csv", "data", "--into", "train"), "states no frame rate", "--frame_rate")
    ok(run("pack", "labels.csv", "data", "--into", "train", "--frame_rate", 10))
    found = {each.labels[0]: counted(plain_decode(each.video)) for each in samples(Path("data"), "train")}
    assert found == {"groom": list(range(10, 20)), "rear": list(range(40, 50))}


def test_a_timeline_asks_too_whether_of_a_file_or_of_a_stream(trained):
    predict = colour_checkpoint(trained)
    path = motion_jpeg("a.mjpg", frames_of(("red", 4), ("green", 4)))
    refused(predict("--timeline", path), "a.mjpg", "--frame_rate")
    (result,) = json.loads(ok(predict("--timeline", "--json", path, "--frame_rate", 10)).out)
    assert spans(result["segments"])[-1][::2] == ("green", 8)
    with serving_files(".") as server:
        url = f"{server.url}/a.mjpg"
        refused(predict("--timeline", url), "--frame_rate")
        assert "00:00:08.000" in ok(predict("--timeline", url, "--frame_rate", 10)).out


@pytest.mark.parametrize("command", [("predict",), ("explain",), ("extract", "--out", "features")])
def test_the_other_commands_ask_and_take_the_flag(trained, command):
    arguments = (*command, motion_jpeg("a.mjpeg", counting(range(20))), "--ckpt_path", last(trained))
    refused(run(*arguments), "a.mjpeg", "--frame_rate")
    ok(run(*arguments, "--frame_rate", 10))


def test_a_photograph_is_no_video_whatever_its_name():
    with pytest.raises(UnusableVideoError, match="a picture, not a video"):
        encode_video(Footage(motion_jpeg("a.mp4", counting([1])), raw_rate=10), Packing())


def write_dahua(path, count, fps):
    """Each frame of H.264 in a chunk of Dahua's, with the fields that FFmpeg's dhav demuxer reads."""
    chunks = []
    with av.open(record("frames.h264", counting(range(count)), fps)) as raw:
        for number, packet in enumerate(each for each in raw.demux() if each.size):
            size_and_codec = struct.pack("8B", 0x80, 0, 80 // 8, 32 // 8, 0x81, 0, 8, fps)
            length = 40 + packet.size
            first_of_january = (20 << 26) + (1 << 22) + (1 << 17)
            kind = b"\xfd" if packet.is_keyframe else b"\xfc"
            fields = (number, length, first_of_january + number // fps, 1000 * number // fps, len(size_and_codec))
            header = b"DHAV" + kind + struct.pack("<3xIIIHBx", *fields)
            chunks.append(header + size_and_codec + bytes(packet) + b"dhav" + length.to_bytes(4, "little"))
    path.write_bytes(b"".join(chunks))


@pytest.mark.parametrize("keep_original", [False, True])
def test_a_recorders_files_and_rarer_containers_are_packed(keep_original):
    (folder := Path("videos")).mkdir()
    write_dahua(folder / "door.dav", 20, 10)
    write(folder / "a.nut", counting(range(20)), "mpeg4", rate=10)
    write(folder / "b.ivf", counting(range(20)), "libvpx", rate=10)
    ok(run("pack", folder, "data", "--format", "unlabelled", "--keep_original", keep_original))
    packed = samples(Path("data"), "unlabelled")
    assert sorted(each.name for each in packed) == ["a.nut", "b.ivf", "door.dav"]
    for sample in packed:
        decode_frames(sample.video, sample.facts, range(20), planes := np.empty((20, 48, 80), np.uint8))
        assert counted(planes) == list(range(20)) and sample.facts.fps == pytest.approx(10)


def test_ffmpeg_is_not_allowed_to_follow_a_playlist():
    write(Path("a.ts"), counting(range(5)))
    Path("list.mp4").write_text("ffconcat version 1.0\nfile a.ts\n")
    with Path("list.mp4").open("rb") as file, pytest.raises(UnusableVideoError, match="format"), open_video(file):
        pass
