"""The check before a command writes: it replaces its own earlier output, and no other file.

An output is recognised by its content. So the check needs no record beside the files, and holds for those that were
moved, that an earlier release wrote, or that an interrupted command left.
"""

import os
import re
import zipfile
from collections.abc import Callable
from pathlib import Path

import yaml

from arnet.core.errors import ArnetError, option

IsOwn = Callable[[Path], bool]
"""Whether a file is a command's earlier output. It may fail on a file of another format, as a parser does."""

_HEAD_BYTES = 2**16
_OTHER_FORMAT = (ArnetError, OSError, ValueError, LookupError, TypeError, zipfile.BadZipFile, yaml.YAMLError)


def check_replaceable(path: Path, is_own: IsOwn, kind: str, flag: str = "") -> bool:
    """Refuse to write over anything but an earlier output, or an empty file, which a full disk can leave.

    Args:
        path: What is about to be written or deleted.
        is_own: Recognises an earlier output.
        kind: What that is, such as ``a timeline of arnet's``.
        flag: The option that chooses the path, if not `out`.

    Returns:
        Whether an earlier output is there.
    """
    if not os.path.lexists(path) or (path.is_file() and not path.stat().st_size):
        return False
    if not recognises(is_own, path):
        raise ArnetError(f"{path} exists, and is not {kind}: move it, or choose another {flag or option('out')}.")
    return True


def recognises(is_own: IsOwn, path: Path) -> bool:
    """Whether `path` is a readable file that `is_own` accepts."""
    try:
        return path.is_file() and is_own(path)
    except _OTHER_FORMAT:
        return False


def starts_like(pattern: bytes) -> IsOwn:
    """Recognises the files whose beginning matches a regular expression."""

    def is_own(path: Path) -> bool:
        with path.open("rb") as file:
            return re.match(pattern, file.read(_HEAD_BYTES)) is not None

    return is_own


def check_folder(path: Path) -> None:
    """Refuse an ``--out`` that cannot be a folder."""
    nearest = next(each for each in (path, *path.absolute().parents) if os.path.lexists(each))
    if not nearest.is_dir():
        where = "is a file" if nearest == path else f"lies under the file {nearest}"
        raise ArnetError(f"{option('out', path)} {where}, but must be a folder.")
