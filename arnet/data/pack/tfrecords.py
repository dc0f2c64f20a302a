"""Reading TensorFlow's record files and ``SequenceExample`` messages, without TensorFlow."""

import struct
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, message_factory

from arnet.core.errors import ArnetError

# A record is its length, that length's checksum, its content, and the content's checksum.
_HEADER = struct.Struct("<QI")
_FOOTER = struct.Struct("<I")
_CASTAGNOLI = np.uint32(0x82F63B78)

# The fields of TensorFlow's example.proto that are read: number, type, and whether it repeats.
_MESSAGES = {
    "BytesList": {"value": (1, "bytes", True)},
    "Int64List": {"value": (1, "int64", True)},
    "Feature": {"bytes_list": (1, "BytesList", False), "int64_list": (3, "Int64List", False)},
    "NamedFeature": {"key": (1, "string", False), "value": (2, "Feature", False)},
    "Features": {"feature": (1, "NamedFeature", True)},
    "FeatureList": {"feature": (1, "Feature", True)},
    "NamedList": {"key": (1, "string", False), "value": (2, "FeatureList", False)},
    "FeatureLists": {"feature_list": (1, "NamedList", True)},
    "SequenceExample": {"context": (1, "Features", False), "feature_lists": (2, "FeatureLists", False)},
}


def record_offsets(path: Path) -> Iterator[int]:
    """Where each record starts. Only the headers are read, so a file that is cut shows at once."""
    offset = 0
    size = path.stat().st_size
    with path.open("rb", buffering=0) as file:
        while offset < size:
            file.seek(offset)
            end = offset + _HEADER.size + _FOOTER.size
            if end <= size:
                end += _length(file.read(_HEADER.size), path, offset)
            if end > size:
                raise ArnetError(f"{path} is cut short in the record at byte {offset}: download it again.")
            yield offset
            offset = end


def read_record(path: Path, offset: int) -> bytes:
    """The checked content of the record that starts at `offset`."""
    with path.open("rb") as file:
        file.seek(offset)
        content = file.read(_length(file.read(_HEADER.size), path, offset))
        if file.read(_FOOTER.size) != _FOOTER.pack(_masked_crc(content)):
            raise _damaged(path, offset)
    return content


def parse_sequence_example(content: bytes) -> tuple[dict[str, Any], dict[str, list[bytes]]]:
    """The context's features, and each list's byte strings, by name.

    Raises:
        DecodeError: If the content is no such message.
    """
    example = _sequence_example().FromString(content)
    lists = {
        entry.key: [b"".join(step.bytes_list.value) for step in entry.value.feature]
        for entry in example.feature_lists.feature_list
    }
    return {entry.key: entry.value for entry in example.context.feature}, lists


def crc32c(content: bytes) -> int:
    """The CRC-32C of four bytes or more.

    The checksum is linear, so the first half's words can be advanced by half the length and folded onto the second
    half, again and again. That takes a few dozen array operations instead of one Python step for each byte.
    """
    level = max(0, (len(content) - 1) // 4).bit_length()
    padded = np.frombuffer(content.rjust(4 << level, b"\0"), np.uint8).copy()
    padded[-len(content) :][:4] ^= 0xFF
    words = padded.view("<u4")
    for half in reversed(range(level)):
        words = _advance(words[: 1 << half], half) ^ words[1 << half :]
    return int(_advance(words, 0)[0]) ^ 0xFFFFFFFF


def _advance(registers: np.ndarray, level: int) -> np.ndarray:
    """What checksum registers hold after ``2 ** level`` more words of zeros."""
    low, high = _tables(level)
    return low.take(registers & 0xFFFF) ^ high.take(registers >> 16)


@cache
def _tables(level: int) -> np.ndarray:
    """``(2, 65536)``: each value of a register's low half, and of its high half, advanced."""
    if level:
        return _advance(_tables(level - 1), level - 1)
    registers = np.arange(2**16, dtype=np.uint32) << np.array([[0], [16]], np.uint32)
    for _ in range(32):
        registers = (registers >> 1) ^ ((registers & 1) * _CASTAGNOLI)
    return registers


def _masked_crc(content: bytes) -> int:
    crc = crc32c(content)
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


def _length(header: bytes, path: Path, offset: int) -> int:
    length, checksum = _HEADER.unpack(header)
    if checksum != _masked_crc(header[:8]):
        raise _damaged(path, offset)
    return int(length)


def _damaged(path: Path, offset: int) -> ArnetError:
    return ArnetError(f"{path} is damaged in the record at byte {offset}: download it again.")


@cache
def _sequence_example() -> Any:
    file = descriptor_pb2.FileDescriptorProto(name="example.proto", syntax="proto3")
    for message_name, fields in _MESSAGES.items():
        message = file.message_type.add(name=message_name)
        for name, (number, kind, repeats) in fields.items():
            form: dict[str, Any] = {"type_name": f".{kind}"} if kind in _MESSAGES else {"type": f"TYPE_{kind.upper()}"}
            message.field.add(name=name, number=number, label="LABEL_REPEATED" if repeats else "LABEL_OPTIONAL", **form)
    return message_factory.GetMessages([file])["SequenceExample"]
