"""Which rows W&B's own files hold. It writes them in blocks, so a killed run's last rows are missing."""

import json
import os
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from google.protobuf.message import DecodeError
from wandb.proto.wandb_internal_pb2 import Record  # type: ignore[attr-defined]

from arnet.callbacks.metrics_file import RowKey, row_key

STEP = "trainer/global_step"
_BLOCK = 2**15
_HEADER = struct.Struct("<IHB")
_ENDS_A_RECORD = (1, 4)


def records(path: Path) -> Iterator[Record]:
    """The whole records of a ``.wandb`` file."""
    return (record for record, _ in _records_and_ends(path))


def drop_incomplete_record(path: Path) -> None:
    """Cut a killed run's file after its last whole record. ``wandb sync`` would stop there, and skip later pieces."""
    end = max((end for _, end in _records_and_ends(path)), default=0)
    if not end:
        path.unlink()
    elif end < path.stat().st_size:
        os.truncate(path, end)


def _records_and_ends(path: Path) -> Iterator[tuple[Record, int]]:
    """Each with the offset after it. The file is a LevelDB log behind a 7-byte signature."""
    pieces: list[bytes] = []
    with path.open("rb") as file, suppress(DecodeError):
        start = 7
        while block := file.read(_BLOCK):
            while start + _HEADER.size <= len(block):
                _, length, kind = _HEADER.unpack_from(block, start)
                start += _HEADER.size + length
                pieces.append(block[start - length : start])
                if kind in _ENDS_A_RECORD and start <= len(block):
                    yield Record.FromString(b"".join(pieces)), file.tell() - len(block) + start
                    pieces = []
            start = 0


def logged_rows(path: Path) -> Iterator[RowKey]:
    """The rows of metrics in one file."""
    for record in records(path):
        row = {item.key or ".".join(item.nested_key): item.value_json for item in record.history.item}
        if STEP in row:
            yield row_key(json.loads(row.pop(STEP)), {name: value for name, value in row.items() if name[0] != "_"})
