"""HMDB51 (Kuehne, Jhuang, Garrote, Poggio and Serre, 2011), which has one list for each class and split."""

from arnet.data.sources.benchmarks.annotations import OfficialFiles
from arnet.data.sources.benchmarks.benchmark import Benchmark, Source
from arnet.data.sources.benchmarks.tables import matched_lines
from arnet.data.sources.benchmarks.videos import VideoFolder
from arnet.data.sources.listing import Entry, Listing

_SPLITS = {"1": "train", "2": "test"}


def _read(source: Source) -> Listing:
    videos = VideoFolder(source)
    for file in source.lists:
        label = file.parts["label"]
        for where, (video, tag) in matched_lines(file.path, r"(.+?) ([012])", "a file name and 0, 1 or 2"):
            if split := _SPLITS.get(tag):
                name = f"{label}/{video}"
                # A clip's name starts with that of the film that it was cut from.
                film = video.rpartition(f"_{label}_")[0] or video
                source.add(where, Entry(videos.named(name, split, label), name, (label,), split, group=film))
            else:
                videos.pass_over(video)
    return Listing(source.entries, sorted({file.parts["label"] for file in source.lists}))


HMDB51 = Benchmark(
    "HMDB51",
    _read,
    OfficialFiles(
        "the CLASS_test_split{}.txt files",
        lists=r"(?P<label>\w+)_test_split(?P<number>[123])\.txt",
        folders=("testTrainMulti_7030_splits", "test_train_splits"),
    ),
    classes=51,
    splits=3,
    aliases=("hmdb",),
)
