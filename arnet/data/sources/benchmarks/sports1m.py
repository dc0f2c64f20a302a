"""Sports-1M (Karpathy and colleagues, 2014), from its original partitions."""

import re

from arnet.data.sources.benchmarks.annotations import OfficialFiles
from arnet.data.sources.benchmarks.benchmark import Benchmark, Source
from arnet.data.sources.benchmarks.classes import Classes
from arnet.data.sources.benchmarks.tables import matched_lines
from arnet.data.sources.benchmarks.videos import YOUTUBE_ID, VideoFolder, youtube_key
from arnet.data.sources.listing import Entry, Listing

_ROW = rf"(?:\S*[=/])?({YOUTUBE_ID}) (\d{{1,3}}(?: \d{{1,3}})*)"


def _read(source: Source) -> Listing:
    videos = VideoFolder(source, key=youtube_key)
    classes = Classes.one_a_line(source.need("labels.txt"))
    for file in source.lists:
        for where, (video, numbers) in matched_lines(file.path, _ROW, "a YouTube address and class numbers"):
            labels = tuple(dict.fromkeys(classes.numbered(where, int(each)) for each in re.findall(r"\d+", numbers)))
            entry = Entry(videos.find(f"{video}.mp4", file.split), video, labels, file.split)
            source.add(where, entry, merge_labels=True)
    return Listing(source.entries, classes.names, multi_label=True)


SPORTS1M = Benchmark(
    "Sports-1M",
    _read,
    OfficialFiles(
        "train_partition.txt and test_partition.txt",
        lists=r"(?P<split>train|test)_partition\.txt",
        tables=r"labels\.txt",
        generic=".*",
        signature=r"youtube\.com/watch|boomerang\s+boxing",
        folders=("sports-1m-dataset",),
        inner=("original",),
    ),
    classes=487,
)
