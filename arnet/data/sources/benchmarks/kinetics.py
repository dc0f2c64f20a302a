"""Kinetics-400, -600 and -700 (Kay, Carreira, Zisserman and colleagues, 2017 to 2020), from their CSV files."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arnet.core.errors import ArnetError
from arnet.data.sources.benchmarks.annotations import ListFile, OfficialFiles
from arnet.data.sources.benchmarks.benchmark import Benchmark, Source
from arnet.data.sources.benchmarks.classes import Classes
from arnet.data.sources.benchmarks.cutting import spans_to_cut
from arnet.data.sources.benchmarks.tables import Table, identifier, shown, whole_number
from arnet.data.sources.benchmarks.videos import YOUTUBE_ID, VideoFolder, youtube_key
from arnet.data.sources.listing import Entry, Listing
from arnet.data.store.splits import SPLIT_NAMES
from arnet.data.video.footage import Footage, Span

_COLUMNS = ("youtube_id", "time_start", "time_end")


def other_versions(lists: list[Path]) -> set[str]:
    """The versions that these lists are not of. The later releases call them all ``train.csv`` and so on."""
    paths = [path.absolute() for path in lists]
    for depth in (1, 2, 3):
        names = " ".join(part for path in paths for part in path.parts[-depth:][:1])
        if sizes := re.findall(r"(?i)(?<![a-z])(?:kinetics|k)[-_ ]?([467]00)(?!\d)", names):
            return set(VERSIONS) - {f"kinetics{size}" for size in sizes}
    for path in sorted(set(paths), key=lambda path: path.stat().st_size):
        with suppress(ArnetError):
            version = f"kinetics{len({row['label'] for _, row in Table(path, ['label'])})}"
            return set(VERSIONS) - {version} if version in VERSIONS else set()
    return set()


def _read(source: Source) -> Listing:
    # CVDF's download leaves the corrupt files in train/, and puts their repairs in replacement/.
    videos = VideoFolder(source, key=youtube_key, repairs="replacement")
    classes = Classes()
    maybe_whole: dict[str, tuple[Footage, Span]] = {}
    for file in _complete_lists(source):
        table = Table(file.path, _COLUMNS, optional=["label", "split"])
        for where, row in table:
            split = SPLIT_NAMES.get(row["split"].lower()) if table.has("split") else file.split
            if split not in ("train", "val", "test"):
                raise ArnetError(f"{where}: the split is {shown(row['split'])}, not train, val or test.")
            if not table.has("label") and split != "test":
                raise ArnetError(f"{file.path} has no column 'label'.")
            video = identifier(where, "a YouTube id", row["youtube_id"], YOUTUBE_ID)
            start, end = (whole_number(where, column, row[column]) for column in ("time_start", "time_end"))
            if end <= start:
                raise ArnetError(f"{where}: the clip ends at {end}, which is not after its start at {start}.")
            name = f"{video}_{start:06d}_{end:06d}"
            if not table.has("label") and not source.for_submission:
                source.note_withheld(file)
                videos.pass_over(name if name in videos else video)
                continue
            label = classes.named(where, row["label"]) if table.has("label") else ""
            if source.for_submission and split != "test":
                continue  # it gave a class's official spelling
            by_id = name not in videos and video in videos
            footage = videos.find(f"{video if by_id else name}.mp4", split, label)
            if by_id:
                maybe_whole[name] = footage, Span(start, end)
            source.add(where, Entry(footage, name, (label,), split, group=video))
    spans = spans_to_cut(source, maybe_whole)
    entries = [replace(entry, span=spans[entry.name]) if entry.name in spans else entry for entry in source.entries]
    return Listing(entries, classes.names)


def _complete_lists(source: Source) -> list[ListFile]:
    """CVDF has Kinetics-600's whole lists as ``.txt``, and part of them as ``.csv``. Other tools' are ``.txt`` too."""
    texts = [file for file in source.lists if file.path.suffix.lower() == ".txt"]
    tables = [file for file in source.lists if file not in texts]
    official = [file for file in texts if _has_header(file.path)]
    replaced = {file.path.stem.lower() for file in official}
    for file in tables:
        if file.path.stem.lower() in replaced:
            source.note(
                f"{file.path.name} is passed over for {file.path.stem}.txt, which CVDF gives as the whole list."
            )
    chosen = [*official, *(file for file in tables if file.path.stem.lower() not in replaced)]
    if all(file.parts.get("split", "").lower() == "test" for file in chosen):
        chosen += [file for file in texts if file.parts.get("split", "").lower() != "test"]  # to say what they lack
    return [file for file in source.lists if file in chosen]


def _has_header(path: Path) -> bool:
    try:
        Table(path, _COLUMNS)
    except ArnetError:
        return False
    return True


def _version(size: int) -> Benchmark:
    files = OfficialFiles(
        f"kinetics-{size}_train.csv, train.csv or validate.csv",
        lists=rf"((kinetics|k)[-_]?({size})?([-_]2020)?[-_])?(?P<split>train|val|validate|validation|test)\.(csv|txt)",
        generic=r"(?!kinetics-[467]00_)[^/]*",
        signature=r"youtube.?id\W+time.?start\W+time.?end",
        folders=(f"kinetics{size}", f"kinetics{size}_2020"),
    )
    aliases = (f"k{size}", *(["kinetics7002020", "k7002020"] if size == 700 else []))
    return Benchmark(f"Kinetics-{size}", _read, files, classes=size, aliases=aliases, takes_submissions=True)


VERSIONS = {f"kinetics{size}": _version(size) for size in (400, 600, 700)}
