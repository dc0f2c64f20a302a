"""The numeric arrays in a MATLAB file of version 5 to 7.

SciPy's reader trusts the file's type codes and sizes, so a damaged file can crash the process or fill its memory.
"""

import struct
import zlib
from collections.abc import Iterator
from math import prod

import numpy as np

from arnet.data.inputs.arrays import MOST_BYTES
from arnet.data.sources.lossless.base import check_bytes
from arnet.data.video.container import UnusableVideoError

_HEADER = 128
_MATRIX = 14
_COMPRESSED = 15
_TYPES = {1: "i1", 2: "u1", 3: "<i2", 4: "<u2", 5: "<i4", 6: "<u4", 7: "<f4", 9: "<f8", 12: "<i8", 13: "<u8"}
_STRUCT = 2
_NUMERIC = range(6, 16)
_COMPLEX = 0x800


def read_matlab(content: bytes) -> dict[str, np.ndarray]:
    """Each real array by its name, which is ``struct.field`` inside a single struct. All else is left out."""
    if content[_HEADER - 4 : _HEADER] != b"\x00\x01IM":
        newer = content.startswith(b"MATLAB 7.3")
        raise UnusableVideoError("a MATLAB 7.3 file: save it with -v7" if newer else "not a little-endian MATLAB file")
    arrays: dict[str, np.ndarray] = {}
    room = MOST_BYTES
    try:
        for kind, body in _elements(memoryview(content)[_HEADER:]):
            if kind == _COMPRESSED:
                inflater = zlib.decompressobj()
                room -= len(inflated := inflater.decompress(body, room + 1))
                check_bytes(MOST_BYTES - room, MOST_BYTES)
                if not inflater.eof:
                    raise ValueError("cut short")
                ((kind, body),) = _elements(memoryview(inflated))
            if kind == _MATRIX:
                arrays.update(_arrays(body))
    except (ValueError, KeyError, StopIteration, RuntimeError, struct.error, zlib.error) as error:
        raise UnusableVideoError("a MATLAB file that is damaged or cut short") from error
    return arrays


def _elements(content: memoryview) -> Iterator[tuple[int, memoryview]]:
    place = 0
    while place < len(content):
        kind, size = struct.unpack_from("<II", content, place)
        if kind >> 16:  # up to four bytes share the tag's eight
            yield kind & 0xFFFF, content[place + 4 : place + 4 + min(4, kind >> 16)]
            place += 8
            continue
        if place + 8 + size > len(content):
            raise ValueError("cut short")
        yield kind, content[place + 8 : place + 8 + size]
        place += 8 + size + (0 if kind == _COMPRESSED else -size % 8)


def _arrays(matrix: memoryview, field: str = "") -> Iterator[tuple[str, np.ndarray]]:
    if not matrix:
        return
    parts = _elements(matrix)
    (flags,) = struct.unpack_from("<I", next(parts)[1])
    if flags & _COMPLEX or flags & 0xFF not in (_STRUCT, *_NUMERIC):
        return
    shape = np.frombuffer(next(parts)[1][: 4 * 32], "<u4").tolist()
    name = bytes(next(parts)[1]).decode("latin-1")
    if flags & 0xFF in _NUMERIC:
        kind, values = next(parts)
        yield field or name, np.frombuffer(values, _TYPES[kind]).reshape(shape, order="F")
    elif not field and prod(shape) == 1:
        (length,), names = struct.unpack("<I", next(parts)[1]), next(parts)[1]
        for start, (_, inner) in zip(range(0, len(names), length), parts, strict=True):
            yield from _arrays(inner, f"{name}." + bytes(names[start : start + length]).decode("latin-1").rstrip("\0"))
