"""Downloading published checkpoints, into the caches that their own projects use."""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path

import requests
import torch
from filelock import FileLock
from tqdm import tqdm

from arnet.core.errors import ArnetError, first_line
from arnet.core.files import atomic_write, digest_of

HUGGING_FACE = "hf://"
HUGGING_FACE_WEIGHTS = ("model.safetensors", "pytorch_model.bin")

_TIMEOUT_SECONDS = 30
_CHUNK_BYTES = 2**20
_DIGEST_IN_NAME = re.compile(r"-([0-9a-f]{8,})\.")
"""torchvision's file names end in the start of their digest."""


def fetch(name: str, url: str, is_the_one: Callable[[Path], bool]) -> Path:
    """The cached file, or for a Hugging Face repository the cached folder.

    Args:
        name: For messages.
        url: Its address.
        is_the_one: Judges a file of the same name in torch's hub cache, which may have come from another address.
    """
    try:
        if url.startswith(HUGGING_FACE):
            return _snapshot(url.removeprefix(HUGGING_FACE))
        return _download(url, _cached_at(url, is_the_one))
    except Exception as error:  # the hub's client has errors of its own, and of its HTTP library
        cause = "the connection failed" if isinstance(error, requests.ConnectionError) else first_line(error)[:160]
        raise ArnetError(
            f"The checkpoint {name} cannot be downloaded from {url} ({cause}): fetch it elsewhere, and pass its path."
        ) from error


def _cached_at(url: str, is_the_one: Callable[[Path], bool]) -> Path:
    """PyTorchVideo's files for Kinetics, Something-Something and Charades share names, so each address has a folder."""
    hub = Path(torch.hub.get_dir())
    name = url.rpartition("/")[2]
    shared = hub / "checkpoints" / name
    own = hub / "arnet" / digest_of(url) / name
    if _DIGEST_IN_NAME.search(name) or (not own.is_file() and shared.is_file() and is_the_one(shared)):
        return shared
    return own


def _download(url: str, path: Path) -> Path:
    if not path.is_file():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path}.lock"):  # every rank comes here
            if not path.is_file():
                _save(url, path)
    return path


def _save(url: str, path: Path) -> None:
    digest = hashlib.sha256()
    with requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response, atomic_write(path) as file:
        if not response.ok:
            raise ValueError(f"HTTP status {response.status_code}")
        total = int(response.headers.get("Content-Length", 0)) or None
        with tqdm(desc=path.name, total=total, unit="B", unit_scale=True, disable=None) as progress:
            for chunk in response.iter_content(_CHUNK_BYTES):
                if not file.tell() and chunk.lstrip().startswith(b"<"):  # which would stay in the cache for good
                    raise ValueError("the server sent a web page")
                digest.update(chunk)
                progress.update(file.write(chunk))
        if (named := _DIGEST_IN_NAME.search(path.name)) and not digest.hexdigest().startswith(named[1]):
            raise ValueError("its checksum is wrong")


def _snapshot(repository: str) -> Path:
    from huggingface_hub import snapshot_download  # slow to import

    # A repository may hold both formats, of which one is enough.
    for weights in HUGGING_FACE_WEIGHTS:
        folder = Path(snapshot_download(repository, allow_patterns=["*config.json", weights]))
        if (folder / weights).is_file():
            break
    return folder
