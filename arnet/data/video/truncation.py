"""Telling from a container's own sizes that its end is missing.

FFmpeg plays such a file up to the cut without an error. A frame count is no evidence, as whole files misstate it.
"""

import os
import struct
from typing import BinaryIO

_MP4_STARTS = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
_ASF_START = bytes.fromhex("3026b2758e66cf11")
_ASF_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_TS_PACKET = 188


def is_cut_short(file: BinaryIO) -> bool:
    """Whether an MP4, AVI, Matroska, ASF, MPEG-TS or GIF file ends inside its video data."""
    size = file.seek(0, os.SEEK_END)
    head = _read(file, 0, 1024)
    if head[4:8] in _MP4_STARTS:
        return _mp4_is_cut(file, size)
    if head[:4] == b"RIFF" and head[8:12] == b"AVI ":
        return _avi_is_cut(file, size)
    if head[:4] == b"\x1a\x45\xdf\xa3":
        return _matroska_end(head) > size
    if head.startswith(_ASF_START):
        return int.from_bytes(head.partition(_ASF_PROPERTIES)[2][24:32], "little") > size
    if head[:3] == b"GIF":
        tail = _read(file, max(0, size - 256), 256)
        return b"\0;" not in tail and not tail.endswith(b"\0")  # players accept a lost `;` after a whole frame
    return head[: 3 * _TS_PACKET : _TS_PACKET] == b"GGG" and size % _TS_PACKET > 0


def _mp4_is_cut(file: BinaryIO, size: int) -> bool:
    offset = 0
    while offset + 16 <= size:
        length, kind, long_length = struct.unpack(">I4sQ", _read(file, offset, 16))
        length = long_length if length == 1 else length
        if length < 8:  # 0 stands for the rest of the file
            return False
        offset += length
        if offset > size:
            return kind in (b"mdat", b"moov", b"moof")  # cameras append data of their own, which is no box
    return False


def _avi_is_cut(file: BinaryIO, size: int) -> bool:
    offset = 0
    while offset + 12 <= size:
        tag, length, kind = struct.unpack("<4sI4s", _read(file, offset, 12))
        if length in (0, 2**32 - 1):  # written to a pipe, which left the size open
            return False
        if (tag, kind) == (b"LIST", b"movi") and offset + 8 + length > size:
            return True
        offset += 12 if tag == b"RIFF" else 8 + length + length % 2
    return False


def _matroska_end(head: bytes) -> int:
    """Where the segment says that it ends; 0 for a live recording, which does not say."""
    before, _, after = head.partition(_MATROSKA_SEGMENT)
    if not after or not after[0]:
        return 0
    width = 9 - after[0].bit_length()
    unknown = 2 ** (7 * width) - 1
    length = int.from_bytes(after[:width]) & unknown
    return 0 if length == unknown else len(before) + len(_MATROSKA_SEGMENT) + width + length


def _read(file: BinaryIO, offset: int, size: int) -> bytes:
    file.seek(offset)
    return file.read(size)
