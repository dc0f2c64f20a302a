"""Footage of plain colours, and a checkpoint that names them, so that a timeline's truth is known."""

import io
from fractions import Fraction
from typing import ClassVar

import av
import numpy as np
import torch

from arnet.models import Network
from tests.support.helpers import last, run

RGB = {"red": (255, 0, 0), "green": (0, 255, 0), "blue": (0, 0, 255), "yellow": (255, 255, 0), "black": (0, 0, 0)}
AS_A_CAMERA_DOES = {"preset": "ultrafast", "tune": "zerolatency", "g": "10", "threads": "1"}


class Colours(Network):
    """Its logits are 5 where a clip is full of red, green or blue, and -5 where it has none."""

    watchers: ClassVar = []

    def forward(self, clips):
        for watch in self.watchers:
            watch(clips)
        return 10 * clips[:, :3].mean((2, 3, 4)) - 5


def colour_checkpoint(trained, classes=("red", "green", "blue"), multi_label=False, parts=None, **data):
    """Gives a function that runs `arnet predict` with it. Its training data is not at hand."""
    content = torch.load(last(trained), weights_only=True)
    network = {"class_path": "tests.support.footage.Colours"}
    settings = {"classes": list(classes), "multi_label": multi_label, "parts": parts, "network": network}
    content["arnet"]["config"]["model"]["init_args"] |= settings
    content["arnet"]["data"] |= {"root": "gone", "size": 28, "frames": 4, **data}
    content["arnet"]["median_seconds"] = None  # so that windows have their usual length
    torch.save(content | {"state_dict": {}}, "colours.ckpt")
    return lambda *arguments: run(
        "predict", "--ckpt_path", "colours.ckpt", "--trust", "tests.support.footage", *arguments
    )


def frames_of(*scenes, fps=10, size=(32, 32)):
    """From pairs of a colour and its seconds."""
    for colour, seconds in scenes:
        yield from [np.full((*size, 3), RGB[colour], np.uint8)] * round(seconds * fps)


def record(target, pictures, fps=10, form=None, muxing=None, milliseconds=None, codec="libx264", after=lambda _: None):
    """Encode `pictures` one at a time into a path, file or URL. `after` gets each one's number once it is written."""
    reformatter, stream = av.video.reformatter.VideoReformatter(), None
    with av.open(target, "w", format=form, options={"flush_packets": "1", **(muxing or {})}) as container:
        for number, picture in enumerate(pictures):
            if stream is None:
                stream = container.add_stream(codec, fps, AS_A_CAMERA_DOES if codec == "libx264" else {})
                encoder = stream.codec_context
                encoder.height, encoder.width = picture.shape[:2]
                encoder.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
                if milliseconds:
                    encoder.time_base = Fraction(1, 1000)
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame = reformatter.reformat(frame, format=encoder.pix_fmt, threads=1)
            frame.pts = milliseconds[number] if milliseconds else number
            container.mux(stream.encode(frame))
            after(number)
        container.mux(stream.encode(None))
    return target


class Pipe:
    """A file that cannot seek, so that a muxer writes as it does to a stream."""

    def __init__(self, write):
        self.write = write


def streamed(pictures, form="mpegts", **options):
    written = io.BytesIO()
    record(Pipe(written.write), pictures, form=form, **options)
    return written.getvalue()


def spans(segments):
    return [(each["label"], each["start"], each["end"]) for each in segments]


def assert_follows(segments, scenes, within):
    ends = np.cumsum([0, *(seconds for _, seconds in scenes)])
    assert [each["label"] for each in segments] == [colour for colour, _ in scenes]
    found = [(each["start"], each["end"]) for each in segments]
    np.testing.assert_allclose(found, np.stack([ends[:-1], ends[1:]], 1), atol=within + 1e-3, rtol=0)
