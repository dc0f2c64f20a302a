"""UCF101 (Soomro, Zamir and Shah, 2012) and UCF50 (Reddy and Shah, 2013)."""

import re
from collections import defaultdict
from pathlib import PurePosixPath

from arnet.core.errors import ArnetError
from arnet.data.sources.benchmarks.annotations import OfficialFiles
from arnet.data.sources.benchmarks.benchmark import Benchmark, Source
from arnet.data.sources.benchmarks.classes import Classes
from arnet.data.sources.benchmarks.tables import matched_lines
from arnet.data.sources.benchmarks.videos import VideoFolder, stem_of
from arnet.data.sources.listing import Entry, Listing, split_named_in

_CLIP = r"v_(\w+)_g(\d\d)_c\d\d"


def _read_ucf101(source: Source) -> Listing:
    """The classes are those that occur in the lists, so that a subset of the dataset trains a smaller head."""
    table = source.need("classInd.txt")
    rows = matched_lines(table, r"(\d{1,9}) (\S+)", "a number and a class")
    classes = Classes(table, ((where, int(number), name) for where, (number, name) in rows))
    # The lists and the archive disagree on the case of HandstandPushups.
    videos = VideoFolder(source, key=str.casefold)
    for file in source.lists:
        form = "a path such as Archery/v_Archery_g01_c01.avi"
        for where, (path,) in matched_lines(file.path, r"([^\s,;|]+[/\\][^\s,;|]+)(?: \d+)?", form):
            name = path.replace("\\", "/")
            label = classes.named(where, name.partition("/")[0])
            source.add(where, Entry(videos.named(name, file.split, label), name, (label,), file.split))
    present = {entry.labels[0] for entry in source.entries}
    return Listing(source.entries, [name for name in classes.names if name in present])


def _read_ucf50(source: Source) -> Listing:
    """Fold N tests on group N of every class."""
    videos = VideoFolder(source)
    matches = {path: re.fullmatch(_CLIP, stem_of(path)) for path in videos}
    clips = {PurePosixPath(path): match for path, match in matches.items() if match}
    if not clips:
        raise ArnetError(f"{source.videos} has no videos named like v_Biking_g01_c01.avi.")
    spellings = defaultdict(set)
    for path, match in clips.items():
        spellings[path.parent].add(match[1].casefold())
    for path, match in clips.items():
        # Some file names misspell their class (v_Billards), so a folder of one class has the last word.
        folder = path.parent.name
        label = folder if folder and len(spellings[path.parent]) == 1 and not split_named_in(folder) else match[1]
        footage = videos.find(str(path), label=label)
        split = "test" if int(match[2]) == source.split else "train"
        name = footage.path.relative_to(source.videos).as_posix()
        source.add(str(footage.path), Entry(footage, name, (label,), split, group=f"{label}_g{match[2]}"))
    if all(entry.split == "train" for entry in source.entries):
        raise ArnetError(f"{source.videos} has no videos of group {source.split}, which that split tests on.")
    unplaced = [(path, "not named like v_Biking_g01_c01") for path, match in matches.items() if not match]
    return Listing(source.entries, sorted({entry.labels[0] for entry in source.entries}), unplaced=unplaced)


UCF101 = Benchmark(
    "UCF101",
    _read_ucf101,
    OfficialFiles(
        "trainlist0{0}.txt and testlist0{0}.txt",
        lists=r"(?P<split>train|test)list0(?P<number>[123])\.txt",
        tables=r"classInd\.txt",
        # People lay out their own datasets like UCF101.
        generic=".*",
        signature=f"{_CLIP}|ApplyEyeMakeup",
        folders=("ucfTrainTestlist",),
    ),
    classes=101,
    splits=3,
)
UCF50 = Benchmark("UCF50", _read_ucf50, classes=50, splits=25)
