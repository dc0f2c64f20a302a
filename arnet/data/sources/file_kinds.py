"""Walking a user's folder, and telling videos from the files that lie beside them."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from arnet.data.video.container import UnusableVideoError, open_video
from arnet.data.video.footage import IMAGE_SUFFIXES, Footage
from arnet.data.video.playback import refuse_plain_faults

# What Windows, macOS, Linux, Synology, QNAP and NetApp keep among a user's files. Their bins hold deleted videos.
_SYSTEM_NAMES = re.compile(
    r"(?i)[#@$~](recycle(\.bin)?|snapshots?|recently-snapshot|eadir|sharebin|tmp|transcode|__thumb)|__macosx"
    r"|system volume information|lost\+found|found\.\d{3}|(?-i:RECYCLE[RD])|network trash folder|temporary items"
    r"|__pycache__|thumbs\.db|desktop\.ini|icon\r"
)
_COMPANIONS = {
    "a camera's previews and indexes": ".lrv .lrf .thm .scr .aae .xmp .moi .modd .moff .cpi .mpl .bdm .bim .ifo .bup",
    "subtitles and tracks": ".srt .vtt .ass .ssa .sub .idx .smi .sbv .gpx .kml .nmea .fit",
    "sound": ".wav .mp3 .m4a .aac .ac3 .flac .oga .opus .wma .aif .aiff",
    "pictures": ".jfif .jpe .jp2 .mpo .heic .heif .avif .svg .ico .psd .dng .cr2 .nef .arw .exr",
    "notes": ".txt .md .rst .rtf .pdf .doc .docx .odt .ppt .pptx .htm .html .css .log .nfo .bib .tex .url .lnk",
    "tables": ".csv .tsv .json .jsonl .ndjson .xls .xlsx .xlsm .ods .parquet .arrow .list .lst .db .sqlite",
    "annotations": ".xml .eaf .pfsx .boris .textgrid .xgtf .anvil .cls .label .labels .bundle .pbtxt",
    "arrays and models": ".npy .npz .mat .h5 .hdf5 .pkl .pickle .pt .pth .ckpt .safetensors .onnx .flo .skeleton .slp",
    "programs and settings": ".py .pyc .ipynb .m .r .sh .bat .js .exe .dll .yaml .yml .toml .ini .cfg .lock .bak",
    "checksums and playlists": ".md5 .sha1 .sha256 .sfv .mhl .torrent .m3u .m3u8 .pls .edl .prproj .description",
    "archives": ".zip .tar .gz .tgz .bz2 .xz .7z .rar",
}
_COMPANION_SUFFIXES = IMAGE_SUFFIXES.union(*map(str.split, _COMPANIONS.values()))
_COMPANION_NAMES = re.compile(r"(?i)readme|licen[cs]e|copying|notes?|todo|makefile|\w*sums|.*sdepth\.bin|.*~")
_MOST_TRIED = 10


def is_visible(name: str) -> bool:
    """Whether a file or folder is the user's own, and not hidden or the system's."""
    return not name.startswith((".", "~$")) and not _SYSTEM_NAMES.fullmatch(name)


def is_companion(name: str) -> bool:
    """Whether a file of this name is plainly no video of the user's, as a note, a subtitle or a preview is not."""
    return name[name.rfind(".") :].lower() in _COMPANION_SUFFIXES or bool(_COMPANION_NAMES.fullmatch(name))


def playable(root: Path, files: Sequence[Path]) -> list[Path]:
    """The files of each extension that FFmpeg finds video in. A few are tried, and stand for the rest."""
    by_suffix = defaultdict(list)
    for file in files:
        by_suffix[file.suffix.lower()].append(file)
    found = []
    for alike in by_suffix.values():
        tried = alike[:: -(-len(alike) // _MOST_TRIED)]
        if any(_plays(root / file) for file in tried):
            found += alike
    return found


def _plays(path: Path) -> bool:
    try:
        with Footage(path).open() as file:
            refuse_plain_faults(file)
            file.seek(0)
            with open_video(file) as (container, stream):
                return next(container.decode(stream), None) is not None
    except UnusableVideoError:
        return False


def walk(root: Path, strict: bool = True) -> Iterator[tuple[Path, list[str]]]:
    """Each folder within `root` and its visible files, through links to folders but not round their loops.

    Unless it is `strict`, it passes over folders that cannot be read.
    """

    def refuse(error: OSError) -> None:
        raise error

    for name, subfolders, file_names in os.walk(root, followlinks=True, onerror=refuse if strict else None):
        folder = Path(name).relative_to(root)
        if any((root / folder).samefile(root / parent) for parent in folder.parents):
            subfolders.clear()
            continue
        subfolders[:] = filter(is_visible, subfolders)
        yield folder, list(filter(is_visible, file_names))
