"""Writing and reading WebDataset tars, one sample's byte range at a time."""

import io
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from webdataset.tariterators import group_by_keys, tar_file_expander
from webdataset.writer import TarWriter

from arnet.core.errors import ArnetError
from arnet.data.encode import VideoFacts


@dataclass(frozen=True)
class Sample:
    """A stored video, and the content of its ``KEY.json``."""

    video: bytes
    name: str
    labels: tuple[str, ...]
    facts: VideoFacts

    def description(self) -> dict[str, Any]:
        """The content of ``KEY.json``."""
        return {"video": self.name, "labels": list(self.labels), **vars(self.facts)}


def shard_name(number: int) -> str:
    """The file name of a split's shard."""
    return f"{number:06d}.tar"


class ShardWriter:
    """Appends samples to an uncompressed tar."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def write(self, key: str, suffix: str, sample: Sample) -> dict[str, int]:
        """Append ``KEY.json`` and ``KEY.<suffix>``, and give their ``offset``, ``size`` and ``checksum``."""
        buffer = io.BytesIO()
        with TarWriter(buffer, encoder=False, mtime=0) as tar:
            tar.write({"__key__": key, suffix: sample.video, "json": json.dumps(sample.description()).encode()})
            size = tar.tarstream.offset
        members = buffer.getbuffer()[:size]
        offset = self._file.tell()
        self._file.write(members)
        return {"offset": offset, "size": size, "checksum": zlib.crc32(members)}

    def close(self) -> None:
        """End the archive, with the two empty blocks that tar asks for."""
        self._file.write(bytes(1024))


def read_sample(shard: Path, offset: int, size: int, checksum: int) -> Sample:
    """Stream one sample out of a shard.

    A tar that is cut at a header ends silently, so the bytes are checked against the index first.
    """
    try:
        with shard.open("rb") as file:
            file.seek(offset)
            members = file.read(size)
    except OSError as error:
        raise ArnetError(f"The shard {shard} cannot be read: {error.strerror}.") from error
    if zlib.crc32(members) != checksum:
        raise ArnetError(f"The shard {shard} is damaged near byte {offset}: copy it again, or pack into a new folder.")
    fields = next(_stream(shard, members))
    description = json.loads(fields.pop("json"))
    (video,) = (content for field, content in fields.items() if not field.startswith("__"))
    name, labels = description.pop("video"), tuple(description.pop("labels"))
    return Sample(video, name, labels, VideoFacts(**description))


def _stream(shard: Path, members: bytes) -> Iterator[dict[str, Any]]:
    # A file object keeps webdataset from running `pipe:` names, and we never call its unpickling decoder.
    return group_by_keys(tar_file_expander([{"url": str(shard), "stream": io.BytesIO(members)}]))
