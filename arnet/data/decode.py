"""Decoding only the frames that a clip needs."""

import io
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

import av
import numpy as np
from av.container import InputContainer

from arnet.data.video import UnusableVideoError, Upright, open_video

_Numbered = Iterator[tuple[int, av.VideoFrame]]


def decode_frames(video: bytes, numbers: Sequence[int], seekable: bool) -> tuple[np.ndarray, int]:
    """Decode the frames with these numbers, which may repeat and come in any order.

    Args:
        video: A stored video.
        numbers: Frame numbers in display order, from 0.
        seekable: Whether packing found that timestamps identify this video's frames.

    Returns:
        ``(len(numbers), height * 3 / 2, width)`` uint8 YUV 4:2:0 frames, and their colour space.
    """
    slots = defaultdict(list)
    for slot, number in enumerate(numbers):
        slots[number].append(slot)
    upright = None
    with open_video(io.BytesIO(video)) as (container, stream):
        decode = _decode_selectively if seekable else _decode_in_order
        for number, frame in decode(container, stream, set(slots)):
            if upright is None:
                upright = Upright(stream, frame)
                frames = np.empty((len(numbers), *upright.shape), np.uint8)
            if wanted := slots.pop(number, None):
                upright.write(frame, frames[wanted[0]])
                frames[wanted[1:]] = frames[wanted[0]]
    if slots or upright is None:
        raise UnusableVideoError(f"frame {min(slots)} does not decode")
    return frames, upright.colourspace


def _decode_in_order(container: InputContainer, stream: av.VideoStream, wanted: Collection[int]) -> _Numbered:
    return enumerate(islice(container.decode(stream), max(wanted) + 1))


def _decode_selectively(container: InputContainer, stream: av.VideoStream, wanted: Collection[int]) -> _Numbered:
    # Reading every packet costs less than decoding a few frames, and unlike seeking it cannot miss.
    packets = [packet for packet in container.demux(stream) if packet.size]
    stamps = [packet.pts or 0 for packet in packets]
    shown = sorted(stamp for stamp, packet in zip(stamps, packets, strict=True) if not packet.is_discard)
    number_at = {shown[number]: number for number in wanted if number < len(shown)}

    keys = [place for place, packet in enumerate(packets) if packet.is_keyframe or place == 0]
    key_stamps = [stamps[place] for place in keys]
    last_needed = {}  # the place of a key frame -> the last packet to decode after it
    for place, stamp in enumerate(stamps):
        if stamp in number_at:
            last_needed[keys[max(0, bisect_right(key_stamps, stamp) - 1)]] = place

    decoder = stream.codec_context
    for first, last in last_needed.items():
        frames = []
        for place in range(first, last + 1):
            decoder.skip_frame = "DEFAULT" if stamps[place] in number_at else "NONREF"
            frames += [frame for frame in decoder.decode(packets[place]) if frame.pts in number_at]
        frames += decoder.decode(None)
        decoder.flush_buffers()
        yield from ((number_at[frame.pts], frame) for frame in frames if frame.pts in number_at)
