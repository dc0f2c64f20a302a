"""Recognising the label files of annotation tools and benchmarks that are not read, so as to say what to write."""

import re
import zipfile
from pathlib import Path

from arnet.core.errors import ArnetError
from arnet.data.sources.finder import Finder

MANIFEST_TO_WRITE = "write a CSV manifest with the columns path, label, start and end"

_HEAD_BYTES = 2**16
_IN_SECONDS = f"{MANIFEST_TO_WRITE}, in seconds, and a row for each event"
_IN_FRAMES = "write a CSV manifest with the columns path, label, start_frame and end_frame, and a row for each event"
_UCF_CRIME_LINE = re.compile(r"\S+\s+[^\W\d]\S*(\s+(-1|\d+)){4}")
_THUMOS_LINE = re.compile(r"[^\s,;|.]+(\s+\d+\.\d+){2}|video_(validation|test)_\d+(\s+[\d.]+){2}")
_ELAN_LINE = re.compile(r"[^\t]+\t([^\t]*\t)?(\d[\d:.]*\t){2,}.*")


class OtherFormError(ArnetError):
    """A file is in a known form that is not read."""


def head_of(path: Path) -> str:
    """The start of a file, good enough to look for ASCII in whatever its encoding."""
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES).replace(b"\0", b"").decode(errors="ignore").lstrip("\ufeff")


def refuse_other_form(path: Path, finder: Finder) -> None:
    """Stop at such a file, which no choice of columns would read rightly."""
    head = head_of(path)
    if found := _by_markup(path, head) or _by_lines(head, finder):
        form, advice = found
        raise OtherFormError(f"{path} is {form}, which arnet does not read: {advice}.")


def _by_markup(path: Path, head: str) -> tuple[str, str] | None:
    if head.startswith("PAR1"):
        return "a Parquet table", "save it as a CSV manifest with the columns path and label"
    if head.startswith("PK\3\4") and "annotations.xml" in _zip_names(path):
        return "a zip of CVAT's XML", _IN_FRAMES
    if re.match(r"\s*<(\?xml|annotations>|ANNOTATION_DOCUMENT)", head):
        if "<ANNOTATION_DOCUMENT" in head:
            return "an ELAN .eaf file", _IN_SECONDS
        if "<annotations>" in head and "<version>" in head:
            return "CVAT's XML", _IN_FRAMES
        return "XML", MANIFEST_TO_WRITE
    has_results = '"from_name"' in head and '"to_name"' in head
    # A flat export that has one class for each video is an ordinary table.
    has_regions = "lead_time" in head and re.search(r'"(ranges|sequence|start)"+ ?:', head)
    if has_results or has_regions or re.search('"timelinelabels"', head):
        return "a Label Studio export", f"{_IN_SECONDS} (its frame numbers are at the project's frame rate)"
    if '"project_format_version"' in head:
        return "a BORIS project", "export its aggregated events as CSV, which is a manifest"
    return None


def _zip_names(path: Path) -> list[str]:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return []  # the reader of workbooks says what is wrong


def _by_lines(head: str, finder: Finder) -> tuple[str, str] | None:
    lines = [line.strip(" ") for line in head.splitlines() if line.strip()][:50]
    if not lines:
        return None
    if "-1" in head.split() and all(_UCF_CRIME_LINE.fullmatch(line.strip()) for line in lines):
        return "a list like UCF-Crime's, of a class and two pairs of frames", _IN_FRAMES
    if all(_THUMOS_LINE.fullmatch(line.strip()) for line in lines):
        return "a list like THUMOS14's, of one class's starts and ends", _IN_SECONDS
    if "Begin Time - " in lines[0] and "File" not in lines[0] and not _names_videos(lines[1:], finder):
        return "an ELAN export without the videos' names", _IN_SECONDS
    if all(map(_ELAN_LINE.fullmatch, lines)) and not _names_videos(lines, finder):
        return "a list like ELAN's export without a header or the videos' names", _IN_SECONDS
    has_header = any("Behavior" in line and "Media file" in line for line in lines)
    if has_header and re.search(r"[,;\t]START\b", head) and re.search(r"[,;\t]STOP\b", head):
        return "BORIS's export with a row for each START and STOP", "export aggregated events, which is a manifest"
    return None


def _names_videos(lines: list[str], finder: Finder) -> bool:
    cells = (cell.strip(' "') for line in lines for cell in re.split("[\t,;]", line))
    return any(
        finder.names_a_video(cell) or finder.has_name(cell) for cell in cells if not re.fullmatch(r"\d+\.\d+", cell)
    )
